// Computes each value once.
//
//     before:  %a = mul %i, 5     %b = mul %i, 5     use(%a, %b)
//     after:   %a = mul %i, 5     use(%a, %a)
#include "ir/passes/optimize/common_values.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/passes/passes.h"

typedef struct Merger {
    Module *module;
    Arena *arena;
    Cfg cfg;
    const CfgNode *node;
    Map earlier;  // instructions, by hash
    Map known[2]; // for a condition, the node from which on it is false, and true
    // Numbers the states of memory. Each write, and each meeting of paths, starts a new one.
    uint32_t state, state_count;
    LLVMValueRef unread_store; // the last write of this block, if it is a plain store
} Merger;

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

// Conditions

static void learn(Merger *merger, LLVMValueRef condition, bool value) {
    ValueVec waiting = {0};
    for (; condition; condition = waiting.count ? vec_pop(&waiting) : NULL) {
        const CfgNode *from = map_get(&merger->known[value], condition);
        if (!LLVMIsAInstruction(condition) || (from && cfg_dominates(from, merger->node)))
            continue;
        map_put(merger->arena, &merger->known[value], condition, merger->node);
        // A true `and` has true operands, and a false `or` false ones. Either may be written as a select.
        LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
        bool is_select = opcode == LLVMSelect &&
                         LLVMGetOperand(condition, value ? 2 : 1) == const_int(merger->module->i1, !value);
        if (is_select || opcode == (value ? LLVMAnd : LLVMOr)) {
            vec_push(merger->arena, &waiting, LLVMGetOperand(condition, 0));
            vec_push(merger->arena, &waiting, LLVMGetOperand(condition, is_select && !value ? 2 : 1));
        }
    }
}

static void learn_from_branch(Merger *merger, const CfgNode *from) {
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(from->block));
    if (branch && from->successors.count == 2)
        learn(merger, LLVMGetCondition(branch), from->successors.items[0] == merger->node);
}

static void use_known_conditions(Merger *merger, LLVMValueRef user) {
    for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(user); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (LLVMTypeOf(operand) != merger->module->i1)
            continue;
        const CfgNode *at =
            LLVMIsAPHINode(user) ? cfg_node(&merger->cfg, LLVMGetIncomingBlock(user, i)) : merger->node;
        for (unsigned value = 0; at && value < 2; value++) {
            const CfgNode *from = map_get(&merger->known[value], operand);
            if (from && cfg_dominates(from, at))
                LLVMSetOperand(user, i, const_int(merger->module->i1, value));
        }
    }
}

// Values

// Blocks come in the dominator tree's order, so what does not dominate this one is of no further use.
static LLVMValueRef find_earlier(const Merger *merger, uint64_t hash) {
    LLVMValueRef found = map_get(&merger->earlier, (void *)(uintptr_t)(hash | 1));
    LLVMBasicBlockRef block = found ? LLVMGetInstructionParent(found) : NULL;
    return found && cfg_dominates(cfg_node(&merger->cfg, block), merger->node) ? found : NULL;
}

static void remember(Merger *merger, uint64_t hash, LLVMValueRef instruction) {
    map_put(merger->arena, &merger->earlier, (void *)(uintptr_t)(hash | 1), instruction);
}

// What tells it from others with its opcode and operands.
static uint64_t detail_hash(LLVMValueRef instruction, LLVMOpcode opcode, bool is_swapped) {
    uint64_t hash = 0;
    switch (opcode) {
    case LLVMICmp:
    case LLVMFCmp: return llvm_predicate(instruction, is_swapped);
    case LLVMGetElementPtr: return (uintptr_t)LLVMGetGEPSourceElementType(instruction);
    // Other lanes may be active in another block.
    case LLVMCall:
        return llvm_is_convergent(instruction) ? (uintptr_t)LLVMGetInstructionParent(instruction) : 0;
    case LLVMShuffleVector:
        for (unsigned i = LLVMGetNumMaskElements(instruction); i--;)
            hash = mix(hash, (uint32_t)LLVMGetMaskValue(instruction, i) + 2);
        return hash;
    case LLVMExtractValue:
    case LLVMInsertValue:
        for (unsigned i = LLVMGetNumIndices(instruction); i--;)
            hash = mix(hash, LLVMGetIndices(instruction)[i] + 1);
        return hash;
    default: return 0;
    }
}

static uint64_t operation_hash(LLVMValueRef instruction, LLVMOpcode opcode) {
    bool is_swapped = (opcode == LLVMICmp || opcode == LLVMFCmp || llvm_is_commutative(instruction)) &&
                      (uintptr_t)LLVMGetOperand(instruction, 0) > (uintptr_t)LLVMGetOperand(instruction, 1);
    uint64_t hash = mix(mix(mix(0, opcode), (uintptr_t)LLVMTypeOf(instruction)),
                        detail_hash(instruction, opcode, is_swapped));
    for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(instruction); i < count; i++)
        hash = mix(hash, (uintptr_t)LLVMGetOperand(instruction, i < 2 ? i ^ is_swapped : i));
    return hash;
}

