#include "tools/build/coordinator.h"

#include "support/platform/system.h"
#include "tools/build/messages.h"

#include <errno.h>
#include <string.h>

// Messages come in the order of the jobs, so a longer stretch would hold them back.
enum { MOST_WORKERS = 256, LONGEST_STRETCH = 64 };

// Time counts in short steps, so that a build that was suspended does not time out.
#define LONGEST_WAIT 0.25

typedef struct Worker {
    Process process;
    WordVec jobs;     // of its task, the one at hand last
    double seconds;   // spent on that one
    JobRange stretch; // its next jobs
} Worker;

typedef struct Coordinator {
    Ledger *ledger;
    Distcc *distcc;
    Arena arena;
    const char *program;
    Vec(Worker) workers;
    uint32_t dealt;  // the jobs before this have been in a stretch
    int start_error; // an errno
} Coordinator;

// Neighbours in a manifest have the same headers, so each worker gets a stretch of them. In the end it takes
// the far half of another's.
static JobRange next_stretch(Coordinator *coordinator) {
    uint32_t first = coordinator->dealt, left = coordinator->ledger->jobs->count - first;
    if (left) {
        uint32_t share = (coordinator->ledger->jobs->count - 1) / coordinator->workers.count + 1;
        share = share < LONGEST_STRETCH ? share : LONGEST_STRETCH;
        coordinator->dealt += share < left ? share : left;
        return (JobRange){first, coordinator->dealt};
    }
    JobRange *longest = &coordinator->workers.items->stretch;
    vec_each(other, &coordinator->workers)
        if (other->stretch.end - other->stretch.first > longest->end - longest->first)
            longest = &other->stretch;
    JobRange half = {(longest->first + longest->end) / 2, longest->end};
    longest->end = half.first;
    return half;
}

static Orders next_orders(Coordinator *coordinator, Arena *scratch, Worker *worker, Queue queue) {
    Jobs *jobs = coordinator->ledger->jobs;
    while (queue == jobs->first_queue) {
        Orders orders = take_jobs_within(scratch, jobs, queue, &worker->stretch);
        if (orders.count)
            return orders;
        worker->stretch = next_stretch(coordinator);
        if (worker->stretch.first == worker->stretch.end)
            break;
    }
    return take_jobs(scratch, jobs, queue);
}

static void assign_task(Coordinator *coordinator, Arena *scratch, Worker *worker) {
    Jobs *jobs = coordinator->ledger->jobs;
    Queue queue = jobs->queued[QUEUE_LOCAL] ? QUEUE_LOCAL : QUEUE_LOOK_UP;
    if (!jobs->queued[queue])
        return;
    if (!worker->process.id && !start_worker(&worker->process, coordinator->program)) {
        coordinator->start_error = errno;
        return;
    }
    Orders orders = next_orders(coordinator, scratch, worker, queue);
    for (uint32_t i = orders.count; i-- > 0;)
        vec_push(&coordinator->arena, &worker->jobs, orders.items[i].job);
    worker->seconds = 0;
    send_task(scratch, worker->process.channel, &orders);
}

static void abandon_task(Coordinator *coordinator, Worker *worker, Outcome outcome, const char *message) {
    ledger_fail(coordinator->ledger, vec_pop(&worker->jobs), outcome, message, outcome == OUTCOME_FAILED);
    while (worker->jobs.count)
        queue_job(coordinator->ledger->jobs, vec_pop(&worker->jobs), QUEUE_LOCAL);
}

static void report_crash(Coordinator *coordinator, Arena *scratch, Worker *worker) {
    ProcessEnd end = process_finish(&worker->process);
    abandon_task(coordinator, worker, OUTCOME_FAULT,
                 arena_printf(scratch, "kiln: error: internal fault: the compiler crashed (%s)\n",
                              end.crash ? end.crash : "it exited"));
}

static void stop_if_late(Coordinator *coordinator, Arena *scratch, Worker *worker) {
    const Jobs *jobs = coordinator->ledger->jobs;
    uint32_t timeout = jobs->plan->request.build.timeout;
    if (!worker->jobs.count || !timeout || worker->seconds < timeout)
        return;
    process_kill(&worker->process);
    process_finish(&worker->process);
    abandon_task(coordinator, worker, OUTCOME_FAILED,
                 arena_printf(scratch,
                              "%s: error: the compilation timed out after %u s; --timeout sets that\n",
                              job_order(scratch, jobs, vec_last(&worker->jobs)).path, timeout));
}

static void serve(Coordinator *coordinator, Arena *scratch, Worker *worker) {
    Ledger *ledger = coordinator->ledger;
    Channel channel = worker->process.channel;
    WireReader body;
    switch (receive_message(scratch, channel, &body)) {
    case MESSAGE_QUESTION: answer_question(scratch, channel, ledger->jobs->journal->inputs, &body); break;
    case MESSAGE_CLAIM:
        send_verdict(channel, ledger_claim(ledger, vec_last(&worker->jobs), take_claim(&body)));
        break;
    case MESSAGE_REPORT: {
        Report report = take_report(&body);
        worker->jobs.count--;
        worker->seconds = 0;
        if (coordinator->distcc)
            learn_includes(scratch, &coordinator->distcc->packer, &report);
        ledger_take_report(ledger, &report);
        break;
    }
    default: report_crash(coordinator, scratch, worker);
    }
}

// Returns whether anything was running.
static bool take_turn(Coordinator *coordinator, Arena *scratch) {
    ProcessVec running = {0};
    if (coordinator->distcc)
        distcc_send_batches(coordinator->distcc, scratch, &running);
    vec_each(worker, &coordinator->workers) {
        if (!worker->jobs.count)
            assign_task(coordinator, scratch, worker);
        if (worker->jobs.count)
            vec_push(scratch, &running, &worker->process);
    }
    if (!running.count)
        return false;
    double start = monotonic_seconds();
    wait_for_news(scratch, &running, LONGEST_WAIT);
    double waited = monotonic_seconds() - start;
    vec_each(worker, &coordinator->workers) {
        worker->seconds += waited < 2 * LONGEST_WAIT ? waited : LONGEST_WAIT;
        if (worker->jobs.count && worker->process.has_news)
            serve(coordinator, scratch, worker);
        stop_if_late(coordinator, scratch, worker);
    }
    if (coordinator->distcc)
        distcc_take_results(coordinator->distcc);
    return true;
}

void run_jobs(Ledger *ledger, Distcc *distcc) {
    Coordinator coordinator = {ledger, distcc};
    const Jobs *jobs = ledger->jobs;
    uint32_t count = jobs->plan->request.build.jobs ? jobs->plan->request.build.jobs : core_count();
    coordinator.program = worker_program(&coordinator.arena, jobs->needs_full_build);
    while (coordinator.workers.count < count && coordinator.workers.count < MOST_WORKERS)
        vec_push(&coordinator.arena, &coordinator.workers, {0});
    for (bool is_busy = true; is_busy;) {
        Arena scratch = {0};
        is_busy = take_turn(&coordinator, &scratch);
        arena_free(&scratch);
    }
    if (jobs->queued[QUEUE_LOCAL] || jobs->queued[QUEUE_LOOK_UP])
        fail(STATUS_BAD_INPUT, "cannot start %s: %s", coordinator.program, strerror(coordinator.start_error));
    vec_each(worker, &coordinator.workers)
        if (worker->process.id)
            process_finish(&worker->process);
    arena_free(&coordinator.arena);
}
