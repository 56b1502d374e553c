// LLVM's pass objects, without PassBuilder: linking that would bring in every pass, and double the
// program's start-up time.
#include "ir/llvm_shim.h"
#include "ir/post_dominators.h"
#include "ir/sroa_shim.h"
#include "support/prefetch.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/SimplifyCFGOptions.h>
#include <llvm/Transforms/Utils/UnifyFunctionExitNodes.h>

using namespace llvm;

struct LlvmPasses {
    FunctionAnalysisManager functions;

    template <typename... Analysis> void add_function_analyses() {
        (functions.registerPass([] { return Analysis(); }), ...);
    }

    LlvmPasses() {
        add_function_analyses<AssumptionAnalysis, CycleAnalysis, DominatorTreeAnalysis, LazyValueAnalysis,
                              LoopAnalysis, PassInstrumentationAnalysis, ScalarEvolutionAnalysis,
                              TargetIRAnalysis>();
        functions.registerPass([] {
            // An AMD triple has no C library, so no call is taken for one of its functions.
            return TargetLibraryAnalysis(TargetLibraryInfoImpl(Triple("amdgcn--")));
        });
    }
};

// Each change at such a block searches all the edges that meet there, which would add up to their square.
static bool has_crowded_edges(const BasicBlock &block) {
    constexpr unsigned CROWD = 128;
    return block.hasNPredecessorsOrMore(CROWD) || succ_size(&block) >= CROWD ||
           any_of(successors(&block), [](const BasicBlock *next) {
               const auto *phi = dyn_cast<PHINode>(&next->front());
               return phi && phi->getNumIncomingValues() >= CROWD;
           });
}

// What one walk of a function's blocks finds. LLVM's own helpers take a walk each, and keep hashed sets.
struct Shape {
    BitVector headers; // of cycles, by the number of the block
    unsigned ends = 0; // blocks without a successor
    bool has_changed = false;
};

// Folds the branches on constants, and deletes the blocks that nothing reaches.
static Shape prune_blocks(Function &function) {
    const unsigned limit = function.getMaxBlockNumber();
    Shape shape{BitVector(limit)};
    // The edges are read in the order of their memory, in which the search would jump about.
    SmallVector<unsigned> targets;
    SmallVector<std::pair<unsigned, unsigned>> unfollowed(limit); // each block's range of `targets`
    for (BasicBlock &block : function) {
        fetch_ahead(&block);
        fetch_ahead(&block.back());
        shape.has_changed |= ConstantFoldTerminator(&block, /*DeleteDeadConditions=*/true);
        const unsigned first = targets.size();
        for (const BasicBlock *next : successors(&block))
            targets.push_back(next->getNumber());
        unfollowed[block.getNumber()] = {first, targets.size()};
        shape.ends += first == targets.size();
    }
    BitVector reached(limit), on_path(limit);
    SmallVector<unsigned> path;
    auto enter = [&](unsigned block) {
        reached.set(block);
        on_path.set(block);
        path.push_back(block);
    };
    for (enter(function.getEntryBlock().getNumber()); !path.empty();) {
        auto &[first, end] = unfollowed[path.back()];
        if (first == end)
            on_path.reset(path.pop_back_val());
        else if (const unsigned next = targets[first++]; !reached[next])
            enter(next);
        else if (on_path[next])
            shape.headers.set(next);
    }
    SmallVector<BasicBlock *> unreached;
    for (BasicBlock &block : function)
        if (!reached[block.getNumber()])
            unreached.push_back(&block);
    DeleteDeadBlocks(unreached);
    shape.has_changed |= !unreached.empty();
    return shape;
}

// Whether LLVM would merge a block's switch into an earlier test of the same value.
static bool continues_comparison(const BasicBlock &block) {
    const auto *choice = dyn_cast<SwitchInst>(&block.front());
    return choice && any_of(predecessors(&block), [&](const BasicBlock *from) {
               const auto *test = dyn_cast_or_null<User>(from->getTerminator()->getOperand(0));
               return isa<SwitchInst>(from->getTerminator())
                          ? from->getTerminator()->getOperand(0) == choice->getCondition()
                          : isa_and_nonnull<ICmpInst>(test) && test->getOperand(0) == choice->getCondition();
           });
}

// The numbers and the name are those of BranchHint, in ir/build.h.
static bool ends_with_branch_hint(const BasicBlock &block) {
    const Instruction *branch = block.getTerminator();
    const MDNode *hint =
        branch->hasMetadataOtherThanDebugLoc() ? branch->getMetadata("kiln.branch") : nullptr;
    const auto *number = hint && hint->getNumOperands()
                             ? mdconst::dyn_extract_or_null<ConstantInt>(hint->getOperand(0))
                             : nullptr;
    return number && number->isOne();
}

// LLVM makes selects at the head of an `if`, and at its end. [branch] forbids both.
static bool may_speculate(const BasicBlock &block) {
    auto is_hinted_arm = [](const BasicBlock *from) {
        const BasicBlock *head = from->getSinglePredecessor();
        return ends_with_branch_hint(*from) ||
               (head && from->getSingleSuccessor() && ends_with_branch_hint(*head));
    };
    return !ends_with_branch_hint(block) &&
           !(isa<PHINode>(block.front()) && any_of(predecessors(&block), is_hinted_arm));
}

