#include "tools/build/worker.h"

#include "tools/build/cache.h"
#include "tools/build/channel.h"
#include "tools/build/outputs.h"
#include "tools/common/clock.h"

#include <errno.h>
#include <llvm-c/TargetMachine.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct Worker {
    const Plan *plan;
    int socket;
    Arena arena;
    KeptParse parse; // of the permutation at hand
    KeyMap files;    // the coordinator's answers, by path
} Worker;

typedef struct Job {
    Worker *worker;
    uint32_t number;
    Compilation compilation;
    JobSpec spec;
    Request request;
    Bytes paths;
    KeyMap has_path;
    Digest key;
    Outcome outcome;
    CacheEntry result;
} Job;

void hash_environment(Hasher *hasher, const Plan *plan, const TargetRow *target) {
    static const char *host;
    hash_bytes(hasher, &plan->program, sizeof plan->program);
    if (strcmp(target->name, "cpu") != 0)
        return;
    host = host ? host : LLVMGetHostCPUFeatures();
    hash_text(hasher, host);
}

static Message ask(Worker *worker, Arena *arena, Message question) {
    Message answer;
    if (!send_message(worker->socket, question) || !receive_message(arena, worker->socket, &answer))
        _exit(STATUS_DONE);
    return answer;
}

static bool read_through_coordinator(void *job_pointer, const char *path, const void **data, size_t *size) {
    Job *job = job_pointer;
    Worker *worker = job->worker;
    uint32_t length = (uint32_t)strlen(path);
    const Message *file = keymap_get(&worker->files, path, length);
    if (!file) {
        Message answer =
            ask(worker, &worker->arena, (Message){MESSAGE_OPEN, job->number, .body = {(char *)path, length}});
        keymap_put(&worker->arena, &worker->files, path, length,
                   file = arena_copy(&worker->arena, &answer, sizeof answer));
    }
    if (!keymap_get(&job->has_path, path, length)) {
        keymap_put(&job->compilation.arena, &job->has_path, path, length, file);
        bytes_append(&job->compilation.arena, &job->paths, path, length + 1);
    }
    *data = file->body.items;
    *size = file->body.count;
    errno = (int)file->number;
    return file->number == 0;
}

static Digest result_key(const Job *job, const void *tokens, size_t size) {
    Hasher hasher;
    hash_start(&hasher);
    hash_environment(&hasher, job->worker->plan, job->spec.target);
    hash_words(&hasher, &job->spec.words.others);
    hash_text(&hasher, job->spec.permutation.source);
    hash_bytes(&hasher, tokens, size);
    if (!job->request.options.debug_info)
        return hash_finish(&hasher);
    // Debug information holds lines, paths, sources and macros.
    hash_words(&hasher, &job->spec.words.preprocessor);
    vec_each(file, &job->compilation.sources.files) {
        hash_text(&hasher, (*file)->path);
        hash_bytes(&hasher, (*file)->data, (*file)->size);
    }
    return hash_finish(&hasher);
}

static bool has_result(void *job_pointer, const void *tokens, size_t size) {
    Job *job = job_pointer;
    Arena *arena = &job->compilation.arena;
    const char *cache = job->worker->plan->request.build.cache;
    job->key = result_key(job, tokens, size);
    if (!ask(job->worker, arena,
             (Message){MESSAGE_CLAIM, job->number, .body = {(char *)&job->key, sizeof job->key}})
             .value)
        job->outcome = OUTCOME_WAITING;
    else if (cache && cache_fetch(arena, cache, job->key, &job->result))
        job->outcome = OUTCOME_CACHED;
    return job->outcome != OUTCOME_PENDING;
}

