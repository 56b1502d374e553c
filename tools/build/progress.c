#include "tools/build/progress.h"

#include "support/platform/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_BETWEEN_DRAWINGS 0.05
enum { BAR_WIDTH = 40 };

Progress progress_start(const Jobs *jobs, double start) {
    const char *terminal = getenv("TERM");
    Progress progress = {
        jobs, is_terminal(standard_stream(STANDARD_OUTPUT)) && !(terminal && strcmp(terminal, "dumb") == 0),
        .start = start};
    for (uint32_t i = 0; i < jobs->count; i++)
        progress.total += jobs->items[i].outcome == OUTCOME_PENDING;
    return progress;
}

static void erase_bar(Progress *progress) {
    if (progress->has_terminal)
        fputs("\r\033[K", stdout);
    fflush(stdout);
    progress->last_drawn = 0;
}

static void draw_bar(Progress *progress) {
    double now = monotonic_seconds();
    if (now - progress->last_drawn < SECONDS_BETWEEN_DRAWINGS)
        return;
    progress->last_drawn = now;
    fputs("\r[", stdout);
    for (uint64_t i = 0; i < BAR_WIDTH; i++)
        putchar(i < (uint64_t)progress->done * BAR_WIDTH / progress->total ? '#' : ' ');
    printf("] %u/%u", progress->done, progress->total);
    fflush(stdout);
}

static void note_time(Progress *progress, uint32_t job, double seconds) {
    for (size_t i = 0; i < SLOWEST_SHOWN; i++)
        if (seconds > progress->slowest[i].seconds) {
            memmove(progress->slowest + i + 1, progress->slowest + i,
                    (SLOWEST_SHOWN - 1 - i) * sizeof *progress->slowest);
            progress->slowest[i].job = job;
            progress->slowest[i].seconds = seconds;
            return;
        }
}

// A mistake in a header would otherwise be spelled out for every permutation.
static void print_job_messages(Progress *progress, Arena *scratch, uint32_t job) {
    Outcome outcome = progress->jobs->items[job].outcome;
    Note note = journal_note(progress->jobs->journal, progress->jobs->items[job].note);
    if (!*note.first_messages && !*note.messages)
        return;
    const char *messages = arena_printf(scratch, "%s%s", note.first_messages, note.messages);
    Digest digest = digest_of(messages, strlen(messages));
    bool is_repeat = outcome != OUTCOME_FAULT && keymap_get_number(&progress->shown, &digest, sizeof digest);
    keymap_put_number(&progress->arena, &progress->shown, &digest, sizeof digest, true);
    if (is_repeat && outcome != OUTCOME_FAILED)
        return;
    JobSpec spec = job_spec_of(scratch, progress->jobs->plan, job);
    StringVec arguments = job_arguments(scratch, &spec);
    const char *context = outcome == OUTCOME_FAULT ? "note: this is a fault of Kiln's own; to reproduce it"
                          : is_repeat              ? "error: the same errors as above, in the permutation"
                                                   : "note: in the permutation";
    erase_bar(progress);
    fprintf(stderr, "%s%s:%u: %s: kiln compile %s\n", is_repeat ? "" : messages,
            spec.permutation.location.file, spec.permutation.location.line, context,
            shell_words(scratch, &arguments));
}

static void print_messages_in_order(Progress *progress, bool is_over) {
    const Jobs *jobs = progress->jobs;
    for (; progress->next_messages < jobs->count; progress->next_messages++) {
        const JobState *job = &jobs->items[progress->next_messages];
        if (!is_over && (job->outcome == OUTCOME_PENDING || job->outcome == OUTCOME_WAITING))
            return;
        Arena scratch = {0};
        print_job_messages(progress, &scratch, progress->next_messages);
        arena_free(&scratch);
    }
}

void progress_report(Progress *progress, uint32_t job, double seconds) {
    static const char *const NOTES[OUTCOME_COUNT] = {
        [OUTCOME_COMPILED] = "",      [OUTCOME_CACHED] = " (cached)", [OUTCOME_SHARED] = " (shared)",
        [OUTCOME_FAILED] = " FAILED", [OUTCOME_FAULT] = " FAILED",
    };
    Arena scratch = {0};
    JobSpec spec = job_spec_of(&scratch, progress->jobs->plan, job);
    Outcome outcome = progress->jobs->items[job].outcome;
    progress->done++;
    if (outcome == OUTCOME_COMPILED)
        note_time(progress, job, seconds);
    if (!progress->has_terminal)
        printf("[%u/%u] %s%s\n", progress->done, progress->total, spec.file, NOTES[outcome]);
    if (job < progress->next_messages && outcome >= OUTCOME_FAILED) // on a second run
        print_job_messages(progress, &scratch, job);
    print_messages_in_order(progress, false);
    if (progress->has_terminal)
        draw_bar(progress);
    else
        fflush(stdout);
    arena_free(&scratch);
}

Status progress_finish(Progress *progress) {
    const Jobs *jobs = progress->jobs;
    uint32_t counts[OUTCOME_COUNT] = {0};
    for (uint32_t i = 0; i < jobs->count; i++)
        counts[jobs->items[i].outcome]++;
    uint32_t failed =
        counts[OUTCOME_FAILED] + counts[OUTCOME_FAULT] + counts[OUTCOME_PENDING] + counts[OUTCOME_WAITING];
    print_messages_in_order(progress, true);
    erase_bar(progress);
    printf("%u outputs in %.2f s: %u compiled, %u shared, %u cached, %u up to date, %u failed\n",
           jobs->count - counts[OUTCOME_SKIPPED], monotonic_seconds() - progress->start,
           counts[OUTCOME_COMPILED], counts[OUTCOME_SHARED], counts[OUTCOME_CACHED], counts[OUTCOME_CURRENT],
           failed);
    Arena scratch = {0};
    for (size_t i = 0; i < SLOWEST_SHOWN && progress->slowest[i].seconds > 0; i++)
        printf("%s%9.1f ms  %s\n", i ? "" : "Slowest:\n", progress->slowest[i].seconds * 1e3,
               job_spec_of(&scratch, jobs->plan, progress->slowest[i].job).file);
    arena_free(&scratch);
    arena_free(&progress->arena);
    return counts[OUTCOME_FAULT] ? STATUS_FAULT : failed ? STATUS_BAD_INPUT : STATUS_DONE;
}
