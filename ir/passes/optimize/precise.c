// Makes all that leads to a `precise` value strict.
//
//     before:  %p = fmul fast %a, %b     use(kiln.precise(%p))
//     after:   %p = fmul %a, %b          use(%p)
#include "ir/passes/optimize/precise.h"

#include "ir/build.h"
#include "ir/ops.h"
#include "ir/slice.h"

void settle_precise(Module *module) {
    Slice slice = {module->arena};
    each_function(function, module->llvm)
        slice_survey(&slice, function);
    ValueVec markers = calls_to(module, OP_PRECISE);
    vec_each(marker, &markers)
        slice_add(&slice, *marker);
    vec_each(value, &slice.values)
        if (LLVMIsAInstruction(*value) && LLVMCanValueUseFastMathFlags(*value))
            llvm_replace_fast_math(*value, LLVMFastMathNone);
    vec_each(marker, &markers)
        replace_instruction(*marker, op_operand(*marker, 0));
}
