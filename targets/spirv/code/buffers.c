// Buffers and payloads, by member path or by address.
#include "ir/inline_spirv.h"
#include "targets/spirv/interface/loose_members.h"

enum { MOST_SIDE = 4, WORD = 4, ROW_BYTES = 16 };

// A path down to a scalar, vector or matrix, and the indices that go on into it.
typedef struct Path {
    LLVMValueRef handle;
    const Resource *resource;
    WordVec indices;
    const DataType *leaf;
    Id row, column;       // 0 for all
    Id address;           // of a pointee, or of a node's records
    uint32_t offset_bits; // of a pointee: the offsets and strides on the way, or-ed with its alignment
} Path;

// As far as it bears on alignment.
static uint32_t step_in_bytes(Writer *writer, const Path *path, LLVMValueRef index) {
    const Layout *layout = layout_of(&writer->module->layouts, path->leaf, path->resource->layout);
    uint32_t number = LLVMIsAConstantInt(index) ? (uint32_t)LLVMConstIntGetZExtValue(index) : 1;
    return path->leaf->kind == DATA_STRUCT ? layout->offsets[number] : number * layout->stride;
}

static Path walk_path(Writer *writer, Op op, LLVMValueRef call, const Resource *resource) {
    Arena *arena = writer->module->arena;
    Path path = {op_operand(call, ACCESSED_HANDLE), resource, .leaf = resource->type};
    unsigned at = buffer_path_start(op), end = op_operand_count(call);
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER) {
        vec_push(arena, &path.indices, number_id(writer, 0));
        vec_push(arena, &path.indices, operand_id(writer, call, at++));
    }
    if (resource->kind == RESOURCE_POINTEE) {
        vec_push(arena, &path.indices, number_id(writer, 0));
        path.address =
            physical_pointer(writer, pointee_block_type(writer, resource), operand_id(writer, call, at++));
        path.offset_bits = resource->alignment;
    }
    if (resource->kind == RESOURCE_NODE_RECORD) {
        path.address = records_pointer(writer, op_operand(call, at++));
        vec_push(arena, &path.indices, operand_id(writer, call, at++));
    }
    for (; at < end && (path.leaf->kind == DATA_STRUCT || path.leaf->kind == DATA_ARRAY); at++) {
        if (resource->kind == RESOURCE_POINTEE)
            path.offset_bits |= step_in_bytes(writer, &path, op_operand(call, at));
        vec_push(arena, &path.indices, operand_id(writer, call, at));
        path.leaf = data_step(arena, path.leaf, op_constant(call, at));
    }
    if (path.leaf->kind == DATA_MATRIX && at < end)
        path.row = operand_id(writer, call, at++);
    if (at < end)
        path.column = operand_id(writer, call, at);
    if (path.row || path.column || path.leaf->kind == DATA_MATRIX ||
        is_declared_as_array(writer, resource, path.leaf))
        path.offset_bits |= scalar_size(path.leaf->scalar);
    return path;
}

// Vulkan asks that a scalar be aligned to its size, whatever the source promises of the whole.
static Id point_into_pointee(Writer *writer, Path *path, Id pointee) {
    PointerRules rules = rules_of_resource(path->resource);
    rules.alignment = path->offset_bits & -path->offset_bits;
    if (rules.alignment < scalar_size(path->leaf->scalar))
        rules.alignment = scalar_size(path->leaf->scalar);
    if (path->resource->kind == RESOURCE_NODE_RECORD) // their storage class takes no memory operands
        rules = (PointerRules){0};
    WordVec operands = {0};
    vec_push(writer->module->arena, &operands, path->address);
    vec_each(index, &path->indices)
        vec_push(writer->module->arena, &operands, *index);
    Id type = pointer_type(&writer->binary, storage_of(writer, path->resource), pointee);
    return with_rules(writer,
                      write_result(&writer->binary, SECTION_CODE, SpvOpAccessChain, type, WORDS_OF(operands)),
                      rules);
}

// `first` and `second` are further indices, or 0.
static Id pointer_to(Writer *writer, Path path, Id pointee, Id first, Id second) {
    if (first)
        vec_push(writer->module->arena, &path.indices, first);
    if (second)
        vec_push(writer->module->arena, &path.indices, second);
    if (path.address)
        return point_into_pointee(writer, &path, pointee);
    return point_into(writer, path.handle, main_variable(writer, path.resource), pointee,
                      WORDS_OF(path.indices));
}

