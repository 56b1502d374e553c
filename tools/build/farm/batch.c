#include "tools/build/farm/batch.h"

#include "support/files.h"
#include "tools/build/cache.h"
#include "tools/build/products.h"

#include <errno.h>
#include <string.h>

static const char BATCH_MARK[] = "Kiln batch", RESULTS_MARK[] = "Kiln results";

// The least pays for a connection and two processes, and the most bounds what a lost worker takes with it.
enum { SMALLEST_BATCH = 8, LARGEST_BATCH = 256 };

const char *farm_folder(Arena *arena, const Plan *plan) {
    return arena_printf(arena, "%s%s/.kiln-farm", *plan->output_folder == '-' ? "./" : "",
                        plan->output_folder);
}

Packer packer_open(Arena *arena, Ledger *ledger) {
    return (Packer){ledger, {arena, ledger->jobs->journal->inputs}, farm_folder(arena, ledger->jobs->plan)};
}

uint32_t batch_size(uint32_t due, uint32_t batches) {
    uint32_t size = due / batches;
    return size < SMALLEST_BATCH ? SMALLEST_BATCH : size > LARGEST_BATCH ? LARGEST_BATCH : size;
}

static Bytes seal_file(Arena *arena, const char *mark, Bytes content) {
    WireWriter file = {arena};
    put_string(&file, mark);
    put_digest(&file, program_digest());
    put_sealed(&file, content);
    return file.bytes;
}

static const char *unseal_file(Bytes bytes, const char *mark, WireReader *content) {
    WireReader file = {bytes};
    if (strcmp(take_bytes(&file).items, mark) != 0)
        return "this is not a batch of kiln build's";
    if (!digests_equal(take_digest(&file), program_digest()))
        return "the batch is for another build of Kiln than this worker's";
    *content = (WireReader){take_sealed(&file)};
    return file.is_broken ? "the batch is damaged" : NULL;
}

typedef struct FileList {
    WireWriter writer;
    Map has_guess, has_input, numbers; // the last of files, from 1, by their twins
} FileList;

// A file with several paths has its content after the first.
static void add_files(Packer *packer, FileList *list, const Guess *guess) {
    Arena *arena = list->writer.arena;
    if (map_get(&list->has_guess, guess))
        return;
    map_put(arena, &list->has_guess, guess, guess);
    vec_each(path, &guess->paths) {
        const Input *input = input_of(packer->finder.inputs, as_question(arena, ASK_CONTENT, *path));
        if (map_get(&list->has_input, input))
            continue;
        map_put(arena, &list->has_input, input, input);
        uint32_t twin = (uint32_t)map_get_number(&list->numbers, input->twin);
        put_string(&list->writer, *path);
        put_u32(&list->writer, twin);
        if (twin)
            continue;
        map_put_number(arena, &list->numbers, input->twin, list->has_input.count);
        put_bytes(&list->writer, input->answer.text);
    }
}

Bytes pack_batch(Arena *arena, Packer *packer, uint32_t size, WordVec *packed) {
    Jobs *jobs = packer->ledger->jobs;
    WireWriter tasks = {arena}, content = {arena};
    FileList files = {{arena}};
    for (uint32_t count = 0; count < size && jobs->queued[QUEUE_FARM];) {
        Orders orders = take_jobs(arena, jobs, QUEUE_FARM);
        vec_each(order, &orders) {
            order->output = order->stem = order->cache = NULL;
            add_files(packer, &files, guess_files(&packer->finder, order));
            vec_push(arena, packed, order->job);
        }
        put_task(&tasks, &orders);
        count += orders.count;
        packer->sent += orders.count;
    }
    put_u32(&content, jobs->plan->request.build.timeout);
    put_u32(&content, jobs->needs_full_build);
    put_bytes(&content, tasks.bytes);
    put_bytes(&content, files.writer.bytes);
    return seal_file(arena, BATCH_MARK, content.bytes);
}

const char *read_batch(Arena *arena, Bytes bytes, Batch *batch) {
    WireReader content;
    const char *problem = unseal_file(bytes, BATCH_MARK, &content);
    if (problem)
        return problem;
    *batch = (Batch){take_u32(&content)};
    batch->needs_full_build = take_u32(&content);
    WireReader tasks = {take_bytes(&content)}, files = {take_bytes(&content)};
    while (tasks.rest.count && !tasks.is_broken) {
        vec_push(arena, &batch->tasks, take_task(arena, &tasks));
        vec_each(order, &vec_last(&batch->tasks)) // whatever it says, a batch writes no file on a worker
            order->output = order->stem = order->cache = NULL;
    }
    while (files.rest.count && !files.is_broken) {
        BatchFile file = {take_bytes(&files).items};
        uint32_t twin = take_u32(&files);
        if (twin > batch->files.count)
            files.is_broken = true;
        else
            file.answer = twin ? batch->files.items[twin - 1].answer
                               : (DiskAnswer){0, take_bytes(&files), batch->files.count + 1};
        vec_push(arena, &batch->files, file);
    }
    return content.is_broken || tasks.is_broken || files.is_broken ? "the batch is damaged" : NULL;
}

// The questions can outweigh the code, and mostly repeat.
void put_result(Results *results, Report report, Digest inputs) {
    if (digests_equal(inputs, results->last_inputs))
        report.questions = (Bytes){0};
    results->last_inputs = inputs;
    put_digest(&results->writer, inputs);
    put_report(&results->writer, &report);
}

Bytes finish_results(Results *results) {
    return seal_file(results->writer.arena, RESULTS_MARK, results->writer.bytes);
}

static bool suits_pending_job(const Jobs *jobs, const Report *report, Digest inputs) {
    const JobState *job = report->job < jobs->count ? &jobs->items[report->job] : NULL;
    return job && job->outcome == OUTCOME_PENDING && !job->stays_here &&
           digests_equal(job->request, report->request) &&
           (report->outcome == OUTCOME_COMPILED || report->outcome == OUTCOME_SHARED) &&
           report->questions.count &&
           digests_equal(inputs, digest_of_inputs(jobs->journal->inputs, report->questions));
}

// If the files cannot be written, the job runs here and says why.
static void take_result(Packer *packer, Report *report) {
    Jobs *jobs = packer->ledger->jobs;
    Arena scratch = {0};
    Order order = job_order(&scratch, jobs, report->job);
    if (!write_products(&scratch, &order, &report->products, jobs->journal->inputs)) {
        if (order.cache && report->outcome == OUTCOME_COMPILED &&
            !cache_store(&scratch, order.cache, report->keys, &report->products))
            report->cache_error = errno;
        queue_job(jobs, report->job, QUEUE_NONE);
        ledger_take_report(packer->ledger, report);
        packer->taken++;
    }
    arena_free(&scratch);
}

void take_results(Packer *packer, const char *path) {
    Arena scratch = {0};
    Bytes bytes, questions = {0};
    WireReader content = {0};
    if (read_file(&scratch, path, &bytes))
        unseal_file(bytes, RESULTS_MARK, &content);
    while (content.rest.count && !content.is_broken) {
        Digest inputs = take_digest(&content);
        Report report = take_report(&content);
        questions = report.questions = report.questions.count ? report.questions : questions;
        if (!content.is_broken && suits_pending_job(packer->ledger->jobs, &report, inputs))
            take_result(packer, &report);
    }
    arena_free(&scratch);
}

void learn_includes(Arena *scratch, Packer *packer, const Report *report) {
    Order order = job_order(scratch, packer->ledger->jobs, report->job);
    improve_guess(&packer->finder, &order, report->questions);
}
