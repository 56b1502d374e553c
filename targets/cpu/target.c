// Native object files, with the entry convention of kiln_cpu.h.
#include "targets/cpu/target.h"

#include "ir/back_end/back_end.h"
#include "ir/back_end/unroll_hints.h"
#include "ir/builtins/printf.h"
#include "ir/builtins/software_textures.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "targets/cpu/group_function.h"
#include "targets/cpu/processor.h"

#include <pthread.h>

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

static void initialize_once(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

void initialize_native_target(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_once);
}

static bool lower_to_kernels(Module *module) {
    if (!require_compute_entries(module, "the CPU target"))
        return false;
    bool is_shader = has_shaders(module);
    if (!is_shader)
        disarm_division(module);
    if (!lower_to_pointers(module, NULL))
        return false;
    // Under Direct3D's rule a stray index is harmless and silent. In OpenCL C it is a mistake to report.
    vec_each(entry, &module->interface.entries)
        if (is_shader || module->options->check_bounds)
            check_bounds(module, entry, !is_shader);
    call_c_printf(module, SPACE_CONSTANT);
    return run_pass(module, &software_textures_pass);
}

static void write_cpu(Module *module, Bytes *output) {
    BackEnd back_end;
    bool is_shader = has_shaders(module);
    initialize_native_target();
    if (!choose_processor(module, &back_end) || !lower_to_kernels(module))
        return;
    Vec(GroupFunction) groups = {0};
    vec_each(entry, &module->interface.entries) {
        vec_push(module->arena, &groups,
                 {module, entry, .flushes_denormals = wants_flushed_denormals(module, entry, is_shader)});
        if (vec_last(&groups).flushes_denormals)
            flush_library_operands(module, entry->function);
        adopt_entry_convention(&vec_last(&groups));
        set_function_option(module, entry->function, "prefer-vector-width", "512");
    }
    lower_launch_ops(module);
    refuse_remaining_ops(module, OP_BARRIER,
                         "is not available on the CPU, which has no waves or derivatives; use --on vulkan");

    bool optimizes = module->options->opt_level > OPT_DEBUG;
    bound_unroll_hints(module);
    open_back_end(module, &back_end, LLVMCCallConv);
    run_llvm_pipeline(module, &back_end, optimizes ? SIMPLIFY : "globaldce,function(scalarizer)");
    vec_each(group, &groups)
        if (!module->diagnostics->error_count) {
            form_work_item_loops(group);
            export_group_function(group);
        }
    run_llvm_pipeline(module, &back_end, optimizes ? SHAPE_LOOPS : CLEAN_UP);
    if (optimizes) {
        guard_extreme_reductions(module);
        run_llvm_pipeline(module, &back_end, VECTORIZE);
    }
    vec_each(group, &groups)
        if (group->flushes_denormals && !module->diagnostics->error_count)
            flush_denormals_in(module, group->entry->function);
    generate_code(module, &back_end, module->options->assembly, output);
    close_back_end(&back_end);
}

const Target cpu_target = {{.has_pointers = true}, write_cpu};
