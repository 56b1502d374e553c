// Whole files in and out, and paths.
#pragma once

#include "support/vec.h"

// "-" is standard input. On failure, errno says why.
bool read_file(Arena *arena, const char *path, Bytes *content);

// Replaces `path` in one step, so that no reader ever sees half of it. "-" is standard output.
// On failure, errno says why and the old file is as it was.
bool write_file(Arena *arena, const char *path, const void *data, size_t size);

bool make_folders(Arena *arena, const char *path); // like mkdir -p

// Whether both paths lead to the same regular file.
bool are_one_file(const char *first, const char *second);

const char *path_folder(Arena *arena, const char *path); // "." if it names none
const char *path_file_name(const char *path);
const char *path_extension(const char *path);                              // with its dot, or ""
const char *path_join(Arena *arena, const char *folder, const char *path); // an absolute path stays
const char *path_without_dots(Arena *arena, const char *path);             // as if no folder were a link
char *path_with_slashes(Arena *arena, const char *path);                   // in place of backslashes
