// Follows what was read from unwritten memory, scalar by scalar, to where it has an effect. Merely to move it
// is no mistake: a vector is loaded whole to set one component.
#include "targets/cpu/check/instrument.h"

#include "ir/values.h"

typedef LLVMValueRef *Origins;

unsigned scalar_count_of(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return (unsigned)LLVMGetArrayLength2(type) * scalar_count_of(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return component_count(type);
    unsigned count = 0;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        count += scalar_count_of(LLVMStructGetTypeAtIndex(type, i));
    return count;
}

static unsigned scalars_in(LLVMValueRef value) {
    return scalar_count_of(LLVMTypeOf(value));
}

bool may_read_unwritten(LLVMValueRef pointer) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    return space != SPACE_GLOBAL && space != SPACE_CONSTANT;
}

static Origins new_origins(Instrumenter *instrumenter, LLVMValueRef value) {
    Origins origins = arena_array(instrumenter->module->arena, LLVMValueRef, scalars_in(value));
    map_put(instrumenter->module->arena, &instrumenter->origins, value, (const void *)origins);
    return origins;
}

static LLVMValueRef origin_at(const Instrumenter *instrumenter, LLVMValueRef value, unsigned index) {
    Origins origins = map_get(&instrumenter->origins, value);
    return origins ? origins[index] : NULL;
}

// Code that was compiled before has an `undef` in a phi where its variable was not written.
static bool is_source(LLVMValueRef instruction) {
    for (unsigned i = 0; LLVMIsAPHINode(instruction) && i < LLVMCountIncoming(instruction); i++)
        if (LLVMIsUndef(LLVMGetIncomingValue(instruction, i)))
            return true;
    return (LLVMIsALoadInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
            LLVMIsAAtomicCmpXchgInst(instruction)) &&
           may_read_unwritten(LLVMGetOperand(instruction, 0));
}

void find_unwritten_values(Instrumenter *instrumenter, ValueVec variables) {
    Module *module = instrumenter->module;
    vec_each(variable, &variables) {
        Origins origins = new_origins(instrumenter, *variable);
        for (unsigned i = 0; i < scalars_in(*variable); i++)
            origins[i] = const_i32(module, (uint32_t)map_get_number(&instrumenter->objects, *variable) + 1);
    }
    ValueVec waiting = variables;
    each_instruction_in(instruction, instrumenter->function)
        if (is_source(instruction))
            vec_push(module->arena, &waiting, instruction);
    while (waiting.count) {
        LLVMValueRef value = vec_pop(&waiting);
        if (map_get(&instrumenter->may_be_unwritten, value))
            continue;
        map_put(module->arena, &instrumenter->may_be_unwritten, value, value);
        each_use(use, value)
            vec_push(module->arena, &waiting, LLVMGetUser(use));
    }
}

static LLVMValueRef or_none(Module *module, LLVMValueRef origin) {
    return origin ? origin : const_i32(module, 0);
}

static LLVMValueRef choose(Module *module, LLVMValueRef condition, LLVMValueRef if_true,
                           LLVMValueRef if_false) {
    return if_true == if_false ? if_true
                               : LLVMBuildSelect(module->builder, condition, or_none(module, if_true),
                                                 or_none(module, if_false), "");
}

static LLVMValueRef either(Module *module, LLVMValueRef first, LLVMValueRef second) {
    if (!first || !second || first == second)
        return first ? first : second;
    return choose(module, LLVMBuildIsNotNull(module->builder, first, ""), first, second);
}

static LLVMValueRef any_origin(const Instrumenter *instrumenter, LLVMValueRef value) {
    Origins origins = map_get(&instrumenter->origins, value);
    LLVMValueRef any = NULL;
    for (unsigned i = 0; origins && i < scalars_in(value); i++)
        any = either(instrumenter->module, any, origins[i]);
    return any;
}

void check_use(Instrumenter *instrumenter, LLVMValueRef instruction, LLVMValueRef value, const char *text) {
    Module *module = instrumenter->module;
    position_before(module, instruction);
    LLVMValueRef origin = any_origin(instrumenter, value);
    if (origin)
        call_hook(module, HOOK_USE, add_site(module, instruction, (Site){.text = text}), origin);
}

// The first scalar of the member that an extractvalue or insertvalue names.
static unsigned first_scalar_of_member(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    unsigned first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        unsigned index = LLVMGetIndices(instruction)[level];
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
            first += index * scalar_count_of(type);
            continue;
        }
        for (unsigned i = 0; i < index; i++)
            first += scalar_count_of(LLVMStructGetTypeAtIndex(type, i));
        type = LLVMStructGetTypeAtIndex(type, index);
    }
    return first;
}

