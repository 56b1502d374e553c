// Passes, and the one wrapper that runs them.
#pragma once

#include "ir/module.h"

// A pass reports errors through the module's diagnostics.
typedef struct Pass {
    const char *name;
    void (*run)(Module *module);
} Pass;

// A pipeline is a plain list of these.
typedef struct PassStep {
    const Pass *pass;
    OptLevel least_level; // skipped below this level
} PassStep;

// Stops at the first pass that reports an error, and returns whether none did. It verifies, prints
// and times each pass as the options ask.
bool run_passes(Module *module, const PassStep *steps, size_t count);
bool run_pass(Module *module, const Pass *pass);

// For --time-passes, around work that is no pass.
double pass_clock(const Module *module);
void report_pass_time(Module *module, const char *name, double start);
