// Gives specialization constants their defaults, for the targets that cannot specialize.
//
//     before:  store kiln.spec_constant(0), @count
//     after:   store 42, @count
#include "ir/build.h"
#include "ir/passes/passes.h"

static void fold_spec_constants(Module *module) {
    ValueVec calls = calls_to(module, OP_SPEC_CONSTANT);
    vec_each(call, &calls) {
        LLVMTypeRef type = LLVMTypeOf(*call),
                    bits = LLVMIntTypeInContext(module->context, component_bits(type));
        uint64_t value =
            module->interface.spec_constants.items[op_constant(*call, SPEC_CONSTANT_INDEX)].default_bits;
        replace_instruction(*call, LLVMConstBitCast(const_int(bits, value), type));
    }
}

const Pass fold_spec_constants_pass = {"fold_spec_constants", fold_spec_constants};
