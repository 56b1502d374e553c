// What the two languages share in their use of SPIRV-Cross.
#pragma once

#include "ir/pass.h"

#include <spirv_cross/spirv_cross_c.h>

// A variable of the SPIR-V, and the resource that it stands for.
typedef struct CrossVariable {
    spvc_variable_id id;
    spvc_type_id base_type;
    spvc_resource_type type;
    uint32_t resource;
    bool is_counter;
} CrossVariable;

typedef struct Cross {
    Module *module;
    const EntryPoint *entry;
    const char *language; // for messages
    spvc_context context;
    spvc_compiler compiler;
    spvc_compiler_options options;
    spvc_resources resources;
    Vec(CrossVariable) variables;
} Cross;

typedef struct CrossLanguage {
    const char *name;
    spvc_backend backend;
    uint32_t stages;                // a bit for each Stage that it has
    void (*prepare)(Cross *cross);  // sets options, and reports what the language lacks
    void (*describe)(Cross *cross); // lists the text's slots
} CrossLanguage;

// Replaces the module's output with text.
void cross_compile(Module *module, const CrossLanguage *language);

// Reports SPIRV-Cross's reason unless this is a success.
bool cross_succeeded(Cross *cross, spvc_result result);

// Reports the first instruction with such a number, if there is one.
void refuse_scalar(Cross *cross, LLVMTypeRef scalar, const char *name);

const CrossVariable *find_variable(const Cross *cross, spvc_variable_id id); // or NULL
uint32_t slot_count(const Resource *resource);
