// Splits wide vectors into scalars, and keeps integers of odd widths in the next wider type. The bits
// above such an integer's own are always zero.
//
//     before:  %v = fadd <8 x float> %a, %b
//              %n = add i8 %c, 1
//     after:   %v0 = fadd float %a0, %b0     and seven more
//              %n = and (add i32 %c, 1), 255
#include "ir/cfg.h"
#include "ir/minimum_precision.h"
#include "ir/ops.h"
#include "ir/passes/legalize/legalize.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/storage.h"

#include <string.h>

enum { MOST_COMPONENTS = 4, MOST_OPERANDS = 4 };

typedef struct Legalizer {
    Module *module;
    Map scalars; // a ValueVec for each value of an illegal type
    LLVMValueRef instruction;
} Legalizer;

static LLVMTypeRef legal_scalar(Module *module, LLVMTypeRef scalar) {
    if (LLVMGetTypeKind(scalar) != LLVMIntegerTypeKind || scalar == module->i1 ||
        (scalar == module->i16 && module->interface.native_16bit_types))
        return scalar;
    return LLVMGetIntTypeWidth(scalar) <= 32 ? module->i32 : module->i64;
}

static bool is_legal(Module *module, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return legal_scalar(module, type) == type;
    case LLVMVectorTypeKind:
        return component_count(type) > 1 && component_count(type) <= MOST_COMPONENTS &&
               is_legal(module, component_type(type));
    case LLVMArrayTypeKind: return is_legal(module, LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (uint32_t i = 0; i < member_count(type); i++)
            if (!is_legal(module, member_type(type, i)))
                return false;
        return true;
    default: return true;
    }
}

static bool needs_work(Module *module, LLVMValueRef instruction) {
    for (int i = LLVMGetNumOperands(instruction); i--;)
        if (!is_legal(module, LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return true;
    return !is_legal(module, LLVMTypeOf(instruction));
}

static uint32_t scalar_count(LLVMTypeRef type) {
    uint32_t count = is_aggregate_type(type) ? 0 : component_count(type);
    for (uint32_t i = 0; i < member_count(type); i++)
        count += scalar_count(member_type(type, i));
    return count;
}

// Takes apart a constant, or a value of a legal type.
static void add_scalars(Module *module, ValueVec *scalars, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    for (uint32_t i = 0; i < member_count(type); i++)
        add_scalars(module, scalars, LLVMBuildExtractValue(module->builder, value, i, ""));
    for (uint32_t i = 0; !is_aggregate_type(type) && i < component_count(type); i++) {
        LLVMValueRef scalar = build_component(module, value, i);
        LLVMTypeRef legal = legal_scalar(module, LLVMTypeOf(scalar));
        vec_push(module->arena, scalars,
                 legal == LLVMTypeOf(scalar) ? scalar
                                             : LLVMBuildIntCast2(module->builder, scalar, legal, false, ""));
    }
}

static ValueVec scalars_of(Legalizer *legalizer, LLVMValueRef value) {
    const ValueVec *known = map_get(&legalizer->scalars, value);
    ValueVec scalars = known ? *known : (ValueVec){0};
    if (!known)
        add_scalars(legalizer->module, &scalars, value);
    return scalars;
}

static ValueVec operand_scalars(Legalizer *legalizer, unsigned index) {
    return scalars_of(legalizer, LLVMGetOperand(legalizer->instruction, index));
}

// Builds a value of a legal type, and moves `*scalars` past those that it takes.
static LLVMValueRef assemble(Module *module, LLVMTypeRef type, LLVMValueRef **scalars) {
    if (!is_aggregate_type(type)) {
        *scalars += component_count(type);
        return build_vector(module, *scalars - component_count(type), component_count(type));
    }
    LLVMValueRef aggregate = LLVMGetPoison(type);
    for (uint32_t i = 0; i < member_count(type); i++)
        aggregate = LLVMBuildInsertValue(module->builder, aggregate,
                                         assemble(module, member_type(type, i), scalars), i, "");
    return aggregate;
}

static LLVMValueRef clear_above(Module *module, LLVMValueRef value, unsigned bits) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_float_type(type) || bits >= component_bits(type))
        return value;
    return LLVMBuildAnd(module->builder, value, const_int(type, ((uint64_t)1 << bits) - 1), "");
}

static LLVMValueRef extend_sign(Module *module, LLVMValueRef value, unsigned bits) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_float_type(type) || bits >= component_bits(type))
        return value;
    LLVMValueRef unused = const_int(type, component_bits(type) - bits);
    return LLVMBuildAShr(module->builder, LLVMBuildShl(module->builder, value, unused, ""), unused, "");
}

