// The buffers, variables and types that ID3D12ShaderReflection hands out. They have no reference counts.
#pragma once

#include "ir/normalize/reader.h"
#include "tools/dxcompiler/com.h"

typedef struct ReflectedBuffer {
    const Method *methods;
    D3D12_SHADER_BUFFER_DESC description;
    Vec(struct ReflectedVariable *) variables;
} ReflectedBuffer;

typedef struct ReflectedType {
    const Method *methods;
    D3D12_SHADER_TYPE_DESC description;
    const char *member_name;
    struct ReflectedType *members;
    uint32_t size; // in a constant buffer
} ReflectedType;

extern const Method TYPE_METHODS[];

ReflectedBuffer *reflect_buffer(Arena *arena, const DxilReader *reader, const Resource *resource);
LLVMTypeRef declared_struct(const DxilReader *reader, const Resource *resource, uint32_t *dimensions);

// reflected_types.c
ReflectedType reflect_type(Arena *arena, const DxilReader *reader, LLVMTypeRef type, LLVMValueRef annotation,
                           bool is_in_rows);
uint32_t declared_size(const DxilReader *reader, LLVMTypeRef type); // in DXIL's own data layout

// A look-up that fails gives an object whose GetDesc fails, never NULL.
extern const ReflectedBuffer NO_BUFFER;
const struct ReflectedVariable *find_variable(const ReflectedBuffer *buffer, const char *name);

#define GIVE_DESCRIPTION(exists, from, to) (!(to) ? E_POINTER : (exists) ? (*(to) = (from), S_OK) : E_FAIL)
