// Links an object into a loadable code object.
#include "targets/amdgpu/link.h"

#include "support/escape.h"
#include "support/files.h"
#include "targets/amdgpu/lld_shim.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The output is a pipe: for a file, LLVM would take over the host's signals and leak a record of it.
// A thread that allocates nothing drains it into a file in memory.
enum { INPUT, PIPE_OUT, PIPE_IN, OUTPUT, FILE_COUNT };

typedef struct Link {
    Module *module;
    const Bytes *object;
    Bytes *output;
    int files[FILE_COUNT];
    bool is_whole;
} Link;

static void *drain_pipe(void *user) {
    Link *link = user;
    char piece[1 << 14];
    link->is_whole = true;
    for (ssize_t size = 0; (size = read(link->files[PIPE_OUT], piece, sizeof piece)) > 0;)
        link->is_whole &= write_all(link->files[OUTPUT], piece, size);
    return NULL;
}

static const char *path_of(const Link *link, int file) {
    return arena_printf(link->module->arena, "/proc/self/fd/%d", link->files[file]);
}

static void run_lld(void *user) {
    const Link *link = user;
    errno = 0;
    char *complaint = lld_link(path_of(link, INPUT), path_of(link, PIPE_IN));
    if (complaint && errno == ENOMEM)
        escape(ESCAPE_NO_MEMORY);
    if (complaint)
        report_fault(link->module->diagnostics, "linking failed: %s", complaint);
    LLVMDisposeMessage(complaint);
}

static bool start_draining(Link *link, pthread_t *thread) {
    sigset_t all, before; // the host's handlers are not for this thread
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = pthread_create(thread, NULL, drain_pipe, link) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

static void link_files(void *user) {
    static pthread_mutex_t lld_is_not_reentrant = PTHREAD_MUTEX_INITIALIZER;
    Link *link = user;
    int *files = link->files;
    if ((files[INPUT] = memfd_create("object", MFD_CLOEXEC)) < 0 ||
        (files[OUTPUT] = memfd_create("linked", MFD_CLOEXEC)) < 0 ||
        pipe2(files + PIPE_OUT, O_CLOEXEC) != 0 ||
        !write_all(files[INPUT], link->object->items, link->object->count)) {
        report_error(link->module->diagnostics, (Location){0}, "cannot hand the object to the linker: %s",
                     strerror(errno));
        return;
    }
    pthread_t drain;
    if (!start_draining(link, &drain))
        escape(ESCAPE_NO_MEMORY);
    pthread_mutex_lock(&lld_is_not_reentrant);
    EscapeReason reason = catch_escape(run_lld, link);
    pthread_mutex_unlock(&lld_is_not_reentrant);
    close(files[PIPE_IN]);
    files[PIPE_IN] = -1;
    pthread_join(drain, NULL);
    if (reason || !link->is_whole)
        escape(reason ? reason : ESCAPE_NO_MEMORY);
    size_t size = lseek(files[OUTPUT], 0, SEEK_END);
    bytes_append_zeros(link->module->arena, link->output, size);
    if (pread(files[OUTPUT], link->output->items + link->output->count - size, size, 0) != (ssize_t)size)
        escape(ESCAPE_NO_MEMORY);
}

void link_code_object(Module *module, const Bytes *object, Bytes *output) {
    Link link = {module, object, output, {-1, -1, -1, -1}};
    EscapeReason reason = catch_escape(link_files, &link);
    for (int i = 0; i < FILE_COUNT; i++)
        if (link.files[i] >= 0)
            close(link.files[i]);
    if (reason)
        escape(reason);
}