static void merge_operation(Merger *merger, LLVMValueRef instruction, LLVMOpcode opcode, MemoryUse use) {
    uint64_t hash = mix(operation_hash(instruction, opcode), use == MEMORY_READ ? merger->state : 0);
    LLVMValueRef earlier = find_earlier(merger, hash);
    if (earlier && llvm_computes_same(earlier, instruction)) {
        llvm_intersect_flags(earlier, instruction);
        replace_instruction(instruction, earlier);
    } else {
        remember(merger, hash, instruction);
    }
}

// Memory

static bool is_plain_access(LLVMValueRef access) {
    return !LLVMGetVolatile(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

static uint64_t place_hash(const Merger *merger, LLVMValueRef pointer, LLVMTypeRef type) {
    return mix(mix(mix(0, (uintptr_t)pointer), (uintptr_t)type), merger->state);
}

// What an earlier load or store shows to be there, or NULL.
static LLVMValueRef content_of(const Merger *merger, LLVMValueRef pointer, LLVMTypeRef type) {
    LLVMValueRef access = find_earlier(merger, place_hash(merger, pointer, type));
    return LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access;
}

static void merge_load(Merger *merger, LLVMValueRef load) {
    LLVMValueRef pointer = LLVMGetOperand(load, 0), content = content_of(merger, pointer, LLVMTypeOf(load));
    if (content) {
        replace_instruction(load, content);
        return;
    }
    remember(merger, place_hash(merger, pointer, LLVMTypeOf(load)), load);
    merger->unread_store = NULL;
}

static void merge_store(Merger *merger, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0), pointer = LLVMGetOperand(store, 1);
    LLVMValueRef last = merger->unread_store;
    if (content_of(merger, pointer, LLVMTypeOf(value)) == value) {
        LLVMInstructionEraseFromParent(store);
        return;
    }
    if (last && LLVMGetOperand(last, 1) == pointer &&
        LLVMTypeOf(LLVMGetOperand(last, 0)) == LLVMTypeOf(value))
        LLVMInstructionEraseFromParent(last);
    merger->state = ++merger->state_count;
    merger->unread_store = store;
    remember(merger, place_hash(merger, pointer, LLVMTypeOf(value)), store);
}

// The walk

// Returns whether the instruction is gone.
static bool fold(LLVMValueRef instruction) {
    LLVMValueRef simpler = LLVMGetFirstUse(instruction) ? llvm_simplify(instruction) : NULL;
    if (simpler)
        LLVMReplaceAllUsesWith(instruction, simpler);
    if (LLVMGetFirstUse(instruction) || !llvm_is_dead(instruction))
        return false;
    LLVMInstructionEraseFromParent(instruction);
    return true;
}

static void merge_instruction(Merger *merger, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad && is_plain_access(instruction)) {
        merge_load(merger, instruction);
    } else if (opcode == LLVMStore && is_plain_access(instruction)) {
        merge_store(merger, instruction);
    } else if (opcode != LLVMPHI && opcode != LLVMAlloca) {
        MemoryUse use = llvm_memory_use(instruction);
        if (use != MEMORY_UNUSED)
            merger->unread_store = NULL;
        if (use == MEMORY_WRITTEN)
            merger->state = ++merger->state_count;
        else if (LLVMGetFirstUse(instruction))
            merge_operation(merger, instruction, opcode, use);
    }
}

static void merge_block(Merger *merger, uint32_t *final_states) {
    const CfgNode *node = merger->node;
    bool has_one_way_in = node->predecessors.count == 1;
    merger->state = has_one_way_in ? final_states[node->dominator->order] : ++merger->state_count;
    merger->unread_store = NULL;
    if (has_one_way_in)
        learn_from_branch(merger, node->dominator);
    each_instruction(instruction, node->block) {
        if (merger->known[0].count || merger->known[1].count)
            use_known_conditions(merger, instruction);
        if (!fold(instruction))
            merge_instruction(merger, instruction);
    }
    final_states[node->order] = merger->state;
}

void merge_common_values(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    Merger merger = {module, &scratch, cfg_build(&scratch, function)};
    uint32_t *final_states = arena_array(&scratch, uint32_t, merger.cfg.nodes.count);
    const CfgNodeVec tree = cfg_tree_order(&scratch, &merger.cfg);
    vec_each(node, &tree) {
        merger.node = *node;
        merge_block(&merger, final_states);
    }
    arena_free(&scratch);
}

static void merge_everywhere(Module *module) {
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            merge_common_values(module, function);
}

const Pass common_values_pass = {"common_values", merge_everywhere};
