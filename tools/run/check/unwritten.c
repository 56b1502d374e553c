// Keeps the origin of each byte of private and group-shared memory. targets/cpu/check/origins.c does so for
// values.
#include "tools/run/check/state.h"

#include <string.h>

#define NEVER_WRITTEN UINT32_MAX

// Past this many in one group, a read is known only by its variable.
enum { MOST_UNWRITTEN_READS = 1 << 18 };

void mark_unwritten(Checker *checker, const char *start, uint64_t size) {
    memset(checker->origins + (start - checker->scratch), 0xff, size * sizeof *checker->origins);
}

// NULL for memory that starts written.
static uint32_t *origins_in(const Checker *checker, const Touch *touch) {
    ObjectKind kind = checked_object(checker, touch->object)->kind;
    return kind == OBJECT_PRIVATE || kind == OBJECT_GROUP
               ? checker->origins + (touch->start - checker->scratch) + touch->offset
               : NULL;
}

static const UnwrittenRead *read_behind(const Checker *checker, uint32_t origin) {
    uint32_t first = checker->plan->objects.count + 1;
    return origin >= first ? &checker->unwritten_reads.items[origin - first] : NULL;
}

// What was read unwritten and put back, as the rest of a vector is, counts from the later read.
static uint32_t origin_on_reading(Checker *checker, const Touch *touch, uint64_t at, uint32_t kept) {
    if (kept != NEVER_WRITTEN) {
        const Touch *earlier = read_behind(checker, kept) ? &read_behind(checker, kept)->touch : NULL;
        if (!earlier || earlier->start + earlier->offset != touch->start + touch->offset + at ||
            earlier->site->access != ACCESS_READ)
            return kept;
    }
    if (checker->unwritten_reads.count == MOST_UNWRITTEN_READS)
        return touch->object + 1;
    vec_push(checker->arena, &checker->unwritten_reads, {*touch, checker->item});
    vec_last(&checker->unwritten_reads).touch.offset += at;
    return checker->plan->objects.count + checker->unwritten_reads.count;
}

void report_unwritten(Checker *checker, const Site *use, uint32_t origin, const char *effect) {
    const UnwrittenRead *read = read_behind(checker, origin);
    uint32_t object = read ? read->touch.object : origin - 1;
    Finding *finding = count_finding(checker, PROBLEM_UNWRITTEN, object, read ? read->touch.site : use, NULL);
    if (!finding)
        return;
    if (read) {
        finding->message =
            arena_printf(checker->arena, "%s is read before it is written, in %s",
                         touch_text(checker, &read->touch), own_work_item_text(checker, read->item));
        finding->note = arena_printf(checker->arena, "here the value %s", effect);
        finding->note_location = use->location;
        return;
    }
    finding->message =
        arena_printf(checker->arena, "%s is read before it is written, and here its value %s, in %s",
                     object_text(checker, object), effect, own_work_item_text(checker, checker->item));
    finding->note_location = checked_object(checker, object)->location;
    finding->note = finding->note_location.line ? "it is declared here" : NULL;
}

static void write_origin(Checker *checker, const Touch *touch, uint32_t *kept, ScalarBytes bytes,
                         uint32_t origin) {
    for (uint32_t i = 0; kept && i < bytes.size; i++)
        kept[bytes.offset + i] = origin;
    if (origin && checked_object(checker, touch->object)->kind == OBJECT_GLOBAL)
        report_unwritten(checker, touch->site, origin, "is written to global memory");
}

// Padding is never written. Where it is not known, only a copy of nothing but unwritten bytes counts.
static bool is_padding(const Checker *checker, const Touch *source, uint64_t at, bool has_written_bytes) {
    const Bytes *padding = &checked_object(checker, source->object)->is_padding;
    return padding->count ? padding->items[(source->offset + at) % padding->count] : has_written_bytes;
}

static void copy_origins(Checker *checker, const Touch *touch, uint32_t *kept) {
    const Touch *source = &checker->last_read;
    const uint32_t *given = origins_in(checker, source);
    bool has_written_bytes = false;
    for (uint64_t at = 0; at < touch->size; at++)
        has_written_bytes |= given[at] != NEVER_WRITTEN;
    for (uint32_t at = 0, origin = 0, previous = 0; at < touch->size; at++) {
        uint32_t found = given[at] && !is_padding(checker, source, at, has_written_bytes) ? given[at] : 0;
        if (found != previous)
            origin = found ? origin_on_reading(checker, source, at, found) : 0;
        previous = found;
        write_origin(checker, touch, kept, (ScalarBytes){at, 1}, origin);
    }
}

static void read_origins(Checker *checker, const Touch *touch, uint32_t *kept, uint32_t *origins) {
    const Site *site = touch->site;
    vec_each(scalar, &site->scalars) {
        uint32_t found = 0;
        for (uint32_t i = 0; kept && !found && i < scalar->size; i++)
            found = kept[scalar->offset + i];
        *origins = found ? origin_on_reading(checker, touch, scalar->offset, found) : 0;
        if (found && site->access == ACCESS_UPDATE)
            write_origin(checker, touch, kept, *scalar, *origins);
        origins++;
    }
}

void move_origins(Checker *checker, const Touch *touch, uint32_t *origins) {
    const Site *site = touch->site;
    uint32_t *kept = origins_in(checker, touch);
    if (site->access != ACCESS_WRITE) {
        if (origins)
            read_origins(checker, touch, kept, origins);
        else
            checker->last_read = *touch;
        if (site->replaces && kept)
            memset(kept, 0, touch->size * sizeof *kept);
    } else if (site->is_copy && checker->last_read.start && origins_in(checker, &checker->last_read)) {
        copy_origins(checker, touch, kept);
    } else if (origins) {
        vec_each(scalar, &site->scalars)
            write_origin(checker, touch, kept, *scalar, *origins++);
    } else if (kept) {
        memset(kept, 0, touch->size * sizeof *kept);
    }
}
