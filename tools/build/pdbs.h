// A PDB is named by the hash of its code, so permutations with the same code in one folder share a file.
// It is to hold the PDB of the first of them in the manifest, whichever was written last.
#pragma once

#include "tools/build/jobs.h"

// Queues each such first job whose PDB is not in its file, and returns whether there is any.
bool queue_lost_pdbs(Jobs *jobs);

// Whether the job's words ask for debug information that its code does not hold.
bool has_separate_pdb(Arena *arena, const JobSpec *spec);

// For a job that Ninja compiled: reads the PDB's name from the code.
void note_pdb_of_output(Jobs *jobs, uint32_t job);
