// Native object files, with the entry convention of kiln_cpu.h.
#pragma once

#include "ir/part.h"

extern const Target cpu_target;

// What precedes an entry point's name in its symbols.
#define CPU_SYMBOL_PREFIX "kiln_"

void initialize_native_target(void);
