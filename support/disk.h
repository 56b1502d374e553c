// All that a compilation asks of the disk. Whoever keeps the answers knows all that its result depends on.
#pragma once

#include "support/vec.h"

typedef enum DiskQuestion {
    ASK_CONTENT = 'c',
    ASK_SPELLING = 's', // of a path that is right but for letter case, as the disk has it
} DiskQuestion;

typedef struct DiskAnswer {
    int error; // an errno, or 0
    Bytes text;
    uint64_t identity; // of a file, as in FileStatus; or 0
} DiskAnswer;

DiskAnswer ask_disk(Arena *arena, DiskQuestion question, const char *path);

// Whether an answer's error means that no file is there, and not that it cannot be read.
bool means_absent(int error);

// `path` if something is there, or else a path that differs only in letter case and slashes, if there is one.
const char *existing_spelling(Arena *arena, const char *path);

// A tree of folders, which need not be the disk's.
typedef struct FolderTree {
    bool (*has)(void *user, Arena *arena, const char *path);
    StringVec (*list)(void *user, Arena *arena, const char *folder);
    void *user;
} FolderTree;

// Answers ASK_SPELLING. Of several matches the exact one wins, and then the first in byte order.
DiskAnswer spelling_in(Arena *arena, const FolderTree *tree, const char *path);
