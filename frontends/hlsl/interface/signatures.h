// Spreads an entry point's parameters over the elements of its signatures.
#pragma once

#include "frontends/hlsl/emit/emitter.h"

// How one parameter enters or leaves a stage.
typedef struct Passage {
    Direction direction;
    bool is_read;       // by this stage
    bool is_per_vertex; // the outermost array or patch counts vertices
    bool is_shared;     // a patch function may name what the entry point has declared already
    uint32_t stream;
} Passage;

// Adds the elements to the current entry point.
Place stage_place(Emitter *e, const Variable *variable, Passage passage);

// What is wrong with the type of a system value, to follow its name; or NULL (system_values.c).
const char *check_system_value(Arena *arena, Stage stage, const SignatureElement *element);

// [[vk::ext_builtin_input]] and [[vk::ext_builtin_output]]
bool is_vulkan_builtin(const Variable *variable);
Place builtin_variable_place(Emitter *e, const Variable *variable);
