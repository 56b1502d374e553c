// Checks a module against LLVM's rules, the operation table and its interface.
#pragma once

#include "ir/module.h"

// Returns the first problem, or NULL.
const char *verify_module(Module *module);
