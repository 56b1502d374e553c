// What the system does with files and folders. Paths are UTF-8. On failure, errno says why.
#pragma once

#include "support/vec.h"

extern const char FOLDER_SEPARATORS[];

// The length of what makes a path absolute, such as "/" or "C:\"; 0 for a relative one.
size_t path_root_length(const char *path);

const char *working_folder(Arena *arena); // absolute, with slashes; or NULL

// An absolute path to the same place, without "." and ".."; or NULL.
const char *resolved_path(Arena *arena, const char *path);

typedef enum FileKind { FILE_REGULAR, FILE_FOLDER, FILE_STREAM } FileKind; // a stream is a pipe or a device

typedef struct FileStatus {
    FileKind kind;
    uint64_t size, nanoseconds; // the latter of its last change
    uint64_t identity;          // the same by every path to the file, and never 0
} FileStatus;

bool file_status(const char *path, FileStatus *status); // follows links

// The names in a folder, in no order and without "." and "..". Empty if it cannot be listed.
StringVec list_folder(Arena *arena, const char *path);

bool make_folder(const char *path); // one that exists counts as made
void touch_file(const char *path);  // so that it counts as changed now
bool remove_file(const char *path); // or an empty folder

// Replaces `path` in one step, so that no reader ever sees half of it. On failure the old file is as it was.
bool replace_file(Arena *arena, const char *path, const void *data, size_t size);

// Open files. No child process inherits one, and none keeps its file from being replaced.

typedef intptr_t FileHandle;
#define NO_FILE ((FileHandle) - 1)

typedef enum StandardStream { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR } StandardStream;

FileHandle standard_stream(StandardStream stream);
FileHandle open_to_read(const char *path);
FileHandle open_to_append(const char *path); // which must exist
bool open_file_status(FileHandle file, FileStatus *status);
bool is_terminal(FileHandle file);
ptrdiff_t read_some(FileHandle file, void *data, size_t most); // 0 at the end, and -1 on failure
bool write_all(FileHandle file, const void *data, size_t size);
void close_file(FileHandle file); // which may be NO_FILE; errno stays

// Waits until no other process has the folder locked. The lock ends with close_file, or with the process.
FileHandle lock_folder(Arena *arena, const char *path);
