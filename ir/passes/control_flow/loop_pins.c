// Pins the exits of loops with wave operations, as loop_pins.h explains, and drops the idle pins.
//
// release_loop_pins
//     before:  loop { sum = wave_sum(k); if (done && loop_pin()) break; }
//     after:   loop { sum = wave_sum(k); if (done) break; }
#include "ir/passes/control_flow/loop_pins.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/ops.h"
#include "ir/passes/optimize/llvm_passes.h"

// How deep a pin may lie in a condition that branches were merged into.
enum { MOST_LEVELS = 4 };

typedef struct Loops {
    Module *module;
    Arena *arena;
    Cfg cfg;
    bool *has_waves; // by the order of a header
    Map held;        // the pins that must stay
} Loops;

static bool is_wave_operation(Op op) {
    return op != OP_LOOP_PIN && op_info(op)->effects == EFFECT_WAVE;
}

bool has_wave_operations(Module *module) {
    each_function(function, module->llvm)
        if (LLVMGetFirstUse(function) && is_wave_operation(op_of_function(module, function)))
            return true;
    return false;
}

static Loops find_loops(Module *module, Arena *arena, LLVMValueRef function) {
    Loops loops = {module, arena, cfg_build(arena, function)};
    loops.has_waves = arena_array(arena, bool, loops.cfg.nodes.count);
    vec_each(node, &loops.cfg.nodes) {
        if (!(*node)->loop)
            continue;
        each_instruction(instruction, (*node)->block)
            if (is_wave_operation(op_of(module, instruction)))
                for (const CfgNode *loop = (*node)->loop; loop; loop = loop->outer_loop)
                    loops.has_waves[loop->order] = true;
    }
    return loops;
}

// Conditions

typedef struct Verdict {
    LLVMValueRef pin; // that decides the condition, or NULL
    bool value;
} Verdict;

static Verdict judge(Module *module, LLVMValueRef condition, unsigned levels) {
    if (op_of(module, condition) == OP_LOOP_PIN)
        return (Verdict){condition, true};
    LLVMOpcode opcode = LLVMIsAInstruction(condition) && levels ? LLVMGetInstructionOpcode(condition) : 0;
    if (opcode != LLVMSelect && opcode != LLVMXor && opcode != LLVMAnd && opcode != LLVMOr)
        return (Verdict){0};
    Verdict first = judge(module, LLVMGetOperand(condition, 0), levels - 1);
    if (opcode == LLVMAnd || opcode == LLVMOr) {
        Verdict second = judge(module, LLVMGetOperand(condition, 1), levels - 1);
        bool decisive = opcode == LLVMOr;
        return first.pin && first.value == decisive ? first
               : second.value == decisive           ? second
                                                    : (Verdict){0};
    }
    LLVMValueRef other = LLVMGetOperand(condition, opcode == LLVMSelect && !first.value ? 2 : 1);
    if (!first.pin || !LLVMIsAConstantInt(other))
        return (Verdict){0};
    return (Verdict){first.pin,
                     opcode == LLVMXor ? first.value == (bool)LLVMIsNull(other) : !LLVMIsNull(other)};
}

static Verdict judge_branch(Module *module, LLVMValueRef terminator) {
    return LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator)
               ? judge(module, LLVMGetCondition(terminator), MOST_LEVELS)
               : (Verdict){0};
}

LLVMBasicBlockRef pinned_successor(Module *module, LLVMValueRef terminator) {
    Verdict verdict = judge_branch(module, terminator);
    return verdict.pin ? LLVMGetSuccessor(terminator, !verdict.value) : NULL;
}

// Releasing

// Marks the blocks that reach the loop's next round by edges that can be taken, with the header.
static void mark_real_loop(Loops *loops, const CfgNode *header, const CfgNode **marks) {
    CfgNodeVec waiting = {0};
    for (const CfgNode *node = header; node; node = waiting.count ? vec_pop(&waiting) : NULL) {
        vec_each(from, &node->predecessors) {
            LLVMBasicBlockRef only =
                pinned_successor(loops->module, LLVMGetBasicBlockTerminator((*from)->block));
            if (marks[(*from)->order] == header || !cfg_dominates(header, *from) ||
                (only && only != node->block))
                continue;
            marks[(*from)->order] = header;
            if (*from != header)
                vec_push(loops->arena, &waiting, *from);
        }
    }
}

static bool has_code(Module *module, const CfgNode *node) {
    each_instruction(instruction, node->block)
        if (instruction_next && !LLVMIsAPHINode(instruction) && op_of(module, instruction) != OP_LOOP_PIN)
            return true;
    return false;
}

// Even code with no wave operation counts: an index that the lanes of one round agree on is not uniform
// later.
static void hold_pins(Loops *loops, CfgNodeVec members, const CfgNode **real, const CfgNode **after_code) {
    const CfgNode *header = members.items[0];
    mark_real_loop(loops, header, real);
    vec_each(member, &members) {
        const CfgNode *node = *member;
        if (real[header->order] != header || real[node->order] == header)
            continue;
        if (after_code[node->order] != header && !has_code(loops->module, node))
            continue;
        vec_each(next, &node->successors)
            after_code[(*next)->order] = header;
        LLVMValueRef pin = judge_branch(loops->module, LLVMGetBasicBlockTerminator(node->block)).pin;
        if (pin)
            map_put(loops->arena, &loops->held, pin, pin);
    }
}

