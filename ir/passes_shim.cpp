// LLVM's pass objects, without PassBuilder: linking that would bring in every pass, and double the
// program's start-up time.
#include "ir/llvm_shim.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

struct LlvmPasses {
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    ModuleAnalysisManager modules;

    template <typename... Analysis> void add_function_analyses() {
        (functions.registerPass([] { return Analysis(); }), ...);
    }

    LlvmPasses() {
        add_function_analyses<AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis,
                              CycleAnalysis, DominatorTreeAnalysis, LastRunTrackingAnalysis,
                              LazyValueAnalysis, LoopAnalysis, MemoryDependenceAnalysis, MemorySSAAnalysis,
                              OptimizationRemarkEmitterAnalysis, PassInstrumentationAnalysis,
                              PostDominatorTreeAnalysis, ScalarEvolutionAnalysis, TargetIRAnalysis>();
        functions.registerPass([] {
            // An AMD triple has no C library, so no call is taken for one of its functions.
            return TargetLibraryAnalysis(TargetLibraryInfoImpl(Triple("amdgcn--")));
        });
        functions.registerPass([] {
            AAManager aliasing;
            aliasing.registerFunctionAnalysis<BasicAA>();
            return aliasing;
        });
        functions.registerPass([this] { return ModuleAnalysisManagerFunctionProxy(modules); });
        functions.registerPass([this] { return LoopAnalysisManagerFunctionProxy(loops); });
        loops.registerPass([this] { return FunctionAnalysisManagerLoopProxy(functions); });
        loops.registerPass([] { return PassInstrumentationAnalysis(); });
        modules.registerPass([] { return ProfileSummaryAnalysis(); });
    }
};

static PreservedAnalyses run(LlvmPass pass, Function &function, FunctionAnalysisManager &analyses) {
    switch (pass) {
    case LLVM_PASS_SROA: return SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
    case LLVM_PASS_EARLY_CSE: return EarlyCSEPass().run(function, analyses);
    case LLVM_PASS_SIMPLIFY_CFG: return SimplifyCFGPass().run(function, analyses);
    case LLVM_PASS_INST_SIMPLIFY: return InstSimplifyPass().run(function, analyses);
    case LLVM_PASS_INST_COMBINE:
        return InstCombinePass(InstCombineOptions().setVerifyFixpoint(false)).run(function, analyses);
    case LLVM_PASS_ADCE: return ADCEPass().run(function, analyses);
    case LLVM_PASS_GVN: return GVNPass(GVNOptions().setPRE(false).setLoadPRE(false)).run(function, analyses);
    case LLVM_PASS_LICM:
        return createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true)
            .run(function, analyses);
    case LLVM_PASS_LOWER_SWITCH: return LowerSwitchPass().run(function, analyses);
    case LLVM_PASS_FIX_IRREDUCIBLE:
        // It mixes up phis where one branch leads to two of a cycle's entries.
        SplitAllCriticalEdges(function);
        analyses.invalidate(function, PreservedAnalyses::none());
        FixIrreduciblePass().run(function, analyses);
        return PreservedAnalyses::none();
    case LLVM_PASS_LOOP_SIMPLIFY: return LoopSimplifyPass().run(function, analyses);
    case LLVM_PASS_LCSSA: return LCSSAPass().run(function, analyses);
    case LLVM_PASS_REMOVE_UNREACHABLE:
        return removeUnreachableBlocks(function) ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
    return PreservedAnalyses::all();
}

bool llvm_run_pass(LlvmPasses **passes, LlvmPass pass, LLVMValueRef function) {
    if (!*passes)
        *passes = new LlvmPasses;
    bool changed = !run(pass, *unwrap<Function>(function), (*passes)->functions).areAllPreserved();
    // Kiln's own passes change code without telling the managers.
    (*passes)->loops.clear();
    (*passes)->functions.clear();
    return changed;
}

void llvm_passes_free(LlvmPasses *passes) {
    delete passes;
}
