// Turns DXIL's resource tables, and the properties of handles from the heaps, into the interface.
#include "ir/normalize/reader.h"

#include <string.h>

enum { ID, SYMBOL, NAME, SPACE, REGISTER, COUNT, FIRST_OWN_FIELD };
enum { KIND = FIRST_OWN_FIELD, SAMPLE_COUNT, READ_ONLY_TAGS };
enum { IS_COHERENT = KIND + 1, HAS_COUNTER, IS_ORDERED, WRITABLE_TAGS };
enum { MOST_CHANNELS = 4 };

uint32_t find_resource(DxilReader *reader, ResourceKey key) {
    return (uint32_t)keymap_get_number(&reader->resources, &key, sizeof key) - 1;
}

static void enter_last_resource(DxilReader *reader, ResourceKey key) {
    keymap_put_number(reader->module->arena, &reader->resources, &key, sizeof key,
                      reader->module->interface.resources.count);
}

static Resource *add_resource(DxilReader *reader, const char *name, uint32_t kind) {
    Resource *resource =
        interface_add_resource(reader->module->arena, &reader->module->interface, name, RESOURCE_RAW_BUFFER);
    resource->location = reader->file;
    resource->has_fixed_layout = true;
    if (!decode_resource_kind(kind, resource))
        reject_dxil(reader, "the DXIL is malformed: '%s' is of an unknown kind", name);
    return resource;
}

static void type_texture(DxilReader *reader, Resource *resource, uint32_t component, uint32_t channels) {
    Scalar scalar = decode_component(component, reader->module->interface.native_16bit_types);
    if (scalar == SCALAR_VOID)
        reject_dxil(reader, "the DXIL is malformed: '%s' has no texel type", resource->name);
    resource->type = data_vector(reader->module->arena, scalar,
                                 channels && channels < MOST_CHANNELS ? channels : MOST_CHANNELS);
    resource->is_snorm = component >= COMPONENT_SNORM_F16 && (component - COMPONENT_SNORM_F16) % 2 == 0;
    resource->is_unorm = component >= COMPONENT_SNORM_F16 && !resource->is_snorm;
}

// The first member of a resource's struct is its content.
static LLVMTypeRef content_of(LLVMTypeRef type) {
    return type && LLVMCountStructElementTypes(type) ? LLVMStructGetTypeAtIndex(type, 0) : NULL;
}

// The metadata describes 64-bit channels as words, so only the type tells.
static void type_declared_texture(DxilReader *reader, Resource *resource, LLVMTypeRef texel,
                                  uint32_t component) {
    unsigned bits = texel ? component_bits(texel) : 0;
    if (bits == 64 && component != COMPONENT_I64)
        component = is_float_type(texel) ? COMPONENT_F64 : COMPONENT_U64;
    type_texture(reader, resource, component, bits ? component_count(texel) : 0);
}