static LLVMValueRef reinterpret_one(Module *module, const ValueVec *source, unsigned source_bits,
                                    unsigned first_bit, LLVMTypeRef scalar) {
    LLVMBuilderRef builder = module->builder;
    unsigned bits = component_bits(scalar);
    LLVMTypeRef work = source_bits > 32 || bits > 32 ? module->i64 : module->i32;
    LLVMValueRef result = NULL;
    for (unsigned i = first_bit / source_bits; i * source_bits < first_bit + bits; i++) {
        LLVMValueRef piece = source->items[i];
        piece = LLVMBuildBitCast(
            builder, piece, LLVMIntTypeInContext(module->context, component_bits(LLVMTypeOf(piece))), "");
        piece = LLVMBuildIntCast2(builder, piece, work, false, "");
        if (i * source_bits < first_bit)
            piece = LLVMBuildLShr(builder, piece, const_int(work, first_bit - i * source_bits), "");
        else if (i * source_bits > first_bit)
            piece = LLVMBuildShl(builder, piece, const_int(work, i * source_bits - first_bit), "");
        result = result ? LLVMBuildOr(builder, result, piece, "") : piece;
    }
    LLVMTypeRef legal = legal_scalar(module, scalar);
    result = LLVMBuildIntCast2(builder, result, LLVMIntTypeInContext(module->context, component_bits(legal)),
                               false, "");
    return LLVMBuildBitCast(builder, clear_above(module, result, bits), legal, "");
}

// The operands of one component, and the widths that they and the result had.
typedef struct Lane {
    LLVMValueRef operands[MOST_OPERANDS];
    unsigned count, bits, result_bits;
    LLVMTypeRef type;
} Lane;

static void extend_signs(Module *module, Lane *lane, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        lane->operands[i] = extend_sign(module, lane->operands[i], lane->bits);
}

static LLVMValueRef clamp_to_width(Module *module, LLVMValueRef value, unsigned bits, bool is_signed) {
    LLVMTypeRef type = LLVMTypeOf(value);
    uint64_t most = UINT64_MAX >> (64 - bits + is_signed);
    value =
        build_intrinsic(module, is_signed ? "llvm.smin" : "llvm.umin", type, value, const_int(type, most));
    return is_signed ? build_intrinsic(module, "llvm.smax", type, value, const_int(type, ~most)) : value;
}

static LLVMValueRef legalize_call(Module *module, LLVMValueRef call, Lane *lane) {
    const char *name = intrinsic_name(call);
    if (!name)
        return build_op_array(module, op_of(module, call), lane->type, lane->operands, lane->count);
    if (strcmp(name, "smin") == 0 || strcmp(name, "smax") == 0 || strcmp(name, "abs") == 0)
        extend_signs(module, lane, strcmp(name, "abs") == 0 ? 1 : 2);
    LLVMValueRef result = build_intrinsic_array(module, arena_printf(module->arena, "llvm.%s", name),
                                                lane->type, lane->operands, lane->count);
    unsigned unused = component_bits(lane->type) - lane->result_bits;
    if (unused && strcmp(name, "bitreverse") == 0)
        return LLVMBuildLShr(module->builder, result, const_int(lane->type, unused), "");
    return unused && strstr(name, ".sat")
               ? clamp_to_width(module, result, lane->result_bits, strcmp(name, "fptosi.sat") == 0)
               : result;
}

// Returns NULL for an instruction that does not work component by component.
static LLVMValueRef legalize_lane(Module *module, LLVMValueRef instruction, Lane *lane) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef *operands = lane->operands;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMSDiv || opcode == LLVMSRem ||
        (opcode == LLVMICmp && LLVMGetICmpPredicate(instruction) >= LLVMIntSGT))
        extend_signs(module, lane, 2);
    else if (opcode == LLVMAShr || opcode == LLVMSExt || opcode == LLVMSIToFP)
        extend_signs(module, lane, 1);
    switch (opcode) {
    case LLVMCall: return legalize_call(module, instruction, lane);
    case LLVMFreeze: return operands[0];
    case LLVMFNeg: return with_fast_math(module, LLVMBuildFNeg(builder, operands[0], ""));
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFCmp:
        return with_fast_math(
            module, LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operands[0], operands[1], ""));
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt: return LLVMBuildIntCast2(builder, operands[0], lane->type, opcode == LLVMSExt, "");
    default:
        if (LLVMIsACastInst(instruction))
            return LLVMBuildCast(builder, opcode, operands[0], lane->type, "");
        return LLVMIsABinaryOperator(instruction) ? build_binary(module, opcode, operands[0], operands[1])
                                                  : NULL;
    }
}