static Status compile_job(Job *job) {
    Compilation *compilation = &job->compilation;
    StringVec arguments = job_arguments(&compilation->arena, &job->spec);
    job->request = default_request(IN_BUILD);
    const char *problem =
        parse_options(&compilation->arena, IN_BUILD, arguments.items, arguments.count, &job->request);
    const void *source = NULL;
    size_t size = 0;
    if (!problem && !read_through_coordinator(job, job->spec.permutation.path, &source, &size))
        problem = arena_printf(&compilation->arena, "cannot read '%s': %s", job->spec.permutation.path,
                               strerror(errno));
    if (problem) {
        report_error(&compilation->diagnostics, job->spec.permutation.location, "%s", problem);
        return STATUS_BAD_INPUT;
    }
    compilation->sources.reader = read_through_coordinator;
    compilation->sources.reader_user = job;
    compilation->sources.reader_follows_disk = true;
    bool has_own_options = job->spec.permutation.dxil_words.count || job->spec.permutation.spirv_words.count;
    bool shares_parse = !has_own_options && job->worker->plan->targets.count > 1;
    compilation->shortcut = (Shortcut){has_result, job, shares_parse ? &job->worker->parse : NULL};
    return compile(compilation, &job->request.options, source, size);
}

static void keep_result(Job *job, JobReport *report) {
    Compilation *compilation = &job->compilation;
    const char *cache = job->worker->plan->request.build.cache;
    if (job->outcome == OUTCOME_PENDING) {
        job->outcome = OUTCOME_COMPILED;
        job->result = (CacheEntry){compilation->diagnostics.text, compilation->output};
        if (cache && !cache_store(&compilation->arena, cache, job->key, job->result))
            report->cache_error = errno;
    }
    if (job->outcome == OUTCOME_WAITING ||
        update_file(&compilation->arena, job->spec.path, job->result.output.items, job->result.output.count))
        return;
    report_error(&compilation->diagnostics, (Location){job->spec.path}, "cannot write the file: %s",
                 strerror(errno));
    job->outcome = OUTCOME_FAILED;
}

static void run_job(Job *job) {
    Worker *worker = job->worker;
    uint32_t number = job->number;
    Arena *arena = &job->compilation.arena;
    double start = monotonic_seconds();
    compilation_open(&job->compilation);
    job->spec = job_spec_of(arena, worker->plan, number);
    Status status = compile_job(job);
    JobReport report = {monotonic_seconds() - start, job->paths.count};
    if (status == STATUS_DONE)
        keep_result(job, &report);
    else
        job->outcome = status == STATUS_FAULT ? OUTCOME_FAULT : OUTCOME_FAILED;
    Bytes body = {0}, messages = job->outcome >= OUTCOME_FAILED ? job->compilation.diagnostics.text
                                                                : job->result.messages;
    bytes_append(arena, &body, &report, sizeof report);
    bytes_append(arena, &body, job->paths.items, job->paths.count);
    bytes_append(arena, &body, messages.items, messages.count);
    if (!send_message(worker->socket, (Message){MESSAGE_DONE, number, job->outcome, body}))
        _exit(STATUS_DONE);
    module_close(&job->compilation.module);
}

// The jobs end together, because a later one may use the syntax tree of an earlier one.
static void run_task(Worker *worker, Arena *scratch, const Message *task) {
    uint32_t count = worker->plan->targets.count;
    Job *jobs = arena_array(scratch, Job, count);
    for (uint32_t target = 0; target < count; target++) {
        jobs[target] = (Job){worker, task->number + target};
        if (task->value >> target & 1)
            run_job(&jobs[target]);
    }
    if (worker->parse.tree)
        worker->parse.close(worker->parse.tree);
    worker->parse = (KeptParse){0};
    for (uint32_t target = 0; target < count; target++)
        compilation_close(&jobs[target].compilation);
}

void run_worker(const Plan *plan, int socket) {
    // The coordinator reports a crash, with the permutation.
    leave_crashes_to_the_system();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    Worker worker = {plan, socket};
    for (;;) {
        Arena scratch = {0};
        Message task;
        if (!receive_message(&scratch, socket, &task))
            _exit(STATUS_DONE);
        run_task(&worker, &scratch, &task);
        arena_free(&scratch);
    }
}
