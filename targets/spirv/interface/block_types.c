// The types of buffers, with their offsets, strides and the names that reflection tools read.
#include "targets/spirv/interface/loose_members.h"

enum { ROW_BYTES = 16, ROW_WORDS = 4, LARGEST_CONSTANT_BUFFER = 65536 };

// 8-bit storage is only for that class.
static bool has_storage_buffer_class(const Writer *writer) {
    return writer->binary.version >= 14 || writer->stores_bytes;
}

SpvStorageClass storage_of(const Writer *writer, const Resource *resource) {
    switch (resource->kind) {
    case RESOURCE_CONSTANT_BUFFER:
    case RESOURCE_TEXTURE_BUFFER:
    case RESOURCE_STRUCTURED_BUFFER:
    case RESOURCE_RAW_BUFFER:
        if (resource->is_push_constant)
            return SpvStorageClassPushConstant;
        if (resource->is_shader_record)
            return SpvStorageClassShaderRecordBufferKHR;
        return resource->kind == RESOURCE_CONSTANT_BUFFER || !has_storage_buffer_class(writer)
                   ? SpvStorageClassUniform
                   : SpvStorageClassStorageBuffer;
    case RESOURCE_RAY_PAYLOAD:
        return resource->is_incoming ? SpvStorageClassIncomingRayPayloadKHR : SpvStorageClassRayPayloadKHR;
    case RESOURCE_CALLABLE_DATA:
        return resource->is_incoming ? SpvStorageClassIncomingCallableDataKHR
                                     : SpvStorageClassCallableDataKHR;
    case RESOURCE_HIT_ATTRIBUTES: return SpvStorageClassHitAttributeKHR;
    case RESOURCE_TASK_PAYLOAD: return SpvStorageClassTaskPayloadWorkgroupEXT;
    case RESOURCE_SPIRV_DESCRIPTOR:
    case RESOURCE_SPIRV_VARIABLE: return resource->spirv_storage;
    case RESOURCE_NODE_RECORD: return (SpvStorageClass)LATER_STORAGE_NODE_PAYLOAD;
    case RESOURCE_POINTEE: return SpvStorageClassPhysicalStorageBuffer;
    default: return SpvStorageClassUniformConstant;
    }
}

bool has_layout(const Resource *resource) {
    return resource->kind == RESOURCE_POINTEE || resource->kind == RESOURCE_NODE_RECORD ||
           (resource_is_bound(resource) && resource->kind != RESOURCE_SPIRV_DESCRIPTOR);
}

bool has_matrix_type(const DataType *type) {
    return type->kind == DATA_MATRIX && scalar_is_float(type->scalar) && type->rows > 1 && type->columns > 1;
}

static const Layout *layout_in(Writer *writer, const DataType *type, const Resource *resource) {
    return layout_of(&writer->module->layouts, type, resource->layout);
}

// A `length` of 0 leaves it open. A payload's arrays have no stride.
static Id strided_array(Writer *writer, Id element, uint32_t length, uint32_t stride,
                        const Resource *resource) {
    Binary *binary = &writer->binary;
    if (resource && !has_layout(resource))
        return array_type(binary, element, length);
    if (!stride) { // the elements are empty, but Vulkan wants a stride
        stride = ROW_WORDS;
        length = length != 0;
    }
    const uint32_t key[] = {element, length, stride};
    Id id = (Id)keymap_get_number(&writer->laid_out, key, sizeof key);
    if (id)
        return id;
    id = length ? write_result(binary, SECTION_GLOBALS, SpvOpTypeArray, 0,
                               WORDS(element, uint_constant(binary, length)))
                : write_result(binary, SECTION_GLOBALS, SpvOpTypeRuntimeArray, 0, WORDS(element));
    decorate(binary, id, SpvDecorationArrayStride, stride);
    keymap_put_number(writer->module->arena, &writer->laid_out, key, sizeof key, id);
    return id;
}

static void describe_member(Writer *writer, Id id, uint32_t index, const DataMember *member, uint32_t offset,
                            const Resource *resource) {
    Binary *binary = &writer->binary;
    if (member->name && has_names(&writer->binary))
        write_with_text(binary, SECTION_NAMES, SpvOpMemberName, WORDS(id, index), member->name, NO_WORDS);
    SpirvDecorations spelled = {0};
    vec_each(decoration, &member->decorations) // a layout has taken the offset in
        if (decoration->number != SpvDecorationOffset || !has_layout(resource))
            vec_push(writer->module->arena, &spelled, *decoration);
    decorate_as_spelled(writer, id, index, &spelled);
    if (!has_layout(resource))
        return;
    decorate_member(binary, id, index, SpvDecorationOffset, offset);
    if (member->is_dispatch_grid && resource->kind == RESOURCE_NODE_RECORD)
        decorate_member(binary, id, index, LATER_DECORATION_DISPATCH_GRID);
    const DataType *type = member->type;
    while (type->kind == DATA_ARRAY)
        type = type->element;
    if (scalar_is_minimal(type->scalar))
        decorate_member(binary, id, index, SpvDecorationRelaxedPrecision);
    // SPIR-V's matrix is the transpose, so the orientation flips.
    if (has_matrix_type(type) && !is_declared_as_array(writer, resource, type)) {
        decorate_member(binary, id, index, SpvDecorationMatrixStride,
                        layout_in(writer, type, resource)->stride);
        decorate_member(binary, id, index, type->row_major ? SpvDecorationColMajor : SpvDecorationRowMajor);
    }
}

