// Passes, pipelines of them, and the one wrapper that runs them.
#pragma once

#include "ir/forms.h"

// A pass reports errors through the module's diagnostics. The last ones of a target fill its output.
typedef struct Pass {
    const char *name;
    void (*run)(Module *module);
    uint32_t needs, gives; // Forms: what must hold of the code before it, and what holds afterwards
    // It takes the module out of the dialect, or works on what the target's earlier chained passes left.
    bool is_chained;
} Pass;

typedef struct PassStep {
    const Pass *pass;
    OptLevel least_level;                  // skipped below this level
    bool (*applies)(const Module *module); // or NULL for always
    bool is_last;                          // if it applies
} PassStep;

// A pipeline ends with a step that has no pass. These stop at the first pass that reports an error, and
// return whether none did. They verify, print and time each pass as the options ask.
bool run_passes(Module *module, const PassStep *pipeline);
bool run_pass(Module *module, const Pass *pass);
bool run_inner_pass(Module *module, const Pass *pass); // as a part of the pass that is running

// Conditions for steps.
bool began_as_shaders(const Module *module);
bool began_as_kernels(const Module *module);
bool validates(const Module *module);
bool wants_assembly(const Module *module);

// For --time-passes, around work that is no pass.
double pass_clock(const Module *module);
void report_pass_time(Module *module, const char *name, double start);
