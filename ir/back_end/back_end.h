// Hands a module to one of LLVM's back ends: retargets it, optimizes it and generates code.
#pragma once

#include "ir/module.h"

#include <llvm-c/TargetMachine.h>

typedef struct BackEnd {
    const char *triple, *processor, *features;
    LLVMCodeGenOptLevel level;
    const unsigned *spaces; // what each of the dialect's address spaces becomes, or NULL to keep them
    LLVMTargetMachineRef machine;
} BackEnd;

LLVMCodeGenOptLevel code_generator_level(const Options *options);

// Creates the machine, whose target must be initialized, and gives the module its triple, data
// layout, address spaces and calling conventions. Kernels get `kernel_convention`.
void open_back_end(Module *module, BackEnd *back_end, LLVMCallConv kernel_convention);
void close_back_end(BackEnd *back_end);

// `pipeline` is as for `opt -passes=`.
void run_llvm_pipeline(Module *module, const BackEnd *back_end, const char *pipeline);

// Must come right before the loop vectorizer, which LLVM's default pipelines therefore run only on loops
// that ask for it.
void guard_extreme_reductions(Module *module);

// Gives every loop one way in.
void make_reducible(Module *module);

// Appends an object file, or assembly. Returns whether there was no error.
bool generate_code(Module *module, const BackEnd *back_end, bool as_assembly, Bytes *output);

void set_function_option(Module *module, LLVMValueRef function, const char *key, const char *value);
