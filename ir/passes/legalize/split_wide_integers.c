// Computes a kernel's 64-bit integers as pairs of words, most of whose upper halves are then dead. So
// size_t asks nothing of a device. It does all of a kernel or none.
//
//     before:  %inside = icmp ult i64 (zext %id), (zext %count)
//     after:   %inside = icmp ult i32 %id, %count
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/passes/legalize/legalize.h"
#include "ir/passes/legalize/word_pairs.h"
#include "ir/passes/optimize/dead_code.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/passes.h"

#include <string.h>

enum { WORD_BITS = 32, WORD_SIZE = 4, MOST_COMPONENTS = 4 };
enum { MOST_EXCLUSIVE_ORS = 64 }; // more mean a hash, which is faster with the device's own arithmetic

// The new code is built beside the old, and has no effect until it replaces that.
typedef struct Splitter {
    Module *module;
    Map pairs;        // for each wide value
    Map replacements; // for each other value that has a wide operand
    ValueVec old, stand_ins;
} Splitter;

static bool is_wide(Module *module, LLVMValueRef value) {
    return component_type(LLVMTypeOf(value)) == module->i64;
}

static LLVMTypeRef words_like(Module *module, LLVMValueRef value) {
    return same_shape(LLVMTypeOf(value), module->i32);
}

static WordPair pair_of(Splitter *splitter, LLVMValueRef value) {
    Module *module = splitter->module;
    const WordPair *known = map_get(&splitter->pairs, value);
    if (known)
        return *known;
    LLVMValueRef high = build_binary(module, LLVMLShr, value, const_int(LLVMTypeOf(value), WORD_BITS));
    return (WordPair){LLVMBuildTrunc(module->builder, value, words_like(module, value), ""),
                      LLVMBuildTrunc(module->builder, high, words_like(module, value), "")};
}

static WordPair operand_pair(Splitter *splitter, LLVMValueRef instruction, unsigned index) {
    return pair_of(splitter, LLVMGetOperand(instruction, index));
}

// An index fits one word.
static LLVMValueRef narrow_index(Splitter *splitter, LLVMValueRef index) {
    return is_wide(splitter->module, index) ? pair_of(splitter, index).low : index;
}

static WordPair pair_of_words(Module *module, const LLVMValueRef *words, unsigned count) {
    LLVMValueRef lows[MOST_COMPONENTS], highs[MOST_COMPONENTS];
    for (size_t i = 0; i < count; i++) {
        lows[i] = words[2 * i];
        highs[i] = words[2 * i + 1];
    }
    return (WordPair){build_vector(module, lows, count), build_vector(module, highs, count)};
}

static LLVMValueRef two_words(Module *module, WordPair pair, unsigned index) {
    LLVMValueRef words[] = {build_component(module, pair.low, index),
                            build_component(module, pair.high, index)};
    return build_vector(module, words, 2);
}

// The types are legal, so the source is doubles, or else at most 128 bits.
static WordPair split_bits(Module *module, LLVMValueRef source, unsigned count) {
    LLVMValueRef words[2 * MOST_COMPONENTS];
    unsigned pieces = component_bits(LLVMTypeOf(source)) == 64 ? count : 1, each = 2 * count / pieces;
    for (unsigned i = 0; i < pieces; i++) {
        LLVMValueRef piece =
            LLVMBuildBitCast(module->builder, pieces > 1 ? build_component(module, source, i) : source,
                             vector_of(module->i32, each), "");
        for (unsigned j = 0; j < each; j++)
            words[i * each + j] = build_component(module, piece, j);
    }
    return pair_of_words(module, words, count);
}

