// Records in the interface which resources the code still touches.
//
//     before:  kiln.buffer_count(kiln.handle(1), 1)
//     after:   the same, and resource 1 has is_used and has_counter
#include "ir/passes/passes.h"

static void mark_used_resources(Module *module) {
    vec_each(resource, &module->interface.resources)
        resource->is_used = false;
    each_function(function, module->llvm) {
        Op op = op_of_function(module, function);
        if (op != OP_HANDLE && op != OP_BUFFER_COUNT)
            continue;
        each_use(use, function) {
            LLVMValueRef call = LLVMGetUser(use);
            Resource *resource =
                handle_resource(module, op == OP_HANDLE ? call : op_operand(call, ACCESSED_HANDLE));
            if (resource && op == OP_BUFFER_COUNT)
                resource->has_counter = true;
            else if (resource && LLVMGetFirstUse(call))
                resource->is_used = true;
        }
    }
}

const Pass mark_used_resources_pass = {"mark_used_resources", mark_used_resources, FORM_DIRECT_HANDLES,
                                       FORM_MARKED_RESOURCES};