static LLVMTypeRef struct_of(LLVMValueRef symbol) {
    LLVMTypeRef type = symbol && LLVMIsConstant(symbol) ? LLVMTypeOf(symbol) : NULL;
    while (type && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return type && LLVMGetTypeKind(type) == LLVMStructTypeKind ? type : NULL;
}

static bool is_named_like(LLVMTypeRef type, const char *part) {
    const char *name = type ? LLVMGetStructName(type) : NULL;
    return name && strstr(name, part);
}

static void read_view(DxilReader *reader, Resource *resource, ValueVec fields, LLVMTypeRef type,
                      bool is_writable) {
    ValueVec tags = node_items(reader->module, item_at(fields, is_writable ? WRITABLE_TAGS : READ_ONLY_TAGS));
    resource->is_writable = is_writable && resource->kind != RESOURCE_FEEDBACK_TEXTURE;
    if (is_writable) {
        resource->is_coherent = number_at(fields, IS_COHERENT);
        resource->has_counter = number_at(fields, HAS_COUNTER);
        resource->may_alias = reader->module->interface.shader_model >= 67 &&
                              !(reader->flags & SHADER_FLAG(UNALIASED_RESOURCES));
        resource->is_rasterizer_ordered = number_at(fields, IS_ORDERED);
    } else {
        resource->sample_count = number_at(fields, SAMPLE_COUNT);
    }
    resource->is_reorder_coherent = number_of_node(tagged_node(tags, RESOURCE_TAG_REORDER_COHERENT));
    resource->feedback_kind = (uint32_t)number_of_node(tagged_node(tags, RESOURCE_TAG_FEEDBACK));
    resource->is_append =
        is_named_like(type, ".AppendStructuredBuffer<") || is_named_like(type, ".ConsumeStructuredBuffer<");
    if (resource->kind == RESOURCE_TEXTURE)
        type_declared_texture(reader, resource, content_of(type),
                              (uint32_t)number_of_node(tagged_node(tags, RESOURCE_TAG_COMPONENT)));
    else if (resource->kind == RESOURCE_STRUCTURED_BUFFER)
        type_structured_buffer(reader, resource, type,
                               (uint32_t)number_of_node(tagged_node(tags, RESOURCE_TAG_STRIDE)));
    else if (resource->kind == RESOURCE_TEXTURE_BUFFER)
        type_constant_buffer(reader, resource, type, 0);
}

// `named` is the same record as the reflection has it.
static void read_resource(DxilReader *reader, RegisterClass class, ValueVec fields, ValueVec named) {
    Module *module = reader->module;
    uint32_t space = number_at(fields, SPACE), number = number_at(fields, REGISTER),
             count = number_at(fields, COUNT);
    const char *name = text_of_node(module, item_at(named, NAME));
    if (!*name)
        name = arena_printf(module->arena, space ? "%c%u_space%u" : "%c%u", "tubs"[class], number, space);
    Resource *resource = add_resource(reader, name,
                                      class == REGISTER_B   ? DXR_CONSTANT_BUFFER
                                      : class == REGISTER_S ? DXR_SAMPLER
                                                            : number_at(fields, KIND));
    resource->is_kept = true;
    ValueVec variable = node_items(module, item_at(fields, SYMBOL));
    if (item_at(variable, 1))
        map_put_number(module->arena, &reader->resource_variables, item_at(variable, 1),
                       module->interface.resources.count);
    resource->register_space = space;
    resource->register_number = number;
    variable = node_items(module, item_at(named, SYMBOL));
    LLVMValueRef symbol = variable.count ? variable.items[0] : item_at(named, SYMBOL);
    vec_push(module->arena, &reader->declared_types,
             symbol && LLVMIsConstant(symbol) ? LLVMTypeOf(symbol) : NULL);
    bool is_array =
        symbol && LLVMIsConstant(symbol) && LLVMGetTypeKind(LLVMTypeOf(symbol)) == LLVMArrayTypeKind;
    resource->array_length = count > 1 || is_array ? count : 0;
    if (class == REGISTER_B)
        type_constant_buffer(reader, resource, struct_of(symbol), number_at(fields, FIRST_OWN_FIELD));
    else if (class == REGISTER_S)
        resource->is_comparison = number_at(fields, FIRST_OWN_FIELD) == 1;
    else
        read_view(reader, resource, fields, struct_of(symbol), class == REGISTER_U);
    enter_last_resource(reader, (ResourceKey){BY_ID, {class, number_at(fields, ID)}});
    enter_last_resource(reader, (ResourceKey){BY_REGISTER, {class, space, number}});
}

static ValueVec table_of(Module *module, LLVMModuleRef llvm, RegisterClass class) {
    return node_items(
        module, item_at(node_items(module, item_at(named_nodes(module, llvm, "dx.resources"), 0)), class));
}

void read_dxil_resources(DxilReader *reader) {
    Module *module = reader->module;
    LLVMModuleRef reflection = reader->reflection ? reader->reflection : module->llvm;
    index_annotations(reader, reflection);
    for (RegisterClass class = REGISTER_T; class < REGISTER_CLASS_COUNT; class++) {
        ValueVec table = table_of(module, module->llvm, class), named = table_of(module, reflection, class);
        for (uint32_t i = 0; i < table.count; i++)
            read_resource(reader, class, node_items(module, table.items[i]),
                          node_items(module, (named.count == table.count ? named : table).items[i]));
    }
}

uint32_t annotated_resource(DxilReader *reader, uint32_t first_word, uint32_t second_word,
                            bool has_wide_atomics, bool is_passed) {
    ResourceKey key = {BY_PROPERTIES, {first_word, second_word, has_wide_atomics | is_passed << 1}};
    if (find_resource(reader, key) != UNSET)
        return find_resource(reader, key);
    uint8_t kind = (uint8_t)first_word;
    Resource *resource =
        add_resource(reader, kind == DXR_SAMPLER ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap", kind);
    resource->is_from_heap = true;
    resource->is_passed = is_passed;
    resource->array_length = UNBOUNDED;
    resource->is_writable = (first_word & PROPERTY_WRITABLE) && resource->kind != RESOURCE_FEEDBACK_TEXTURE;
    resource->is_rasterizer_ordered = (first_word & PROPERTY_ORDERED) != 0;
    resource->is_coherent = (first_word & PROPERTY_COHERENT) != 0;
    resource->is_reorder_coherent = (first_word & PROPERTY_REORDER_COHERENT) != 0;
    *(kind == DXR_SAMPLER ? &resource->is_comparison : &resource->has_counter) =
        (first_word & PROPERTY_COMPARES_OR_COUNTS) != 0;
    if (resource->kind == RESOURCE_TEXTURE) {
        type_texture(reader, resource, has_wide_atomics ? COMPONENT_U64 : (uint8_t)second_word,
                     (uint8_t)(second_word >> 8));
        resource->sample_count = (uint8_t)(second_word >> 16);
    } else if (resource->kind == RESOURCE_STRUCTURED_BUFFER) {
        type_structured_buffer(reader, resource, NULL, second_word);
    } else if (resource->kind == RESOURCE_CONSTANT_BUFFER || resource->kind == RESOURCE_TEXTURE_BUFFER) {
        type_constant_buffer(reader, resource, NULL, second_word);
    } else if (resource->kind == RESOURCE_FEEDBACK_TEXTURE) {
        resource->feedback_kind = second_word;
    }
    enter_last_resource(reader, key);
    return find_resource(reader, key);
}
