// Describes a member of a buffer from its DXIL type and its annotation, by the same rules as dxc's
// reflection.
#include "ir/storage.h"
#include "tools/dxcompiler/reflected_buffers.h"

#include <string.h>

enum { ROW_SIZE = 16, WORD_SIZE = 4, MOST_NESTED_MEMBERS = 1 << 20 };
#define D3D_SVC_BIT_FIELD_CLASS (D3D_SVC_INTERFACE_POINTER + 1) // which Direct3D's headers lack

typedef struct Describer {
    Arena *arena;
    const DxilReader *reader;
    bool is_in_rows;
    uint32_t budget; // a type may name another many times, and so be far larger than its bitcode
} Describer;

// A vector is aligned like its components, and minimum precision takes a word.
static uint32_t alignment_of(const DxilReader *reader, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return alignment_of(reader, LLVMGetElementType(type));
    uint32_t bytes = component_bits(type) / 8, most = 1;
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return bytes > WORD_SIZE || (bytes && reader->module->interface.native_16bit_types) ? bytes
                                                                                            : WORD_SIZE;
    for (uint32_t i = 0; i < member_count(type); i++) {
        uint32_t alignment = alignment_of(reader, member_type(type, i));
        most = alignment > most ? alignment : most;
    }
    return most;
}

