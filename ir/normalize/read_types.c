// Rebuilds the types of buffers from DXIL's structs and their annotations.
#include "ir/normalize/reader.h"

#include <string.h>

enum { ROW_SIZE = 16, MOST_SIDE = 4, MOST_COMPONENTS = 1024, MOST_CONSTANT_BYTES = 65536 };

void index_annotations(DxilReader *reader, LLVMModuleRef llvm) {
    Module *module = reader->module;
    ValueVec lists = named_nodes(module, llvm, "dx.typeAnnotations");
    vec_each(list, &lists) {
        ValueVec items = node_items(module, *list);
        for (uint32_t i = 1; number_at(items, 0) == ANNOTATES_STRUCTS && i + 1 < items.count; i += 2)
            if (items.items[i])
                map_put(module->arena, &reader->annotations, LLVMTypeOf(items.items[i]), items.items[i + 1]);
    }
}

// Without dxc's prefixes, and the number that keeps it apart from its twin in the code.
const char *dxil_struct_name(Arena *arena, LLVMTypeRef type) {
    static const char *const prefixes[] = {"hostlayout.", "dx.alignment.legacy.", "struct.", "class."};
    const char *name = LLVMGetStructName(type) ? LLVMGetStructName(type) : "";
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            name += strlen(prefixes[i]);
    return arena_strndup(arena, name, strcspn(name, "."));
}

static Scalar scalar_of(DxilReader *reader, LLVMTypeRef type, ValueVec tags) {
    unsigned bits = component_bits(type);
    ComponentType component = (ComponentType)number_of_node(tagged_node(tags, FIELD_TAG_COMPONENT));
    if (!component)
        component = is_float_type(type) ? COMPONENT_F16 + bits / 32 : COMPONENT_U16 + 2 * (bits / 32);
    Scalar scalar = decode_component(component, reader->module->interface.native_16bit_types);
    return scalar == SCALAR_VOID ? SCALAR_U32 : scalar;
}

static bool is_array(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static const DataType *read_struct(DxilReader *reader, LLVMTypeRef type, bool has_offsets);

// A matrix is a struct, or an array of the vectors that it stores, or its one vector.
static const DataType *read_member(DxilReader *reader, LLVMTypeRef type, ValueVec tags, bool has_offsets) {
    Arena *arena = reader->module->arena;
    ValueVec matrix = node_items(reader->module, tagged_node(tags, FIELD_TAG_MATRIX));
    uint32_t rows = number_at(matrix, 0), columns = number_at(matrix, 1);
    bool is_matrix = rows - 1 < MOST_SIDE && columns - 1 < MOST_SIDE,
         row_major = number_at(matrix, 2) == MATRIX_ROW_MAJOR;
    if (is_array(type) &&
        !(is_matrix && (row_major ? rows : columns) > 1 && is_vector_type(LLVMGetElementType(type))))
        return data_array(arena, read_member(reader, LLVMGetElementType(type), tags, has_offsets),
                          (uint32_t)LLVMGetArrayLength2(type));
    if (is_matrix)
        return data_matrix(arena, scalar_of(reader, reader->module->f32, tags), rows, columns, row_major);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return read_struct(reader, type, has_offsets);
    uint32_t most = has_offsets ? MOST_SIDE : MOST_COMPONENTS;
    if (component_count(type) == 1 && (is_vector_type(type) || tagged_node(tags, FIELD_TAG_VECTOR_SIZE)))
        return data_vector_of_one(arena, scalar_of(reader, type, tags));
    return data_vector(arena, scalar_of(reader, type, tags),
                       component_count(type) < most ? component_count(type) : most);
}

static void read_bit_fields(DxilReader *reader, DataMember *member, ValueVec tags) {
    Module *module = reader->module;
    ValueVec fields = node_items(module, tagged_node(tags, FIELD_TAG_BIT_FIELDS));
    vec_each(field, &fields) {
        ValueVec own = node_items(module, *field);
        vec_push(module->arena, &member->bit_fields,
                 {text_of_node(module, tagged_node(own, FIELD_TAG_NAME)), scalar_of(reader, module->i32, own),
                  (uint32_t)number_of_node(tagged_node(own, FIELD_TAG_BIT_WIDTH))});
        member->name = member->bit_fields.items[0].name;
    }
}

static const DataType *read_struct(DxilReader *reader, LLVMTypeRef type, bool has_offsets) {
    Module *module = reader->module;
    DataType *result = map_get(&reader->data_types[has_offsets], type);
    if (result)
        return result;
    result = data_struct(module->arena, dxil_struct_name(module->arena, type));
    ValueVec annotation = node_items(module, map_get(&reader->annotations, type));
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        ValueVec tags = node_items(module, item_at(annotation, i + 1));
        const char *name = tags.count ? text_of_node(module, tagged_node(tags, FIELD_TAG_NAME))
                                      : arena_printf(module->arena, "member%u", i);
        const DataType *content = read_member(reader, LLVMStructGetTypeAtIndex(type, i), tags, has_offsets);
        LLVMValueRef offset = has_offsets ? tagged_node(tags, FIELD_TAG_OFFSET) : NULL;
        DataMember *member = data_add_member(module->arena, result, name, content);
        member->offset = offset ? (uint32_t)number_of_node(offset) : UNSET;
        read_bit_fields(reader, member, tags);
        member->is_read = number_of_node(tagged_node(tags, FIELD_TAG_IS_USED));
    }
    map_put(module->arena, &reader->data_types[has_offsets], type, result);
    return result;
}

void type_constant_buffer(DxilReader *reader, Resource *resource, LLVMTypeRef type, uint32_t size) {
    Arena *arena = reader->module->arena;
    DataType *block = data_struct(arena, resource->name);
    if (type && map_get(&reader->annotations, type)) {
        block->members = read_struct(reader, type, true)->members;
    } else {
        size = size ? size : MOST_CONSTANT_BYTES;
        data_add_member(arena, block, "rows",
                        data_array(arena, data_vector(arena, SCALAR_U32, MOST_SIDE),
                                   (uint32_t)align_up(size, ROW_SIZE) / ROW_SIZE));
    }
    // ConstantBuffer<T> is a block with one member of its own name.
    const DataMember *only = block->members.count == 1 ? block->members.items : NULL;
    resource->is_cbuffer_block =
        !only || only->type->kind != DATA_STRUCT || strcmp(only->name, resource->name) != 0;
    if (!resource->is_cbuffer_block)
        *block = *only->type;
    block->size = size;
    resource->type = block;
    resource->layout = LAYOUT_D3D_CONSTANT;
}

void type_structured_buffer(DxilReader *reader, Resource *resource, LLVMTypeRef type, uint32_t stride) {
    Arena *arena = reader->module->arena;
    const DataType *wrapper = type ? read_struct(reader, type, false) : NULL;
    resource->layout = LAYOUT_D3D_STRUCTURED;
    resource->type = wrapper && wrapper->members.count ? wrapper->members.items[0].type : NULL;
    if (resource->type &&
        layout_element_stride(&reader->module->layouts, resource->type, resource->layout) == stride)
        return;
    Scalar word = stride % scalar_size(SCALAR_U32) ? SCALAR_U16 : SCALAR_U32;
    DataType *words = data_struct(arena, "Element");
    data_add_member(arena, words, "words",
                    data_array(arena, data_vector(arena, word, 1), stride / scalar_size(word)));
    resource->type = words;
}