static bool has_plain_type(Writer *writer, const Path *path) {
    return (path->leaf->kind != DATA_MATRIX || has_matrix_type(path->leaf)) &&
           !is_declared_as_array(writer, path->resource, path->leaf);
}

static bool reaches_one_row(const Path *path) {
    return path->row || path->leaf->kind != DATA_MATRIX;
}

// For a matrix that SPIR-V holds as a vector or as an array of stored vectors, and a vector held as an array.
static Id component_pointer(Writer *writer, const Path *path, uint32_t row, uint32_t column) {
    const DataType *type = path->leaf;
    Id scalar = scalar_type(&writer->binary, type->scalar);
    Id row_id = type->rows == 1 ? 0 : path->row ? path->row : number_id(writer, row);
    Id column_id = type->columns == 1 ? 0 : path->column ? path->column : number_id(writer, column);
    return type->row_major ? pointer_to(writer, *path, scalar, row_id, column_id)
                           : pointer_to(writer, *path, scalar, column_id, row_id);
}

// What the path reaches, with the sign that the buffer declares.
static Id stored_type(Writer *writer, const Path *path, LLVMTypeRef moved) {
    if (is_spirv_matrix(moved) || spirv_type_of(writer->module, moved))
        return type_id(writer, moved);
    return vector_type(&writer->binary, scalar_type(&writer->binary, path->leaf->scalar),
                       component_count(moved));
}

static Id plain_pointer(Writer *writer, const Path *path, Id pointee) {
    return pointer_to(writer, *path, pointee, path->row, path->leaf->columns > 1 ? path->column : 0);
}

static Id load_by_path(Writer *writer, const Path *path, LLVMTypeRef type) {
    if (has_plain_type(writer, path) || spirv_type_of(writer->module, type)) {
        Id stored = stored_type(writer, path, type);
        return retype(writer, emit_load(writer, stored, plain_pointer(writer, path, stored)), stored,
                      type_id(writer, type));
    }
    LLVMTypeRef row_type = reaches_one_row(path) ? type : LLVMGetElementType(type);
    Id stored = stored_type(writer, path, row_type),
       scalar = scalar_type(&writer->binary, path->leaf->scalar);
    Id rows[MOST_SIDE] = {0}, components[MOST_SIDE];
    for (uint32_t row = 0; row < (reaches_one_row(path) ? 1 : path->leaf->rows); row++) {
        for (uint32_t column = 0; column < component_count(row_type); column++)
            components[column] = emit_load(writer, scalar, component_pointer(writer, path, row, column));
        rows[row] = retype(writer, emit_vector(writer, stored, components, component_count(row_type)), stored,
                           type_id(writer, row_type));
    }
    return reaches_one_row(path) ? rows[0]
                                 : write_result(&writer->binary, SECTION_CODE, SpvOpCompositeConstruct,
                                                type_id(writer, type), (Words){rows, path->leaf->rows});
}

static void store_by_path(Writer *writer, const Path *path, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    Id whole = value_id(writer, value);
    if (has_plain_type(writer, path) || spirv_type_of(writer->module, type)) {
        Id stored = stored_type(writer, path, type),
           content = retype(writer, whole, type_id(writer, type), stored);
        emit_store(writer, plain_pointer(writer, path, stored), content);
        return;
    }
    LLVMTypeRef row_type = reaches_one_row(path) ? type : LLVMGetElementType(type);
    Id own = type_id(writer, component_type(row_type)),
       stored = scalar_type(&writer->binary, path->leaf->scalar);
    for (uint32_t row = 0; row < (reaches_one_row(path) ? 1 : path->leaf->rows); row++) {
        Id vector = reaches_one_row(path)
                        ? whole
                        : emit(writer, SpvOpCompositeExtract, type_id(writer, row_type), whole, row);
        for (uint32_t column = 0; column < component_count(row_type); column++) {
            Id component = retype(
                writer,
                is_vector_type(row_type) ? emit(writer, SpvOpCompositeExtract, own, vector, column) : vector,
                own, stored);
            emit_store(writer, component_pointer(writer, path, row, column), component);
        }
    }
}

