#include "frontends/hlsl/kept_work.h"

#include <stdlib.h>

// Readings of headers are never freed one by one, so at this size all starts anew.
enum { MOST_HEADER_BYTES = 64 << 20 };

static void forget_work(HlslWork *work) {
    forget_prefixes(&work->prefixes);
    arena_free(&work->arena);
    *work = (HlslWork){0};
}

static void close_work(void *work) {
    forget_work(work);
    free(work);
}

HlslWork *borrow_work(Module *module) {
    KeptWork *kept = module->kept_work;
    const Options *options = module->options;
    // The one prints pragmas among the tokens, and the other rewrites macros as they are used.
    if (!kept || options->preprocess_only || options->expands_pasted_arguments)
        return NULL;
    if (!kept->state)
        *kept = (KeptWork){calloc(1, sizeof(HlslWork)), close_work};
    HlslWork *work = kept->state;
    if (!work)
        return NULL;
    if (work->is_in_use || work->arena.size > MOST_HEADER_BYTES)
        forget_work(work);
    work->headers.arena = &work->arena;
    work->is_in_use = true;
    return work;
}

void return_work(HlslWork *work) {
    if (work)
        work->is_in_use = false;
}
