#include "tools/build/outputs.h"

#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool update_file(Arena *arena, const char *path, const void *data, size_t size) {
    Bytes old;
    if (read_file(arena, path, &old) && old.count == size && memcmp(old.items, data, size) == 0)
        return true;
    return write_file(arena, path, data, size) ||
           (errno == ENOENT && make_folders(arena, path_folder(arena, path)) &&
            write_file(arena, path, data, size));
}

bool update_output(Arena *arena, const char *path, const void *data, size_t size) {
    if (update_file(arena, path, data, size))
        return true;
    fprintf(stderr, "%s: error: cannot write the file: %s\n", path, strerror(errno));
    return false;
}
