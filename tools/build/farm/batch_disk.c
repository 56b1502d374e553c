#include "tools/build/farm/batch_disk.h"

#include "support/files.h"

#include <errno.h>
#include <string.h>

typedef struct Entry {
    DiskAnswer answer;
    StringVec names; // of a folder
} Entry;

static Entry *find_entry(const KeyMap *entries, Arena *arena, const char *path) {
    path = path_without_dots(arena, path);
    return keymap_get(entries, path, strlen(path));
}

// With the folders that lead to it. It is a folder until it is given an answer.
static Entry *add_entry(KeyMap *entries, Arena *arena, const char *normal) {
    Entry *entry = keymap_get(entries, normal, strlen(normal));
    if (entry)
        return entry;
    keymap_put(arena, entries, normal, strlen(normal), entry = arena_new(arena, Entry));
    entry->answer.error = EISDIR;
    const char *folder = path_folder(arena, normal);
    if (strcmp(folder, normal) != 0) {
        Entry *parent = add_entry(entries, arena, folder);
        vec_push(arena, &parent->names, path_file_name(normal));
    }
    return entry;
}

static bool has_entry(void *entries, Arena *arena, const char *path) {
    return find_entry(entries, arena, path) != NULL;
}

static StringVec list_entries(void *entries, Arena *arena, const char *folder) {
    const Entry *entry = find_entry(entries, arena, folder);
    return entry ? entry->names : (StringVec){0};
}

static Input ask_batch(void *entries, Arena *arena, const char *question) {
    if (*question == ASK_SPELLING)
        return (Input){spelling_in(arena, &(FolderTree){has_entry, list_entries, entries}, question + 1)};
    const Entry *entry = *question ? find_entry(entries, arena, question + 1) : NULL;
    return (Input){entry ? entry->answer : (DiskAnswer){ENOENT}};
}

Inputs batch_as_disk(Arena *arena, const Batch *batch) {
    KeyMap *entries = arena_new(arena, KeyMap);
    vec_each(file, &batch->files)
        add_entry(entries, arena, path_without_dots(arena, file->path))->answer = file->answer;
    return (Inputs){arena, ask_batch, entries};
}
