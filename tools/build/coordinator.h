// Hands a build's pending jobs to worker processes, serves them files, and records their results.
#pragma once

#include "tools/build/progress.h"

void run_jobs(Jobs *jobs, Progress *progress);