// `if_equal` where `index` is `at`.
static LLVMValueRef choose_by_index(Module *module, LLVMValueRef index, unsigned at, LLVMValueRef if_equal,
                                    LLVMValueRef otherwise) {
    if (LLVMIsAConstantInt(index))
        return LLVMConstIntGetZExtValue(index) == at ? if_equal : otherwise;
    return choose(module,
                  LLVMBuildICmp(module->builder, LLVMIntEQ, index, const_int(LLVMTypeOf(index), at), ""),
                  if_equal, otherwise);
}

// Where one operand of `and` or `or` decides, the other does not matter. Nor does the rest of the word around
// a bit-field that is set.
static LLVMValueRef origin_of_logic(const Instrumenter *instrumenter, LLVMValueRef logic, unsigned at) {
    Module *module = instrumenter->module;
    bool is_and = opcode_of(logic) == LLVMAnd;
    LLVMUseRef use = LLVMGetFirstUse(logic);
    if (is_and && LLVMIsConstant(LLVMGetOperand(logic, 1)) && use && !LLVMGetNextUse(use) &&
        opcode_of(LLVMGetUser(use)) == LLVMOr)
        return NULL;
    LLVMValueRef origins[2], counted[2];
    for (unsigned i = 0; i < 2; i++)
        origins[i] = origin_at(instrumenter, LLVMGetOperand(logic, i), at);
    for (unsigned i = 0; i < 2; i++) {
        counted[i] = origins[i];
        if (!origins[i])
            continue;
        LLVMValueRef other = build_component(module, LLVMGetOperand(logic, !i), at);
        LLVMValueRef decides =
            LLVMBuildICmp(module->builder, LLVMIntEQ, other,
                          (is_and ? LLVMConstNull : LLVMConstAllOnes)(LLVMTypeOf(other)), "");
        counted[i] = choose(module, decides, origins[!i], origins[i]);
    }
    return either(module, counted[0], counted[1]);
}

static bool reads_other_lane(Op op) {
    return op == OP_WAVE_READ_LANE || op == OP_WAVE_READ_FIRST || op == OP_QUAD_READ_LANE ||
           op == OP_QUAD_SWAP;
}

// The origin travels with the value.
static LLVMValueRef origin_from_lane(const Instrumenter *instrumenter, LLVMValueRef call, unsigned at) {
    Module *module = instrumenter->module;
    unsigned count = op_operand_count(call);
    LLVMValueRef operands[] = {origin_at(instrumenter, op_operand(call, WAVE_VALUE), at),
                               count > 1 ? op_operand(call, WAVE_LANE) : NULL};
    LLVMValueRef read =
        operands[0] ? build_op_array(module, op_of(module, call), module->i32, operands, count) : NULL;
    return count > 1 ? either(module, read, any_origin(instrumenter, operands[1])) : read;
}

static LLVMValueRef origin_of_operands(const Instrumenter *instrumenter, LLVMValueRef instruction,
                                       unsigned at) {
    LLVMValueRef origin = NULL;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (map_get(&instrumenter->origins, operand))
            origin =
                either(instrumenter->module, origin,
                       scalars_in(operand) == scalars_in(instruction) ? origin_at(instrumenter, operand, at)
                                                                      : any_origin(instrumenter, operand));
    }
    return origin;
}

// Where one lane's written condition decides a vote, the others do not matter.
static LLVMValueRef origin_of_vote(Module *module, LLVMValueRef vote, LLVMValueRef own,
                                   LLVMValueRef of_wave) {
    LLVMValueRef decides = op_operand(vote, WAVE_CONDITION);
    if (op_of(module, vote) == OP_WAVE_ALL)
        decides = LLVMBuildNot(module->builder, decides, "");
    decides = build_binary(module, LLVMAnd, decides, LLVMBuildIsNull(module->builder, own, ""));
    return choose(module, build_op(module, OP_WAVE_ANY, module->i1, decides), NULL, of_wave);
}

static LLVMValueRef origin_across(Module *module, LLVMValueRef origin, unsigned direction) {
    return either(module, origin,
                  build_op(module, OP_QUAD_SWAP, module->i32, origin, const_i32(module, direction)));
}