static Id write_path_access(Writer *writer, Op op, LLVMValueRef call, const Resource *resource) {
    Path path = walk_path(writer, op, call, resource);
    if (op == OP_BUFFER_LOAD)
        return load_by_path(writer, &path, LLVMTypeOf(call));
    if (op == OP_BUFFER_STORE) {
        store_by_path(writer, &path, op_operand(call, STORE_VALUE));
        return 0;
    }
    if (resource->kind == RESOURCE_NODE_RECORD)
        return refuse(writer, "an atomic on a node's record");
    Id pointer = has_plain_type(writer, &path)
                     ? plain_pointer(writer, &path, scalar_type(&writer->binary, path.leaf->scalar))
                     : component_pointer(writer, &path, 0, 0);
    if (scalar_is_float(path.leaf->scalar) && op_operand(call, ATOMIC_COMPARAND))
        return refuse(writer, "a comparing atomic on this float");
    return emit_atomic(writer, call, pointer, path.leaf->scalar);
}

Id write_reference(Writer *writer, LLVMValueRef call) {
    LLVMValueRef handle = op_operand(call, ACCESSED_HANDLE);
    const Resource *resource = handle_resource(writer->module, handle);
    if (!resource) // a ray query is a variable
        return value_id(writer, handle);
    if (op_operand_count(call) == SPIRV_REFERENCE_PATH)
        return descriptor_pointer(writer, handle);
    if (resource_state(writer, resource)->is_raw)
        return refuse(writer, "a vk::ext_reference into a buffer that also has Direct3D's atomics on floats");
    Path path = walk_path(writer, OP_SPIRV_REFERENCE, call, resource);
    Id scalar = path.row || path.column ? scalar_type(&writer->binary, path.leaf->scalar) : 0;
    if (!scalar)
        return pointer_to(writer, path, data_type_id(writer, path.leaf, resource), 0, 0);
    bool is_row = !path.column && path.leaf->columns > 1;
    if (has_plain_type(writer, &path))
        return plain_pointer(writer, &path,
                             vector_type(&writer->binary, scalar, is_row ? path.leaf->columns : 1));
    return is_row ? refuse(writer, "a vk::ext_reference to a row of this matrix")
                  : component_pointer(writer, &path, 0, 0);
}

// A byte address, as a value plus a constant, so that constant addresses need no code.
typedef struct Address {
    LLVMValueRef handle;
    Id dynamic; // or 0
    uint32_t constant;
    Id dynamic_words; // `dynamic` in words, once it is needed
} Address;

static Id uint_op(Writer *writer, SpvOp op, Id value, uint32_t constant) {
    return emit(writer, op, uint_type(&writer->binary), value, number_id(writer, constant));
}

static Id plus(Writer *writer, Id value, uint32_t constant) {
    return !value     ? number_id(writer, constant)
           : constant ? uint_op(writer, SpvOpIAdd, value, constant)
                      : value;
}

static uint32_t stride_of(Writer *writer, const Resource *resource) {
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER)
        return layout_element_stride(&writer->module->layouts, resource->type, resource->layout);
    return resource->kind == RESOURCE_RAW_BUFFER ? 0 : ROW_BYTES;
}

static Address address_of(Writer *writer, LLVMValueRef call, const Resource *resource) {
    Address address = {.handle = op_operand(call, ACCESSED_HANDLE)};
    const uint32_t scales[] = {stride_of(writer, resource), 1};
    for (unsigned i = 0; i < 2; i++) {
        unsigned operand = op_operand_count(call) - 2 + i;
        if (!scales[i] || LLVMIsConstant(op_operand(call, operand))) {
            address.constant += op_constant(call, operand) * scales[i];
            continue;
        }
        Id term = operand_id(writer, call, operand);
        term = scales[i] == 1 ? term : uint_op(writer, SpvOpIMul, term, scales[i]);
        address.dynamic = address.dynamic
                              ? emit(writer, SpvOpIAdd, uint_type(&writer->binary), address.dynamic, term)
                              : term;
    }
    return address;
}

static Id word_pointer(Writer *writer, Address *address, uint32_t word) {
    const Resource *resource = handle_resource(writer->module, address->handle);
    Id type = uint_type(&writer->binary), first = number_id(writer, 0);
    if (address->dynamic && !address->dynamic_words)
        address->dynamic_words = uint_op(writer, SpvOpShiftRightLogical, address->dynamic, 2);
    word += address->constant / WORD;
    Variable *variable = main_variable(writer, resource);
    if (resource->kind == RESOURCE_CONSTANT_BUFFER && !address->dynamic)
        return point_into(writer, address->handle, variable, type,
                          WORDS(first, number_id(writer, word / WORD), number_id(writer, word % WORD)));
    Id index = plus(writer, address->dynamic_words, word);
    if (resource->kind != RESOURCE_CONSTANT_BUFFER)
        return point_into(writer, address->handle, variable, type, WORDS(first, index));
    Id row = uint_op(writer, SpvOpShiftRightLogical, index, 2);
    return point_into(writer, address->handle, variable, type,
                      WORDS(first, row, uint_op(writer, SpvOpBitwiseAnd, index, WORD - 1)));
}

