#include "support/sources.h"

#include "support/files.h"
#include "support/text_shim.h"

#include <stdlib.h>
#include <string.h>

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

static SourceFile *add_owned_text(Sources *sources, const char *path, const char *data, size_t size) {
    SourceFile *file = arena_new(sources->arena, SourceFile);
    *file = decode_text(sources->arena, arena_strdup(sources->arena, path), data, size);
    vec_push(sources->arena, &sources->files, file);
    keymap_put(sources->arena, &sources->by_path, path, strlen(path), file);
    return file;
}

const SourceFile *sources_add_text(Sources *sources, const char *path, const void *data, size_t size) {
    return add_owned_text(sources, path, arena_strndup(sources->arena, data, size), size);
}

const SourceFile *sources_add_built_in(Sources *sources, const char *path, const char *text) {
    SourceFile *file = arena_new(sources->arena, SourceFile);
    *file = (SourceFile){arena_strdup(sources->arena, path), text, strlen(text)};
    keymap_put(sources->arena, &sources->by_path, path, strlen(path), file);
    return file;
}

const SourceFile *sources_find(const Sources *sources, const char *path) {
    return keymap_get(&sources->by_path, path, strlen(path));
}

static DiskAnswer ask(Sources *sources, DiskQuestion question, const char *path) {
    return sources->disk_reader ? sources->disk_reader(sources->reader_user, question, path)
                                : ask_disk(sources->arena, question, path);
}

// Some file systems give several files one number, so the content must agree too.
static void set_identity(Sources *sources, SourceFile *file, uint64_t identity) {
    const SourceFile *twin = keymap_get(&sources->by_identity, &identity, sizeof identity);
    if (!twin)
        keymap_put(sources->arena, &sources->by_identity, &identity, sizeof identity, file);
    if (!twin || (twin->size == file->size && memcmp(twin->data, file->data, file->size) == 0))
        file->identity = identity;
}

// A folder's name can have a backslash in it.
static bool is_spelled_so(Sources *sources, const char *path) {
    return !sources->reader && !means_absent(ask(sources, ASK_CONTENT, path).error);
}

const SourceFile *sources_open(Sources *sources, const char *path) {
    if (!sources_find(sources, path) &&
        (strchr(path, '\\') ? !is_spelled_so(sources, path) : strstr(path, "//") != NULL))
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
    DiskAnswer answer = ask(sources, ASK_CONTENT, path);
    if (means_absent(answer.error))
        return NULL;
    if (answer.error)
        return arena_copy(sources->arena,
                          &(SourceFile){arena_strdup(sources->arena, path), "", .error = answer.error},
                          sizeof(SourceFile));
    SourceFile *file =
        add_owned_text(sources, path, answer.text.count ? answer.text.items : "", answer.text.count);
    set_identity(sources, file, answer.identity);
    return file;
}

const SourceFile *sources_open_ignoring_case(Sources *sources, const char *path) {
    if (sources->reader)
        return NULL;
    DiskAnswer answer = ask(sources, ASK_SPELLING, path_with_slashes(sources->arena, path));
    return answer.error ? NULL : sources_open(sources, answer.text.items);
}
