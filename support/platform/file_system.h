// What the system says of files and folders. Paths are UTF-8. On failure, errno says why.
#pragma once

#include "support/vec.h"

typedef enum FileKind { FILE_REGULAR, FILE_FOLDER, FILE_STREAM } FileKind; // a stream is a pipe or a device

typedef struct FileStatus {
    FileKind kind;
    uint64_t size, nanoseconds; // the latter of its last change
    uint64_t identity;          // the same by every path to the file, and never 0
} FileStatus;

bool file_status(const char *path, FileStatus *status); // follows links

// The names in a folder, in no order and without "." and "..". Empty if it cannot be listed.
StringVec list_folder(Arena *arena, const char *path);

void touch_file(const char *path);  // so that it counts as changed now
bool remove_file(const char *path); // or an empty folder

const char *working_folder(Arena *arena); // absolute, or NULL
