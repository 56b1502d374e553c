#include "tools/build/jobs.h"

#include "tools/build/worker.h"

#include <string.h>

// The permutations of a blob stay together.
static bool is_in_shard(const Plan *plan, const Permutation *permutation, uint32_t number) {
    const char *blob = permutation->blob_stem;
    return (blob ? digest_of(blob, strlen(blob)).low : number) % plan->shard_count == plan->shard;
}

static JobState first_state(const Plan *plan, const JobSpec *spec) {
    Hasher hasher;
    hash_start(&hasher);
    hash_environment(&hasher, plan, spec->target);
    hash_text(&hasher, spec->permutation.path);
    hash_words(&hasher, &spec->words.preprocessor);
    hash_words(&hasher, &spec->words.others);
    return (JobState){digest_of(spec->file, strlen(spec->file)), hash_finish(&hasher)};
}

static const char *add_jobs(Arena *scratch, Jobs *jobs, const DigestIndex *by_output, uint32_t number) {
    const Plan *plan = jobs->plan;
    Permutation permutation;
    const char *problem = read_permutation(scratch, plan, number, &permutation);
    for (uint32_t target = 0; !problem && target < plan->targets.count; target++) {
        JobSpec spec = job_spec(scratch, plan, &permutation, target);
        uint32_t index = number * plan->targets.count + target;
        JobState *job = &jobs->items[index];
        *job = first_state(plan, &spec);
        uint32_t *first = digest_slot(by_output, job->output);
        if (*first && !digests_equal(jobs->items[*first - 1].request, job->request))
            return arena_printf(
                scratch, "line %u already gives '%s', with other options; tell them apart with -s or -o",
                manifest_line_of(&plan->manifest, (*first - 1) / plan->targets.count)->location.line,
                spec.file);
        job->is_repeat = *first != 0;
        job->outcome =
            job->is_repeat || !is_in_shard(plan, &permutation, number) ? OUTCOME_SKIPPED : OUTCOME_PENDING;
        *first = *first ? *first : index + 1;
        jobs->needs_full_build |= !has_parts_for(&(Options){
            .input = permutation.path, .target = spec.target->name, .language = permutation.language});
    }
    return problem;
}

Jobs list_jobs(Diagnostics *diagnostics, const Plan *plan) {
    Arena index_arena = {0};
    Jobs jobs = {plan, .items = arena_array(diagnostics->arena, JobState, plan_job_count(plan) + 1),
                 plan_job_count(plan)};
    DigestIndex by_output = digest_index(&index_arena, &jobs.items->output, sizeof(JobState), jobs.count);
    const ManifestLine *reported = NULL;
    for (uint32_t number = 0; number < plan->manifest.permutation_count; number++) {
        const ManifestLine *line = manifest_line_of(&plan->manifest, number);
        Arena scratch = {0};
        const char *problem = line == reported ? NULL : add_jobs(&scratch, &jobs, &by_output, number);
        if (problem) {
            report_error(diagnostics, line->location, "%s", problem);
            reported = line;
        }
        arena_free(&scratch);
    }
    arena_free(&index_arena);
    return jobs;
}

void find_current_jobs(Jobs *jobs) {
    for (uint32_t i = 0; i < jobs->count && jobs->journal->records.count; i++) {
        JobState *job = &jobs->items[i];
        Arena scratch = {0};
        if (!job->is_repeat && journal_is_current(jobs->journal, job->output, job->request,
                                                  job_spec_of(&scratch, jobs->plan, i).path))
            job->outcome = OUTCOME_CURRENT;
        arena_free(&scratch);
    }
}

bool job_has_output(const JobState *job) {
    return job->outcome >= OUTCOME_CURRENT && job->outcome <= OUTCOME_SHARED;
}
