#include "support/files.h"
#include "support/platform/file_system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(const char *path, int flags, const void *data, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (file < 0)
        return false;
    bool written = write_all(file, data, size);
    return close(file) == 0 && written;
}

// The file has no name until it is whole, so not even a kill leaves a part of it. This fails if `path`
// exists, and on file systems without such files.
static bool write_then_name(Arena *arena, const char *path, const void *data, size_t size) {
    int file = open(path_folder(arena, path), O_WRONLY | O_CLOEXEC | O_TMPFILE, 0666);
    if (file < 0)
        return false;
    bool done = write_all(file, data, size) && linkat(AT_FDCWD, arena_printf(arena, "/proc/self/fd/%d", file),
                                                      AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    close(file);
    return done;
}

bool replace_file(Arena *arena, const char *path, const void *data, size_t size) {
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    char resolved[PATH_MAX];
    if (exists && S_ISLNK(status.st_mode) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        realpath(path, resolved))
        path = resolved;
    if (exists && !S_ISREG(status.st_mode)) // a device or a pipe cannot be replaced
        return write_and_close(path, 0, data, size);

    if (!exists && write_then_name(arena, path, data, size))
        return true;

    // Ctrl-C waits until the temporary file is gone, one way or the other.
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const char *temporary = arena_printf(arena, "%s.%d.kiln-tmp", path, gettid());
    bool done = (write_then_name(arena, temporary, data, size) ||
                 write_and_close(temporary, O_CREAT | O_TRUNC, data, size)) &&
                rename(temporary, path) == 0;
    int reason = errno;
    if (!done)
        unlink(temporary);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = reason;
    return done;
}