static void replace_and_fold(Arena *arena, LLVMValueRef instruction, LLVMValueRef replacement,
                             ValueVec *gone) {
    ValueVec users = {0};
    each_use(use, instruction)
        vec_push(arena, &users, LLVMGetUser(use));
    LLVMReplaceAllUsesWith(instruction, replacement);
    vec_push(arena, gone, instruction);
    vec_each(user, &users) {
        LLVMValueRef simpler =
            LLVMIsConstant(replacement) && LLVMGetFirstUse(*user) ? llvm_simplify(*user) : NULL;
        if (simpler)
            replace_and_fold(arena, *user, simpler, gone);
    }
}

static void release_pins_in(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    Loops loops = find_loops(module, &scratch, function);
    const CfgNode **real = arena_array(&scratch, const CfgNode *, loops.cfg.nodes.count),
                  **after_code = arena_array(&scratch, const CfgNode *, loops.cfg.nodes.count);
    CfgNodeVec *members = arena_array(&scratch, CfgNodeVec, loops.cfg.nodes.count);
    vec_each(node, &loops.cfg.nodes)
        for (const CfgNode *loop = (*node)->loop; loop; loop = loop->outer_loop)
            vec_push(&scratch, &members[loop->order], *node);
    for (uint32_t order = 0; order < loops.cfg.nodes.count; order++)
        if (loops.has_waves[order])
            hold_pins(&loops, members[order], real, after_code);
    ValueVec gone = {0};
    each_instruction_in(pin, function)
        if (op_of(module, pin) == OP_LOOP_PIN && !map_get(&loops.held, pin))
            replace_and_fold(&scratch, pin, const_int(module->i1, true), &gone);
    vec_each(instruction, &gone)
        LLVMInstructionEraseFromParent(*instruction);
    if (gone.count)
        run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    arena_free(&scratch);
}

static void release_loop_pins(Module *module) {
    if (!module_uses(module, OP_LOOP_PIN))
        return;
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            release_pins_in(module, function);
}

const Pass release_loop_pins_pass = {"release_loop_pins", release_loop_pins};

// Pinning

// The value that `step` combines with a constant, or NULL.
static LLVMValueRef stepped_value(LLVMValueRef step) {
    return LLVMIsABinaryOperator(step) && LLVMIsConstant(LLVMGetOperand(step, 1)) ? LLVMGetOperand(step, 0)
                                                                                  : NULL;
}

// All lanes leave a loop that counts between constants together, and a back end may want to unroll it.
static bool tests_constant_count(const CfgNode *node, LLVMValueRef test) {
    const CfgNode *header = node->loop;
    bool runs_each_round =
        node == header || (header->predecessors.count == 2 && node == header->predecessors.items[1]);
    if (!runs_each_round || !LLVMIsAICmpInst(test) || !LLVMIsConstant(LLVMGetOperand(test, 1)))
        return false;
    LLVMValueRef tested = LLVMGetOperand(test, 0),
                 counter = stepped_value(tested) ? stepped_value(tested) : tested;
    if (!LLVMIsAPHINode(counter) || LLVMGetInstructionParent(counter) != header->block ||
        header->predecessors.count != 2)
        return false;
    return LLVMIsConstant(incoming_value(counter, header->predecessors.items[0]->block)) &&
           stepped_value(incoming_value(counter, header->predecessors.items[1]->block)) == counter;
}

static bool leaves_wave_loop(const Loops *loops, const CfgNode *from, const CfgNode *to) {
    for (const CfgNode *loop = from->loop; loop && !cfg_loop_holds(loop, to); loop = loop->outer_loop)
        if (loops->has_waves[loop->order])
            return true;
    return false;
}

static LLVMValueRef build_pin(Module *module, LLVMValueRef before) {
    position_before(module, before);
    return build_nullary_op(module, OP_LOOP_PIN, module->i1);
}

// The exit gets a block of its own, which seems able to go on to a case that stays in the loop.
static void pin_case(Module *module, const CfgNode *choice, const CfgNode *exit) {
    CfgNode *const *staying = choice->successors.items;
    while (!cfg_loop_holds(choice->loop, *staying))
        staying++;
    llvm_gather_edges(exit->block, (LLVMBasicBlockRef[]){choice->block}, 1);
    LLVMBasicBlockRef block = LLVMGetPreviousBasicBlock(exit->block);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block), pin = build_pin(module, jump);
    LLVMBuildCondBr(module->builder, pin, exit->block, (*staying)->block);
    LLVMInstructionEraseFromParent(jump);
    each_phi(phi, (*staying)->block)
        LLVMAddIncoming(phi, (LLVMValueRef[]){incoming_value(phi, choice->block)}, &block, 1);
}

static void pin_block(const Loops *loops, const CfgNode *node) {
    Module *module = loops->module;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    if (pinned_successor(module, branch))
        return;
    vec_each(next, &node->successors) {
        if (!leaves_wave_loop(loops, node, *next))
            continue;
        if (LLVMIsASwitchInst(branch)) {
            pin_case(module, node, *next);
            continue;
        }
        LLVMValueRef test = LLVMGetCondition(branch);
        LLVMValueRef staying = const_int(module->i1, LLVMGetSuccessor(branch, 0) != (*next)->block);
        if (!tests_constant_count(node, test))
            LLVMSetCondition(branch,
                             LLVMBuildSelect(module->builder, build_pin(module, branch), test, staying, ""));
        return;
    }
    // A path threaded through the header would make an inner loop, whose rounds are counted apart.
    if (loops->has_waves[node->order] && node->successors.count > 1)
        build_pin(module, branch);
}

void pin_loops(Module *module) {
    release_loop_pins(module);
    if (!has_wave_operations(module))
        return;
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function) || !has_branches(function))
            continue;
        run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
        Arena scratch = {0};
        const Loops loops = find_loops(module, &scratch, function);
        vec_each(node, &loops.cfg.nodes)
            if ((*node)->loop)
                pin_block(&loops, *node);
        arena_free(&scratch);
    }
}
