// The operations that belong to a stage: launch values, barriers, derivatives, emission and printf.
#include "targets/spirv/writer.h"

Id group_size_part(Writer *writer, unsigned axis) {
    const EntryPoint *entry = writer->entry;
    if (entry->group_size_constants[axis] != UNSET)
        return spec_constant_id(writer, entry->group_size_constants[axis]);
    return number_id(writer, entry->group_size[axis] ? entry->group_size[axis] : 1);
}

// `semantics` has the storage classes that the flags cannot name.
static void write_barrier(Writer *writer, uint32_t flags, uint32_t semantics) {
    if (flags & (BARRIER_DEVICE_MEMORY | BARRIER_DEVICE_MEMORY_IN_GROUP))
        semantics |= SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if (flags & BARRIER_GROUP_MEMORY)
        semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
    bool needs_group = flags & BARRIER_SYNC || (semantics && !(flags & BARRIER_DEVICE_MEMORY));
    if (needs_group && !stage_has(writer->entry->stage, THREAD_GROUPS) &&
        writer->entry->stage != STAGE_HULL && writer->entry->stage != STAGE_LIBRARY)
        refuse(writer, "a group's barrier, in a stage without groups,");
    Id order = barrier_semantics(writer, semantics);
    Id scope = number_id(writer, flags & BARRIER_DEVICE_MEMORY ? device_scope(writer) : SpvScopeWorkgroup);
    if (flags & BARRIER_SYNC)
        emit_void(writer, SpvOpControlBarrier, number_id(writer, SpvScopeWorkgroup), scope, order);
    else if (semantics)
        emit_void(writer, SpvOpMemoryBarrier, scope, order);
}

// As in dxc, a node's records count as output memory.
void write_scoped_barrier(Writer *writer, Op op, LLVMValueRef call) {
    uint32_t memory = op == OP_MEMORY_BARRIER   ? op_constant(call, MEMORY_BARRIER_MEMORY)
                      : op == OP_RECORD_BARRIER ? MEMORY_OF_NODES
                                                : MEMORY_UAV,
             asked = op_constant(call, SCOPED_BARRIER_SEMANTICS),
             flags = asked & SEMANTIC_GROUP_SYNC ? BARRIER_SYNC : 0;
    if (asked & SEMANTIC_REORDER_SCOPE)
        refuse(writer, "REORDER_SCOPE");
    if (!(asked & (SEMANTIC_GROUP_SCOPE | SEMANTIC_DEVICE_SCOPE)))
        memory &= MEMORY_GROUP_SHARED;
    if (memory & MEMORY_GROUP_SHARED)
        flags |= BARRIER_GROUP_MEMORY;
    if (memory & ~MEMORY_GROUP_SHARED)
        flags |= asked & SEMANTIC_DEVICE_SCOPE ? BARRIER_DEVICE_MEMORY : BARRIER_DEVICE_MEMORY_IN_GROUP;
    write_barrier(writer, flags,
                  memory & MEMORY_OF_NODES && writer->has_memory_model ? SpvMemorySemanticsOutputMemoryMask
                                                                       : 0);
}

Id write_launch_op(Writer *writer, Op op, LLVMValueRef call) {
    static const SpvBuiltIn BUILTINS[OP_COUNT] = {
        [OP_GLOBAL_ID] = SpvBuiltInGlobalInvocationId, [OP_GROUP_ID] = SpvBuiltInWorkgroupId,
        [OP_LOCAL_ID] = SpvBuiltInLocalInvocationId,   [OP_LOCAL_INDEX] = SpvBuiltInLocalInvocationIndex,
        [OP_GROUP_COUNT] = SpvBuiltInNumWorkgroups,
    };
    switch (op) {
    case OP_BARRIER: write_barrier(writer, op_constant(call, BARRIER_FLAGS), 0); return 0;
    case OP_GROUP_SIZE:
        return emit(writer, SpvOpCompositeConstruct, result_type(writer, call), group_size_part(writer, 0),
                    group_size_part(writer, 1), group_size_part(writer, 2));
    case OP_GLOBAL_OFFSET:
    case OP_WORK_DIM: return refuse(writer, "a kernel's launch value, in a shader,");
    default: return load_builtin(writer, BUILTINS[op], result_type(writer, call));
    }
}

// Vulkan takes derivatives of 32-bit floats only.
static Id write_derivative(Writer *writer, Op op, LLVMValueRef call) {
    static const SpvOp DERIVATIVES[] = {[OP_DDX_COARSE] = SpvOpDPdxCoarse,
                                        [OP_DDY_COARSE] = SpvOpDPdyCoarse,
                                        [OP_DDX_FINE] = SpvOpDPdxFine,
                                        [OP_DDY_FINE] = SpvOpDPdyFine};
    Id own = result_type(writer, call),
       wide = type_id(writer, same_shape(LLVMTypeOf(call), writer->module->f32));
    Id x = operand_id(writer, call, 0);
    SpvOp opcode = DERIVATIVES[op];
    if (writer->module->target->becomes_text && (op == OP_DDX_COARSE || op == OP_DDY_COARSE))
        opcode = op == OP_DDX_COARSE ? SpvOpDPdx : SpvOpDPdy; // Metal and GLSL ES have no choice
    else
        need_capability(&writer->binary, SpvCapabilityDerivativeControl);
    writer->uses_derivatives = true;
    Id result = emit(writer, opcode, wide, own == wide ? x : emit(writer, SpvOpFConvert, wide, x));
    return own == wide ? result : emit(writer, SpvOpFConvert, own, result);
}