static LLVMValueRef join_bits(Module *module, WordPair pair, LLVMTypeRef type) {
    unsigned count = component_count(LLVMTypeOf(pair.low));
    LLVMValueRef parts[2 * MOST_COMPONENTS];
    bool has_doubles = component_bits(type) == 64;
    for (unsigned i = 0; i < (has_doubles ? count : 2 * count); i++)
        parts[i] = has_doubles
                       ? LLVMBuildBitCast(module->builder, two_words(module, pair, i), module->f64, "")
                       : build_component(module, i % 2 ? pair.high : pair.low, i / 2);
    return LLVMBuildBitCast(module->builder, build_vector(module, parts, has_doubles ? count : 2 * count),
                            type, "");
}

static LLVMValueRef offset_of_word(Module *module, LLVMValueRef access, unsigned word) {
    return build_binary(module, LLVMAdd, op_operand(access, op_operand_count(access) - 1),
                        const_i32(module, word * WORD_SIZE));
}

static WordPair split_load(Module *module, LLVMValueRef load) {
    LLVMValueRef words[2 * MOST_COMPONENTS];
    unsigned count = component_count(LLVMTypeOf(load));
    for (unsigned i = 0; i < 2 * count; i += 2) {
        LLVMValueRef both =
            build_op(module, OP_RAW_LOAD, vector_of(module->i32, 2), op_operand(load, ACCESSED_HANDLE),
                     op_operand(load, RAW_LOAD_INDEX), offset_of_word(module, load, i));
        words[i] = build_component(module, both, 0);
        words[i + 1] = build_component(module, both, 1);
    }
    return pair_of_words(module, words, count);
}

static void split_store(Splitter *splitter, LLVMValueRef store) {
    Module *module = splitter->module;
    position_before(module, store);
    WordPair pair = operand_pair(splitter, store, STORE_VALUE);
    for (unsigned i = 0; i < component_count(LLVMTypeOf(pair.low)); i++) {
        LLVMValueRef both = two_words(module, pair, i);
        build_op(module, OP_RAW_STORE, NULL, op_operand(store, ACCESSED_HANDLE), both,
                 op_operand(store, RAW_STORE_INDEX), offset_of_word(module, store, 2 * i));
    }
}

static WordPair split_call(Splitter *splitter, LLVMValueRef call) {
    static const struct {
        const char *name;
        LLVMIntPredicate takes_first;
    } EXTREMES[] = {{"umin", LLVMIntULT}, {"umax", LLVMIntUGT}, {"smin", LLVMIntSLT}, {"smax", LLVMIntSGT}};
    Module *module = splitter->module;
    for (size_t i = 0; intrinsic_name(call) && i < COUNT_OF(EXTREMES); i++)
        if (strcmp(intrinsic_name(call), EXTREMES[i].name) == 0) {
            WordPair a = operand_pair(splitter, call, 0), b = operand_pair(splitter, call, 1);
            return pair_select(module, pair_compare(module, EXTREMES[i].takes_first, a, b), a, b);
        }
    if (intrinsic_name(call) && strcmp(intrinsic_name(call), "abs") == 0) {
        WordPair value = operand_pair(splitter, call, 0),
                 zero = pair_of(splitter, LLVMConstNull(LLVMTypeOf(call)));
        WordPair negated = pair_binary(module, LLVMSub, zero, value);
        return pair_select(module, pair_compare(module, LLVMIntSLT, value, zero), negated, value);
    }
    return op_of(module, call) == OP_RAW_LOAD ? split_load(module, call) : (WordPair){0};
}

// The same instruction, on one word of each wide value.
static LLVMValueRef rearrange(Splitter *splitter, LLVMValueRef old, bool takes_high) {
    Module *module = splitter->module;
    WordPair first = operand_pair(splitter, old, 0);
    LLVMValueRef source = takes_high ? first.high : first.low;
    if (LLVMIsAExtractElementInst(old))
        return LLVMBuildExtractElement(module->builder, source,
                                       narrow_index(splitter, LLVMGetOperand(old, 1)), "");
    WordPair second = operand_pair(splitter, old, 1);
    LLVMValueRef other = takes_high ? second.high : second.low, mask[MOST_COMPONENTS];
    if (LLVMIsAInsertElementInst(old))
        return LLVMBuildInsertElement(module->builder, source, other,
                                      narrow_index(splitter, LLVMGetOperand(old, 2)), "");
    for (unsigned i = 0; i < LLVMGetNumMaskElements(old); i++)
        mask[i] = const_i32(module, LLVMGetMaskValue(old, i) < 0 ? 0 : (uint32_t)LLVMGetMaskValue(old, i));
    return LLVMBuildShuffleVector(module->builder, source, other,
                                  LLVMConstVector(mask, LLVMGetNumMaskElements(old)), "");
}

