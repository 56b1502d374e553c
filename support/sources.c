#include "support/sources.h"

#include "support/files.h"
#include "support/text_shim.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool starts_with(const char *data, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(data, mark, strlen(mark)) == 0;
}

SourceFile decode_text(Arena *arena, const char *path, const char *data, size_t size) {
    char *converted = NULL;
    if (starts_with(data, size, "\xff\xfe") || starts_with(data, size, "\xfe\xff"))
        converted = utf16_to_utf8(data, size, &size);
    if (converted) {
        data = arena_strndup(arena, converted, size);
        free(converted);
    }
    size_t mark = starts_with(data, size, "\xef\xbb\xbf") ? 3 : 0;
    return (SourceFile){path, data + mark, size - mark};
}

static const SourceFile *add_owned_text(Sources *sources, const char *path, const char *data, size_t size) {
    SourceFile *file = arena_new(sources->arena, SourceFile);
    *file = decode_text(sources->arena, arena_strdup(sources->arena, path), data, size);
    vec_push(sources->arena, &sources->files, file);
    keymap_put(sources->arena, &sources->by_path, path, strlen(path), file);
    return file;
}

const SourceFile *sources_add_text(Sources *sources, const char *path, const void *data, size_t size) {
    return add_owned_text(sources, path, arena_strndup(sources->arena, data, size), size);
}

const SourceFile *sources_find(const Sources *sources, const char *path) {
    return keymap_get(&sources->by_path, path, strlen(path));
}

const SourceFile *sources_open(Sources *sources, const char *path) {
    if (!sources_find(sources, path) && (strchr(path, '\\') || strstr(path, "//")))
        path = path_with_slashes(sources->arena, path);
    const SourceFile *known = sources_find(sources, path);
    if (known)
        return known;
    if (sources->reader) {
        const void *data = NULL;
        size_t size = 0;
        bool exists = sources->reader(sources->reader_user, path, &data, &size);
        return exists ? sources_add_text(sources, path, data, size) : NULL;
    }
    Bytes content;
    if (strcmp(path, "-") == 0 || !read_file(sources->arena, path, &content))
        return NULL;
    return add_owned_text(sources, path, content.items, content.count);
}

// Returns the path as the disk spells it, or NULL. Of several matches, the first in byte order wins.
static const char *match_case(Arena *arena, const char *path) {
    if (access(path, F_OK) == 0)
        return path;
    const char *folder = path_folder(arena, path), *match = NULL;
    folder = strcmp(folder, path) == 0 ? NULL : match_case(arena, folder);
    DIR *listing = folder ? opendir(folder) : NULL;
    if (!listing)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcasecmp(entry->d_name, path_file_name(path)) == 0 &&
            (!match || strcmp(entry->d_name, match) < 0))
            match = arena_strdup(arena, entry->d_name);
    closedir(listing);
    return match ? path_join(arena, folder, match) : NULL;
}

const SourceFile *sources_open_ignoring_case(Sources *sources, const char *path) {
    path = sources->reader && !sources->reader_follows_disk
               ? NULL
               : match_case(sources->arena, path_with_slashes(sources->arena, path));
    return path ? sources_open(sources, path) : NULL;
}
