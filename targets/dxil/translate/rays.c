// Translates ray tracing, ray queries, hits, and the blocks that ray and mesh stages and nodes hand on.
#include "ir/storage.h"
#include "targets/dxil/translate/translator.h"

static DxValue *create_payload(Translator *t, const Resource *resource) {
    if (resource->kind == RESOURCE_NODE_RECORD) // each access finds its own
        return dx_undef(t->dx, t->dx->i32);
    if (resource->kind == RESOURCE_PARAMETER)
        return add_variable(t, linked_type(t->program, resource->type));
    DxType *type = payload_type(t->program, resource->type);
    if (resource->kind != RESOURCE_TASK_PAYLOAD)
        return add_variable(t, type);
    t->shader->payload_size = dx_size_of(t->dx, type);
    if (t->shader->entry->stage == STAGE_MESH) {
        DxBlock *block = t->builder->block;
        t->builder->block = t->prologue;
        DxValue *payload =
            dx_nullary_call(t->builder, DXOP_GET_MESH_PAYLOAD, dx_derived_type(t->dx, DX_POINTER, type, 0));
        t->builder->block = block;
        return payload;
    }
    DxSymbol *shared = dx_add_global(t->dx, resource->name, type, DX_SHARED_SPACE);
    shared->alignment = dx_alignment_of(t->dx, type);
    return &shared->value;
}

DxValue *payload_address(Translator *t, const Resource *resource) {
    DxValue *address = map_get(&t->payloads, resource);
    if (!address) {
        address = create_payload(t, resource);
        map_put(t->arena, &t->payloads, resource, address);
    }
    return address;
}

// The addresses of the scalars that a path reaches, in the order of the value's parts.
typedef struct Leaves {
    Parts *addresses;
    Scalar scalar;
} Leaves;

static bool is_parameter(Translator *t) {
    return operand_binding(t, ACCESSED_HANDLE)->resource->kind == RESOURCE_PARAMETER;
}

static bool is_record(Translator *t) {
    return operand_binding(t, ACCESSED_HANDLE)->resource->kind == RESOURCE_NODE_RECORD;
}

// Of a matrix's component, among all in the order in which they are stored.
static DxValue *stored_position(Translator *t, const DataType *type, DxValue *row, DxValue *column) {
    DxValue *start = dx_binary_by(t->builder, DX_MUL, type->row_major ? row : column,
                                  type->row_major ? type->columns : type->rows);
    return dx_binary(t->builder, DX_ADD, start, type->row_major ? column : row);
}

static DxValue *leaf_address(Translator *t, DxValueVec path, const DataType *type, DxValue *row,
                             DxValue *column) {
    bool is_transposed = type->kind == DATA_MATRIX && !type->row_major;
    if (type->kind == DATA_MATRIX && is_record(t)) {
        vec_push(t->arena, &path, stored_position(t, type, row, column));
        return dx_address(t->builder, path.items, path.count);
    }
    if (type->kind == DATA_MATRIX &&
        is_parameter(t)) { // shaped as rows, whatever the order of its components
        DxValue *position = stored_position(t, type, row, column);
        row = dx_binary_by(t->builder, DX_UDIV, position, type->columns);
        column = dx_binary_by(t->builder, DX_UREM, position, type->columns);
        is_transposed = false;
        vec_push(t->arena, &path, dx_i32(t->dx, 0));
    }
    if (type->kind == DATA_MATRIX)
        vec_push(t->arena, &path, is_transposed ? column : row);
    if (type->kind != DATA_SCALAR)
        vec_push(t->arena, &path, is_transposed ? row : column);
    return path.count == 2 ? path.items[0] : dx_address(t->builder, path.items, path.count);
}

static Leaves payload_leaves(Translator *t, unsigned first_step, uint32_t count) {
    const DataType *type = operand_binding(t, ACCESSED_HANDLE)->resource->type;
    DxValueVec path = {0};
    vec_push(t->arena, &path,
             is_record(t) ? record_address(t, first_step) : operand_scalar(t, ACCESSED_HANDLE));
    vec_push(t->arena, &path, dx_i32(t->dx, 0));
    if (type->kind != DATA_STRUCT && !is_parameter(t)) // payload_type wraps it
        vec_push(t->arena, &path, dx_i32(t->dx, 0));
    unsigned step = first_step + (is_record(t) ? RECORD_PATH_PREFIX : 0),
             end = op_operand_count(t->instruction);
    for (; type->kind == DATA_STRUCT || type->kind == DATA_ARRAY; step++) {
        vec_push(t->arena, &path, operand_scalar(t, step));
        type = data_step(t->arena, type, type->kind == DATA_STRUCT ? vec_last(&path)->bits : 0);
    }
    DxValue *row = type->kind == DATA_MATRIX && step < end ? operand_scalar(t, step++) : NULL;
    DxValue *column = step < end ? operand_scalar(t, step) : NULL;
    Leaves leaves = {new_parts(t, count), type->scalar};
    for (uint32_t i = 0; i < count; i++)
        leaves.addresses->at[i] = leaf_address(t, path, type, row ? row : dx_i32(t->dx, i / type->columns),
                                               column ? column : dx_i32(t->dx, i % type->columns));
    return leaves;
}

static Parts *load_payload(Translator *t) {
    Leaves leaves = payload_leaves(t, BUFFER_LOAD_PATH, result_count(t));
    Parts *values = leaves.addresses;
    if (leaves.scalar == SCALAR_HANDLE)
        return single_part(t, number_handle(t, dx_load(t->builder, values->at[0])));
    for (uint32_t i = 0; i < values->count; i++)
        values->at[i] = dx_resize(t->builder, dx_load(t->builder, values->at[i]), result_scalar(t),
                                  scalar_is_signed(leaves.scalar));
    return values;
}

