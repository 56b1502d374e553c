// Hands batches to distcc, which picks a machine for each, and leaves a failed one alone for a while.
#pragma once

#include "support/platform/processes.h"
#include "tools/build/farm/batch.h"

typedef struct Distcc {
    Arena arena;
    Packer packer;
    StringVec settings;
    Vec(struct Shipment) shipments; // as many as the hosts take at once
    const char *failure;            // what distcc said of the first batch that it could not deliver
} Distcc;

// Returns what is wrong, or NULL.
const char *distcc_open(Distcc *distcc, Ledger *ledger);

// Adds the processes that are running to `running`, to be waited for before distcc_take_results.
void distcc_send_batches(Distcc *distcc, Arena *scratch, ProcessVec *running);
void distcc_take_results(Distcc *distcc);

// Says how much the farm did.
void distcc_close(Distcc *distcc);
