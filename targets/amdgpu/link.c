// Links an object into a loadable code object.
#include "targets/amdgpu/link.h"

#include "targets/amdgpu/lld_shim.h"

void link_code_object(Module *module, const Bytes *object, Bytes *output) {
    LLVMMemoryBufferRef result = NULL;
    if (lld_link(object->items, object->count, &result))
        bytes_append(module->arena, output, LLVMGetBufferStart(result), LLVMGetBufferSize(result));
    else
        report_fault(module->diagnostics, "linking failed: %s", LLVMGetBufferStart(result));
    LLVMDisposeMemoryBuffer(result);
}
