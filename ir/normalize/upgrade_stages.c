// Upgrades what belongs to a stage: ids, barriers, waves, inputs, outputs and ray queries.
#include "ir/normalize/reader.h"

enum { INPUTS, OUTPUTS, PATCH_CONSTANTS, MOST_OPERANDS = 11, MASK_WORDS = 4 };

// Operations that take the same operands in the same order. For each operand: s a scalar, 2 to 4 as many
// scalars as a vector, k a constant, h a handle, q a ray query, p the handle of a payload.
static const char *const same_operands[OP_COUNT] = {
    [OP_SATURATE] = "s",
    [OP_FRAC] = "s",
    [OP_RSQRT] = "s",
    [OP_FIRST_BIT_LOW] = "s",
    [OP_F32_TO_F16] = "s",
    [OP_F16_TO_F32] = "s",
    [OP_MSAD] = "sss",
    [OP_LOCAL_INDEX] = "",
    [OP_BARRIER] = "k",
    [OP_TARGET_SAMPLE_COUNT] = "",
    [OP_IS_MAPPED] = "s",
    [OP_WAVE_LANE_INDEX] = "",
    [OP_WAVE_LANE_COUNT] = "",
    [OP_WAVE_IS_FIRST] = "",
    [OP_WAVE_ANY] = "s",
    [OP_WAVE_ALL] = "s",
    [OP_WAVE_ALL_EQUAL] = "s",
    [OP_WAVE_BALLOT] = "s",
    [OP_WAVE_READ_LANE] = "ss",
    [OP_WAVE_READ_FIRST] = "s",
    [OP_WAVE_COUNT_BITS] = "s",
    [OP_WAVE_PREFIX_COUNT_BITS] = "s",
    [OP_WAVE_MATCH] = "s",
    [OP_WAVE_MULTI_COUNT_BITS] = "s4",
    [OP_QUAD_READ_LANE] = "ss",
    [OP_QUAD_SWAP] = "sk",
    [OP_QUAD_VOTE] = "sk",
    [OP_DDX_COARSE] = "s",
    [OP_DDY_COARSE] = "s",
    [OP_DDX_FINE] = "s",
    [OP_DDY_FINE] = "s",
    [OP_DISCARD] = "s",
    [OP_IS_HELPER_LANE] = "",
    [OP_EMIT_VERTEX] = "k",
    [OP_END_PRIMITIVE] = "k",
    [OP_SET_MESH_COUNTS] = "ss",
    [OP_TRACE_RAY] = "hsssss3s3sp",
    [OP_REPORT_HIT] = "ssp",
    [OP_CALL_SHADER] = "sp",
    [OP_IGNORE_HIT] = "",
    [OP_ACCEPT_HIT_AND_END] = "",
    [OP_QUERY_TRACE] = "qhss3s3s",
    [OP_QUERY_PROCEED] = "q",
    [OP_QUERY_ABORT] = "q",
    [OP_QUERY_COMMIT_TRIANGLE] = "q",
    [OP_QUERY_COMMIT_PROCEDURAL] = "qs",
};

static bool pass_on(DxilReader *reader, Op op) {
    Module *module = reader->module;
    LLVMValueRef operands[MOST_OPERANDS];
    unsigned count = 0, next = 0;
    for (const char *form = same_operands[op]; *form; form++) {
        unsigned length = *form >= '2' && *form <= '4' ? (unsigned)(*form - '0') : 1;
        operands[count++] = *form == 'k'   ? const_i32(module, constant_operand(reader, next))
                            : *form == 'h' ? handle_operand(reader, next)
                            : *form == 'p' ? dxil_operand(reader, next)
                            : *form == 'q' ? query_operand(reader)
                                           : vector_operand(reader, next, length);
        next += length;
    }
    if (LLVMGetTypeKind(LLVMTypeOf(reader->call)) != LLVMStructTypeKind)
        return replace_call(reader, build_op_array(module, op, LLVMTypeOf(reader->call), operands, count));
    replace_members(reader, 0,
                    build_op_array(module, op, vector_of(module->i32, MASK_WORDS), operands, count));
    return true;
}

