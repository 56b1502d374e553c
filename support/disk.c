#include "support/disk.h"

#include "support/files.h"
#include "support/platform/file_system.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

static const char *match_case(Arena *arena, const FolderTree *tree, const char *path) {
    if (tree->has(tree->user, arena, path))
        return path;
    const char *given = path_folder(arena, path), *wanted = path_file_name(path), *match = NULL;
    const char *folder = strcmp(given, path) == 0 ? NULL : match_case(arena, tree, given);
    if (!folder)
        return NULL;
    const char *exact = path_join(arena, folder, wanted);
    if (strcmp(folder, given) != 0 && tree->has(tree->user, arena, exact))
        return exact;
    StringVec names = tree->list(tree->user, arena, folder);
    vec_each(name, &names)
        if (strcasecmp(*name, wanted) == 0 && (!match || strcmp(*name, match) < 0))
            match = *name;
    return match ? path_join(arena, folder, match) : NULL;
}

DiskAnswer spelling_in(Arena *arena, const FolderTree *tree, const char *path) {
    Arena scratch = {0}; // for the listings
    const char *match = match_case(&scratch, tree, path);
    DiskAnswer answer = {match ? 0 : ENOENT};
    if (match)
        bytes_append_text(arena, &answer.text, match);
    arena_free(&scratch);
    return answer;
}

static bool is_on_disk(void *user, Arena *arena, const char *path) {
    (void)user, (void)arena;
    return file_status(path, &(FileStatus){0});
}

static StringVec list_on_disk(void *user, Arena *arena, const char *folder) {
    (void)user;
    return list_folder(arena, folder);
}

DiskAnswer ask_disk(Arena *arena, DiskQuestion question, const char *path) {
    if (question == ASK_SPELLING)
        return spelling_in(arena, &(FolderTree){is_on_disk, list_on_disk}, path);
    FileStatus status;
    Bytes content;
    path = strcmp(path, "-") == 0 ? "./-" : path;
    if (!file_status(path, &status) || !read_file(arena, path, &content))
        return (DiskAnswer){errno};
    return (DiskAnswer){0, content, status.identity};
}

bool means_absent(int error) {
    return error == ENOENT || error == ENOTDIR || error == EISDIR || error == ENAMETOOLONG;
}

const char *existing_spelling(Arena *arena, const char *path) {
    if (strcmp(path, "-") == 0 || is_on_disk(NULL, arena, path))
        return path;
    DiskAnswer answer = ask_disk(arena, ASK_SPELLING, path_with_slashes(arena, path));
    return answer.error ? path : answer.text.items;
}
