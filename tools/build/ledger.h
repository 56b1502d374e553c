// Keeps what becomes of each job, wherever it ran, and lets jobs with the same tokens share one result.
#pragma once

#include "tools/build/progress.h"

typedef struct Ledger {
    Jobs *jobs;
    Progress *progress;
    DigestIndex by_claim;
    bool has_warned_of_cache;
} Ledger;

// Queues the pending jobs.
Ledger ledger_open(Arena *arena, Jobs *jobs, Progress *progress);

// Whether the job is the first to name this result, and so is to compile it.
bool ledger_claim(Ledger *ledger, uint32_t job, ResultKeys keys);

// The job's files are written, if it has any.
void ledger_take_report(Ledger *ledger, const Report *report);

// For a job that gave no report. Those that wait for it fail too if `is_lasting`, and otherwise try for
// themselves.
void ledger_fail(Ledger *ledger, uint32_t job, Outcome outcome, const char *message, bool is_lasting);