// Part of a word is reached through the word, which spares the device 16-bit storage.
static Id narrow_pointer(Writer *writer, Address address, uint32_t offset, Id *shift) {
    address.constant += offset;
    if (address.dynamic)
        address = (Address){address.handle, plus(writer, address.dynamic, address.constant)};
    *shift = address.dynamic ? uint_op(writer, SpvOpShiftLeftLogical,
                                       uint_op(writer, SpvOpBitwiseAnd, address.dynamic, WORD - 1), 3)
                             : number_id(writer, address.constant % WORD * 8);
    return word_pointer(writer, &address, 0);
}

static Id load_component(Writer *writer, Address *address, LLVMTypeRef scalar, uint32_t index) {
    Binary *binary = &writer->binary;
    Id word = uint_type(binary), type = type_id(writer, scalar), shift;
    uint32_t size = component_bits(scalar) / 8;
    if (size < WORD) {
        Id whole = emit_load(writer, word, narrow_pointer(writer, *address, index * size, &shift));
        Id narrow = integer_type(binary, size * 8, false);
        return retype(
            writer,
            emit(writer, SpvOpUConvert, narrow, emit(writer, SpvOpShiftRightLogical, word, whole, shift)),
            narrow, type);
    }
    Id low = emit_load(writer, word, word_pointer(writer, address, index * size / WORD));
    if (size == WORD)
        return retype(writer, low, word, type);
    Id high = emit_load(writer, word, word_pointer(writer, address, index * size / WORD + 1));
    return emit(writer, SpvOpBitcast, type,
                emit(writer, SpvOpCompositeConstruct, vector_type(binary, word, 2), low, high));
}

// Other invocations may be writing the rest of the word.
static void store_narrow(Writer *writer, Address address, Id value, uint32_t size, uint32_t index) {
    Id word = uint_type(&writer->binary), shift,
       pointer = narrow_pointer(writer, address, index * size, &shift);
    Id scope = number_id(writer, device_scope(writer)),
       relaxed = number_id(writer, SpvMemorySemanticsMaskNone);
    Id kept = emit(writer, SpvOpNot, word,
                   emit(writer, SpvOpShiftLeftLogical, word, number_id(writer, (1U << size * 8) - 1), shift));
    emit(writer, SpvOpAtomicAnd, word, pointer, scope, relaxed, kept);
    emit(writer, SpvOpAtomicOr, word, pointer, scope, relaxed,
         emit(writer, SpvOpShiftLeftLogical, word, emit(writer, SpvOpUConvert, word, value), shift));
}

static void store_component(Writer *writer, Address *address, LLVMValueRef vector, uint32_t index) {
    Binary *binary = &writer->binary;
    LLVMTypeRef scalar = component_type(LLVMTypeOf(vector));
    uint32_t size = component_bits(scalar) / 8;
    Id word = uint_type(binary),
       bits = size < WORD ? integer_type(binary, size * 8, false) : vector_type(binary, word, size / WORD);
    Id value = retype(writer, component_id(writer, vector, index), type_id(writer, scalar), bits);
    if (size < WORD)
        store_narrow(writer, *address, value, size, index);
    for (uint32_t i = 0; i < size / WORD; i++) {
        Id part = size == WORD ? value : emit(writer, SpvOpCompositeExtract, word, value, i);
        emit_store(writer, word_pointer(writer, address, index * size / WORD + i), part);
    }
}

// A whole row of a constant buffer is one load.
static Id load_row(Writer *writer, LLVMValueRef call, const Resource *resource) {
    Id word = uint_type(&writer->binary), row = vector_type(&writer->binary, word, WORD);
    unsigned count = component_count(LLVMTypeOf(call));
    Id pointer = point_into(writer, op_operand(call, ACCESSED_HANDLE), main_variable(writer, resource), row,
                            WORDS(number_id(writer, 0), operand_id(writer, call, RAW_LOAD_INDEX)));
    Id words = resize_vector(writer, emit_load(writer, row, pointer), word, WORD, count);
    return retype(writer, words, vector_type(&writer->binary, word, count), result_type(writer, call));
}