static bool keeps_upper_bits_clear(LLVMOpcode opcode) {
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMLShr ||
           opcode == LLVMUDiv || opcode == LLVMURem || opcode == LLVMZExt || opcode == LLVMSelect ||
           opcode == LLVMFreeze;
}

// `result` starts as undefined scalars of the right types.
static bool legalize_lanes(Legalizer *legalizer, ValueVec *result) {
    Module *module = legalizer->module;
    LLVMValueRef instruction = legalizer->instruction;
    bool is_call = LLVMIsACallInst(instruction) != NULL;
    unsigned count = is_call ? LLVMGetNumArgOperands(instruction) : (unsigned)LLVMGetNumOperands(instruction);
    if (!count || count > MOST_OPERANDS ||
        (is_call && !intrinsic_name(instruction) && op_of(module, instruction) == OP_NONE))
        return false;
    ValueVec operands[MOST_OPERANDS];
    for (unsigned j = 0; j < count; j++)
        operands[j] = operand_scalars(legalizer, j);
    for (uint32_t i = 0; i < result->count; i++) {
        Lane lane = {.count = count,
                     .bits = component_bits(LLVMTypeOf(LLVMGetOperand(instruction, 0))),
                     .result_bits = component_bits(LLVMTypeOf(instruction)),
                     .type = LLVMTypeOf(result->items[i])};
        for (unsigned j = 0; j < count; j++)
            lane.operands[j] = operands[j].count ? operands[j].items[operands[j].count > 1 ? i : 0] : NULL;
        MinimumSpan span = begin_minimum(module, minimum_of(instruction));
        LLVMValueRef value = end_minimum(module, span, legalize_lane(module, instruction, &lane));
        if (!value)
            return false;
        result->items[i] = keeps_upper_bits_clear(LLVMGetInstructionOpcode(instruction))
                               ? value
                               : clear_above(module, value, lane.result_bits);
    }
    return true;
}

static uint32_t first_member_scalar(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    uint32_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        unsigned index = LLVMGetIndices(instruction)[level];
        for (unsigned i = 0; i < index; i++)
            first += scalar_count(member_type(type, i));
        type = member_type(type, index);
    }
    return first;
}

static LLVMValueRef select_if_index(Module *module, LLVMValueRef index, uint32_t number, LLVMValueRef chosen,
                                    LLVMValueRef other) {
    LLVMValueRef is_it =
        LLVMBuildICmp(module->builder, LLVMIntEQ, index, const_int(LLVMTypeOf(index), number), "");
    return LLVMIsConstant(is_it) ? (LLVMIsNull(is_it) ? other : chosen)
                                 : LLVMBuildSelect(module->builder, is_it, chosen, other, "");
}

// Returns false for an instruction that does more than move scalars or their bits around.
static bool legalize_rearrangement(Legalizer *legalizer, LLVMOpcode opcode, ValueVec *result) {
    Module *module = legalizer->module;
    LLVMValueRef instruction = legalizer->instruction, *out = result->items;
    if (opcode != LLVMBitCast && (opcode < LLVMExtractElement || opcode > LLVMInsertValue))
        return false;
    ValueVec source = operand_scalars(legalizer, 0),
             other = LLVMGetNumOperands(instruction) > 1 ? operand_scalars(legalizer, 1) : source;
    LLVMTypeRef scalar = component_type(LLVMTypeOf(instruction));
    uint32_t first =
        opcode == LLVMExtractValue || opcode == LLVMInsertValue ? first_member_scalar(instruction) : 0;
    for (uint32_t i = 0; i < result->count; i++) {
        if (opcode == LLVMBitCast) {
            out[i] =
                reinterpret_one(module, &source, component_bits(LLVMTypeOf(LLVMGetOperand(instruction, 0))),
                                i * component_bits(scalar), scalar);
        } else if (opcode == LLVMExtractElement) {
            out[0] = source.items[0];
            for (uint32_t j = 1; j < source.count; j++)
                out[0] = select_if_index(module, other.items[0], j, source.items[j], out[0]);
        } else if (opcode == LLVMInsertElement) {
            out[i] = select_if_index(module, operand_scalars(legalizer, 2).items[0], i, other.items[0],
                                     source.items[i]);
        } else if (opcode == LLVMShuffleVector) {
            int picked = LLVMGetMaskValue(instruction, i);
            out[i] = picked < 0                   ? out[i]
                     : picked < (int)source.count ? source.items[picked]
                                                  : other.items[picked - source.count];
        } else {
            out[i] = opcode == LLVMExtractValue ? source.items[first + i]
                     : i - first < other.count  ? other.items[i - first]
                                                : source.items[i];
        }
    }
    return true;
}

