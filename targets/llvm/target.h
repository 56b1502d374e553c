// The shared IR itself, as text.
#pragma once

#include "ir/part.h"

extern const Target llvm_target;
extern const Pass save_ir_pass;
