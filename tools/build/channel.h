// The messages between the build's coordinator and its worker processes.
#pragma once

#include "support/vec.h"

typedef enum MessageKind {
    // To a worker. `number` is the first job of a permutation, and `value` has a bit for each of its
    // targets to compile.
    MESSAGE_TASK,
    MESSAGE_FILE,    // `number` is an errno or 0; the body is the content
    MESSAGE_VERDICT, // `value` says whether to compile

    // From a worker, about the job `number`.
    MESSAGE_OPEN,  // the body is a path
    MESSAGE_CLAIM, // the body is the digest of what the result depends on
    MESSAGE_DONE,  // `value` is an Outcome; the body is a JobReport, the paths read, and the messages
} MessageKind;

typedef enum Outcome {
    OUTCOME_PENDING,
    OUTCOME_SKIPPED, // of another shard, or a repeated line
    OUTCOME_CURRENT,
    OUTCOME_COMPILED,
    OUTCOME_CACHED,
    OUTCOME_SHARED,  // copied from a job with the same tokens
    OUTCOME_WAITING, // for such a job
    OUTCOME_FAILED,
    OUTCOME_FAULT,
    OUTCOME_COUNT
} Outcome;

typedef struct JobReport {
    double seconds;
    uint32_t paths_size;
    int cache_error; // an errno, or 0
} JobReport;

typedef struct Message {
    uint32_t kind, number, value;
    Bytes body;
} Message;

// Both return false once the other side is gone.
bool send_message(int socket, Message message);
bool receive_message(Arena *arena, int socket, Message *message);
