#include "frontends/llvm/strictness.h"

#include "ir/build.h"
#include "ir/kernel_metadata.h"

#include <string.h>

static const char *const RELAXING_ATTRIBUTES[] = {"less-precise-fpmad", "no-infs-fp-math",
                                                  "no-nans-fp-math",    "no-signed-zeros-fp-math",
                                                  "unsafe-fp-math",     "approx-func-fp-math"};

// It promises that a result or an argument is never NaN or infinite.
static unsigned excluded_classes(void) {
    return LLVMGetEnumAttributeKindForName("nofpclass", strlen("nofpclass"));
}

static void make_instruction_strict(LLVMValueRef instruction) {
    if (LLVMCanValueUseFastMathFlags(instruction))
        llvm_replace_fast_math(instruction, LLVMFastMathNone);
    for (unsigned i = 0; LLVMIsACallInst(instruction) && i <= LLVMGetNumArgOperands(instruction); i++)
        LLVMRemoveCallSiteEnumAttribute(instruction, i, excluded_classes());
}

static void make_function_strict(LLVMValueRef function) {
    for (size_t i = 0; i < COUNT_OF(RELAXING_ATTRIBUTES); i++)
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, RELAXING_ATTRIBUTES[i],
                                         strlen(RELAXING_ATTRIBUTES[i]));
    for (unsigned i = 0; i <= LLVMCountParams(function); i++)
        LLVMRemoveEnumAttributeAtIndex(function, i, excluded_classes());
    each_instruction_in(instruction, function)
        make_instruction_strict(instruction);
}

static void drop_error_bounds(Module *module, LLVMValueRef function) {
    unsigned bound = LLVMGetMDKindIDInContext(module->context, "fpmath", strlen("fpmath"));
    each_instruction_in(instruction, function)
        LLVMSetMetadata(instruction, bound, NULL);
}

void apply_strict_options(Module *module) {
    each_function(function, module->llvm) {
        if (module->options->ieee_strict)
            make_function_strict(function);
        if (has_build_option(module, function, EXACT_DIVISION_OPTION))
            drop_error_bounds(module, function);
    }
}
