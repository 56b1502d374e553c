// What a build has asked of the disk. Each question is asked once, so that all jobs see the same files.
#pragma once

#include "support/disk.h"
#include "support/map.h"
#include "tools/build/digest.h"

// A question is written as its DiskQuestion and then its path; in a list, a NUL follows each.
typedef struct Input {
    DiskAnswer answer; // that a path is missing is an input too
    bool is_stream;    // a pipe or device, which may never answer: a job that wants it reads it itself
    Digest digest;
    struct Input *twin;   // the first of all that are the same file
    uint32_t list, place; // where digest_of_inputs last met this file
} Input;

// Zero-initialize all but the arena and, if it is not the disk that answers, `ask` and `user`.
typedef struct Inputs {
    Arena *arena;
    Input (*ask)(void *user, Arena *arena, const char *question);
    void *user;
    KeyMap by_question, by_identity, digests_of_lists;
} Inputs;

const Input *input_of(Inputs *inputs, const char *question);
bool has_read_file(const Inputs *inputs, uint64_t identity);
const char *as_question(Arena *arena, DiskQuestion question, const char *path);

// Of the questions, their answers, and which of them name one file. Zeros if any is a stream.
Digest digest_of_inputs(Inputs *inputs, Bytes questions);

#define each_question(question, list) \
    for (const char *question = (list).items; (list).count && question < (list).items + (list).count; \
         question += strlen(question) + 1)
