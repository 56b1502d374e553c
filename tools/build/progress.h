// What a build prints: a bar on a terminal or plain lines otherwise, each job's messages, and a summary.
#pragma once

#include "tools/build/jobs.h"

enum { SLOWEST_SHOWN = 5 };

typedef struct Progress {
    const Jobs *jobs;
    bool has_terminal;
    uint32_t done, total;
    double start, last_drawn;
    Arena arena;
    KeyMap shown; // the digests of messages
    struct {
        uint32_t job;
        double seconds;
    } slowest[SLOWEST_SHOWN];
} Progress;

Progress progress_start(const Jobs *jobs, double start);

// After the job's outcome is set.
void progress_report(Progress *progress, uint32_t job, double seconds, const char *messages);

// Returns the build's status.
Status progress_finish(Progress *progress);
