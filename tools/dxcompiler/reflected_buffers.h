// The buffers, variables and types that ID3D12ShaderReflection hands out. They have no reference counts.
#pragma once

#include "ir/module.h"
#include "tools/dxcompiler/com.h"

typedef struct ReflectedBuffer {
    const Method *methods;
    D3D12_SHADER_BUFFER_DESC description;
    Vec(struct ReflectedVariable *) variables;
} ReflectedBuffer;

ReflectedBuffer *reflect_buffer(Arena *arena, Layouts *layouts, const Resource *resource);

// A look-up that fails gives an object whose GetDesc fails, never NULL.
extern const ReflectedBuffer NO_BUFFER;
const struct ReflectedVariable *find_variable(const ReflectedBuffer *buffer, const char *name);

#define GIVE_DESCRIPTION(exists, from, to) (!(to) ? E_POINTER : (exists) ? (*(to) = (from), S_OK) : E_FAIL)
