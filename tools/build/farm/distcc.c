#include "tools/build/farm/distcc.h"

#include "support/files.h"
#include "support/platform/file_system.h"
#include "tools/build/outputs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHIPMENTS = 512, MOST_ATTEMPTS = 3, BATCHES_FOR_A_SLOT = 2 };

typedef struct Shipment {
    Arena arena;
    Process process;
    WordVec jobs;
    const char *batch, *results;
    Bytes log; // of the last attempt
    uint32_t attempts;
} Shipment;

static bool start_distcc(Distcc *distcc, Arena *arena, Process *process, StringVec arguments) {
    return process_start(arena, process, &(Invocation){arguments, distcc->settings, .sends_errors = true});
}

// Returns whether there was more.
static bool read_log(Arena *arena, const Process *process, Bytes *log) {
    char text[BUFSIZ];
    size_t size = channel_receive(process->channel, text, sizeof text);
    bytes_append(arena, log, text, size);
    return size > 0;
}

const char *distcc_open(Distcc *distcc, Ledger *ledger) {
    Arena *arena = &distcc->arena;
    const char *hosts = ledger->jobs->plan->request.build.distcc_hosts;
    distcc->packer = packer_open(arena, ledger);
    const char *settings[] = {
        arena_printf(arena, "DISTCC_HOSTS=%s", hosts),
        "DISTCC_FALLBACK=0",         // jobs come back here, where they share the cores with others
        "DISTCC_PAUSE_TIME_MSEC=20", // before it looks again for a free host
        search_path_setting(arena, path_folder(arena, installed_path(arena, "bin/kiln"))), // for `localhost`
    };
    add_words(arena, &distcc->settings, &(StringVec){settings, COUNT_OF(settings)});
    Process process;
    Bytes log = {0};
    if (!start_distcc(distcc, arena, &process, (StringVec){(const char *[]){"distcc", "-j"}, 2}))
        return arena_printf(arena, "cannot run distcc: %s", strerror(errno));
    while (read_log(arena, &process, &log))
        continue;
    unsigned long slots = process_finish(&process).status == 0 ? strtoul(log.items, NULL, 10) : 0;
    if (!slots)
        return arena_printf(arena, "distcc finds no host in '%s'\n%.*s", hosts, (int)strcspn(log.items, "\n"),
                            log.items);
    while (distcc->shipments.count < slots && distcc->shipments.count < MOST_SHIPMENTS)
        vec_push(arena, &distcc->shipments, {0});
    return NULL;
}

static bool attempt(Distcc *distcc, Shipment *shipment) {
    const char *arguments[] = {"distcc", "kiln-worker", "-c", shipment->batch, "-o", shipment->results};
    shipment->attempts++;
    shipment->log = (Bytes){0};
    return start_distcc(distcc, &shipment->arena, &shipment->process,
                        (StringVec){arguments, COUNT_OF(arguments)});
}

static void note_failure(Distcc *distcc, const char *failure) {
    if (!distcc->failure)
        distcc->failure = arena_strdup(&distcc->arena, failure);
}

// What the farm left undone is done here.
static void close_shipment(Distcc *distcc, Shipment *shipment) {
    Jobs *jobs = distcc->packer.ledger->jobs;
    vec_each(job, &shipment->jobs)
        if (jobs->items[*job].outcome == OUTCOME_PENDING)
            queue_job(jobs, *job, QUEUE_LOCAL);
    remove_file(shipment->batch);
    remove_file(shipment->results);
    arena_free(&shipment->arena);
    *shipment = (Shipment){0};
}

static void send_batch(Distcc *distcc, Shipment *shipment, uint32_t size) {
    Arena *arena = &shipment->arena, scratch = {0};
    const char *stem =
        arena_printf(arena, "%s/%td", distcc->packer.folder, shipment - distcc->shipments.items);
    shipment->batch = arena_printf(arena, "%s" BATCH_EXTENSION, stem);
    shipment->results = arena_printf(arena, "%s" RESULTS_EXTENSION, stem);
    WordVec packed = {0};
    Bytes batch = pack_batch(&scratch, &distcc->packer, size, &packed);
    shipment->jobs =
        (WordVec){arena_copy(arena, packed.items, packed.count * sizeof(uint32_t)), packed.count};
    if (!update_file(arena, shipment->batch, batch.items, batch.count) || !attempt(distcc, shipment)) {
        note_failure(distcc, arena_printf(arena, "%s: %s\n", shipment->batch, strerror(errno)));
        close_shipment(distcc, shipment);
    }
    arena_free(&scratch);
}

// Batches shrink towards the end, so that the hosts finish together.
void distcc_send_batches(Distcc *distcc, Arena *scratch, ProcessVec *running) {
    const uint32_t *queued = distcc->packer.ledger->jobs->queued;
    vec_each(shipment, &distcc->shipments) {
        while (!shipment->process.id && queued[QUEUE_FARM]) {
            uint32_t size = batch_size(queued[QUEUE_FARM] + queued[QUEUE_LOOK_UP],
                                       BATCHES_FOR_A_SLOT * distcc->shipments.count);
            if (queued[QUEUE_FARM] < size && queued[QUEUE_LOOK_UP])
                break;
            send_batch(distcc, shipment, size);
        }
        if (shipment->process.id)
            vec_push(scratch, running, &shipment->process);
    }
}

void distcc_take_results(Distcc *distcc) {
    vec_each(shipment, &distcc->shipments) {
        if (!shipment->process.has_news || read_log(&shipment->arena, &shipment->process, &shipment->log))
            continue;
        if (process_finish(&shipment->process).status == 0) {
            take_results(&distcc->packer, shipment->results);
            close_shipment(distcc, shipment);
            continue;
        }
        note_failure(distcc, shipment->log.items);
        if (shipment->attempts == MOST_ATTEMPTS || !attempt(distcc, shipment))
            close_shipment(distcc, shipment);
    }
}

void distcc_close(Distcc *distcc) {
    if (distcc->failure)
        fprintf(stderr,
                "kiln: warning: a batch had to be compiled elsewhere, since its host failed now or in the "
                "last minute. distcc said:\n%s",
                distcc->failure);
    if (distcc->packer.sent)
        printf("distcc compiled %u of the %u jobs that it was given\n", distcc->packer.taken,
               distcc->packer.sent);
    remove_file(distcc->packer.folder);
    arena_free(&distcc->arena);
}
