// LLVM 22 vectorizes a reduction by minnum or maxnum with a way back to the scalar loop, for NaNs. If it
// also masks the last iterations, as in short loops, it takes that loop for a remainder and rounds the
// trip count down. minimumnum and maximumnum ignore NaNs as well, and need no way back.
//
//     before:  %most = llvm.maxnum(%phi, %x)
//     after:   %most = llvm.maximumnum(%phi, %x)
#include "ir/back_end/back_end.h"
#include "ir/build.h"

#include <string.h>

static void guard_extreme_reductions(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(call, function) {
            const char *name = intrinsic_name(call);
            if (!name || (strcmp(name, "minnum") != 0 && strcmp(name, "maxnum") != 0))
                continue;
            LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
            if (!LLVMIsAPHINode(a) && !LLVMIsAPHINode(b))
                continue;
            position_before(module, call);
            replace_instruction(
                call,
                build_intrinsic(module, strcmp(name, "minnum") == 0 ? "llvm.minimumnum" : "llvm.maximumnum",
                                LLVMTypeOf(call), a, b));
        }
}

const Pass guard_extreme_reductions_pass = {"guard_extreme_reductions", guard_extreme_reductions};
