#include "tools/build/worker.h"

#include "driver/reflection.h"
#include "support/files.h"
#include "support/platform/system.h"
#include "tools/build/cache.h"
#include "tools/build/messages.h"
#include "tools/build/products.h"

#include <errno.h>
#include <string.h>

typedef struct Worker {
    Channel parent;
    Arena arena;
    Inputs inputs; // the parent's answers
    KeptWork kept_work;
} Worker;

typedef struct Job {
    Worker *worker;
    const Order *order;
    Compilation compilation;
    Request request;
    Map has_asked;
    Report report;
} Job;

static Input ask_through_parent(void *worker, Arena *arena, const char *question) {
    return ask_parent(arena, ((Worker *)worker)->parent, question);
}

static DiskAnswer ask_for_job(void *job_pointer, DiskQuestion kind, const char *path) {
    Job *job = job_pointer;
    Arena *arena = &job->compilation.arena;
    const char *question = as_question(arena, kind, path);
    const Input *input = input_of(&job->worker->inputs, question);
    if (!map_get(&job->has_asked, input)) {
        map_put(arena, &job->has_asked, input, input);
        bytes_append(arena, &job->report.questions, question, strlen(question) + 1);
    }
    return input->is_stream ? ask_disk(arena, kind, path) : input->answer;
}

static ResultKeys result_keys(Job *job, const InputKey *key) {
    const Options *options = &job->request.options;
    Hasher hasher;
    hash_start(&hasher);
    hash_order(&hasher, job->order);
    hash_bytes(&hasher, key->tokens.items, key->tokens.count);
    ResultKeys keys = {hash_finish(&hasher)};
    hash_bytes(&hasher, key->places.items, key->places.count);
    vec_each(file, &job->compilation.sources.files) {
        const Input *input =
            input_of(&job->worker->inputs, as_question(&job->compilation.arena, ASK_CONTENT, (*file)->path));
        Digest content = input->is_stream ? digest_of((*file)->data, (*file)->size) : input->digest;
        hash_text(&hasher, (*file)->path);
        hash_bytes(&hasher, &content, sizeof content);
    }
    // Debug information holds lines, paths, sources and macros, and saved IR the first two.
    if (options->debug_info)
        hash_words(&hasher, &job->order->words.preprocessor);
    keys.exact = hash_finish(&hasher);
    if (options->debug_info || key->needs_places || find_target(options->target)->target->join)
        keys.tokens = keys.exact;
    return keys;
}

static bool has_result(void *job_pointer, const InputKey *key) {
    Job *job = job_pointer;
    Report *report = &job->report;
    Arena *arena = &job->compilation.arena;
    const Bytes *messages = &job->compilation.diagnostics.text;
    report->first_messages = (Bytes){arena_strndup(arena, messages->items, messages->count), messages->count};
    report->keys = result_keys(job, key);
    if (!claim_result(arena, job->worker->parent, report->keys))
        report->outcome = OUTCOME_WAITING;
    else if (job->order->cache && cache_fetch(arena, job->order->cache, report->keys, &report->products))
        report->outcome = OUTCOME_CACHED;
    return report->outcome != OUTCOME_PENDING || job->order->only_looks_up;
}

// As `kiln compile` does, it takes a path that is right but for letter case.
static DiskAnswer read_source(Job *job) {
    const char **path = &job->request.options.input;
    DiskAnswer source = ask_for_job(job, ASK_CONTENT, *path);
    DiskAnswer spelling =
        means_absent(source.error) ? ask_for_job(job, ASK_SPELLING, *path) : (DiskAnswer){ENOENT};
    return spelling.error ? source : ask_for_job(job, ASK_CONTENT, *path = spelling.text.items);
}

static Status compile_job(Job *job) {
    const Order *order = job->order;
    Compilation *compilation = &job->compilation;
    Arena *arena = &compilation->arena;
    StringVec words = {0};
    add_words(arena, &words, &order->words.others);
    add_words(arena, &words, &order->words.preprocessor);
    job->request = default_request(IN_BUILD);
    job->request.options.input = order->path;
    const char *problem = parse_options(arena, IN_BUILD, words.items, words.count, &job->request);
    DiskAnswer source = problem ? (DiskAnswer){0} : read_source(job);
    if (source.error)
        problem = arena_printf(arena, "cannot read '%s': %s", order->path, strerror(source.error));
    if (!problem && !has_parts_for(&job->request.options))
        problem = "this needs Kiln's full program";
    if (problem) {
        report_error(&compilation->diagnostics, order->line, "%s", problem);
        return STATUS_BAD_INPUT;
    }
    compilation->sources.disk_reader = ask_for_job;
    compilation->sources.reader_user = job;
    compilation->shortcut = (Shortcut){has_result, job};
    compilation->kept_work = &job->worker->kept_work;
    return compile(compilation, &job->request.options, source.text.items, source.text.count);
}

