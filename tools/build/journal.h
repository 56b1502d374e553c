// What earlier builds left in an output folder. A record is added as each output is written, so that
// a build that is cut short resumes. The journal only saves work: one that cannot be read is dropped.
#pragma once

#include "tools/build/inputs.h"

typedef struct OutputStamp {
    uint64_t size, nanoseconds;
} OutputStamp;

typedef struct JournalRecord {
    Digest output;  // of its file name
    Digest request; // of Kiln's build and the options
    Digest inputs;  // from digest_of_inputs; zeros if it has none
    OutputStamp stamp;
} JournalRecord;

typedef struct Journal {
    Arena arena;
    InputFiles *inputs;
    int file, lock;
    Vec(JournalRecord) records;
    DigestIndex by_output;
    KeyMap input_lists; // by their digest
} Journal;

// Waits for any other build in `folder` to end. On failure, errno says why.
bool journal_open(Journal *journal, const char *folder, InputFiles *inputs);
void journal_close(Journal *journal);

bool stamp_of(const char *path, OutputStamp *stamp);

// Whether the file at `path` is what this request made, from inputs that have not changed since.
bool journal_is_current(Journal *journal, Digest output, Digest request, const char *path);

// Notes an input list, as for digest_of_inputs, and returns its digest.
Digest journal_add_inputs(Journal *journal, const char *paths, size_t size);
void journal_add(Journal *journal, Digest output, Digest request, Digest inputs, const char *path);
