// Jobs for another machine. A batch is one file with their orders and the files that they may read, and
// its results are one file too. The worker sees no other file, and its results say which it looked for and
// what it found. A result counts only if this machine's disk gives the same answers; so a wrong guess at the
// includes, or a source that has changed, costs time and never a wrong output.
#pragma once

#include "tools/build/farm/includes.h"
#include "tools/build/ledger.h"

// distcc sends a file with this extension as it is.
#define BATCH_EXTENSION ".i"
#define RESULTS_EXTENSION ".o"

typedef struct Packer {
    Ledger *ledger;
    IncludeFinder finder;
    const char *folder;   // for batches and results, inside the output folder
    uint32_t sent, taken; // jobs
} Packer;

const char *farm_folder(Arena *arena, const Plan *plan);
Packer packer_open(Arena *arena, Ledger *ledger);

// How many jobs the next batch should have, for `due` jobs to be spread over about `batches`.
uint32_t batch_size(uint32_t due, uint32_t batches);

// Takes about `size` jobs off the farm's queue, and adds their numbers to `packed`.
Bytes pack_batch(Arena *arena, Packer *packer, uint32_t size, WordVec *packed);

// Takes each result in the file that is right for a pending job, and writes its files.
void take_results(Packer *packer, const char *path);

// From a job that ran on this machine.
void learn_includes(Arena *scratch, Packer *packer, const Report *report);

// The worker's side

typedef struct BatchFile {
    const char *path;
    DiskAnswer answer;
} BatchFile;

typedef struct Batch {
    uint32_t timeout;
    bool needs_full_build;
    Vec(Orders) tasks;
    Vec(BatchFile) files;
} Batch;

const char *read_batch(Arena *arena, Bytes bytes, Batch *batch); // returns what is wrong, or NULL

typedef struct Results {
    WireWriter writer;
    Digest last_inputs;
} Results;

void put_result(Results *results, Report report, Digest inputs);
Bytes finish_results(Results *results);