// Takes the origin of a lane's own operands, and gives one among all the lanes that the operation combines.
static LLVMValueRef origin_among_lanes(Module *module, LLVMValueRef call, LLVMValueRef own) {
    LLVMValueRef greatest = const_i32(module, REDUCE_UMAX);
    switch (own ? op_of(module, call) : OP_NONE) {
    case OP_WAVE_ANY:
    case OP_WAVE_ALL:
        return origin_of_vote(module, call, own,
                              build_op(module, OP_WAVE_REDUCE, module->i32, own, greatest));
    case OP_WAVE_ALL_EQUAL:
    case OP_WAVE_BALLOT:
    case OP_WAVE_COUNT_BITS:
    case OP_WAVE_MATCH:
    case OP_WAVE_REDUCE: return build_op(module, OP_WAVE_REDUCE, module->i32, own, greatest);
    case OP_WAVE_PREFIX:
    case OP_WAVE_PREFIX_COUNT_BITS: return build_op(module, OP_WAVE_PREFIX, module->i32, own, greatest);
    case OP_WAVE_MULTI_PREFIX:
        return build_op(module, OP_WAVE_MULTI_PREFIX, module->i32, own, greatest,
                        op_operand(call, WAVE_MULTI_PREFIX_MASK));
    case OP_WAVE_MULTI_COUNT_BITS:
        return build_op(module, OP_WAVE_MULTI_PREFIX, module->i32, own, greatest,
                        op_operand(call, WAVE_MULTI_COUNT_BITS_MASK));
    case OP_QUAD_VOTE: return origin_across(module, origin_across(module, own, 0), 1);
    default: return own;
    }
}

static unsigned columns_of(LLVMValueRef matrix) {
    return component_count(LLVMGetElementType(LLVMTypeOf(matrix)));
}

// A vector is a row on the left, and a column on the right.
static LLVMValueRef origin_of_product(const Instrumenter *instrumenter, LLVMValueRef product, unsigned at) {
    LLVMValueRef left = op_operand(product, MATRIX_MUL_LEFT), right = op_operand(product, MATRIX_MUL_RIGHT),
                 origin = NULL;
    unsigned columns = is_vector_type(LLVMTypeOf(right)) ? 1 : columns_of(right),
             terms = scalars_in(right) / columns;
    for (unsigned i = 0; i < terms; i++) {
        origin =
            either(instrumenter->module, origin, origin_at(instrumenter, left, at / columns * terms + i));
        origin =
            either(instrumenter->module, origin, origin_at(instrumenter, right, i * columns + at % columns));
    }
    return origin;
}

// The scalars of the operand whose bits are in this one.
static LLVMValueRef origin_of_cast(const Instrumenter *instrumenter, LLVMValueRef cast, unsigned at) {
    LLVMValueRef operand = LLVMGetOperand(cast, 0), origin = NULL;
    unsigned from = scalars_in(operand), to = scalars_in(cast);
    for (unsigned i = at * from / to; i * to < (at + 1) * from; i++)
        origin = either(instrumenter->module, origin, origin_at(instrumenter, operand, i));
    return origin;
}

static LLVMValueRef origin_of_operation(const Instrumenter *instrumenter, LLVMValueRef instruction,
                                        unsigned at) {
    Op op = op_of(instrumenter->module, instruction);
    if (reads_other_lane(op))
        return origin_from_lane(instrumenter, instruction, at);
    if (op == OP_MATRIX_MUL)
        return origin_of_product(instrumenter, instruction, at);
    if (op == OP_TRANSPOSE) {
        LLVMValueRef matrix = LLVMGetOperand(instruction, 0);
        unsigned rows = columns_of(instruction);
        return origin_at(instrumenter, matrix, at % rows * columns_of(matrix) + at / rows);
    }
    return origin_among_lanes(instrumenter->module, instruction,
                              origin_of_operands(instrumenter, instruction, at));
}

