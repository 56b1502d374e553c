// A job that fails, crashes or never ends is left out of the results. The machine that sent it then runs it,
// and reports it.
#include "tools/build/farm/batch_command.h"

#include "tools/build/farm/batch_disk.h"
#include "tools/build/messages.h"
#include "tools/build/worker.h"

#include <stdio.h>
#include <string.h>

static const char USAGE[] = "kiln worker -c BATCH -o RESULTS";

typedef struct Runner {
    Arena arena;
    Batch batch;
    Inputs disk;
    const char *program;
    Process process;
    KeyMap products; // by their key
    Results results;
} Runner;

static const Report *known_result(const Runner *runner, ResultKeys keys) {
    const Report *known = keymap_get(&runner->products, &keys.tokens, sizeof(Digest));
    return known ? known : keymap_get(&runner->products, &keys.exact, sizeof(Digest));
}

static void keep_report(Runner *runner, Report report) {
    if (report.outcome == OUTCOME_WAITING) {
        const Report *known = known_result(runner, report.keys);
        report.outcome = OUTCOME_SHARED;
        report.products = known->products;
        report.pdb_digest = known->pdb_digest;
    } else if (report.outcome == OUTCOME_COMPILED) {
        keymap_put(&runner->arena, &runner->products,
                   report.products.messages.count ? &report.keys.exact : &report.keys.tokens, sizeof(Digest),
                   arena_copy(&runner->arena, &report, sizeof report));
    } else {
        return;
    }
    put_result(&runner->results, report, digest_of_inputs(&runner->disk, report.questions));
}

static bool has_news_in_time(Runner *runner) {
    Process *process = &runner->process;
    if (runner->batch.timeout)
        wait_for_news(&runner->arena, &(ProcessVec){&process, 1}, runner->batch.timeout);
    return !runner->batch.timeout || process->has_news;
}

// Returns whether the process lives on.
static bool serve_task(Runner *runner, const Orders *orders) {
    Arena *arena = &runner->arena;
    Channel channel = runner->process.channel;
    send_task(arena, channel, orders);
    for (uint32_t due = orders->count; due;) {
        WireReader body;
        switch (has_news_in_time(runner) ? receive_message(arena, channel, &body) : MESSAGE_NONE) {
        case MESSAGE_QUESTION: answer_question(arena, channel, &runner->disk, &body); break;
        case MESSAGE_CLAIM: send_verdict(channel, !known_result(runner, take_claim(&body))); break;
        case MESSAGE_REPORT:
            keep_report(runner, take_report(&body));
            due--;
            break;
        default: return false;
        }
    }
    return true;
}

static void run_tasks(Runner *runner) {
    vec_each(orders, &runner->batch.tasks) {
        if (!runner->process.id && !start_worker(&runner->process, runner->program))
            return;
        if (!serve_task(runner, orders)) {
            process_kill(&runner->process);
            process_finish(&runner->process);
        }
    }
    if (runner->process.id)
        process_finish(&runner->process);
}

static Status run_batch(const char *path, const char *results_path) {
    static Runner runner; // the process ends with it
    Arena *arena = &runner.arena;
    Bytes content;
    if (!read_input(arena, path, &content))
        return STATUS_BAD_INPUT;
    const char *problem = read_batch(arena, content, &runner.batch);
    if (problem)
        return fail(STATUS_BAD_INPUT, "%s", problem);
    runner.disk = batch_as_disk(arena, &runner.batch);
    runner.program = worker_program(arena, runner.batch.needs_full_build);
    runner.results.writer.arena = arena;
    run_tasks(&runner);
    Bytes results = finish_results(&runner.results);
    return write_output(arena, results_path, results.items, results.count) ? STATUS_DONE : STATUS_BAD_INPUT;
}

int worker_command(int argc, char **argv) {
    if (argc == 1 && strcmp(argv[0], "--serve") == 0)
        return serve_parent();
    if (argc == 1 && strcmp(argv[0], "--help") == 0)
        return printf("usage: %s\n\nCompiles a batch for kiln build --distcc or --fastbuild.\n", USAGE) < 0;
    if (argc != 4 || strcmp(argv[0], "-c") != 0 || strcmp(argv[2], "-o") != 0)
        return fail(STATUS_BAD_USAGE, "a worker takes a batch and a file for its results\nusage: %s", USAGE);
    return run_batch(argv[1], argv[3]);
}
