// What one `kiln build` is to make: each permutation's options and the names of its outputs.
#pragma once

#include "tools/build/digest.h"
#include "tools/build/manifest.h"
#include "tools/common/command.h"

// Words for `kiln compile`. Those of the preprocessor matter only through the tokens that they give.
typedef struct CompileWords {
    StringVec preprocessor, others;
} CompileWords;

typedef struct Plan {
    Request request;
    const char *source_folder, *output_folder;
    const char *working_folder; // only where a graph is written
    const char *base_folder;    // what relative paths of the command line are joined to
    CompileWords shared;        // from the command line
    Vec(const TargetRow *) targets;
    uint32_t shard, shard_count; // from 0
    Manifest manifest;
    bool has_kernel_lists;
    StringVec listed_sources; // the files that decide which kernels `-E *` stands for
} Plan;

// A job is one permutation for one target. Jobs are numbered by permutation, then by target.
uint32_t plan_job_count(const Plan *plan);

typedef struct Permutation {
    Location location;
    const char *source;                                                      // as the manifest has it
    const char *path;                                                        // from the working folder
    const char *entry, *profile, *language, *shader_model, *folder, *suffix; // or NULL
    StringVec defines;                                                       // sorted
    StringVec variations; // the other options that braces chose
    StringVec dxil_words, spirv_words;
    CompileWords words;
    const char *stem;      // of its outputs, under a target's folder
    const char *blob_stem; // under --shadermake, what its permutations share of that
} Permutation;

// Returns what is wrong with the permutation's words, or NULL.
const char *read_permutation(Arena *arena, const Plan *plan, uint32_t number, Permutation *permutation);

// Takes the option at words[*at] into `compile`, and moves past its values. -I is relative to `folder`.
void take_compile_option(Arena *arena, const char *folder, const char *const *words, size_t count, size_t *at,
                         CompileWords *compile);

typedef struct JobSpec {
    Permutation permutation;
    const TargetRow *target;
    CompileWords words;
    const char *file; // under the output folder
    const char *path; // from the working folder
    const char *stem; // the path without its extension
} JobSpec;

JobSpec job_spec(Arena *arena, const Plan *plan, const Permutation *permutation, uint32_t target);
JobSpec job_spec_of(Arena *arena, const Plan *plan, uint32_t job); // whose words were read without a problem

// The words after `kiln compile`, without an output.
StringVec job_arguments(Arena *arena, const JobSpec *spec);

const char *joined_words(Arena *arena, const StringVec *words);
const char *shell_words(Arena *arena, const StringVec *words); // quoted where a shell needs it
void add_words(Arena *arena, StringVec *words, const StringVec *more);
