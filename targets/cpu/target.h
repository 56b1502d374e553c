// Native object files, with the entry convention of kiln_cpu.h.
#pragma once

#include "ir/part.h"

extern const Target cpu_target;

// What precedes an entry point's name in its symbols.
#define CPU_SYMBOL_PREFIX "kiln_"

enum { LEAST_WAVE_SIZE = 4, DEFAULT_WAVE_SIZE = 32, MOST_WAVE_SIZE = 128 };

void initialize_native_target(void);
uint32_t default_cpu_wave_size(const EntryPoint *entry);
bool allows_cpu_wave_size(const EntryPoint *entry, uint32_t size); // by its [WaveSize]
