// -cl-fp32-correctly-rounded-divide-sqrt, for targets whose own division and square root are approximate.
#include "ir/builtins/lowering.h"

#include "ir/kernel_metadata.h"

#include <string.h>

static bool is_approximate(LLVMValueRef instruction) {
    return LLVMGetFastMathFlags(instruction) & (LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal);
}

bool wants_exact_root(Module *module, LLVMValueRef call) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    return !is_approximate(call) && has_build_option(module, function, EXACT_DIVISION_OPTION);
}

// The library's function for the instruction, or NULL if it may stay as it is.
static const char *exact_form(Module *module, LLVMValueRef instruction) {
    if (component_type(LLVMTypeOf(instruction)) != module->f32)
        return NULL;
    LLVMValueRef callee = called_function(instruction);
    const char *name = !callee                      ? ""
                       : LLVMGetIntrinsicID(callee) ? intrinsic_name(instruction)
                                                    : demangle_builtin(module->arena, name_of(callee)).base;
    const char *form = LLVMGetInstructionOpcode(instruction) == LLVMFDiv ? "kiln_divide_f32"
                       : name && strcmp(name, "sqrt") == 0               ? "kiln_sqrt_f32"
                                                                         : NULL;
    return form && !is_approximate(instruction) ? form : NULL;
}

void round_division_correctly(Module *module) {
    Library library = {LIBRARY_EXACT_MATH};
    vec_each(kernel, &module->interface.entries) {
        if (!has_build_option(module, kernel->function, EXACT_DIVISION_OPTION))
            continue;
        each_instruction_in(instruction, kernel->function) {
            const char *form = exact_form(module, instruction);
            if (!form)
                continue;
            position_before(module, instruction);
            replace_instruction(instruction, call_for_each_component(module, &library, form, instruction));
        }
    }
    library_link(module, &library);
}
