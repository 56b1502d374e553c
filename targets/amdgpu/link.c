// Links an object into a loadable code object.
#include "targets/amdgpu/link.h"

#include "targets/amdgpu/lld_shim.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { READ_CHUNK = 1 << 16 };

static const char *path_of(Module *module, int file) {
    return arena_printf(module->arena, "/proc/self/fd/%d", file);
}

// LLD takes only paths. These name files in memory, so that nothing is left on disk.
static void link_files(Module *module, int input, int result, Bytes *output) {
    const char *arguments[] = {"ld.lld",
                               "-shared",
                               "--no-undefined",
                               "--threads=1",
                               "--no-mmap-output-file",
                               path_of(module, input),
                               "-o",
                               path_of(module, result)};
    char *message = NULL;
    if (!lld_link(arguments, COUNT_OF(arguments), &message)) {
        report_fault(module->diagnostics, "linking failed: %s", message);
        LLVMDisposeMessage(message);
        return;
    }
    char chunk[READ_CHUNK];
    for (ssize_t size = 0; (size = read(result, chunk, sizeof chunk)) > 0;)
        bytes_append(module->arena, output, chunk, (size_t)size);
}

void link_code_object(Module *module, const Bytes *object, Bytes *output) {
    int input = memfd_create("object", MFD_CLOEXEC), result = memfd_create("code object", MFD_CLOEXEC);
    if (input < 0 || result < 0 || write(input, object->items, object->count) != (ssize_t)object->count)
        report_error(module->diagnostics, (Location){0}, "cannot make a file for the linker: %s",
                     strerror(errno));
    else
        link_files(module, input, result, output);
    close(input);
    close(result);
}