// Each is a freeze, since LLVM's simplifier would take a phi without inputs to have any property.
static WordPair stand_ins_for_phi(Module *module, LLVMValueRef phi, LLVMTypeRef words) {
    while (LLVMIsAPHINode(phi))
        phi = LLVMGetNextInstruction(phi);
    position_before(module, phi);
    return (WordPair){LLVMBuildFreeze(module->builder, LLVMGetPoison(words), ""),
                      LLVMBuildFreeze(module->builder, LLVMGetPoison(words), "")};
}

static WordPair split_result(Splitter *splitter, LLVMValueRef old) {
    Module *module = splitter->module;
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef words = words_like(module, old);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(old);
    switch (opcode) {
    case LLVMPHI: return stand_ins_for_phi(module, old, words);
    case LLVMZExt:
    case LLVMSExt: {
        LLVMValueRef low = LLVMBuildIntCast2(builder, LLVMGetOperand(old, 0), words, opcode == LLVMSExt, "");
        return (WordPair){low, opcode == LLVMSExt
                                   ? build_binary(module, LLVMAShr, low, const_int(words, WORD_BITS - 1))
                                   : LLVMConstNull(words)};
    }
    case LLVMFreeze: return operand_pair(splitter, old, 0);
    case LLVMSelect:
        return pair_select(module, LLVMGetOperand(old, 0), operand_pair(splitter, old, 1),
                           operand_pair(splitter, old, 2));
    case LLVMBitCast: return split_bits(module, LLVMGetOperand(old, 0), component_count(words));
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return (WordPair){rearrange(splitter, old, false), rearrange(splitter, old, true)};
    case LLVMCall: return split_call(splitter, old);
    default:
        return LLVMIsABinaryOperator(old) ? pair_binary(module, opcode, operand_pair(splitter, old, 0),
                                                        operand_pair(splitter, old, 1))
                                          : (WordPair){0};
    }
}

// For an instruction whose result is not wide; or NULL.
static LLVMValueRef replace_reader(Splitter *splitter, LLVMValueRef old) {
    Module *module = splitter->module;
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = LLVMTypeOf(old);
    LLVMValueRef first = LLVMGetOperand(old, 0);
    switch (LLVMGetInstructionOpcode(old)) {
    case LLVMTrunc: return LLVMBuildTruncOrBitCast(builder, pair_of(splitter, first).low, type, "");
    case LLVMBitCast: return join_bits(module, pair_of(splitter, first), type);
    case LLVMICmp:
        return pair_compare(module, LLVMGetICmpPredicate(old), pair_of(splitter, first),
                            operand_pair(splitter, old, 1));
    case LLVMUIToFP:
    case LLVMSIToFP: {
        WordPair pair = pair_of(splitter, first);
        if (LLVMIsNull(pair.high))
            return LLVMBuildUIToFP(builder, pair.low, type, "");
        return LLVMIsASIToFPInst(old) && LLVMIsASExtInst(first) ? LLVMBuildSIToFP(builder, pair.low, type, "")
                                                                : NULL;
    }
    case LLVMExtractElement:
        return LLVMBuildExtractElement(builder, first, narrow_index(splitter, LLVMGetOperand(old, 1)), "");
    case LLVMInsertElement:
        return LLVMBuildInsertElement(builder, first, LLVMGetOperand(old, 1),
                                      narrow_index(splitter, LLVMGetOperand(old, 2)), "");
    default: return op_of(module, old) == OP_RAW_STORE ? old : NULL;
    }
}

