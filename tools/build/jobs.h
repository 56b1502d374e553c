// The state of every job of a build, in a few dozen bytes each: the rest follows from the manifest.
#pragma once

#include "tools/build/channel.h"
#include "tools/build/journal.h"
#include "tools/build/plan.h"

typedef struct JobState {
    Digest output, request; // as in the journal
    Digest inputs;
    Digest key;            // of what its result depends on
    uint32_t next_waiting; // one more than the next job that waits for the same result, or 0
    uint8_t outcome;
    bool is_repeat;   // an earlier job has the same output
    bool works_alone; // it waited for a job that failed
} JobState;

typedef struct Jobs {
    const Plan *plan;
    Journal *journal; // NULL where nothing is compiled
    JobState *items;
    uint32_t count;
    bool needs_full_build;
} Jobs;

// Reads every permutation, and reports those that are malformed or share an output.
Jobs list_jobs(Diagnostics *diagnostics, const Plan *plan);

// Marks the jobs whose outputs are current, whichever shard they belong to.
void find_current_jobs(Jobs *jobs);

bool job_has_output(const JobState *job);