static Id new_struct(Writer *writer, const DataType *type, const Resource *resource, const char *name) {
    WordVec members = {0};
    vec_each(member, &type->members)
        vec_push(writer->module->arena, &members, data_type_id(writer, member->type, resource));
    Id id = write_result(&writer->binary, SECTION_GLOBALS, SpvOpTypeStruct, 0, WORDS_OF(members));
    name_id(&writer->binary, id, name);
    for (uint32_t i = 0; i < members.count; i++)
        describe_member(writer, id, i, &type->members.items[i], layout_in(writer, type, resource)->offsets[i],
                        resource);
    return id;
}

static Id struct_type(Writer *writer, const DataType *type, const Resource *resource) {
    const uintptr_t key[] = {(uintptr_t)type, has_layout(resource) ? resource->layout : LAYOUT_RULE_COUNT,
                             has_loose_members(writer, resource), resource->kind == RESOURCE_NODE_RECORD};
    Id id = (Id)keymap_get_number(&writer->laid_out, key, sizeof key);
    if (!id)
        keymap_put_number(writer->module->arena, &writer->laid_out, key, sizeof key,
                          id = new_struct(writer, type, resource, type->name));
    return id;
}

Id data_type_id(Writer *writer, const DataType *type, const Resource *resource) {
    Binary *binary = &writer->binary;
    if (type->spirv_opcode && has_layout(resource) && !type->size)
        return refuse(writer, "a type without a size, in a buffer,");
    if (type->spirv_opcode)
        return spelled_type_id(writer, type);
    if (type->kind == DATA_STRUCT)
        return struct_type(writer, type, resource);
    if (type->kind == DATA_ARRAY)
        return strided_array(writer, data_type_id(writer, type->element, resource), type->length,
                             layout_in(writer, type, resource)->stride, resource);
    bool is_loose = is_declared_as_array(writer, resource, type);
    if (has_matrix_type(type) && !is_loose)
        return type_id(writer, data_llvm_type(writer->module, type));
    Id scalar = scalar_type(binary, type->scalar);
    if (is_laid_out_as_vector(type, resource->layout))
        return is_loose ? strided_array(writer, scalar, type->rows * type->columns, scalar_size(type->scalar),
                                        resource)
                        : vector_type(binary, scalar, type->rows * type->columns);
    uint32_t stored = type->row_major ? type->rows : type->columns;
    return strided_array(writer, vector_type(binary, scalar, type->rows * type->columns / stored), stored,
                         layout_in(writer, type, resource)->stride, resource);
}

static bool holds_16_bits(const DataType *type) {
    vec_each(member, &type->members)
        if (holds_16_bits(member->type))
            return true;
    return type->kind == DATA_ARRAY ? holds_16_bits(type->element) : scalar_size(type->scalar) == 2;
}

static void need_16_bit_storage(Writer *writer, const Resource *resource) {
    SpvCapability capability = SpvCapabilityStorageBuffer16BitAccess;
    if (resource->is_push_constant)
        capability = SpvCapabilityStoragePushConstant16;
    else if (resource->kind == RESOURCE_CONSTANT_BUFFER)
        capability = SpvCapabilityUniformAndStorageBuffer16BitAccess;
    need_capability(&writer->binary, capability);
    need_extension(&writer->binary, "SPV_KHR_16bit_storage", 13);
}

static Id wrap(Writer *writer, Id content, const char *name) {
    Id id = write_result(&writer->binary, SECTION_GLOBALS, SpvOpTypeStruct, 0, WORDS(content));
    name_id(&writer->binary, id, name);
    return id;
}

static Id mark_as_block(Writer *writer, Id id, bool is_storage) {
    decorate(&writer->binary, id,
             is_storage && !has_storage_buffer_class(writer) ? SpvDecorationBufferBlock : SpvDecorationBlock);
    return id;
}