static bool has_wide_value(Module *module, LLVMValueRef instruction) {
    bool has_place = LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction);
    for (int i = LLVMGetNumOperands(instruction); i--; has_place = false) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (is_wide(module, operand) && !(has_place && LLVMIsConstant(operand)))
            return true;
    }
    return is_wide(module, instruction);
}

static bool build_pairs(Splitter *splitter) {
    Module *module = splitter->module;
    vec_each(old, &splitter->old) {
        position_before(module, *old);
        WordPair pair =
            is_wide(module, *old) ? split_result(splitter, *old) : (WordPair){replace_reader(splitter, *old)};
        if (!pair.low)
            return false;
        if (pair.high)
            map_put(module->arena, &splitter->pairs, *old, arena_copy(module->arena, &pair, sizeof pair));
        else
            map_put(module->arena, &splitter->replacements, *old, pair.low);
    }
    return true;
}

static void feed_stand_ins(Splitter *splitter, LLVMValueRef old) {
    Module *module = splitter->module;
    WordPair merged = pair_of(splitter, old);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(old);
    WordPair phis = {prepend_phi(module, block, LLVMTypeOf(merged.low), ""),
                     prepend_phi(module, block, LLVMTypeOf(merged.low), "")};
    for (unsigned i = 0; i < LLVMCountIncoming(old); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(old, i);
        WordPair incoming = pair_of(splitter, LLVMGetIncomingValue(old, i));
        LLVMAddIncoming(phis.low, &incoming.low, &from, 1);
        LLVMAddIncoming(phis.high, &incoming.high, &from, 1);
    }
    LLVMSetOperand(merged.low, 0, phis.low);
    LLVMSetOperand(merged.high, 0, phis.high);
    vec_push(module->arena, &splitter->stand_ins, merged.low);
    vec_push(module->arena, &splitter->stand_ins, merged.high);
}

// Last first, since a replacement may be an earlier instruction that is to be replaced itself.
static void switch_over(Splitter *splitter) {
    vec_each(old, &splitter->old)
        if (op_of(splitter->module, *old) == OP_RAW_STORE)
            split_store(splitter, *old);
    for (uint32_t i = splitter->old.count; i--;) {
        LLVMValueRef old = splitter->old.items[i], replacement = map_get(&splitter->replacements, old);
        if (replacement != old)
            LLVMReplaceAllUsesWith(old, replacement ? replacement : LLVMGetPoison(LLVMTypeOf(old)));
    }
    vec_each(old, &splitter->old)
        LLVMInstructionEraseFromParent(*old);
    vec_each(stand_in, &splitter->stand_ins)
        replace_instruction(*stand_in, LLVMGetOperand(*stand_in, 0));
}

static void split_function(Module *module, LLVMValueRef function) {
    Splitter splitter = {module};
    uint32_t exclusive_ors = 0;
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    remove_dead_code(module, function);
    Cfg cfg = cfg_build(module->arena, function);
    vec_each(node, &cfg.nodes)
        each_instruction(instruction, (*node)->block) {
            exclusive_ors += LLVMGetInstructionOpcode(instruction) == LLVMXor && is_wide(module, instruction);
            if (has_wide_value(module, instruction))
                vec_push(module->arena, &splitter.old, instruction);
        }
    if (!splitter.old.count || exclusive_ors > MOST_EXCLUSIVE_ORS)
        return;
    if (build_pairs(&splitter)) {
        vec_each(old, &splitter.old)
            if (LLVMIsAPHINode(*old))
                feed_stand_ins(&splitter, *old);
        switch_over(&splitter);
    }
    remove_dead_code(module, function);
}

static void split_wide_integers(Module *module) {
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            split_function(module, function);
    expand_math(module, module->target->has_math);
}

const Pass split_wide_integers_pass = {"split_wide_integers", split_wide_integers, FORM_LEGAL_TYPES};
