// `kiln run --check` and `--coverage`: watches a launch that runs on one thread, one group after another.
#pragma once

#include "tools/run/packed_arguments.h"

#include <kiln_cpu.h>

typedef struct HookSymbol {
    const char *name;
    AnyFunction *function;
} HookSymbol;

extern const HookSymbol CHECKER_HOOKS[]; // that the code calls; the last has no name

// One launch is watched at a time.
void start_checking(Launch *launch, Block **blocks, char *scratch, uint64_t scratch_bytes);
// Runs one group. It takes over a fault that it reports itself.
void check_group(KilnCpuKernel *kernel, const void *arguments, const KilnCpuGroup *group,
                 KilnCpuFault *fault);
// Puts what it found in the module's diagnostics, and the counts in the launch.
void finish_checking(void);