// What dxc keeps of LLVM's work on conditional branches: the rest makes jumps out of the middle of a
// construct.
static bool simplify_nested(BasicBlock &block, const TargetTransformInfo &costs, SimplifyCFGOptions options,
                            ArrayRef<WeakVH> headers) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (options.SpeculateBlocks && branch && branch->isConditional() &&
        foldBranchToCommonDest(branch, nullptr, nullptr, &costs))
        return true;
    return !continues_comparison(block) &&
           simplifyCFG(&block, costs, nullptr, options.setSimplifyCondBranch(false), headers);
}

// SimplifyCFGPass would search all loop headers at each block. Here a block is given only those that
// it can affect: itself and its successors.
static bool simplify_blocks(Function &function, const TargetTransformInfo &costs, const BitVector &headers,
                            bool keeps_nesting) {
    SmallVector<WeakVH> near;
    auto note = [&](BasicBlock *block) {
        if (block->getNumber() < headers.size() && headers[block->getNumber()])
            near.emplace_back(block);
    };
    bool has_changed = false, sweep_changed = false;
    do {
        sweep_changed = false;
        for (BasicBlock &block : make_early_inc_range(function)) {
            fetch_ahead(&block);
            fetch_ahead(&block.back());
            if (has_crowded_edges(block))
                continue;
            near.clear();
            note(&block);
            for_each(successors(&block), note);
            const SimplifyCFGOptions options = SimplifyCFGOptions().speculateBlocks(may_speculate(block));
            sweep_changed |= keeps_nesting ? simplify_nested(block, costs, options, near)
                                           : simplifyCFG(&block, costs, nullptr, options, near);
        }
        has_changed |= sweep_changed;
    } while (sweep_changed);
    return has_changed;
}

static PreservedAnalyses simplify_cfg(Function &function, FunctionAnalysisManager &analyses,
                                      bool keeps_nesting) {
    const TargetTransformInfo &costs = analyses.getResult<TargetIRAnalysis>(function);
    Shape shape = prune_blocks(function);
    bool has_changed = shape.has_changed;
    if (shape.ends > 1)
        has_changed |= !UnifyFunctionExitNodesPass().run(function, analyses).areAllPreserved();
    while (simplify_blocks(function, costs, shape.headers, keeps_nesting)) {
        has_changed = true;
        shape = prune_blocks(function);
        if (!shape.has_changed)
            break;
    }
    return has_changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

static PreservedAnalyses run_sroa(Function &function, FunctionAnalysisManager &analyses, bool promotes) {
    llvm_begin_sroa(promotes);
    PreservedAnalyses preserved = SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
    llvm_end_sroa();
    return preserved;
}

static PreservedAnalyses run(LlvmPass pass, Function &function, FunctionAnalysisManager &analyses) {
    switch (pass) {
    case LLVM_PASS_SROA: return run_sroa(function, analyses, true);
    case LLVM_PASS_SPLIT_AGGREGATES: return run_sroa(function, analyses, false);
    case LLVM_PASS_SIMPLIFY_CFG: return simplify_cfg(function, analyses, false);
    case LLVM_PASS_SIMPLIFY_NESTED_CFG: return simplify_cfg(function, analyses, true);
    case LLVM_PASS_INST_SIMPLIFY: return InstSimplifyPass().run(function, analyses);
    case LLVM_PASS_LOWER_SWITCH: return LowerSwitchPass().run(function, analyses);
    case LLVM_PASS_FIX_IRREDUCIBLE:
        // It mixes up phis where one branch leads to two of a cycle's entries.
        SplitAllCriticalEdges(function);
        analyses.invalidate(function, PreservedAnalyses::none());
        FixIrreduciblePass().run(function, analyses);
        return PreservedAnalyses::none();
    case LLVM_PASS_LCSSA: return LCSSAPass().run(function, analyses);
    case LLVM_PASS_SCALARIZE: {
        ScalarizerPassOptions options;
        options.ScalarizeLoadStore = true;
        return ScalarizerPass(options).run(function, analyses);
    }
    case LLVM_PASS_REMOVE_UNREACHABLE:
        return prune_blocks(function).has_changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
    return PreservedAnalyses::all();
}

bool llvm_run_pass(LlvmPasses **passes, LlvmPass pass, LLVMValueRef function) {
    if (!*passes)
        *passes = new LlvmPasses;
    bool changed = !run(pass, *unwrap<Function>(function), (*passes)->functions).areAllPreserved();
    // Kiln's own passes change code without telling the managers.
    (*passes)->functions.clear();
    return changed;
}

void llvm_passes_free(LlvmPasses *passes) {
    delete passes;
}

void llvm_find_post_dominators(LLVMValueRef function, LLVMBasicBlockRef *by_number) {
    PostDomTreeBase<BasicBlock> tree;
    tree.recalculate(*unwrap<Function>(function));
    for (const BasicBlock &block : *unwrap<Function>(function))
        if (const auto *node = tree.getNode(&block))
            by_number[block.getNumber()] = wrap(node->getIDom()->getBlock());
}
