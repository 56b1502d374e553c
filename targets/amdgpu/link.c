// Links an object into a loadable code object.
#include "targets/amdgpu/link.h"

#include "support/files.h"
#include "targets/amdgpu/lld_shim.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// LLD takes only paths. It has read its input by the time that it replaces it, so one file serves.
void link_code_object(Module *module, const Bytes *object, Bytes *output) {
    const char *folder = getenv("TMPDIR");
    char *path = arena_printf(module->arena, "%s/kiln-XXXXXX", folder && *folder ? folder : "/tmp"),
         *message = NULL;
    const char *arguments[] = {"ld.lld", "-shared", "--no-undefined", "--threads=1", path, "-o", path};
    int file = mkstemp(path);
    if (file < 0 || write(file, object->items, object->count) != (ssize_t)object->count)
        report_error(module->diagnostics, (Location){0}, "cannot write '%s' for the linker: %s", path,
                     strerror(errno));
    else if (!lld_link(arguments, COUNT_OF(arguments), &message))
        report_fault(module->diagnostics, "linking failed: %s", message);
    else if (!read_file(module->arena, path, output))
        report_error(module->diagnostics, (Location){0}, "cannot read the linker's '%s': %s", path,
                     strerror(errno));
    LLVMDisposeMessage(message);
    if (file >= 0) {
        close(file);
        unlink(path);
    }
}