uint32_t declared_size(const DxilReader *reader, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return member_count(type) * declared_size(reader, LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return component_count(type) * alignment_of(reader, type);
    uint32_t size = 0;
    for (uint32_t i = 0; i < member_count(type); i++)
        size = align_up(size, alignment_of(reader, member_type(type, i))) +
               declared_size(reader, member_type(type, i));
    return align_up(size, alignment_of(reader, type));
}

// Whether at most `depth` levels of arrays and vectors hold just `count` scalars.
static bool holds_just(LLVMTypeRef type, uint32_t count, uint32_t depth) {
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
        return is_vector_type(type) ? depth && component_count(type) == count : count == 1;
    uint32_t length = member_count(type);
    return depth && length && count % length == 0 &&
           holds_just(LLVMGetElementType(type), count / length, depth - 1);
}

// Returns the type without its arrays, which it counts.
static LLVMTypeRef describe_shape(Module *module, D3D12_SHADER_TYPE_DESC *to, LLVMTypeRef type,
                                  ValueVec tags) {
    ValueVec matrix = node_items(module, tagged_node(tags, FIELD_TAG_MATRIX));
    to->Rows = matrix.count ? number_at(matrix, 0) : 1;
    to->Columns =
        matrix.count ? number_at(matrix, 1) : (UINT)number_of_node(tagged_node(tags, FIELD_TAG_VECTOR_SIZE));
    to->Class = !matrix.count                              ? (to->Columns ? D3D_SVC_VECTOR : D3D_SVC_SCALAR)
                : number_at(matrix, 2) == MATRIX_ROW_MAJOR ? D3D_SVC_MATRIX_ROWS
                                                           : D3D_SVC_MATRIX_COLUMNS;
    uint32_t lines = to->Class == D3D_SVC_MATRIX_COLUMNS ? to->Columns : to->Rows;
    for (; LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
           !(to->Class != D3D_SVC_SCALAR && holds_just(type, to->Rows * to->Columns, lines == 1 ? 1 : 2));
         type = LLVMGetElementType(type))
        to->Elements = (to->Elements ? to->Elements : 1) * member_count(type);
    if (to->Class == D3D_SVC_SCALAR) {
        to->Class = is_vector_type(type) ? D3D_SVC_VECTOR : D3D_SVC_SCALAR;
        to->Columns = component_count(type);
    }
    return type;
}

static void describe_numbers(Arena *arena, ReflectedType *result, Scalar scalar) {
    static const D3D_SHADER_VARIABLE_TYPE scalars[SCALAR_COUNT] = {[SCALAR_BOOL] = D3D_SVT_BOOL,
                                                                   [SCALAR_I16] = D3D_SVT_INT16,
                                                                   [SCALAR_U16] = D3D_SVT_UINT16,
                                                                   [SCALAR_I32] = D3D_SVT_INT,
                                                                   [SCALAR_U32] = D3D_SVT_UINT,
                                                                   [SCALAR_I64] = D3D_SVT_INT64,
                                                                   [SCALAR_U64] = D3D_SVT_UINT64,
                                                                   [SCALAR_F16] = D3D_SVT_FLOAT16,
                                                                   [SCALAR_F32] = D3D_SVT_FLOAT,
                                                                   [SCALAR_F64] = D3D_SVT_DOUBLE,
                                                                   [SCALAR_MIN16_INT] = D3D_SVT_MIN16INT,
                                                                   [SCALAR_MIN16_UINT] = D3D_SVT_MIN16UINT,
                                                                   [SCALAR_MIN16_FLOAT] = D3D_SVT_MIN16FLOAT};
    D3D12_SHADER_TYPE_DESC *to = &result->description;
    const char *name = scalar == SCALAR_F16 ? "float16_t" : scalar ? scalar_name(scalar) : "";
    to->Type = scalars[scalar];
    to->Name = to->Class == D3D_SVC_VECTOR   ? arena_printf(arena, "%s%u", name, to->Columns)
               : to->Class != D3D_SVC_SCALAR ? arena_printf(arena, "%s%ux%u", name, to->Rows, to->Columns)
               : scalar == SCALAR_U32        ? "dword"
                                             : name;
    bool by_column = to->Class == D3D_SVC_MATRIX_COLUMNS;
    uint32_t lines = (by_column ? to->Columns : to->Rows) * (to->Elements ? to->Elements : 1),
             length = by_column ? to->Rows : to->Columns, size = scalar ? scalar_size(scalar) : WORD_SIZE;
    result->size = (size > WORD_SIZE && length > 2 ? 2 * ROW_SIZE : ROW_SIZE) * (lines - 1) + size * length;
}

// dxc means to drop these prefixes, and drops every leading letter that one of them has.
static const char *struct_name(Arena *arena, LLVMTypeRef type) {
    static const char *const PREFIXES[] = {"dx.alignment.legacy.", "hostlayout.", "struct."};
    const char *name = LLVMGetStructName(type) ? LLVMGetStructName(type) : "";
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        name += strspn(name, PREFIXES[i]);
    return arena_strdup(arena, name);
}

static bool is_object(LLVMTypeRef type) {
    static const char *const NAMES[] = {"Sampler",
                                        "Texture",
                                        "Buffer",
                                        "StructuredBuffer",
                                        "ByteAddressBuffer",
                                        "AppendStructuredBuffer",
                                        "ConsumeStructuredBuffer",
                                        "ConstantBuffer"};
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    name = name ? strchr(name, '.') : NULL;
    if (!name)
        return false;
    name += strncmp(name, ".RW", 3) == 0 ? 3 : strncmp(name, ".RasterizerOrdered", 18) == 0 ? 18 : 1;
    bool is_built_in = strchr(name, '<') || strcmp(name, "SamplerState") == 0 ||
                       strcmp(name, "SamplerComparisonState") == 0 || strcmp(name, "ByteAddressBuffer") == 0;
    for (size_t i = 0; is_built_in && i < COUNT_OF(NAMES); i++)
        if (strncmp(name, NAMES[i], strlen(NAMES[i])) == 0)
            return true;
    return false;
}

// Each has its width as its columns, and its first bit as its offset.
static void describe_bit_fields(const Describer *describer, ReflectedType *word, ValueVec fields) {
    Module *module = describer->reader->module;
    ReflectedType *members = arena_array(describer->arena, ReflectedType, fields.count);
    for (uint32_t i = 0, bit = 0; i < fields.count; bit += members[i++].description.Columns) {
        ValueVec tags = node_items(module, fields.items[i]);
        members[i] = *word;
        members[i].member_name =
            arena_strdup(describer->arena, text_of_node(module, tagged_node(tags, FIELD_TAG_NAME)));
        members[i].description.Class = D3D_SVC_BIT_FIELD_CLASS;
        members[i].description.Columns = (UINT)number_of_node(tagged_node(tags, FIELD_TAG_BIT_WIDTH));
        members[i].description.Offset = bit;
    }
    word->members = members;
    word->description.Members = fields.count;
}

static ReflectedType describe(Describer *describer, LLVMTypeRef type, ValueVec tags);

// A struct counts all its scalars as columns.
static void describe_struct(Describer *describer, ReflectedType *result, LLVMTypeRef type) {
    const DxilReader *reader = describer->reader;
    D3D12_SHADER_TYPE_DESC *to = &result->description;
    ValueVec annotation = node_items(reader->module, map_get(&reader->annotations, type));
    *to = (D3D12_SHADER_TYPE_DESC){D3D_SVC_STRUCT, .Rows = 1, .Elements = to->Elements,
                                   .Name = struct_name(describer->arena, type)};
    result->members = arena_array(describer->arena, ReflectedType, member_count(type));
    for (uint32_t i = 0, end = 0; annotation.count && i < member_count(type) && describer->budget; i++) {
        LLVMTypeRef content = member_type(type, i);
        uint32_t offset = align_up(end, alignment_of(reader, content));
        end = offset + declared_size(reader, content);
        if (is_object(content))
            continue;
        ValueVec tags = node_items(reader->module, item_at(annotation, i + 1));
        ReflectedType *member = &result->members[to->Members++];
        describer->budget--;
        *member = describe(describer, content, tags);
        member->member_name =
            arena_strdup(describer->arena, text_of_node(reader->module, tagged_node(tags, FIELD_TAG_NAME)));
        const D3D12_SHADER_TYPE_DESC *own = &member->description;
        member->description.Offset =
            describer->is_in_rows ? (UINT)number_of_node(tagged_node(tags, FIELD_TAG_OFFSET)) : offset;
        if (own->Columns || LLVMGetTypeKind(content) != LLVMStructTypeKind)
            to->Columns +=
                (own->Columns ? own->Columns : 1) * own->Rows * (own->Elements ? own->Elements : 1);
        if (tagged_node(tags, FIELD_TAG_BIT_FIELDS))
            describe_bit_fields(describer, member,
                                node_items(reader->module, tagged_node(tags, FIELD_TAG_BIT_FIELDS)));
        result->size = own->Offset + member->size;
    }
    if (to->Elements > 1)
        result->size += (to->Elements - 1) * align_up(result->size, ROW_SIZE);
}

static ReflectedType describe(Describer *describer, LLVMTypeRef type, ValueVec tags) {
    Module *module = describer->reader->module;
    ReflectedType result = {TYPE_METHODS};
    type = describe_shape(module, &result.description, type, tags);
    if (result.description.Class == D3D_SVC_SCALAR && LLVMGetTypeKind(type) == LLVMStructTypeKind)
        describe_struct(describer, &result, type);
    else
        describe_numbers(describer->arena, &result,
                         decode_component(number_of_node(tagged_node(tags, FIELD_TAG_COMPONENT)),
                                          module->interface.native_16bit_types));
    return result;
}

ReflectedType reflect_type(Arena *arena, const DxilReader *reader, LLVMTypeRef type, LLVMValueRef annotation,
                           bool is_in_rows) {
    return describe(&(Describer){arena, reader, is_in_rows, MOST_NESTED_MEMBERS}, type,
                    node_items(reader->module, annotation));
}
