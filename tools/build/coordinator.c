#include "tools/build/coordinator.h"

#include "support/files.h"
#include "tools/build/outputs.h"
#include "tools/build/worker.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORKERS = 512 };

typedef struct WorkerProcess {
    pid_t id; // or 0
    int socket;
    uint32_t first_job, targets; // its task; a bit is cleared as each job ends
} WorkerProcess;

typedef struct Coordinator {
    Jobs *jobs;
    Progress *progress;
    Arena arena;
    WorkerProcess *workers;
    uint32_t worker_count;
    DigestIndex by_key;
    uint32_t next_job; // no job before it is pending without a worker
    bool *is_assigned; // by job
    bool has_warned_of_cache;
} Coordinator;

static void requeue(Coordinator *coordinator, uint32_t job) {
    coordinator->jobs->items[job].outcome = OUTCOME_PENDING;
    coordinator->is_assigned[job] = false;
    coordinator->next_job = job < coordinator->next_job ? job : coordinator->next_job;
}

static void record(Coordinator *coordinator, Arena *scratch, uint32_t number, double seconds,
                   const char *messages) {
    const Jobs *jobs = coordinator->jobs;
    const JobState *job = &jobs->items[number];
    if (job_has_output(job))
        journal_add(jobs->journal, job->output, job->request, job->inputs,
                    job_spec_of(scratch, jobs->plan, number).path);
    progress_report(coordinator->progress, number, seconds, messages);
}

// Where that fails, the job compiles for itself and so gets messages of its own.
static void share_result(Coordinator *coordinator, uint32_t first, uint32_t waiting) {
    Jobs *jobs = coordinator->jobs;
    Arena scratch = {0};
    Bytes output;
    if (job_has_output(&jobs->items[first]) &&
        read_file(&scratch, job_spec_of(&scratch, jobs->plan, first).path, &output) &&
        update_file(&scratch, job_spec_of(&scratch, jobs->plan, waiting).path, output.items, output.count)) {
        jobs->items[waiting].outcome = OUTCOME_SHARED;
        record(coordinator, &scratch, waiting, 0, "");
    } else {
        jobs->items[waiting].works_alone = true;
        requeue(coordinator, waiting);
    }
    arena_free(&scratch);
}

static void wait_for_result(Coordinator *coordinator, uint32_t number) {
    JobState *items = coordinator->jobs->items;
    uint32_t first = *digest_slot(&coordinator->by_key, items[number].key) - 1;
    if (items[first].outcome != OUTCOME_PENDING) {
        share_result(coordinator, first, number);
        return;
    }
    items[number].next_waiting = items[first].next_waiting;
    items[first].next_waiting = number + 1;
}

static void end_job(Coordinator *coordinator, Arena *scratch, WorkerProcess *worker, uint32_t number,
                    Outcome outcome, double seconds, const char *messages) {
    JobState *items = coordinator->jobs->items;
    worker->targets &= ~(1U << (number - worker->first_job));
    items[number].outcome = outcome;
    if (outcome == OUTCOME_WAITING) {
        wait_for_result(coordinator, number);
        return;
    }
    record(coordinator, scratch, number, seconds, messages);
    while (items[number].next_waiting) {
        uint32_t waiting = items[number].next_waiting - 1;
        items[number].next_waiting = items[waiting].next_waiting;
        items[waiting].next_waiting = 0;
        share_result(coordinator, number, waiting);
    }
}

static void take_report(Coordinator *coordinator, Arena *scratch, WorkerProcess *worker,
                        const Message *message) {
    const Jobs *jobs = coordinator->jobs;
    JobReport report;
    memcpy(&report, message->body.items, sizeof report);
    const char *paths = message->body.items + sizeof report;
    if (report.cache_error && !coordinator->has_warned_of_cache)
        fprintf(stderr, "%s: warning: cannot write to the cache: %s\n", jobs->plan->request.build.cache,
                strerror(report.cache_error));
    coordinator->has_warned_of_cache |= report.cache_error != 0;
    if (message->value < OUTCOME_FAILED)
        jobs->items[message->number].inputs = journal_add_inputs(jobs->journal, paths, report.paths_size);
    end_job(coordinator, scratch, worker, message->number, message->value, report.seconds,
            paths + report.paths_size);
}

// The first job to name a result compiles it.
static bool grant_claim(Coordinator *coordinator, const Message *message) {
    JobState *job = &coordinator->jobs->items[message->number];
    if (job->works_alone)
        return true;
    memcpy(&job->key, message->body.items, sizeof job->key);
    uint32_t *first = digest_slot(&coordinator->by_key, job->key);
    *first = *first ? *first : message->number + 1;
    return *first == message->number + 1;
}

static int stop_worker(WorkerProcess *worker) {
    int status = 0;
    close(worker->socket);
    while (waitpid(worker->id, &status, 0) < 0 && errno == EINTR)
        continue;
    worker->id = 0;
    return status;
}

