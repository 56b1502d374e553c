#pragma once

#include <stdbool.h>

// For the code generators that this thread runs. Only one thread may want them at a time.
void llvm_want_fresh_functions(bool wants);
