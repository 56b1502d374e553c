#include "support/platform/file_system.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_status(const char *path, FileStatus *status) {
    static const uint64_t SPREAD = 0x9e3779b97f4a7c15;
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    uint64_t identity = found.st_ino + (found.st_dev + 1) * SPREAD;
    *status = (FileStatus){S_ISREG(found.st_mode)   ? FILE_REGULAR
                           : S_ISDIR(found.st_mode) ? FILE_FOLDER
                                                    : FILE_STREAM,
                           found.st_size, (uint64_t)found.st_mtim.tv_sec * 1000000000 + found.st_mtim.tv_nsec,
                           identity ? identity : 1};
    return true;
}

StringVec list_folder(Arena *arena, const char *path) {
    StringVec names = {0};
    DIR *listing = opendir(path);
    if (!listing)
        return names;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            vec_push(arena, &names, arena_strdup(arena, entry->d_name));
    closedir(listing);
    return names;
}

void touch_file(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool remove_file(const char *path) {
    return remove(path) == 0;
}

const char *working_folder(Arena *arena) {
    return getcwd(arena_alloc(arena, PATH_MAX), PATH_MAX);
}
