// Links an object into a loadable code object.
#include "targets/amdgpu/link.h"

#include "support/files.h"
#include "targets/amdgpu/lld_shim.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The output is a pipe: for a file, LLVM would take over the host's signals and leak a record of it.
void link_code_object(Module *module, const Bytes *object, Bytes *output) {
    LLVMMemoryBufferRef result = NULL;
    int input = memfd_create("object", MFD_CLOEXEC), ends[2];
    if (input < 0 || !write_all(input, (const char *)object->items, object->count) ||
        pipe2(ends, O_CLOEXEC) != 0)
        report_error(module->diagnostics, (Location){0}, "cannot hand the object to the linker: %s",
                     strerror(errno));
    else if (lld_link(input, ends, &result))
        bytes_append(module->arena, output, LLVMGetBufferStart(result), LLVMGetBufferSize(result));
    else
        report_fault(module->diagnostics, "linking failed: %s", LLVMGetBufferStart(result));
    LLVMDisposeMemoryBuffer(result);
    if (input >= 0)
        close(input);
}
