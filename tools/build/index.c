#include "tools/build/index.h"

#include "support/files.h"
#include "tools/build/outputs.h"
#include "tools/build/products.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDEX_VERSION = 1 };

// Returns NULL if some text is not UTF-8.
static json_t *describe_job(Arena *scratch, const Jobs *jobs, const JobSpec *spec, const char *pdb_name) {
    Order order = order_for(jobs->plan, spec);
    const char *files[PRODUCT_COUNT];
    for (ProductKind kind = 0; kind < PRODUCT_COUNT; kind++) {
        const char *path = product_path(scratch, &order, kind, pdb_name);
        files[kind] =
            path ? path_join(scratch, path_folder(scratch, spec->file), path_file_name(path)) : NULL;
    }
    const Permutation *permutation = &spec->permutation;
    json_t *defines = json_object(), *options = json_array();
    int failures = 0;
    vec_each(define, &permutation->defines) {
        char *value = arena_strdup(scratch, *define);
        const char *name = strsep(&value, "=");
        failures |= json_object_set_new(defines, name, json_string(value ? value : "1"));
    }
    vec_each(variation, &permutation->variations)
        failures |= json_array_append_new(options, json_string(*variation));
    json_t *job = json_pack("{ss si ss* ss* so so ss ss ss* ss* ss*}", "source", permutation->source, "line",
                            permutation->location.line, "entry", permutation->entry, "profile",
                            permutation->profile, "defines", defines, "options", options, "target",
                            spec->target->name, "file", spec->file, "pdb", files[PRODUCT_PDB], "reflection",
                            files[PRODUCT_REFLECTION], "reflection_header", files[PRODUCT_HEADER]);
    if (failures)
        json_decref(job);
    return failures ? NULL : job;
}

// A job's line, or NULL. One job at a time, so that a large index takes little memory.
static const char *index_line(Arena *scratch, const Jobs *jobs, uint32_t number) {
    JobSpec spec = job_spec_of(scratch, jobs->plan, number);
    json_t *job =
        describe_job(scratch, jobs, &spec, journal_note(jobs->journal, jobs->items[number].note).pdb_name);
    char *dumped = job ? json_dumps(job, 0) : NULL;
    const char *line = dumped ? arena_strdup(scratch, dumped) : NULL;
    if (!line)
        fprintf(stderr, "%s:%u: error: the line is not UTF-8, which " INDEX_FILE " needs\n",
                spec.permutation.location.file, spec.permutation.location.line);
    free(dumped);
    json_decref(job);
    return line;
}

// Room for the longest usual lines spares the copies that growing would leave behind, and costs only what is
// used.
bool write_index(const Jobs *jobs) {
    enum { LONG_LINE = 512, MOST_ROOM = 1 << 29 };
    Arena arena = {0};
    Bytes text = {0};
    vec_reserve(&arena, &text,
                jobs->count < MOST_ROOM / LONG_LINE ? (jobs->count + 1) * LONG_LINE : MOST_ROOM);
    bytes_printf(&arena, &text, "{\"version\": %d, \"outputs\": [", INDEX_VERSION);
    bool is_whole = true;
    for (uint32_t i = 0, written = 0; i < jobs->count && is_whole; i++) {
        if (!job_has_output(&jobs->items[i]))
            continue;
        Arena scratch = {0};
        const char *line = index_line(&scratch, jobs, i);
        is_whole = line != NULL;
        bytes_append_text(&arena, &text, written++ ? ",\n  " : "\n  ");
        bytes_append_text(&arena, &text, line ? line : "");
        arena_free(&scratch);
    }
    bytes_append_text(&arena, &text, "\n]}\n");
    is_whole = is_whole && update_output(&arena, path_join(&arena, jobs->plan->output_folder, INDEX_FILE),
                                         text.items, text.count);
    arena_free(&arena);
    return is_whole;
}
