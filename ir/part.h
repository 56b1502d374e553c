// The descriptors of front ends and targets. driver/parts.c has the table of them.
#pragma once

#include "ir/pass.h"

typedef struct Frontend {
    // Fills the module and its interface from `source`, or reports why not. Text has been through
    // sources_add_text; DXIL and bitcode come as they are.
    void (*read)(Module *module, const SourceFile *source);
    bool preprocesses;      // and so calls takes_shortcut itself
    bool may_call_builtins; // OpenCL's, which the driver then links
    bool links_sources;     // it reads the files of --link itself, which are in its language
    bool asks_for_vulkan;   // what it makes can depend on the trait is_vulkan
} Frontend;

typedef struct Target {
    TargetTraits traits;
    // All of its work. It fills the module's output (with text under -S), and leaves the bindings and layouts
    // that it
    // chose in the interface.
    const PassStep *pipeline;
    // Of a target whose output is input again; else NULL. A source that asks for Vulkan is compiled with each
    // answer, and this makes one output of the two. That of a compilation that failed is empty.
    Bytes (*join)(Module *module, Bytes plain, Bytes for_vulkan);
    // The name of the target whose output this one turns into text; or NULL. It has that one's passes before
    // its own, and that one's traits.
    const char *translates;
} Target;
