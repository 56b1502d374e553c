// A process that compiles what the coordinator sends it. A crash costs only the job at hand.
#pragma once

#include "tools/build/plan.h"

_Noreturn void run_worker(const Plan *plan, int socket);

// Adds what a target's output depends on beside its options and inputs.
void hash_environment(Hasher *hasher, const Plan *plan, const TargetRow *target);