static bool replace_with_component(DxilReader *reader, LLVMValueRef vector, uint32_t index) {
    return index < component_count(LLVMTypeOf(vector)) &&
           replace_call(reader, build_component(reader->module, vector, index));
}

static bool upgrade_reduction(DxilReader *reader, Op op, bool is_bitwise) {
    Module *module = reader->module;
    unsigned at = op == OP_WAVE_MULTI_PREFIX ? 1 + MASK_WORDS : 1;
    uint32_t operation = constant_operand(reader, at);
    bool is_unsigned = op == OP_WAVE_REDUCE && !is_bitwise && constant_operand(reader, at + 1) &&
                       !is_float_type(LLVMTypeOf(reader->call));
    Reduction found = REDUCE_XOR + 1;
    for (Reduction reduction = REDUCE_XOR + 1; reduction--;) {
        const WaveReduction *row = &dxil_reductions[reduction];
        bool fits = op == OP_WAVE_MULTI_PREFIX ? row->multi_prefix_operation == operation
                                               : row->operation == operation && row->is_bitwise == is_bitwise;
        if (fits && !(is_unsigned && (found == REDUCE_UMIN || found == REDUCE_UMAX)))
            found = reduction;
    }
    LLVMValueRef operands[] = {dxil_operand(reader, 0), const_i32(module, found),
                               at > 1 ? vector_operand(reader, 1, MASK_WORDS) : NULL};
    return found <= REDUCE_XOR && replace_call(reader, build_op_array(module, op, LLVMTypeOf(reader->call),
                                                                      operands, at > 1 ? 3 : 2));
}

// Shader model 6.8 names the memory and the scope apart.
static bool upgrade_scoped_barrier(DxilReader *reader, bool has_device_memory, bool has_group_memory) {
    enum { SYNCS = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4 };
    uint32_t scope = constant_operand(reader, 1), flags = scope & SYNCS ? BARRIER_SYNC : 0;
    if (has_device_memory && (scope & (GROUP_SCOPE | DEVICE_SCOPE)))
        flags |= scope & DEVICE_SCOPE ? BARRIER_DEVICE_MEMORY : BARRIER_DEVICE_MEMORY_IN_GROUP;
    if (has_group_memory)
        flags |= BARRIER_GROUP_MEMORY;
    build_op(reader->module, OP_BARRIER, NULL, const_i32(reader->module, flags));
    return true;
}

// The operands are the element's id, its row and its column. Returns NULL after an error.
static SignatureElement *operand_element(DxilReader *reader, uint32_t signature, LLVMValueRef *number) {
    const WordVec *ids = &reader->state->elements[signature];
    uint32_t id = constant_operand(reader, 0);
    if (id >= ids->count ||
        constant_operand(reader, 2) >= reader->entry->elements.items[ids->items[id]].columns) {
        reject_dxil(reader, "the DXIL is malformed: it uses an input or output that it does not declare");
        return NULL;
    }
    *number = const_i32(reader->module, ids->items[id]);
    return &reader->entry->elements.items[ids->items[id]];
}

static LLVMTypeRef row_type(Module *module, const SignatureElement *element) {
    return vector_of(scalar_llvm_type(module, element->scalar), element->columns);
}

// `where` is the vertex, the sample or the offset.
static bool upgrade_input(DxilReader *reader, Op op, uint32_t signature, LLVMValueRef where) {
    Module *module = reader->module;
    LLVMValueRef operands[] = {NULL, dxil_operand(reader, 1), where};
    SignatureElement *element = operand_element(reader, signature, operands);
    if (!element)
        return true;
    if (op == OP_INPUT && (!element->is_per_vertex || reader->entry->stage == STAGE_PIXEL))
        operands[2] = NULL;
    element->is_per_vertex |= op == OP_INPUT_AT_VERTEX;
    LLVMValueRef row =
        build_op_array(module, op, row_type(module, element), operands, op == OP_INPUT_AT_CENTROID ? 2 : 3);
    return replace_with_component(reader, row, constant_operand(reader, 2));
}

