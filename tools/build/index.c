#include "tools/build/index.h"

#include "support/files.h"
#include "tools/build/outputs.h"
#include "tools/build/products.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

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

// One job at a time, on a line of its own, so that a large index takes little memory.
static bool print_index(const Jobs *jobs, FILE *stream) {
    bool is_whole = true;
    fprintf(stream, "{\"version\": %d, \"outputs\": [", INDEX_VERSION);
    for (uint32_t i = 0, written = 0; i < jobs->count && is_whole; i++) {
        if (!job_has_output(&jobs->items[i]))
            continue;
        Arena scratch = {0};
        JobSpec spec = job_spec_of(&scratch, jobs->plan, i);
        json_t *job =
            describe_job(&scratch, jobs, &spec, journal_note(jobs->journal, jobs->items[i].note).pdb_name);
        char *line = job ? json_dumps(job, 0) : NULL;
        if ((is_whole = line != NULL))
            fprintf(stream, "%s\n  %s", written++ ? "," : "", line);
        else
            fprintf(stderr, "%s:%u: error: the line is not UTF-8, which " INDEX_FILE " needs\n",
                    spec.permutation.location.file, spec.permutation.location.line);
        free(line);
        json_decref(job);
        arena_free(&scratch);
    }
    fputs("\n]}\n", stream);
    return is_whole;
}

// A file in memory grows without the copies that a buffer would leave behind.
bool write_index(const Jobs *jobs) {
    FILE *stream = fdopen(memfd_create(INDEX_FILE, MFD_CLOEXEC), "w");
    if (stream && !print_index(jobs, stream)) {
        fclose(stream);
        return false;
    }
    size_t size = stream && fflush(stream) == 0 && !ferror(stream) ? (size_t)ftell(stream) : 0;
    void *text = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(stream), 0) : MAP_FAILED;
    Arena scratch = {0};
    const char *path = path_join(&scratch, jobs->plan->output_folder, INDEX_FILE);
    bool is_written = text != MAP_FAILED && update_output(&scratch, path, text, size);
    if (text == MAP_FAILED)
        fprintf(stderr, "%s: error: cannot write the file: %s\n", path, strerror(errno));
    else
        munmap(text, size);
    if (stream)
        fclose(stream);
    arena_free(&scratch);
    return is_written;
}