static void report_crash(Coordinator *coordinator, Arena *scratch, WorkerProcess *worker) {
    int status = stop_worker(worker);
    const char *message = arena_printf(scratch, "kiln: error: internal fault: the compiler crashed (%s)\n",
                                       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    end_job(coordinator, scratch, worker, worker->first_job + __builtin_ctz(worker->targets), OUTCOME_FAULT,
            0, message);
    for (; worker->targets; worker->targets &= worker->targets - 1)
        requeue(coordinator, worker->first_job + __builtin_ctz(worker->targets));
}

// If an answer cannot be sent, the next reception fails too.
static void serve(Coordinator *coordinator, WorkerProcess *worker) {
    Arena scratch = {0};
    Message message;
    if (!receive_message(&scratch, worker->socket, &message)) {
        report_crash(coordinator, &scratch, worker);
    } else if (message.kind == MESSAGE_OPEN) {
        const InputFile *file = input_file(coordinator->jobs->journal->inputs, message.body.items);
        send_message(worker->socket, (Message){MESSAGE_FILE, (uint32_t)file->error, .body = file->content});
    } else if (message.kind == MESSAGE_CLAIM) {
        send_message(worker->socket, (Message){MESSAGE_VERDICT, .value = grant_claim(coordinator, &message)});
    } else {
        take_report(coordinator, &scratch, worker, &message);
    }
    arena_free(&scratch);
}

static bool start_worker(Coordinator *coordinator, WorkerProcess *worker) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return false;
    fflush(stdout);
    pid_t id = fork();
    if (id == 0) {
        close(sockets[0]);
        for (uint32_t i = 0; i < coordinator->worker_count; i++)
            if (coordinator->workers[i].id)
                close(coordinator->workers[i].socket);
        run_worker(coordinator->jobs->plan, sockets[1]);
    }
    close(sockets[1]);
    if (id < 0)
        close(sockets[0]);
    *worker = (WorkerProcess){id < 0 ? 0 : id, sockets[0]};
    return id > 0;
}

static bool is_open_job(const Coordinator *coordinator, uint32_t job) {
    return coordinator->jobs->items[job].outcome == OUTCOME_PENDING && !coordinator->is_assigned[job];
}

static void assign_task(Coordinator *coordinator, WorkerProcess *worker) {
    const Jobs *jobs = coordinator->jobs;
    while (coordinator->next_job < jobs->count && !is_open_job(coordinator, coordinator->next_job))
        coordinator->next_job++;
    if (coordinator->next_job == jobs->count || (!worker->id && !start_worker(coordinator, worker)))
        return;
    uint32_t target_count = jobs->plan->targets.count;
    worker->first_job = coordinator->next_job / target_count * target_count;
    for (uint32_t target = 0; target < target_count; target++)
        if (is_open_job(coordinator, worker->first_job + target)) {
            coordinator->is_assigned[worker->first_job + target] = true;
            worker->targets |= 1U << target;
        }
    send_message(worker->socket, (Message){MESSAGE_TASK, worker->first_job, worker->targets});
}

static uint32_t count_workers(const Plan *plan) {
    cpu_set_t cores;
    uint32_t count = plan->request.build.jobs;
    if (!count)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
    return count < MOST_WORKERS ? count : MOST_WORKERS;
}

void run_jobs(Jobs *jobs, Progress *progress) {
    Coordinator coordinator = {jobs, progress, .worker_count = count_workers(jobs->plan)};
    Arena *arena = &coordinator.arena;
    WorkerProcess *workers = coordinator.workers =
        arena_array(arena, WorkerProcess, coordinator.worker_count);
    struct pollfd *waits = arena_array(arena, struct pollfd, coordinator.worker_count);
    coordinator.by_key = digest_index(arena, &jobs->items->key, sizeof(JobState), jobs->count);
    coordinator.is_assigned = arena_array(arena, bool, jobs->count);
    for (bool is_busy = true; is_busy;) {
        is_busy = false;
        for (uint32_t i = 0; i < coordinator.worker_count; i++) {
            if (!workers[i].targets)
                assign_task(&coordinator, &workers[i]);
            waits[i] = (struct pollfd){workers[i].targets ? workers[i].socket : -1, POLLIN};
            is_busy |= workers[i].targets != 0;
        }
        if (!is_busy || poll(waits, coordinator.worker_count, -1) < 0)
            continue;
        for (uint32_t i = 0; i < coordinator.worker_count; i++)
            if (waits[i].revents)
                serve(&coordinator, &workers[i]);
    }
    if (coordinator.next_job < jobs->count)
        fail(STATUS_BAD_INPUT, "cannot start a process: %s", strerror(errno));
    for (uint32_t i = 0; i < coordinator.worker_count; i++)
        if (workers[i].id)
            stop_worker(&workers[i]);
    arena_free(arena);
}
