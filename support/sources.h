// The files of one compilation. Each is read once, from disk or through the host's callback.
#pragma once

#include "support/map.h"
#include "support/vec.h"

typedef struct SourceFile {
    const char *path;
    const char *data; // followed by a NUL
    size_t size;
} SourceFile;

// Returns whether `path` exists. The content need only last until the next call.
typedef bool (*SourceReader)(void *user, const char *path, const void **data, size_t *size);

typedef struct Sources {
    Arena *arena;
    SourceReader reader; // NULL reads the disk
    void *reader_user;
    bool reader_follows_disk;      // its paths are the disk's, so folders may be listed
    Vec(const SourceFile *) files; // in the order of first use
    KeyMap by_path;
} Sources;

// Registers text under a path, as UTF-8 without a byte order mark. UTF-16 with a mark is converted.
const SourceFile *sources_add_text(Sources *sources, const char *path, const void *data, size_t size);

// Returns the text at `path`, or NULL if there is no such file. Backslashes separate folders too.
const SourceFile *sources_open(Sources *sources, const char *path);

// Like sources_open, for a path on disk that is right but for letter case. The result has the real path.
const SourceFile *sources_open_ignoring_case(Sources *sources, const char *path);

// The file that was registered or opened as `path`, or NULL.
const SourceFile *sources_find(const Sources *sources, const char *path);

// The decoding of sources_add_text alone. `data` is followed by a NUL, and the result may point into it.
SourceFile decode_text(Arena *arena, const char *path, const char *data, size_t size);
