// What LLVM's SPIR-V back end gets wrong, and how the module is changed before and after it.
#pragma once

#include "ir/pass.h"

extern const Pass avoid_back_end_faults_pass;

bool computes_with_halves(Module *module);
void repair_binary(Bytes *binary, bool strips_names, bool has_halves);