// Debug information that the code does not hold itself would otherwise be lost.
static Products collect_products(Job *job) {
    Module *module = &job->compilation.module;
    Products products = {.files[PRODUCT_CODE] = job->compilation.output};
    if (module->debug_output.count && module->options->strip_debug) {
        products.files[PRODUCT_PDB] = module->debug_output;
        products.pdb_name = module->debug_name;
    }
    if (job->order->wants_reflection)
        products.files[PRODUCT_REFLECTION] = reflect_as_json(module);
    if (job->order->header_name)
        products.files[PRODUCT_HEADER] = reflect_as_header(module, job->order->header_name);
    Bytes all = job->compilation.diagnostics.text;
    uint32_t first = job->report.first_messages.count;
    products.messages = all.count > first ? (Bytes){all.items + first, all.count - first} : (Bytes){0};
    return products;
}

static void fail_job(Job *job, Outcome outcome, Bytes messages) {
    job->report.outcome = outcome;
    job->report.first_messages = messages;
    job->report.products = (Products){0};
}

static void deliver_products(Job *job) {
    const Order *order = job->order;
    Arena *arena = &job->compilation.arena;
    Report *report = &job->report;
    Products *products = &report->products;
    if (report->outcome == OUTCOME_COMPILED && order->cache &&
        !cache_store(arena, order->cache, report->keys, products))
        report->cache_error = errno;
    if (products->pdb_name)
        report->pdb_digest =
            digest_of(products->files[PRODUCT_PDB].items, products->files[PRODUCT_PDB].count);
    if (!order->output)
        return;
    const char *problem = write_products(arena, order, products, &job->worker->inputs);
    memset(products->files, 0, sizeof products->files);
    if (problem)
        fail_job(job, OUTCOME_FAILED, (Bytes){(char *)problem, (uint32_t)strlen(problem)});
}

static void run_job(Job *job) {
    Compilation *compilation = &job->compilation;
    Report *report = &job->report;
    double start = monotonic_seconds();
    compilation_open(compilation);
    Status status = compile_job(job);
    if (status == STATUS_DONE && !compilation->shortcut.is_taken) {
        report->outcome = OUTCOME_COMPILED;
        report->products = collect_products(job);
    }
    report->microseconds = (uint32_t)(uint64_t)((monotonic_seconds() - start) * 1e6);
    if (status != STATUS_DONE || compilation->diagnostics.error_count)
        fail_job(job, status == STATUS_FAULT ? OUTCOME_FAULT : OUTCOME_FAILED, compilation->diagnostics.text);
    else if (report->outcome == OUTCOME_COMPILED || report->outcome == OUTCOME_CACHED)
        deliver_products(job);
    WireWriter body = {&compilation->arena};
    put_report(&body, report);
    send_message(job->worker->parent, MESSAGE_REPORT, body.bytes);
    compilation_close(compilation);
}

static void run_task(Worker *worker, const Orders *orders) {
    vec_each(order, orders)
        run_job(&(Job){worker, order, .report = {order->job, order->request}});
}

Status serve_parent(void) {
    static Worker worker; // the process ends with it
    on_crash(NULL);       // the parent reports one, with the permutation
    worker = (Worker){channel_to_parent(), .inputs = {&worker.arena, ask_through_parent, &worker}};
    for (WireReader task = {0};;) {
        Arena scratch = {0};
        bool has_task = receive_message(&scratch, worker.parent, &task) == MESSAGE_TASK;
        Orders orders = has_task ? take_task(&scratch, &task) : (Orders){0};
        if (!task.is_broken)
            run_task(&worker, &orders);
        arena_free(&scratch);
        if (task.is_broken)
            return fail(STATUS_FAULT, "the build was started by another build of Kiln");
        if (!has_task)
            return STATUS_DONE;
    }
}
