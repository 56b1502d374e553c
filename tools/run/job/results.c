// Checks a job's rules.
#include "tools/run/job/job.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_BEFORE = 4, SHOWN = 16 };

static const char *show_values(Arena *arena, const JobData *data, const Datum *datum, size_t first,
                               size_t end) {
    Scalar scalar = datum->format.scalar;
    size_t size = scalar_size(scalar), count = datum->size / size;
    Bytes text = {0};
    bytes_append_text(arena, &text, "");
    for (size_t i = first; i < end && i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, datum->bytes + i * size, size);
        bytes_append_text(arena, &text, i > first ? " " : "");
        if (data->is_hexadecimal)
            bytes_printf(arena, &text, "0x%" PRIx64, bits);
        else
            append_scalar(arena, &text, scalar, &bits);
    }
    return text.items;
}

static void check_buffer(const JobResult *result, uint32_t index, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    const Datum *actual = result->actual->data.items[index], *expected = result->expected->data.items[index];
    const char *name = result->actual->data.count > 1
                           ? arena_printf(arena, "%s[%u]", result->actual->name, index)
                           : result->actual->name;
    Scalar scalar = expected->format.scalar;
    size_t size = scalar_size(scalar), count = actual->size / size, first = 0, differing = 0;
    if (actual->size != expected->size) {
        report_error(diagnostics, result->location, "%s fails: %s has %zu bytes, and %zu are expected",
                     result->name, name, actual->size, expected->size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const char *got = actual->bytes + i * size, *wanted = expected->bytes + i * size;
        if (result->is_exact ? memcmp(got, wanted, size) != 0
                             : !scalars_agree(scalar, got, wanted, &result->tolerance))
            first = differing++ ? first : i;
    }
    if (!differing)
        return;
    Datum seen = *actual;
    seen.format = expected->format;
    report_error(diagnostics, result->location,
                 "%s fails at %s[%zu]: expected %s, actual %s (%zu of %zu differ)", result->name, name, first,
                 show_values(arena, result->expected, expected, first, first + 1),
                 show_values(arena, result->expected, &seen, first, first + 1), differing, count);
    size_t start = count <= SHOWN || first < SHOWN_BEFORE ? 0 : first - SHOWN_BEFORE;
    report_note(diagnostics, (Location){0}, "expected from [%zu]: %s", start,
                show_values(arena, result->expected, expected, start, start + SHOWN));
    report_note(diagnostics, (Location){0}, "actual   from [%zu]: %s", start,
                show_values(arena, result->expected, &seen, start, start + SHOWN));
}

bool check_results(const Job *job, Diagnostics *diagnostics) {
    vec_each(result, &job->results) {
        if (result->actual->data.count != result->expected->data.count)
            report_error(diagnostics, result->location,
                         "%s fails: the two arrays of buffers differ in length", result->name);
        else
            for (uint32_t i = 0; i < result->actual->data.count; i++)
                check_buffer(result, i, diagnostics);
    }
    return !diagnostics->error_count;
}
