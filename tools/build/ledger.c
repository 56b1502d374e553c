#include "tools/build/ledger.h"

#include "tools/build/products.h"

#include <stdio.h>
#include <string.h>

Ledger ledger_open(Arena *arena, Jobs *jobs, Progress *progress) {
    for (uint32_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].outcome == OUTCOME_PENDING)
            queue_job(jobs, i, jobs->first_queue);
    return (Ledger){jobs, progress,
                    digest_index(arena, &jobs->items->claimed, sizeof(JobState), jobs->count)};
}

bool ledger_claim(Ledger *ledger, uint32_t number, ResultKeys keys) {
    JobState *job = &ledger->jobs->items[number];
    job->exact = keys.exact;
    if (job->claim == CLAIM_NOTHING)
        return true;
    job->claimed = job->claim == CLAIM_TOKENS ? keys.tokens : keys.exact;
    uint32_t *first = digest_slot(&ledger->by_claim, job->claimed);
    if (*first) {
        job->awaited = *first - 1;
        return false;
    }
    *first = number + 1;
    job->claim = CLAIM_NOTHING;
    return true;
}

static void settle(Ledger *ledger, uint32_t number, Outcome outcome, const Note *note, double seconds) {
    Jobs *jobs = ledger->jobs;
    JobState *job = &jobs->items[number];
    job->outcome = outcome;
    job->note = journal_add_note(jobs->journal, note);
    if (job_has_output(job) && !digests_equal(job->inputs, (Digest){0})) {
        Arena scratch = {0};
        Order order = job_order(&scratch, jobs, number);
        StringVec paths = own_paths(&scratch, &order);
        journal_add(jobs->journal,
                    (JournalRecord){job->output, job->request, job->inputs, job->note, stamps_of(&paths)});
        arena_free(&scratch);
    }
    progress_report(ledger->progress, number, seconds);
}

static bool copy_products(Jobs *jobs, uint32_t from, uint32_t to) {
    Arena scratch = {0};
    Order source = job_order(&scratch, jobs, from), copy = job_order(&scratch, jobs, to);
    Products products = {0};
    bool is_copied = read_products(&scratch, &source, &products) &&
                     !write_products(&scratch, &copy, &products, jobs->journal->inputs);
    arena_free(&scratch);
    return is_copied;
}

// A job that cannot take the result compiles, and so gets messages of its own.
static void share_result(Ledger *ledger, uint32_t number) {
    Jobs *jobs = ledger->jobs;
    JobState *job = &jobs->items[number];
    const JobState *first = &jobs->items[job->awaited];
    Note note = journal_note(jobs->journal, first->note);
    note.first_messages = journal_note(jobs->journal, job->note).first_messages;
    if (job_has_output(first) && *note.messages && !digests_equal(first->exact, job->exact)) {
        job->claim = job->claim == CLAIM_TOKENS ? CLAIM_EXACT : CLAIM_NOTHING;
        queue_job(jobs, number, jobs->first_queue);
    } else if (job_has_output(first) && copy_products(jobs, job->awaited, number)) {
        settle(ledger, number, OUTCOME_SHARED, &note, 0);
    } else {
        job->claim = CLAIM_NOTHING;
        queue_job(jobs, number, QUEUE_LOCAL);
    }
}

// Returns one more than the number of the next job that waits for `first`, or 0.
static uint32_t pop_waiting(JobState *items, uint32_t first) {
    uint32_t next = items[first].next_waiting;
    if (next) {
        items[first].next_waiting = items[next - 1].next_waiting;
        items[next - 1].next_waiting = 0;
    }
    return next;
}

static void wait_for_result(Ledger *ledger, uint32_t number, const Note *note) {
    JobState *job = &ledger->jobs->items[number], *first = &ledger->jobs->items[job->awaited];
    job->outcome = OUTCOME_WAITING;
    job->note = journal_add_note(ledger->jobs->journal, note);
    if (first->outcome != OUTCOME_PENDING) {
        share_result(ledger, number);
        return;
    }
    job->next_waiting = first->next_waiting;
    first->next_waiting = number + 1;
}

void ledger_take_report(Ledger *ledger, const Report *report) {
    Jobs *jobs = ledger->jobs;
    if (report->cache_error && !ledger->has_warned_of_cache)
        fprintf(stderr, "%s: warning: cannot write to the cache: %s\n", jobs->plan->request.build.cache,
                strerror(report->cache_error));
    ledger->has_warned_of_cache |= report->cache_error != 0;
    if (report->outcome == OUTCOME_PENDING) {
        queue_job(jobs, report->job, QUEUE_FARM);
        return;
    }
    Note note = {report->first_messages.items, report->products.messages.items, report->products.pdb_name,
                 report->pdb_digest};
    if (report->outcome < OUTCOME_FAILED)
        jobs->items[report->job].inputs = journal_add_inputs(jobs->journal, report->questions);
    if (report->outcome == OUTCOME_WAITING) {
        wait_for_result(ledger, report->job, &note);
        return;
    }
    settle(ledger, report->job, report->outcome, &note, report->microseconds * 1e-6);
    for (uint32_t next; (next = pop_waiting(jobs->items, report->job));)
        share_result(ledger, next - 1);
}

void ledger_fail(Ledger *ledger, uint32_t job, Outcome outcome, const char *message, bool is_lasting) {
    settle(ledger, job, outcome, &(Note){message, ""}, 0);
    for (uint32_t next; (next = pop_waiting(ledger->jobs->items, job));)
        if (is_lasting)
            settle(ledger, next - 1, outcome, &(Note){message, ""}, 0);
        else
            share_result(ledger, next - 1);
}
