#include "support/platform/file_system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char FOLDER_SEPARATORS[] = "/";

size_t path_root_length(const char *path) {
    return *path == '/';
}

const char *working_folder(Arena *arena) {
    return getcwd(arena_alloc(arena, PATH_MAX), PATH_MAX);
}

const char *resolved_path(Arena *arena, const char *path) {
    return realpath(path, arena_alloc(arena, PATH_MAX));
}

static bool translate_status(int result, const struct stat *found, FileStatus *status) {
    static const uint64_t SPREAD = 0x9e3779b97f4a7c15, BILLION = 1000000000;
    if (result != 0)
        return false;
    uint64_t identity = found->st_ino + (found->st_dev + 1) * SPREAD;
    *status = (FileStatus){S_ISREG(found->st_mode)   ? FILE_REGULAR
                           : S_ISDIR(found->st_mode) ? FILE_FOLDER
                                                     : FILE_STREAM,
                           found->st_size, found->st_mtim.tv_sec * BILLION + found->st_mtim.tv_nsec,
                           identity ? identity : 1};
    return true;
}

bool file_status(const char *path, FileStatus *status) {
    struct stat found;
    return translate_status(stat(path, &found), &found, status);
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

bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

void touch_file(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool remove_file(const char *path) {
    return remove(path) == 0;
}

FileHandle standard_stream(StandardStream stream) {
    return stream;
}

FileHandle open_to_read(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC);
}

FileHandle open_to_append(const char *path) {
    return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

bool open_file_status(FileHandle file, FileStatus *status) {
    struct stat found;
    return translate_status(fstat((int)file, &found), &found, status);
}

bool is_terminal(FileHandle file) {
    return isatty((int)file);
}

ptrdiff_t read_some(FileHandle file, void *data, size_t most) {
    ssize_t got;
    while ((got = read((int)file, data, most)) < 0 && errno == EINTR)
        continue;
    return got;
}

// Goes on after a short write, so that errno names the cause of a failure.
bool write_all(FileHandle file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write((int)file, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

void close_file(FileHandle file) {
    int reason = errno;
    if (file != NO_FILE)
        close((int)file);
    errno = reason;
}

FileHandle lock_folder(Arena *arena, const char *path) {
    (void)arena;
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX); // where a file system has no locks, the folder counts as locked
    return folder;
}
