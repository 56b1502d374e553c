#include "tools/build/jobs.h"

#include "support/files.h"
#include "support/platform/file_system.h"
#include "tools/build/index.h"
#include "tools/build/products.h"

#include <string.h>

// The permutations of a blob stay together.
static bool is_in_shard(const Plan *plan, const Permutation *permutation, uint32_t number) {
    const char *blob = permutation->blob_stem;
    return (blob ? digest_of(blob, strlen(blob)).low : number) % plan->shard_count == plan->shard;
}

static JobState first_state(const Plan *plan, const JobSpec *spec) {
    Order order = order_for(plan, spec);
    Hasher hasher;
    hash_start(&hasher);
    hash_order(&hasher, &order);
    hash_text(&hasher, order.path);
    hash_words(&hasher, &order.words.preprocessor);
    return (JobState){digest_of(spec->file, strlen(spec->file)), hash_finish(&hasher),
                      .stays_here = names_this_machine(&order.words)};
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
                scratch,
                "line %u already gives '%s', with other options or another source; tell them apart with -s "
                "or -o",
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
    jobs.needs_full_build = plan->has_kernel_lists; // this is then the full program, which lacks no part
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
    for (uint32_t i = 0; i < jobs->count; i++) {
        JobState *job = &jobs->items[i];
        const JournalRecord *record =
            job->is_repeat ? NULL : journal_find(jobs->journal, job->output, job->request);
        if (!record)
            continue;
        Arena scratch = {0};
        Order order = job_order(&scratch, jobs, i);
        StringVec paths = own_paths(&scratch, &order);
        if (digests_equal(record->stamps, stamps_of(&paths))) {
            job->outcome = OUTCOME_CURRENT;
            job->inputs = record->inputs;
            job->note = record->note;
        }
        arena_free(&scratch);
    }
}

typedef struct SourcePaths {
    Diagnostics *diagnostics;
    KeyMap is_listed, by_identity;
} SourcePaths;

static void list_source(SourcePaths *sources, const char *path) {
    Arena *arena = sources->diagnostics->arena;
    FileStatus status;
    if (keymap_get_number(&sources->is_listed, path, strlen(path)))
        return;
    keymap_put_number(arena, &sources->is_listed, path, strlen(path), true);
    if (file_status(existing_spelling(arena, path), &status) && status.kind == FILE_REGULAR)
        keymap_put(arena, &sources->by_identity, &status.identity, sizeof status.identity,
                   arena_strdup(arena, path));
}

static void check_output(const SourcePaths *sources, const char *path) {
    FileStatus status;
    const char *source = path && file_status(path, &status)
                             ? keymap_get(&sources->by_identity, &status.identity, sizeof status.identity)
                             : NULL;
    if (source)
        report_error(sources->diagnostics, (Location){path}, "this output would replace the input '%s'",
                     source);
}

void check_overwrites(Diagnostics *diagnostics, const Jobs *jobs) {
    const Plan *plan = jobs->plan;
    SourcePaths sources = {diagnostics};
    bool has_pending = false;
    for (uint32_t i = 0; i < jobs->count; i++)
        has_pending |= jobs->items[i].outcome == OUTCOME_PENDING;
    list_source(&sources, plan->request.options.input);
    for (uint32_t number = 0; has_pending && number < plan->manifest.permutation_count; number++) {
        Arena scratch = {0};
        Permutation permutation;
        read_permutation(&scratch, plan, number, &permutation);
        list_source(&sources, permutation.path);
        arena_free(&scratch);
    }
    check_output(&sources, plan->request.build.ninja);
    check_output(&sources, plan->request.build.fastbuild);
    check_output(&sources, path_join(diagnostics->arena, plan->output_folder, INDEX_FILE));
    for (uint32_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i].outcome != OUTCOME_PENDING)
            continue;
        Arena scratch = {0};
        Order order = job_order(&scratch, jobs, i);
        StringVec paths = own_paths(&scratch, &order);
        vec_each(path, &paths)
            check_output(&sources, *path);
        arena_free(&scratch);
    }
}

bool job_has_output(const JobState *job) {
    return job->outcome >= OUTCOME_CURRENT && job->outcome <= OUTCOME_SHARED;
}

Order job_order(Arena *arena, const Jobs *jobs, uint32_t job) {
    JobSpec spec = job_spec_of(arena, jobs->plan, job);
    Order order = order_for(jobs->plan, &spec);
    order.job = job;
    order.request = jobs->items[job].request;
    return order;
}

void queue_job(Jobs *jobs, uint32_t job, Queue queue) {
    JobState *state = &jobs->items[job];
    queue = queue != QUEUE_NONE && state->stays_here ? QUEUE_LOCAL : queue;
    jobs->queued[state->queue]--;
    jobs->queued[queue]++;
    jobs->first[queue] = jobs->queued[queue] == 1 || job < jobs->first[queue] ? job : jobs->first[queue];
    state->queue = queue;
    state->outcome = OUTCOME_PENDING;
}

static uint32_t end_of_permutation(const Jobs *jobs, uint32_t job) {
    uint32_t targets = jobs->plan->targets.count;
    return (job / targets + 1) * targets;
}

static Orders take_permutation(Arena *arena, Jobs *jobs, Queue queue, uint32_t first) {
    Orders orders = {0};
    for (uint32_t job = first; job < end_of_permutation(jobs, first); job++)
        if (jobs->items[job].queue == queue) {
            queue_job(jobs, job, QUEUE_NONE);
            vec_push(arena, &orders, job_order(arena, jobs, job));
            vec_last(&orders).only_looks_up = queue == QUEUE_LOOK_UP;
        }
    return orders;
}

Orders take_jobs(Arena *arena, Jobs *jobs, Queue queue) {
    if (!jobs->queued[queue])
        return (Orders){0};
    while (jobs->items[jobs->first[queue]].queue != queue)
        jobs->first[queue]++;
    return take_permutation(arena, jobs, queue, jobs->first[queue]);
}

Orders take_jobs_within(Arena *arena, Jobs *jobs, Queue queue, JobRange *range) {
    while (range->first < range->end && jobs->items[range->first].queue != queue)
        range->first++;
    return range->first < range->end ? take_permutation(arena, jobs, queue, range->first) : (Orders){0};
}