static bool upgrade_output(DxilReader *reader, uint32_t signature, LLVMValueRef vertex) {
    enum { COLUMN = 2, VALUE };
    Module *module = reader->module;
    LLVMValueRef number = NULL;
    const SignatureElement *element = operand_element(reader, signature, &number);
    if (!element)
        return true;
    uint32_t column = constant_operand(reader, COLUMN);
    LLVMValueRef row = to_stored(reader, dxil_operand(reader, VALUE), scalar_is_signed(element->scalar));
    if (element->columns > 1)
        row = LLVMBuildInsertElement(module->builder,
                                     LLVMConstNull(vector_of(LLVMTypeOf(row), element->columns)), row,
                                     const_i32(module, column), "");
    build_op(module, OP_OUTPUT, NULL, number, dxil_operand(reader, 1), vertex, row,
             const_i32(module, 1U << column));
    return true;
}

static bool upgrade_system_value(DxilReader *reader, SystemValue value) {
    Module *module = reader->module;
    uint32_t index = system_value_element(reader, value);
    LLVMValueRef row = build_op(module, OP_INPUT, row_type(module, &reader->entry->elements.items[index]),
                                const_i32(module, index), const_i32(module, 0), NULL);
    return replace_with_component(reader, row, value == SV_DOMAIN_LOCATION ? constant_operand(reader, 0) : 0);
}

static bool upgrade_query_value(DxilReader *reader, RayValue which, bool is_committed) {
    enum { MATRIX_ROWS = 4 };
    Module *module = reader->module;
    unsigned indices = LLVMGetNumArgOperands(reader->call) - 2;
    LLVMTypeRef type = vector_of(LLVMTypeOf(reader->call), !indices ? 1 : which == RAY_BARYCENTRICS ? 2 : 3);
    LLVMValueRef value =
        build_op(module, OP_QUERY_VALUE, indices == 2 ? LLVMArrayType2(type, MATRIX_ROWS) : type,
                 query_operand(reader), const_i32(module, which), const_i32(module, is_committed));
    if (indices == 2) // DXIL's 3 by 4 matrix is the transpose
        value = LLVMBuildExtractValue(module->builder, value, constant_operand(reader, 2) % MATRIX_ROWS, "");
    return replace_with_component(reader, value, indices ? constant_operand(reader, 1) : 0);
}

static bool upgrade_ray_value(DxilReader *reader, RayValue which) {
    enum { MATRIX_ROWS = 4 };
    Module *module = reader->module;
    unsigned indices = LLVMGetNumArgOperands(reader->call) - 1;
    LLVMTypeRef type = vector_of(LLVMTypeOf(reader->call), indices ? 3 : 1);
    LLVMValueRef value =
        build_op(module, OP_RAY_VALUE, indices == 2 ? LLVMArrayType2(type, MATRIX_ROWS) : type,
                 const_i32(module, which));
    if (indices == 2)
        value = LLVMBuildExtractValue(module->builder, value, constant_operand(reader, 1) % MATRIX_ROWS, "");
    return replace_with_component(reader, value, indices ? constant_operand(reader, 0) : 0);
}

static bool upgrade_by_table(DxilReader *reader, DxOp dxil) {
    for (Op op = OP_NONE + 1; op < OP_COUNT; op++)
        if (same_operands[op] && op_info(op)->dxil_opcode == dxil)
            return pass_on(reader, op);
    for (SystemValue value = SV_NONE + 1; value < SV_COUNT; value++)
        if (dxil_system_values[value] == dxil)
            return upgrade_system_value(reader, value);
    for (RayValue which = RAY_LAUNCH_ID; which < RAY_VALUE_COUNT; which++)
        if (dxil_ray_values[which].stage == dxil)
            return upgrade_ray_value(reader, which);
    for (RayValue which = RAY_LAUNCH_ID; which < RAY_VALUE_COUNT; which++)
        if (dxil_ray_values[which].candidate == dxil || dxil_ray_values[which].committed == dxil)
            return upgrade_query_value(reader, which, dxil_ray_values[which].candidate != dxil);
    return false;
}

static bool upgrade_id(DxilReader *reader, Op op) {
    Module *module = reader->module;
    return replace_with_component(reader, build_nullary_op(module, op, vector_of(module->i32, 3)),
                                  constant_operand(reader, 0));
}

