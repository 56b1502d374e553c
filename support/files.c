#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 64 * 1024, LARGEST_FILE = 1 << 30 };

static bool read_all(Arena *arena, int file, Bytes *content) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    size_t step = S_ISREG(status.st_mode) ? (size_t)status.st_size + 1 : READ_STEP;
    for (*content = (Bytes){0};; step = content->capacity > content->count + 1 ? 1 : READ_STEP) {
        if (content->count + step > LARGEST_FILE) {
            errno = EFBIG;
            return false;
        }
        vec_reserve(arena, content, (uint32_t)(content->count + step + 1));
        ssize_t got = read(file, content->items + content->count, content->capacity - content->count - 1);
        if (got <= 0)
            return got == 0;
        content->count += (uint32_t)got;
    }
}

bool read_file(Arena *arena, const char *path, Bytes *content) {
    if (strcmp(path, "-") == 0)
        return read_all(arena, STDIN_FILENO, content);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool done = read_all(arena, file, content);
    int reason = errno;
    close(file);
    errno = reason;
    return done;
}

bool write_all(int file, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(file, data, size);
        if (written < 0)
            return false;
        data += written;
        size -= (size_t)written;
    }
    return true;
}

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

bool write_file(Arena *arena, const char *path, const void *data, size_t size) {
    if (strcmp(path, "-") == 0)
        return write_all(STDOUT_FILENO, data, size);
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

bool are_one_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && S_ISREG(a.st_mode) && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool make_folders(Arena *arena, const char *path) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    const char *parent = path_folder(arena, path);
    return errno == ENOENT && strcmp(parent, path) != 0 && make_folders(arena, parent) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST);
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_strndup(arena, path, (size_t)(slash - path));
}

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_file_name(path), '.');
    return dot ? dot : "";
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
    if (path[0] == '/' || strcmp(folder, ".") == 0)
        return path;
    return arena_printf(arena, "%s/%s", folder, path);
}

const char *path_without_dots(Arena *arena, const char *path) {
    StringVec parts = {0};
    for (char *rest = arena_strdup(arena, path); rest;) {
        const char *part = strsep(&rest, "/");
        if (strcmp(part, "..") == 0 && parts.count && strcmp(vec_last(&parts), "..") != 0)
            parts.count--;
        else if (*part && strcmp(part, ".") != 0)
            vec_push(arena, &parts, part);
    }
    Bytes plain = {0};
    vec_each(part, &parts) {
        bytes_append_text(arena, &plain, plain.count || *path == '/' ? "/" : "");
        bytes_append_text(arena, &plain, *part);
    }
    return plain.count ? plain.items : *path == '/' ? "/" : ".";
}

char *path_with_slashes(Arena *arena, const char *path) {
    char *copy = arena_strdup(arena, path);
    char *end = copy;
    for (; *path; path++) {
        // People double them, as in a string. Only "//server" and "scheme://" mean it.
        if (!strchr("/\\", *path))
            *end++ = *path;
        else if (end - copy < 2 || end[-1] != '/' || end[-2] == ':')
            *end++ = '/';
    }
    *end = '\0';
    return copy;
}
