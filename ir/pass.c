#include "ir/pass.h"

#include "ir/verify.h"
#include "support/platform/system.h"

#ifdef NDEBUG
enum { ASSERTS = false };
#else
enum { ASSERTS = true };
#endif

double pass_clock(const Module *module) {
    return module->options->time_passes ? monotonic_seconds() * 1e3 : 0;
}

void report_pass_time(Module *module, const char *name, double start) {
    if (module->options->time_passes)
        bytes_printf(module->arena, &module->diagnostics->text, "%9.3f ms  %s\n",
                     monotonic_seconds() * 1e3 - start, name);
}

bool began_as_shaders(const Module *module) {
    return module->began_as_shaders;
}

bool began_as_kernels(const Module *module) {
    return !module->began_as_shaders;
}

bool validates(const Module *module) {
    return !module->options->skip_validation;
}

bool wants_assembly(const Module *module) {
    return module->options->assembly;
}

bool run_inner_pass(Module *module, const Pass *pass) {
    module->fast_math = 0;
    if (!module->has_left_dialect) // chained passes go on from the source line where the last one stopped
        LLVMSetCurrentDebugLocation2(module->builder, NULL);
    pass->run(module);
    return !module->diagnostics->error_count;
}

static bool checks_forms(const Module *module) {
    return ASSERTS || module->options->verify_each;
}

static void check_result(Module *module, const Pass *pass) {
    const char *problem = NULL;
    if (module->options->verify_each)
        problem = module->has_left_dialect ? check_with_llvm(module) : verify_module(module);
    if (!problem && checks_forms(module))
        problem = breach_of_forms(module, pass->gives);
    if (problem)
        report_fault(module->diagnostics, "the IR is broken after %s: %s", pass->name, problem);
}

bool run_pass(Module *module, const Pass *pass) {
    Diagnostics *diagnostics = module->diagnostics;
    if (diagnostics->error_count)
        return false;
    const char *breach =
        checks_forms(module) || module->options->passes ? breach_of_forms(module, pass->needs) : NULL;
    if (breach && module->options->passes)
        report_error(diagnostics, (Location){.file = module->options->input},
                     "the pass '%s' cannot take this IR: %s", pass->name, breach);
    else if (breach)
        report_fault(diagnostics, "the IR is not ready for %s: %s", pass->name, breach);
    if (breach)
        return false;
    double start = pass_clock(module);
    module->has_left_dialect |= pass->is_chained;
    run_inner_pass(module, pass);
    report_pass_time(module, pass->name, start);
    if (module->output.count) // the IR has done its work
        return !diagnostics->error_count;
    if (module->options->print_after_each) {
        char *text = LLVMPrintModuleToString(module->llvm);
        bytes_printf(module->arena, &diagnostics->text, "; After %s:\n%s\n", pass->name, text);
        LLVMDisposeMessage(text);
    }
    if (!diagnostics->error_count)
        check_result(module, pass);
    return !diagnostics->error_count;
}

bool run_passes(Module *module, const PassStep *pipeline) {
    for (const PassStep *step = pipeline; step->pass; step++) {
        if (module->options->opt_level < step->least_level || (step->applies && !step->applies(module)))
            continue;
        if (!run_pass(module, step->pass) || step->is_last)
            break;
    }
    return !module->diagnostics->error_count;
}
