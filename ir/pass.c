#include "ir/pass.h"

#include "ir/verify.h"

#include <time.h>

static double milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double pass_clock(const Module *module) {
    return module->options->time_passes ? milliseconds_now() : 0;
}

void report_pass_time(Module *module, const char *name, double start) {
    if (module->options->time_passes)
        bytes_printf(module->arena, &module->diagnostics->text, "%9.3f ms  %s\n", milliseconds_now() - start,
                     name);
}

bool run_pass(Module *module, const Pass *pass) {
    Diagnostics *diagnostics = module->diagnostics;
    if (diagnostics->error_count)
        return false;
    double start = pass_clock(module);
    module->fast_math = 0;
    LLVMSetCurrentDebugLocation2(module->builder, NULL);
    pass->run(module);
    report_pass_time(module, pass->name, start);
    if (module->options->print_after_each) {
        char *text = LLVMPrintModuleToString(module->llvm);
        bytes_printf(module->arena, &diagnostics->text, "; After %s:\n%s\n", pass->name, text);
        LLVMDisposeMessage(text);
    }
    if (module->options->verify_each && !diagnostics->error_count) {
        const char *problem = verify_module(module);
        if (problem)
            report_fault(diagnostics, "the IR is broken after %s: %s", pass->name, problem);
    }
    return !diagnostics->error_count;
}

bool run_passes(Module *module, const PassStep *steps, size_t count) {
    for (const PassStep *step = steps; step < steps + count; step++)
        if (module->options->opt_level >= step->least_level)
            run_pass(module, step->pass);
    return !module->diagnostics->error_count;
}