static Id write_raw_access(Writer *writer, Op op, LLVMValueRef call, const Resource *resource) {
    LLVMTypeRef type = LLVMTypeOf(op == OP_RAW_STORE ? op_operand(call, STORE_VALUE) : call);
    if (!component_bits(type))
        return refuse(writer, "the status of a buffer load");
    if (resource->kind == RESOURCE_CONSTANT_BUFFER && is_vector_type(type) && component_bits(type) == 32 &&
        LLVMIsNull(op_operand(call, RAW_LOAD_OFFSET)))
        return load_row(writer, call, resource);
    Address address = address_of(writer, call, resource);
    if (op == OP_RAW_ATOMIC && component_bits(type) == 32)
        return emit_atomic(writer, call, word_pointer(writer, &address, 0), SCALAR_U32);
    if (op == OP_RAW_ATOMIC) {
        Id index =
            uint_op(writer, SpvOpShiftRightLogical, plus(writer, address.dynamic, address.constant), 3);
        Id pointer = point_into(writer, address.handle, wide_variable(writer, resource),
                                scalar_type(&writer->binary, SCALAR_U64), WORDS(number_id(writer, 0), index));
        return emit_atomic(writer, call, pointer, SCALAR_U64);
    }
    Id components[MOST_SIDE];
    for (unsigned i = 0; i < component_count(type); i++) {
        if (op == OP_RAW_LOAD)
            components[i] = load_component(writer, &address, component_type(type), i);
        else
            store_component(writer, &address, op_operand(call, STORE_VALUE), i);
    }
    return op == OP_RAW_LOAD ? emit_vector(writer, type_id(writer, type), components, component_count(type))
                             : 0;
}

static Id write_partial_store(Writer *writer, LLVMValueRef call, const Resource *resource) {
    uint32_t bits = op_constant(call, RAW_STORE_PART_BITS);
    Address address = address_of(writer, call, resource);
    Id index = plus(writer, address.dynamic, address.constant), type = stored_integer_type(writer, bits);
    if (bits == 16)
        index = uint_op(writer, SpvOpShiftRightLogical, index, 1);
    Id pointer = point_into(writer, address.handle, narrow_variable(writer, resource, bits), type,
                            WORDS(number_id(writer, 0), index));
    emit_store(writer, pointer, emit(writer, SpvOpUConvert, type, operand_id(writer, call, STORE_VALUE)));
    return 0;
}

static Id write_size(Writer *writer, LLVMValueRef call, const Resource *resource) {
    Id length = emit(writer, SpvOpArrayLength, uint_type(&writer->binary),
                     descriptor_pointer(writer, op_operand(call, ACCESSED_HANDLE)), 0);
    if (!resource_state(writer, resource)->is_raw)
        return length;
    Id bytes = uint_op(writer, SpvOpIMul, length, WORD);
    return resource->kind == RESOURCE_RAW_BUFFER
               ? bytes
               : uint_op(writer, SpvOpUDiv, bytes, stride_of(writer, resource));
}

static Id write_count(Writer *writer, LLVMValueRef call, const Resource *resource) {
    Id stored = scalar_type(&writer->binary, SCALAR_I32);
    uint32_t step = op_constant(call, BUFFER_COUNT_STEP);
    Id pointer = point_into(writer, op_operand(call, ACCESSED_HANDLE), counter_variable(writer, resource),
                            stored, WORDS(number_id(writer, 0)));
    Id old = emit(writer, SpvOpAtomicIAdd, stored, pointer, number_id(writer, device_scope(writer)),
                  number_id(writer, SpvMemorySemanticsMaskNone),
                  shared_global(&writer->binary, SpvOpConstant, stored, WORDS(step)));
    return step == 1 ? retype(writer, old, stored, result_type(writer, call))
                     : uint_op(writer, SpvOpIAdd, old, step);
}

Id write_buffer_op(Writer *writer, Op op, LLVMValueRef call) {
    const Resource *resource = handle_resource(writer->module, op_operand(call, ACCESSED_HANDLE));
    switch (op) {
    case OP_BUFFER_SIZE: return write_size(writer, call, resource);
    case OP_BUFFER_STRIDE: return number_id(writer, stride_of(writer, resource));
    case OP_RAW_STORE_PART: return write_partial_store(writer, call, resource);
    case OP_BUFFER_COUNT: return write_count(writer, call, resource);
    default:
        return op_is(op, FAMILY_PATH) ? write_path_access(writer, op, call, resource)
                                      : write_raw_access(writer, op, call, resource);
    }
}