// A switch or a call without a result, such as printf, takes the wider scalars as they are.
static void widen_operands(Legalizer *legalizer) {
    Module *module = legalizer->module;
    LLVMValueRef old = legalizer->instruction;
    if (LLVMIsASwitchInst(old)) {
        LLVMValueRef wide = LLVMBuildSwitch(module->builder, operand_scalars(legalizer, 0).items[0],
                                            LLVMGetSwitchDefaultDest(old), 0);
        for (unsigned i = 1; i < LLVMGetNumSuccessors(old); i++)
            LLVMAddCase(wide, scalars_of(legalizer, LLVMGetSwitchCaseValue(old, i)).items[0],
                        LLVMGetSuccessor(old, i));
        return;
    }
    if (op_of(module, old) != OP_PRINTF) {
        report_error_at(module, old, "this target has no type for the values that this operation takes");
        return;
    }
    ValueVec operands = {0};
    for (unsigned i = 0; i < op_operand_count(old); i++)
        vec_push(module->arena, &operands,
                 is_legal(module, LLVMTypeOf(op_operand(old, i))) ? op_operand(old, i)
                                                                  : operand_scalars(legalizer, i).items[0]);
    build_op_array(module, OP_PRINTF, NULL, operands.items, operands.count);
}

static void legalize_instruction(Legalizer *legalizer, LLVMValueRef instruction) {
    Module *module = legalizer->module;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    legalizer->instruction = instruction;
    position_before(module, instruction);
    if (type == module->void_type) {
        widen_operands(legalizer);
        return;
    }
    ValueVec result = scalars_of(legalizer, LLVMConstNull(type));
    if (component_bits(type) > 64) {
        report_error_at(module, instruction, "this target has no integers of more than 64 bits");
    } else if (opcode == LLVMPHI) {
        vec_each(scalar, &result)
            *scalar = LLVMBuildPhi(module->builder, LLVMTypeOf(*scalar), "");
    } else if (!legalize_rearrangement(legalizer, opcode, &result) && !legalize_lanes(legalizer, &result)) {
        report_error_at(module, instruction, "this target has no type for the values of this operation");
    }
    if (is_legal(module, type))
        LLVMReplaceAllUsesWith(instruction, assemble(module, type, &result.items));
    else
        map_put(module->arena, &legalizer->scalars, instruction,
                arena_copy(module->arena, &result, sizeof result));
}

// The incoming values are illegal too, so each is a constant or has its scalars already.
static void finish_phi(Legalizer *legalizer, LLVMValueRef phi) {
    ValueVec merged = scalars_of(legalizer, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        ValueVec incoming = scalars_of(legalizer, LLVMGetIncomingValue(phi, i));
        for (uint32_t j = 0; j < merged.count; j++)
            LLVMAddIncoming(merged.items[j], &incoming.items[j], &from, 1);
    }
}

static bool has_illegal_type(Module *module, LLVMValueRef function) {
    each_instruction_in(instruction, function) {
        bool may_hide_one =
            LLVMIsAExtractElementInst(instruction) || LLVMIsASwitchInst(instruction); // in a constant
        if (may_hide_one ? needs_work(module, instruction) : !is_legal(module, LLVMTypeOf(instruction)))
            return true;
    }
    return false;
}

static void legalize_function(Module *module, LLVMValueRef function) {
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    Legalizer legalizer = {.module = module};
    ValueVec old = {0};
    Arena scratch = {0};
    Cfg cfg = cfg_build(&scratch, function);
    vec_each(node, &cfg.nodes)
        each_instruction(instruction, (*node)->block)
            if (needs_work(module, instruction))
                vec_push(module->arena, &old, instruction);
    arena_free(&scratch);
    vec_each(instruction, &old)
        if (!module->diagnostics->error_count)
            legalize_instruction(&legalizer, *instruction);
    if (module->diagnostics->error_count)
        return;
    vec_each(instruction, &old)
        if (LLVMIsAPHINode(*instruction))
            finish_phi(&legalizer, *instruction);
    vec_each(instruction, &old)
        replace_instruction(*instruction,
                            LLVMGetFirstUse(*instruction) ? LLVMGetPoison(LLVMTypeOf(*instruction)) : NULL);
}

static void legalize_types(Module *module) {
    each_function(function, module->llvm)
        if (has_illegal_type(module, function))
            legalize_function(module, function);
}

const Pass legalize_types_pass = {"legalize_types", legalize_types, FORM_FLAT_MEMORY, FORM_LEGAL_TYPES};