static Parts *store_payload(Translator *t) {
    Parts *values = operand_parts(t, STORE_VALUE),
          *addresses = payload_leaves(t, BUFFER_STORE_PATH, values->count).addresses;
    if (LLVMTypeOf(op_operand(t->instruction, STORE_VALUE)) == t->module->handle_type)
        values = single_part(t, handle_to_pass(t, STORE_VALUE));
    for (uint32_t i = 0; i < values->count; i++)
        dx_store(t->builder, addresses->at[i],
                 dx_resize(t->builder, values->at[i], addresses->at[i]->type->element, false));
    return new_parts(t, 0);
}

// Floats are exchanged as their bits.
static DxValue *as_integer(Translator *t, DxValue *value) {
    if (value->type->kind == DX_FLOAT)
        return dx_cast(t->builder, DX_BITCAST, value, t->dx->i32);
    if (value->type->kind != DX_POINTER || value->type->element->kind != DX_FLOAT)
        return value;
    return dx_compute(t->builder, DX_CAST, dx_derived_type(t->dx, DX_POINTER, t->dx->i32, value->type->size),
                      DX_BITCAST, &value, 1);
}

static Parts *update_payload(Translator *t) {
    DxValue *address = payload_leaves(t, BUFFER_ATOMIC_PATH, 1).addresses->at[0];
    DxType *type = address->type->element;
    if (!is_record(t) && (type->kind != DX_INTEGER || address->type->size != DX_SHARED_SPACE))
        return refuse_instruction(
            t, "atomic operations on a payload need an integer in an amplification shader");
    if (type->size < 32 || type == t->dx->f64)
        return refuse_instruction(t, "DXIL has no atomic operation on this type");
    Atomic atomic = op_constant(t->instruction, ATOMIC_OPERATION);
    address = as_integer(t, address);
    DxValue *value = as_integer(t, operand_scalar(t, ATOMIC_VALUE));
    DxValue *old = atomic == ATOMIC_COMPARE_EXCHANGE
                       ? dx_compare_exchange(t->builder, address,
                                             as_integer(t, operand_scalar(t, ATOMIC_COMPARAND)), value)
                       : dx_append(t->builder, DX_ATOMIC, value->type, ATOMIC_INSTRUCTIONS[atomic],
                                   DX_LIST(DxValue *, address, value));
    return single_part(
        t, old->type == result_scalar(t) ? old : dx_cast(t->builder, DX_BITCAST, old, result_scalar(t)));
}

static Parts *read_ray_value(Translator *t, DxOp op, DxValue *query) {
    return op ? read_components(t, op, query) : refuse_instruction(t, "DXIL does not offer this value here");
}

Parts *translate_ray_op(Translator *t, Op op) {
    DxOp native = op_info(op)->dxil_opcode;
    switch (op) {
    case OP_CALL_IMPORT: return translate_import_call(t);
    case OP_BUFFER_LOAD: return load_payload(t);
    case OP_BUFFER_STORE: return store_payload(t);
    case OP_BUFFER_ATOMIC: return update_payload(t);
    case OP_DISPATCH_MESH:
    case OP_TRACE_RAY:
    case OP_REPORT_HIT:
    case OP_HIT_TRACE:
    case OP_HIT_OF_PROCEDURAL_QUERY:
    case OP_HIT_ATTRIBUTES:
    case OP_HIT_INVOKE:
    case OP_CALL_SHADER:
        return pass_operands(t, native, operand_scalar(t, op_operand_count(t->instruction) - 1)->type);
    case OP_IGNORE_HIT:
    case OP_ACCEPT_HIT_AND_END:
    case OP_HIT_NOP:
    case OP_HIT_MISS:
    case OP_HIT_OF_QUERY:
    case OP_HIT_WITH_TABLE_INDEX:
    case OP_HIT_ROOT_CONSTANT:
    case OP_QUERY_TRACE:
    case OP_QUERY_ABORT:
    case OP_QUERY_COMMIT_TRIANGLE:
    case OP_QUERY_COMMIT_PROCEDURAL: return pass_operands(t, native, NULL);
    case OP_RAY_QUERY:
        return pass_operands(t, op_operand_count(t->instruction) > 1 ? DXOP_ALLOCATE_QUERY_2 : native, NULL);
    case OP_HIT_VALUE:
        return read_components(t, native + op_constant(t->instruction, HIT_VALUE_WHICH),
                               operand_scalar(t, HIT_HIT));
    case OP_REORDER:
        return single_part(t, dx_call(t->builder, native, NULL, operand_scalar(t, HIT_HIT),
                                      operand_scalar(t, REORDER_HINT), operand_scalar(t, REORDER_HINT_BITS)));
    case OP_QUERY_PROCEED: return pass_operands(t, native, t->dx->i1);
    case OP_RAY_VALUE:
        return read_ray_value(t, dxil_ray_values[op_constant(t->instruction, RAY_VALUE_WHICH)].stage, NULL);
    case OP_QUERY_VALUE: {
        const RayValueOps *ops = &dxil_ray_values[op_constant(t->instruction, QUERY_VALUE_WHICH)];
        return read_ray_value(
            t, op_constant(t->instruction, QUERY_VALUE_COMMITTED) ? ops->committed : ops->candidate,
            operand_scalar(t, QUERY_QUERY));
    }
    default: return NULL;
    }
}
