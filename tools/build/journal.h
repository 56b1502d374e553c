// What earlier builds left in an output folder. A record is added as each output is written, so that
// a build that is cut short resumes. The journal only saves work: one that cannot be read is dropped.
#pragma once

#include "support/platform/file_system.h"
#include "tools/build/inputs.h"

// What a job left beside its files. Jobs that left the same share one.
typedef struct Note {
    const char *first_messages, *messages; // as in Report and Products
    const char *pdb_name;                  // or NULL
    Digest pdb_digest;
} Note;

typedef struct JournalRecord {
    Digest output;  // of its file name
    Digest request; // of Kiln's build and the options
    Digest inputs;  // from journal_add_inputs; zeros if it has none
    Digest note;
    Digest stamps; // of the files as they were written
} JournalRecord;

typedef struct Journal {
    Arena arena;
    Inputs *inputs;
    FileHandle file, lock;
    Vec(JournalRecord) records;
    DigestIndex by_output;
    KeyMap attachments; // lists of inputs, and notes, by their digests
} Journal;

// Waits for any other build in `folder` to end. On failure, errno says why.
bool journal_open(Journal *journal, const char *folder, Inputs *inputs);
void journal_close(Journal *journal);

// Of the sizes and times of the files, or of their absence.
Digest stamps_of(const StringVec *paths);

// The record of the output, if this request made it from inputs that have not changed since; or NULL.
const JournalRecord *journal_find(Journal *journal, Digest output, Digest request);

// Notes a list of questions, and returns its digest_of_inputs.
Digest journal_add_inputs(Journal *journal, Bytes questions);

// A note is kept in memory, and reaches the file with the first record that names it.
Digest journal_add_note(Journal *journal, const Note *note);
Note journal_note(const Journal *journal, Digest digest); // empty for zeros

void journal_add(Journal *journal, JournalRecord record);