static LLVMValueRef origin_of_scalar(const Instrumenter *instrumenter, LLVMValueRef instruction,
                                     unsigned at) {
    Module *module = instrumenter->module;
    LLVMValueRef first = LLVMGetOperand(instruction, 0), origin = NULL,
                 second = LLVMGetNumOperands(instruction) > 1 ? LLVMGetOperand(instruction, 1) : NULL;
    switch (opcode_of(instruction)) {
    case LLVMExtractValue: return origin_at(instrumenter, first, first_scalar_of_member(instruction) + at);
    case LLVMInsertValue: {
        unsigned inner = at - first_scalar_of_member(instruction);
        return inner < scalars_in(second) ? origin_at(instrumenter, second, inner)
                                          : origin_at(instrumenter, first, at);
    }
    case LLVMExtractElement:
        for (unsigned i = 0; i < scalars_in(first); i++)
            origin = choose_by_index(module, second, i, origin_at(instrumenter, first, i), origin);
        return either(module, any_origin(instrumenter, second), origin);
    case LLVMInsertElement:
        origin = choose_by_index(module, LLVMGetOperand(instruction, 2), at,
                                 origin_at(instrumenter, second, 0), origin_at(instrumenter, first, at));
        return either(module, any_origin(instrumenter, LLVMGetOperand(instruction, 2)), origin);
    case LLVMShuffleVector: {
        int from = LLVMGetMaskValue(instruction, at), width = (int)scalars_in(first);
        return from < 0 ? NULL
                        : origin_at(instrumenter, from < width ? first : second, (unsigned)(from % width));
    }
    case LLVMSelect: {
        unsigned deciding = scalars_in(first) > 1 ? at : 0;
        origin = choose(module, build_component(module, first, deciding), origin_at(instrumenter, second, at),
                        origin_at(instrumenter, LLVMGetOperand(instruction, 2), at));
        return either(module, origin_at(instrumenter, first, deciding), origin);
    }
    case LLVMAnd:
    case LLVMOr: return origin_of_logic(instrumenter, instruction, at);
    case LLVMBitCast: return origin_of_cast(instrumenter, instruction, at);
    default: return origin_of_operation(instrumenter, instruction, at);
    }
}

// What an operation does with an operand, or NULL if it only computes with it.
static const char *effect_on_operand(Module *module, LLVMValueRef call, unsigned operand) {
    Op op = op_of(module, call);
    if (op == OP_NONE ||
        op_is(op, FAMILY_MARKER | FAMILIES_OF_MATH | FAMILIES_OF_WAVES | FAMILY_DERIVATIVE | FAMILY_SAMPLING))
        return NULL;
    if ((op == OP_RAW_STORE || op == OP_TEXTURE_STORE) && operand == STORE_VALUE)
        return arena_printf(module->arena, "is written to '%s'",
                            handle_resource(module, op_operand(call, ACCESSED_HANDLE))->name);
    if ((op == OP_RAW_ATOMIC || op == OP_TEXTURE_ATOMIC) && operand <= ATOMIC_COMPARAND)
        return "goes into an atomic operation";
    return op_is(op, FAMILY_CALL) ? "is printed" : "is part of an address";
}

void follow_origins(Instrumenter *instrumenter, LLVMValueRef instruction) {
    Module *module = instrumenter->module;
    if (!map_get(&instrumenter->may_be_unwritten, instruction) ||
        map_get(&instrumenter->origins, instruction))
        return;
    if (LLVMIsAPHINode(instruction)) {
        Origins origins = new_origins(instrumenter, instruction);
        for (unsigned i = 0; i < scalars_in(instruction); i++)
            origins[i] = prepend_phi(module, LLVMGetInstructionParent(instruction), module->i32, "");
        vec_push(module->arena, &instrumenter->open_phis, instruction);
        return;
    }
    bool is_computed = false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        if (!map_get(&instrumenter->origins, LLVMGetOperand(instruction, i)))
            continue;
        const char *effect = LLVMIsATerminatorInst(instruction) ? "decides a branch"
                                                                : effect_on_operand(module, instruction, i);
        if (effect)
            check_use(instrumenter, instruction, LLVMGetOperand(instruction, i), effect);
        is_computed |= !effect;
    }
    if (!is_computed || LLVMTypeOf(instruction) == module->void_type)
        return;
    position_before(module, instruction);
    Origins origins = new_origins(instrumenter, instruction);
    for (unsigned i = 0; i < scalars_in(instruction); i++)
        origins[i] = origin_of_scalar(instrumenter, instruction, i);
}

void close_origin_phis(Instrumenter *instrumenter) {
    Module *module = instrumenter->module;
    vec_each(phi, &instrumenter->open_phis)
        for (unsigned k = 0; k < LLVMCountIncoming(*phi); k++) {
            LLVMValueRef value = LLVMGetIncomingValue(*phi, k);
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(*phi, k);
            for (unsigned i = 0; i < scalars_in(*phi); i++) {
                LLVMValueRef origin = LLVMIsUndef(value) ? const_i32(module, UNKNOWN_OBJECT + 1)
                                                         : or_none(module, origin_at(instrumenter, value, i));
                LLVMAddIncoming(origin_at(instrumenter, *phi, i), &origin, &from, 1);
            }
            if (LLVMIsUndef(value))
                LLVMSetOperand(*phi, k, LLVMConstNull(LLVMTypeOf(value)));
        }
}
