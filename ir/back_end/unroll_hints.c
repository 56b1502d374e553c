// Takes from LLVM's unroller the hints that would pass Kiln's limits.
//
//     before:  br %more, %loop, %done, !{"llvm.loop.unroll.count", 100000}
//     after:   the optimizer decides how far to unroll, and a warning says so
#include "ir/back_end/unroll_hints.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/passes/optimize/unroll.h"

enum { MOST_CALL_DEPTH = 64 };

typedef struct Sizer {
    Module *module;
    Map sizes; // of functions, with their calls inlined and their loops unrolled
} Sizer;

static uint64_t unrolled_size(Sizer *sizer, LLVMValueRef function, unsigned depth);

static uint64_t block_size(Sizer *sizer, LLVMBasicBlockRef block, unsigned depth) {
    uint64_t size = 0;
    each_instruction(instruction, block) {
        LLVMValueRef callee = called_function(instruction);
        bool has_body = callee && !LLVMIsDeclaration(callee) && depth < MOST_CALL_DEPTH;
        size += has_body ? unrolled_size(sizer, callee, depth + 1) : 1;
    }
    return size;
}

// Returns the loop's size once it is unrolled as far as the limits allow.
static uint64_t bound_loop(Module *module, const CfgNode *header, uint64_t size) {
    uint64_t copies = 1;
    vec_each(from, &header->predecessors) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator((*from)->block);
        uint64_t count = cfg_dominates(header, *from) ? llvm_loop_unroll_count(branch) : 0;
        if (count > MOST_UNROLLED_ITERATIONS || (count > 1 && count * size > MOST_UNROLLED_INSTRUCTIONS)) {
            warn_of_unroll_limit(module, branch);
            llvm_leave_unrolling_to_optimizer(branch);
        } else if (count > copies) {
            copies = count;
        }
    }
    return size * copies;
}

static uint64_t unrolled_size(Sizer *sizer, LLVMValueRef function, unsigned depth) {
    Arena *arena = sizer->module->arena;
    uint64_t *total = map_get(&sizer->sizes, function);
    if (total)
        return *total;
    total = arena_array(arena, uint64_t, 1);
    map_put(arena, &sizer->sizes, function, total);
    Cfg cfg = cfg_build(arena, function);
    uint64_t *loop_sizes = arena_array(arena, uint64_t, cfg.nodes.count);
    // Backward, a header comes after all that its loop holds.
    for (uint32_t i = cfg.nodes.count; i--;) {
        const CfgNode *node = cfg.nodes.items[i],
                      *around = node->is_loop_header ? node->outer_loop : node->loop;
        uint64_t size = block_size(sizer, node->block, depth);
        if (node->is_loop_header)
            size = bound_loop(sizer->module, node, size + loop_sizes[i]);
        *(around ? &loop_sizes[around->order] : total) += size;
    }
    if (*total > MOST_UNROLLED_INSTRUCTIONS) // so that sums and products cannot overflow
        *total = MOST_UNROLLED_INSTRUCTIONS;
    return *total;
}

static void bound_unroll_hints(Module *module) {
    Sizer sizer = {module};
    each_function(function, module->llvm) {
        each_block(block, function) {
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
            if (loop_hint(branch) == LOOP_HINT_UNROLL)
                llvm_leave_unrolling_to_optimizer(branch);
            else if (llvm_loop_unroll_count(branch))
                unrolled_size(&sizer, function, 0);
        }
    }
}

const Pass bound_unroll_hints_pass = {"bound_unroll_hints", bound_unroll_hints};
