// The parts of the verifier. Each returns NULL, or what is wrong.
#pragma once

#include "ir/verify.h"

const char *check_interface(Module *module);
const char *check_input_interface(Module *module); // what holds only until a target's passes run
const char *check_input_code(Module *module);

// Whether `type` is that of the exported or imported function.
bool fits_linked_function(Module *module, const EntryPoint *record, LLVMTypeRef type);

// The problem, and the instruction's text.
const char *describe_problem(Module *module, LLVMValueRef instruction, const char *problem);
