// LLVM's optimizer, before and after the loops over work-items are formed.
//
// simplify_work_item
//     before:  %v = fmul <2 x float> %a, 3
//     after:   %x = fmul float %a.x, 3     %y = fmul float %a.y, 3
//
// shape_loops
//     before:  for (each item) { %data = load %arguments; %data[%i] *= 3 }
//     after:   %data = load %arguments; for (each item) %data[%i] *= 3
//
// vectorize
//     before:  for (each item) fmul float
//     after:   for (each four items) fmul <4 x float>
#include "ir/back_end/back_end.h"
#include "targets/cpu/passes.h"

// Before the loops exist: simplify one work-item's code, in scalars, which the vectorizer needs.
static const char SIMPLIFY[] = "globaldce,cgscc(inline),function(sroa,scalarizer<load-store>,early-cse<"
                               "memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
                               "infer-address-spaces,reassociate,loop-mssa(loop-rotate,licm),loop(indvars,"
                               "loop-deletion,loop-unroll-full),sroa,gvn,"
                               "instcombine<no-verify-fixpoint>,dse,adce,simplifycfg)";

static const char SHAPE_LOOPS[] =
    "function(sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm,simple-loop-unswitch<nontrivial>),simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop(indvars,loop-deletion),gvn,loop-mssa(licm),adce,simplifycfg)";

static const char VECTORIZE[] =
    "function(loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,vector-combine,"
    "loop-unroll<O2>,instcombine<no-verify-fixpoint>,loop-mssa(licm),simplifycfg),globaldce";

static const char CLEAN_UP[] = "function(sroa,early-cse,simplifycfg),globaldce";

static bool optimizes(const Module *module) {
    return module->options->opt_level > OPT_DEBUG;
}

static void simplify_work_item(Module *module) {
    run_llvm_pipeline(module, optimizes(module) ? SIMPLIFY : "globaldce,function(scalarizer)");
}

static void shape_loops(Module *module) {
    bool keeps_variables = is_for_debugger(module) && module->options->opt_level == OPT_NONE;
    run_llvm_pipeline(module, optimizes(module) ? SHAPE_LOOPS : keeps_variables ? "globaldce" : CLEAN_UP);
}

static void vectorize(Module *module) {
    run_llvm_pipeline(module, VECTORIZE);
}

const Pass simplify_work_item_pass = {"simplify_work_item", simplify_work_item, .is_chained = true};
const Pass shape_loops_pass = {"shape_loops", shape_loops, .is_chained = true};
const Pass vectorize_pass = {"vectorize", vectorize, .is_chained = true};
