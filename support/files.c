#include "support/files.h"

#include "support/platform/file_system.h"

#include <errno.h>
#include <string.h>

enum { READ_STEP = 64 * 1024, LARGEST_FILE = 1 << 30 };

static bool read_all(Arena *arena, FileHandle file, Bytes *content) {
    FileStatus status;
    if (!open_file_status(file, &status))
        return false;
    size_t step = status.kind == FILE_REGULAR ? (size_t)status.size + 1 : READ_STEP;
    for (*content = (Bytes){0};; step = content->capacity > content->count + 1 ? 1 : READ_STEP) {
        if (content->count + step > LARGEST_FILE) {
            errno = EFBIG;
            return false;
        }
        vec_reserve(arena, content, (uint32_t)(content->count + step + 1));
        ptrdiff_t got =
            read_some(file, content->items + content->count, content->capacity - content->count - 1);
        if (got <= 0)
            return got == 0;
        content->count += (uint32_t)got;
    }
}

bool read_file(Arena *arena, const char *path, Bytes *content) {
    if (strcmp(path, "-") == 0)
        return read_all(arena, standard_stream(STANDARD_INPUT), content);
    FileHandle file = open_to_read(path);
    bool done = file != NO_FILE && read_all(arena, file, content);
    close_file(file);
    return done;
}

bool write_file(Arena *arena, const char *path, const void *data, size_t size) {
    return strcmp(path, "-") == 0 ? write_all(standard_stream(STANDARD_OUTPUT), data, size)
                                  : replace_file(arena, path, data, size);
}

bool are_one_file(const char *first, const char *second) {
    FileStatus a, b;
    return file_status(first, &a) && a.kind == FILE_REGULAR && file_status(second, &b) &&
           a.identity == b.identity;
}

bool make_folders(Arena *arena, const char *path) {
    if (make_folder(path))
        return true;
    const char *parent = path_folder(arena, path);
    return errno == ENOENT && strcmp(parent, path) != 0 && make_folders(arena, parent) && make_folder(path);
}

const char *path_folder(Arena *arena, const char *path) {
    size_t length = (size_t)(path_file_name(path) - path);
    if (!length)
        return ".";
    return arena_strndup(arena, path, length > path_root_length(path) ? length - 1 : length);
}

const char *path_file_name(const char *path) {
    for (const char *separator; (separator = strpbrk(path, FOLDER_SEPARATORS));)
        path = separator + 1;
    return path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_file_name(path), '.');
    return dot ? dot : "";
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
    if (path_root_length(path) || strcmp(folder, ".") == 0)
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
