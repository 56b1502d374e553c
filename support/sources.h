// The files of one compilation. Each is read once, from disk or through the host's callback.
#pragma once

#include "support/disk.h"
#include "support/map.h"

typedef struct SourceFile {
    const char *path;
    const char *data; // followed by a NUL
    size_t size;
    uint64_t identity; // the same by every path to a file on disk; 0 where only the path tells
    int error;         // an errno if the file is there but cannot be read; it is then empty
} SourceFile;

// Returns whether `path` exists. The content need only last until the next call.
typedef bool (*SourceReader)(void *user, const char *path, const void **data, size_t *size);

// The answer must last as long as the compilation.
typedef DiskAnswer (*DiskReader)(void *user, DiskQuestion question, const char *path);

typedef struct Sources {
    Arena *arena;
    SourceReader reader;    // a host's, in place of the disk; or NULL
    DiskReader disk_reader; // in place of ask_disk; or NULL
    void *reader_user;
    Vec(const SourceFile *) files; // in the order of first use
    KeyMap by_path, by_identity;
} Sources;

// Registers text under a path, as UTF-8 without a byte order mark. UTF-16 with a mark is converted.
const SourceFile *sources_add_text(Sources *sources, const char *path, const void *data, size_t size);

// Registers text that is part of Kiln, and so does not count among `files`.
const SourceFile *sources_add_built_in(Sources *sources, const char *path, const char *text);

// Returns the text at `path`, or NULL if there is no such file. Backslashes separate folders too.
// A result with an error does not count among `files`.
const SourceFile *sources_open(Sources *sources, const char *path);

// Like sources_open, for a path on disk that is right but for letter case. The result has the real path.
const SourceFile *sources_open_ignoring_case(Sources *sources, const char *path);

// The file that was registered or opened as `path`, or NULL.
const SourceFile *sources_find(const Sources *sources, const char *path);

// The decoding of sources_add_text alone. `data` is followed by a NUL, and the result may point into it.
SourceFile decode_text(Arena *arena, const char *path, const char *data, size_t size);