static Id raw_block(Writer *writer, const Resource *resource, Scalar word, const char *name) {
    Id element = scalar_type(&writer->binary, word), content;
    if (resource->kind == RESOURCE_CONSTANT_BUFFER) {
        uint32_t size =
            resource->type->size ? resource->type->size : layout_in(writer, resource->type, resource)->size;
        uint32_t rows = (uint32_t)align_up(size ? size : LARGEST_CONSTANT_BUFFER, ROW_BYTES) / ROW_BYTES;
        content = strided_array(writer, vector_type(&writer->binary, element, ROW_WORDS), rows, ROW_BYTES,
                                resource);
    } else {
        content = strided_array(writer, element, 0, scalar_size(word), resource);
    }
    Id id = wrap(writer, content, name);
    decorate_member(&writer->binary, id, 0, SpvDecorationOffset, 0);
    return id;
}

static Id structured_block(Writer *writer, const Resource *resource, const char *name) {
    uint32_t stride = layout_element_stride(&writer->module->layouts, resource->type, resource->layout);
    Id id = wrap(writer,
                 strided_array(writer, data_type_id(writer, resource->type, resource), 0, stride, resource),
                 name);
    describe_member(writer, id, 0, &(DataMember){.type = resource->type}, 0, resource);
    return id;
}

static const char *block_name(Arena *arena, const Resource *resource) {
    if (resource->is_cbuffer_block)
        return arena_printf(arena, "type.%s", resource->name);
    const char *kind = resource->is_push_constant ? "PushConstant" : resource_type_name(arena, resource);
    if (resource->kind == RESOURCE_RAW_BUFFER)
        return arena_printf(arena, "type.%s", kind);
    return arena_printf(arena, "type.%s.%s", kind, data_type_name(arena, resource->type));
}

Id block_type(Writer *writer, const Resource *resource, Scalar word) {
    const char *name = block_name(writer->module->arena, resource);
    bool is_raw = resource_state(writer, resource)->is_raw,
         is_storage = resource->kind != RESOURCE_CONSTANT_BUFFER;
    if (!is_raw && holds_16_bits(resource->type))
        need_16_bit_storage(writer, resource);
    Id id;
    uint32_t members = 1;
    if (is_raw) {
        id = raw_block(writer, resource, word, name);
    } else if (resource->kind == RESOURCE_STRUCTURED_BUFFER) {
        id = structured_block(writer, resource, name);
    } else {
        id = new_struct(writer, resource->type, resource, name);
        members = resource->type->members.count;
    }
    for (uint32_t i = 0; is_storage && !resource->is_writable && i < members; i++)
        decorate_member(&writer->binary, id, i, SpvDecorationNonWritable);
    return mark_as_block(writer, id, is_storage);
}

// A type that is only stored needs no capability for arithmetic.
Id stored_integer_type(Writer *writer, uint32_t bits) {
    return shared_global(&writer->binary, SpvOpTypeInt, 0, WORDS(bits, false));
}

Id narrow_block_type(Writer *writer, const Resource *resource, uint32_t bits) {
    if (bits == 16) {
        need_16_bit_storage(writer, resource);
    } else {
        need_capability(&writer->binary, SpvCapabilityStorageBuffer8BitAccess);
        need_extension(&writer->binary, "SPV_KHR_8bit_storage", 15);
        need_extension(&writer->binary, "SPV_KHR_storage_buffer_storage_class", 13);
    }
    Id id = wrap(writer, strided_array(writer, stored_integer_type(writer, bits), 0, bits / 8, resource),
                 block_name(writer->module->arena, resource));
    decorate_member(&writer->binary, id, 0, SpvDecorationOffset, 0);
    return mark_as_block(writer, id, true);
}

// The block around it gives a matrix its decorations.
Id pointee_block_type(Writer *writer, const Resource *pointee) {
    Id *id = &resource_state(writer, pointee)->type;
    if (*id)
        return *id;
    if (holds_16_bits(pointee->type))
        need_16_bit_storage(writer, pointee);
    *id = wrap(writer, data_type_id(writer, pointee->type, pointee),
               arena_printf(writer->module->arena, "type.BufferPointer.%s", pointee->name));
    describe_member(writer, *id, 0, &(DataMember){.type = pointee->type}, 0, pointee);
    if (pointee->is_coherent && !writer->has_memory_model)
        decorate_member(&writer->binary, *id, 0, SpvDecorationCoherent);
    return mark_as_block(writer, *id, false);
}

Id counter_block_type(Writer *writer) {
    Id id = wrap(writer, integer_type(&writer->binary, 32, true), "type.ACSBuffer.counter");
    if (has_names(&writer->binary))
        write_with_text(&writer->binary, SECTION_NAMES, SpvOpMemberName, WORDS(id, 0), "counter", NO_WORDS);
    decorate_member(&writer->binary, id, 0, SpvDecorationOffset, 0);
    return mark_as_block(writer, id, true);
}
