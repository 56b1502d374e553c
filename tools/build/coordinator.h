// Hands the queued jobs to worker processes, and answers their questions.
#pragma once

#include "tools/build/farm/distcc.h"

// Returns once no job is queued for this machine or running. `distcc` may be NULL.
void run_jobs(Ledger *ledger, Distcc *distcc);
