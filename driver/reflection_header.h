// What the files that write the reflection header share.
#pragma once

#include "driver/reflection.h"

typedef struct Header {
    Module *module;
    Arena *arena;
    const char *prefix;
    Bytes constants, structs;
    Map struct_names[LAYOUT_RULE_COUNT];
    KeyMap taken;
} Header;

// With several entry points, what belongs to one has its name in front.
const char *header_scope(Header *header, uint32_t entry);
void define_number(Header *header, const char *scope, const char *name, const char *suffix, uint32_t value);
void define_text(Header *header, const char *scope, const char *name, const char *text);

void write_vulkan_lists(Header *header);
