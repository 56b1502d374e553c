// Writes how many times work-items ran each line, as a tracefile of lcov's.
#include "tools/run/check/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct LineCount {
    Location location;
    uint64_t count;
} LineCount;

static int compare_lines(const void *left, const void *right) {
    const Location *a = &((const LineCount *)left)->location, *b = &((const LineCount *)right)->location;
    int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

Bytes format_coverage(const Checker *checker) {
    const CheckPlan *plan = checker->plan;
    LineCount *lines = arena_array(checker->arena, LineCount, plan->lines.count);
    vec_each(instance, &plan->instances) {
        uint64_t most = 0;
        vec_each(counter, &(*instance)->counters)
            most = checker->counters[*counter] > most ? checker->counters[*counter] : most;
        lines[(*instance)->line].location = plan->lines.items[(*instance)->line];
        lines[(*instance)->line].count += most;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->lines.count; i++)
        if (lines[i].location.line)
            lines[count++] = lines[i];
    qsort(lines, count, sizeof *lines, compare_lines);
    Bytes text = {0};
    for (uint32_t first = 0, next = 0; first < count; first = next) {
        uint32_t hit = 0;
        bytes_printf(checker->arena, &text, "TN:\nSF:%s\n", lines[first].location.file);
        for (; next < count && strcmp(lines[next].location.file, lines[first].location.file) == 0; next++) {
            bytes_printf(checker->arena, &text, "DA:%u,%" PRIu64 "\n", lines[next].location.line,
                         lines[next].count);
            hit += lines[next].count > 0;
        }
        bytes_printf(checker->arena, &text, "LF:%u\nLH:%u\nend_of_record\n", next - first, hit);
    }
    return text;
}
