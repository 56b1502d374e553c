// Links an object into a loadable code object.
#include "targets/amdgpu/link.h"

#include "support/platform/lent_paths.h"
#include "support/platform/threads.h"
#include "targets/amdgpu/lld_shim.h"

#include <errno.h>
#include <string.h>

static void run_lld(void *module, const char *input, const char *output) {
    static Mutex lld_is_not_reentrant = NEW_MUTEX;
    char *complaint;
    {
        mutex_lock(&lld_is_not_reentrant);
        ON_ESCAPE(point) {
            mutex_unlock(&lld_is_not_reentrant);
            escape(point.reason);
        }
        errno = 0;
        complaint = lld_link(input, output);
    }
    int reason = errno;
    mutex_unlock(&lld_is_not_reentrant);
    if (complaint && reason == ENOMEM)
        escape(ESCAPE_NO_MEMORY);
    if (complaint)
        report_fault(((Module *)module)->diagnostics, "linking failed: %s", complaint);
    LLVMDisposeMessage(complaint);
}

void link_code_object(Module *module, const Bytes *object, Bytes *output) {
    if (!lend_paths(module->arena, *object, output, run_lld, module))
        report_error(module->diagnostics, (Location){0}, "cannot hand the object to the linker: %s",
                     strerror(errno));
}
