// The state of every job of a build, in a hundred bytes each: the rest follows from the manifest.
#pragma once

#include "tools/build/journal.h"
#include "tools/build/orders.h"

// Who is to take a pending job.
typedef enum Queue {
    QUEUE_NONE, // it is taken, or not pending
    QUEUE_LOCAL,
    QUEUE_LOOK_UP, // a local worker looks in the cache, and on a miss the job goes to the farm
    QUEUE_FARM,
    QUEUE_COUNT
} Queue;

// Which of its keys a job offers to share a result by.
typedef enum Claim { CLAIM_TOKENS, CLAIM_EXACT, CLAIM_NOTHING } Claim;

typedef struct JobState {
    Digest output, request, inputs, note; // as in the journal
    Digest claimed, exact;                // the key by which it claimed a result, and its exact one
    uint32_t awaited;                     // the job that claimed the same first
    uint32_t next_waiting;                // one more than the next job that waits for the same result, or 0
    uint8_t outcome, queue, claim;
    bool is_repeat;  // an earlier job has the same output
    bool stays_here; // it is of no use to compile it on another machine
} JobState;

typedef struct Jobs {
    const Plan *plan;
    Journal *journal; // NULL where nothing is compiled
    JobState *items;
    uint32_t count;
    bool needs_full_build;
    Queue first_queue;                                // of a job that is due
    uint32_t queued[QUEUE_COUNT], first[QUEUE_COUNT]; // how many, and before which job there is none
} Jobs;

// Reads every permutation, and reports those that are malformed or share an output.
Jobs list_jobs(Diagnostics *diagnostics, const Plan *plan);

// Marks the jobs whose outputs are current, whichever shard they belong to.
void find_current_jobs(Jobs *jobs);

// Reports each file that the pending jobs or the build itself would write over a source or the manifest.
void check_overwrites(Diagnostics *diagnostics, const Jobs *jobs);

bool job_has_output(const JobState *job);
Order job_order(Arena *arena, const Jobs *jobs, uint32_t job);

// Makes the job pending in that queue; QUEUE_NONE takes it out of its own.
void queue_job(Jobs *jobs, uint32_t job, Queue queue);

// Takes the first queued job, and those of its permutation. Empty if the queue is.
Orders take_jobs(Arena *arena, Jobs *jobs, Queue queue);

typedef struct JobRange {
    uint32_t first, end;
} JobRange;

// The same for the first in the range, which then starts there.
Orders take_jobs_within(Arena *arena, Jobs *jobs, Queue queue, JobRange *range);
