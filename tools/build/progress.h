// What a build prints: a bar on a terminal or plain lines otherwise, each job's messages, and a summary.
#pragma once

#include "tools/build/jobs.h"

enum { SLOWEST_SHOWN = 5 };

typedef struct Progress {
    const Jobs *jobs;
    bool has_terminal;
    uint32_t done, total;
    uint32_t next_messages; // the first job whose messages are still to be shown
    double start, last_drawn;
    Arena arena;
    KeyMap shown; // the digests of messages
    struct {
        uint32_t job;
        double seconds;
    } slowest[SLOWEST_SHOWN];
} Progress;

Progress progress_start(const Jobs *jobs, double start);

// After the job's outcome and note are set. Messages appear in the order of the manifest, whichever job ends
// first, and also for jobs that are up to date: so they are the same in every build of the same sources.
void progress_report(Progress *progress, uint32_t job, double seconds);

// Returns the build's status.
Status progress_finish(Progress *progress);
