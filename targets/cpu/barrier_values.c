// Finds the values that live across barriers, and decides how each is kept.
#include "targets/cpu/group_function.h"

enum { RECOMPUTE_DEPTH = 10 };

typedef struct Finder {
    Module *module;
    const Cfg *cfg;
    const Uniformity *uniformity;
    Map records; // KeptValue by value
} Finder;

// Walks back from a use to the definition.
static void mark_live(Finder *finder, KeptValue *record, LLVMBasicBlockRef use) {
    Module *module = finder->module;
    BlockVec open = {0};
    if (use != LLVMGetInstructionParent(record->value))
        vec_push(module->arena, &open, use);
    while (open.count) {
        LLVMBasicBlockRef block = vec_pop(&open);
        if (block == LLVMGetInstructionParent(record->value) || map_get(&record->live_in, block))
            continue;
        map_put(module->arena, &record->live_in, block, block);
        if (starts_with_barrier(module, block))
            map_put(module->arena, &record->live_at, block, block);
        vec_each(predecessor, &cfg_node(finder->cfg, block)->predecessors)
            vec_push(module->arena, &open, (*predecessor)->block);
    }
}

static void mark_uses(Finder *finder, KeptValue *record) {
    each_use(use, record->value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user))
            mark_live(finder, record, LLVMGetInstructionParent(user));
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetIncomingValue(user, i) == record->value)
                mark_live(finder, record, LLVMGetIncomingBlock(user, i));
    }
}

static bool is_varying(const Finder *finder, LLVMValueRef value) {
    return map_get(&finder->uniformity->varying_values, value) != NULL;
}

// Ids and the indices made from them. Recomputing keeps them linear, which the vectorizer needs.
static bool is_cheap(const Finder *finder, LLVMValueRef value, unsigned depth) {
    if (!is_varying(finder, value) || LLVMIsAAllocaInst(value) || calls_function(value, LOCAL_ID_FUNCTION))
        return true;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMICmp:
    case LLVMSelect:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMFreeze:
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast: break;
    default: return false;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (depth == 0 || !is_cheap(finder, LLVMGetOperand(value, (unsigned)i), depth - 1))
            return false;
    return true;
}

// What a value is recomputed from must outlast the same barriers. Definitions dominate their uses, so
// no operand can change while the value lives.
static void keep_operands(Finder *finder, const KeptValue *record) {
    for (int i = 0; i < LLVMGetNumOperands(record->value); i++) {
        KeptValue *operand = map_get(&finder->records, LLVMGetOperand(record->value, (unsigned)i));
        if (!operand)
            continue;
        vec_each(node, &finder->cfg->nodes)
            if (map_get(&record->live_at, (*node)->block))
                mark_live(finder, operand, (*node)->block);
    }
}

KeptValueVec find_kept_values(Module *module, const Cfg *cfg, const Uniformity *uniformity) {
    Finder finder = {module, cfg, uniformity};
    KeptValueVec all = {0};
    vec_each(node, &cfg->nodes)
        each_instruction(instruction, (*node)->block) {
            if (!LLVMGetFirstUse(instruction) || LLVMIsAAllocaInst(instruction))
                continue;
            KeptValue *record = arena_new(module->arena, KeptValue);
            record->value = instruction;
            mark_uses(&finder, record);
            map_put(module->arena, &finder.records, instruction, record);
            vec_push(module->arena, &all, record);
        }
    for (uint32_t i = all.count; i-- > 0;) {
        KeptValue *record = all.items[i];
        if (!record->live_at.count)
            continue;
        record->keeping = !is_varying(&finder, record->value)                 ? KEEP_ONCE
                          : is_cheap(&finder, record->value, RECOMPUTE_DEPTH) ? KEEP_BY_RECOMPUTING
                                                                              : KEEP_PER_ITEM;
        if (record->keeping == KEEP_BY_RECOMPUTING)
            keep_operands(&finder, record);
    }
    KeptValueVec kept = {0};
    vec_each(record, &all)
        if ((*record)->live_at.count)
            vec_push(module->arena, &kept, *record);
    return kept;
}