static void need_helper_lanes(Binary *binary) {
    need_capability(binary, SpvCapabilityDemoteToHelperInvocation);
    need_extension(binary, "SPV_EXT_demote_to_helper_invocation", 16);
}

static void write_discard(Writer *writer) {
    writer->block_is_closed = !writer->demotes;
    if (!writer->block_is_closed)
        need_helper_lanes(&writer->binary);
    write_words(&writer->binary, SECTION_CODE,
                writer->block_is_closed ? SpvOpKill : SpvOpDemoteToHelperInvocation, NO_WORDS);
}

static void write_emission(Writer *writer, Op op, LLVMValueRef call) {
    if (writer->entry->stream_mask <= 1) {
        write_words(&writer->binary, SECTION_CODE, op == OP_EMIT_VERTEX ? SpvOpEmitVertex : SpvOpEndPrimitive,
                    NO_WORDS);
        return;
    }
    need_capability(&writer->binary, SpvCapabilityGeometryStreams);
    emit_void(writer, op == OP_EMIT_VERTEX ? SpvOpEmitStreamVertex : SpvOpEndStreamPrimitive,
              operand_id(writer, call, RASTER_STREAM));
}

static void write_mesh_indices(Writer *writer, LLVMValueRef call) {
    static const SpvBuiltIn BY_CORNERS[] = {SpvBuiltInPrimitivePointIndicesEXT,
                                            SpvBuiltInPrimitiveLineIndicesEXT,
                                            SpvBuiltInPrimitiveTriangleIndicesEXT};
    Binary *binary = &writer->binary;
    LLVMValueRef indices = op_operand(call, MESH_INDICES_CORNERS);
    Id type = result_type(writer, indices);
    Variable *all =
        builtin_variable(writer, BY_CORNERS[component_count(LLVMTypeOf(indices)) - 1], SpvStorageClassOutput,
                         array_type(binary, type, writer->entry->max_primitives));
    Id pointer = emit(writer, SpvOpAccessChain, pointer_type(binary, SpvStorageClassOutput, type),
                      use_variable(writer, all), operand_id(writer, call, MESH_INDICES_PRIMITIVE));
    emit_void(writer, SpvOpStore, pointer, value_id(writer, indices));
}

static void write_mesh_dispatch(Writer *writer, LLVMValueRef call) {
    LLVMValueRef groups = op_operand(call, DISPATCH_MESH_GROUPS);
    write_barrier(writer, BARRIER_SYNC | BARRIER_GROUP_MEMORY, 0);
    emit_void(writer, SpvOpEmitMeshTasksEXT, component_id(writer, groups, 0), component_id(writer, groups, 1),
              component_id(writer, groups, 2),
              descriptor_pointer(writer, op_operand(call, DISPATCH_MESH_PAYLOAD)));
    writer->block_is_closed = true;
}

Id write_raster_op(Writer *writer, Op op, LLVMValueRef call) {
    switch (op) {
    case OP_DISCARD: write_discard(writer); break;
    case OP_IS_HELPER_LANE:
        if (writer->entry->stage != STAGE_PIXEL)
            return value_id(writer, LLVMConstNull(LLVMTypeOf(call)));
        if (!writer->demotes)
            return load_builtin(writer, SpvBuiltInHelperInvocation, result_type(writer, call));
        need_helper_lanes(&writer->binary);
        return write_result(&writer->binary, SECTION_CODE, SpvOpIsHelperInvocationEXT,
                            result_type(writer, call), NO_WORDS);
    case OP_EMIT_VERTEX:
    case OP_END_PRIMITIVE: write_emission(writer, op, call); break;
    case OP_SET_MESH_COUNTS:
        emit_void(writer, SpvOpSetMeshOutputsEXT, operand_id(writer, call, SET_MESH_COUNTS_VERTICES),
                  operand_id(writer, call, SET_MESH_COUNTS_PRIMITIVES));
        break;
    case OP_MESH_INDICES: write_mesh_indices(writer, call); break;
    case OP_DISPATCH_MESH: write_mesh_dispatch(writer, call); break;
    default: return write_derivative(writer, op, call);
    }
    return 0;
}

Id write_printf(Writer *writer, LLVMValueRef call) {
    enum { DEBUG_PRINTF = 1 };
    Binary *binary = &writer->binary;
    Arena *arena = writer->module->arena;
    WordVec operands = {0};
    need_extension(binary, "SPV_KHR_non_semantic_info", 16);
    vec_push(arena, &operands, import_instructions(binary, "NonSemantic.DebugPrintf"));
    vec_push(arena, &operands, DEBUG_PRINTF);
    vec_push(arena, &operands,
             string_id(binary, writer->module->interface.strings.items[op_constant(call, PRINTF_STRING)]));
    for (unsigned i = PRINTF_ARGUMENTS; i < op_operand_count(call); i++)
        vec_push(arena, &operands, operand_id(writer, call, i));
    write_result(binary, SECTION_CODE, SpvOpExtInst, void_type(binary), WORDS_OF(operands));
    return 0;
}