bool upgrade_stage_op(DxilReader *reader, DxOp op) {
    enum { WHERE = 3, MESH_VERTEX };
    Module *module = reader->module;
    switch (op) {
    case DXOP_THREAD_ID: return upgrade_id(reader, OP_GLOBAL_ID);
    case DXOP_GROUP_ID: return upgrade_id(reader, OP_GROUP_ID);
    case DXOP_THREAD_ID_IN_GROUP: return upgrade_id(reader, OP_LOCAL_ID);
    case DXOP_BARRIER_BY_TYPE:
        return upgrade_scoped_barrier(reader, constant_operand(reader, 0) & 1,
                                      constant_operand(reader, 0) & 2);
    case DXOP_BARRIER_BY_HANDLE: return upgrade_scoped_barrier(reader, true, false);
    case DXOP_WAVE_REDUCE:
    case DXOP_WAVE_REDUCE_BITS: return upgrade_reduction(reader, OP_WAVE_REDUCE, op == DXOP_WAVE_REDUCE_BITS);
    case DXOP_WAVE_PREFIX: return upgrade_reduction(reader, OP_WAVE_PREFIX, false);
    case DXOP_WAVE_MULTI_PREFIX: return upgrade_reduction(reader, OP_WAVE_MULTI_PREFIX, false);
    case DXOP_LOAD_INPUT: return upgrade_input(reader, OP_INPUT, INPUTS, vector_operand(reader, WHERE, 1));
    case DXOP_LOAD_PATCH_CONSTANT: return upgrade_input(reader, OP_INPUT, PATCH_CONSTANTS, NULL);
    case DXOP_LOAD_OUTPUT_POINT:
        return upgrade_input(reader, OP_OUTPUT_POINT, OUTPUTS, dxil_operand(reader, WHERE));
    case DXOP_EVAL_CENTROID: return upgrade_input(reader, OP_INPUT_AT_CENTROID, INPUTS, NULL);
    case DXOP_EVAL_SAMPLE:
        return upgrade_input(reader, OP_INPUT_AT_SAMPLE, INPUTS, dxil_operand(reader, WHERE));
    case DXOP_EVAL_SNAPPED:
        return upgrade_input(reader, OP_INPUT_AT_OFFSET, INPUTS, vector_operand(reader, WHERE, 2));
    case DXOP_ATTRIBUTE_AT_VERTEX:
        return upgrade_input(reader, OP_INPUT_AT_VERTEX, INPUTS,
                             LLVMBuildZExt(module->builder, dxil_operand(reader, WHERE), module->i32, ""));
    case DXOP_STORE_OUTPUT: return upgrade_output(reader, OUTPUTS, NULL);
    case DXOP_STORE_PATCH_CONSTANT: return upgrade_output(reader, PATCH_CONSTANTS, NULL);
    case DXOP_STORE_VERTEX_OUTPUT: return upgrade_output(reader, OUTPUTS, dxil_operand(reader, MESH_VERTEX));
    case DXOP_STORE_PRIMITIVE_OUTPUT:
        return upgrade_output(reader, PATCH_CONSTANTS, dxil_operand(reader, MESH_VERTEX));
    case DXOP_EMIT_THEN_CUT_STREAM:
        return pass_on(reader, OP_EMIT_VERTEX) && pass_on(reader, OP_END_PRIMITIVE);
    case DXOP_EMIT_INDICES:
        build_op(module, OP_MESH_INDICES, NULL, dxil_operand(reader, 0),
                 vector_operand(reader, 1, reader->entry->output_primitive == PRIMITIVE_LINE ? 2 : 3));
        return true;
    case DXOP_GET_MESH_PAYLOAD: return reader->state->payload != UNSET;
    case DXOP_DISPATCH_MESH:
        return reader->state->payload != UNSET &&
               build_op(module, OP_DISPATCH_MESH, NULL, vector_operand(reader, 0, 3),
                        build_handle(module, reader->state->payload, NULL));
    default: return upgrade_by_table(reader, op);
    }
}
