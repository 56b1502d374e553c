// The names of OpenCL C's built-in functions, which carry their parameter types in Itanium mangling.
#pragma once

#include "support/arena.h"

enum { MAX_BUILTIN_PARAMETERS = 8 };

// For a pointer, the other fields describe what it points to.
typedef struct MangledType {
    const char *scalar; // as mangled: "f", "Dh", "j", "14ocl_image2d_ro"
    uint32_t width;     // 1 for a scalar
    bool is_pointer;
    uint32_t address_space;
} MangledType;

typedef struct BuiltinName {
    const char *base; // "atomic_add"
    MangledType parameters[MAX_BUILTIN_PARAMETERS];
    uint32_t parameter_count;
} BuiltinName;

// A symbol that is not mangled, or not as a built-in could be, becomes a base without parameters.
BuiltinName demangle_builtin(Arena *arena, const char *symbol);

// A pointer may only be the last parameter, and is written as private.
const char *mangle_builtin(Arena *arena, const BuiltinName *name);

bool is_mangled_signed(MangledType type);
bool is_mangled_half(MangledType type);
