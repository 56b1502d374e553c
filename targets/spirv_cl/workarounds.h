// What LLVM's SPIR-V back end gets wrong, and how the module is changed before and after it.
#pragma once

#include "ir/module.h"

void avoid_back_end_faults(Module *module);

bool computes_with_halves(Module *module);
void repair_binary(Bytes *binary, bool strips_names, bool has_halves);
