// Gives shaders a buffer to print into, and shows what they left there.
#pragma once

#include "tools/run/job/job.h"
#include "tools/run/trial.h"

void ask_for_print_buffer(const Trial *trial, const Job *job, Options *options);
void bind_print_buffer(Trial *trial, Launch *launch);

// Returns false if an assertion failed.
bool show_prints(Trial *trial);
