#include "tools/build/blobs.h"

#include "support/files.h"
#include "tools/build/names.h"
#include "tools/build/outputs.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// The jobs of one shader and target, in the manifest's order.
typedef struct Blob {
    const char *file;
    WordVec jobs;
} Blob;

// The array is named after the stem and the target, whatever the file's extension.
static bool write_header(Arena *arena, const char *path, const char *stem, const TargetRow *target,
                         const char *defines, Bytes content) {
    enum { FULL_LINE = 129, FIRST_NON_ASCII = 0x80 };
    char *name = arena_printf(arena, "g_%s_%s", path_file_name(stem), target->name);
    for (unsigned char *at = (unsigned char *)name; *at; at++)
        *at = isalnum(*at) || *at >= FIRST_NON_ASCII ? *at : '_';
    Bytes text = {0};
    bytes_printf(arena, &text, "// {%s}\nconst uint8_t %s[] = {", defines, name);
    for (uint32_t i = 0, line = 0; i < content.count; i++) {
        if (!i || text.count - line >= FULL_LINE) {
            bytes_append_text(arena, &text, "\n    ");
            line = text.count;
        }
        bytes_printf(arena, &text, "%u,", (unsigned char)content.items[i]);
    }
    bytes_append_text(arena, &text, "\n};\n");
    return update_output(arena, arena_printf(arena, "%s.h", path), text.items, text.count);
}

// Reads the permutations, writes their headers, and joins them: "NVSP", then for each the sizes of its
// key and its code, the key and the code.
static bool join_permutations(Arena *arena, const Jobs *jobs, const Blob *blob, const char *path) {
    bool has_headers = jobs->plan->request.build.headers;
    Bytes joined = {0};
    bytes_append_text(arena, &joined, "NVSP");
    vec_each(job, &blob->jobs) {
        JobSpec spec = job_spec_of(arena, jobs->plan, *job);
        const char *key = joined_words(arena, &spec.permutation.defines);
        Bytes code;
        if (!read_input(arena, spec.path, &code) ||
            (has_headers && !write_header(arena, spec.path, spec.permutation.stem, spec.target, key, code)))
            return false;
        if (!*key && blob->jobs.count == 1) // its own file has the blob's name
            return true;
        if (!*key) {
            fprintf(stderr,
                    "%s:%u: error: this permutation has no macro, so it cannot join the others in '%s'\n",
                    spec.permutation.location.file, spec.permutation.location.line, blob->file);
            return false;
        }
        bytes_append_u32(arena, &joined, (uint32_t)strlen(key));
        bytes_append_u32(arena, &joined, code.count);
        bytes_append_text(arena, &joined, key);
        bytes_append(arena, &joined, code.items, code.count);
    }
    JobSpec first = job_spec_of(arena, jobs->plan, blob->jobs.items[0]);
    return update_output(arena, path, joined.items, joined.count) &&
           (!has_headers || write_header(arena, path, first.permutation.blob_stem, first.target, "", joined));
}

// The blob, the files that it is made from, and the headers that are made with it.
static StringVec files_of_blob(Arena *arena, const Jobs *jobs, const Blob *blob, const char *path) {
    StringVec files = {0};
    for (uint32_t i = 0; i <= blob->jobs.count; i++) {
        const char *file =
            i < blob->jobs.count ? job_spec_of(arena, jobs->plan, blob->jobs.items[i]).path : path;
        vec_push(arena, &files, file);
        if (jobs->plan->request.build.headers)
            vec_push(arena, &files, arena_printf(arena, "%s.h", file));
    }
    return files;
}

static Digest digest_of_members(const Jobs *jobs, const Blob *blob) {
    Hasher hasher;
    hash_start(&hasher);
    vec_each(job, &blob->jobs) {
        hash_bytes(&hasher, &jobs->items[*job].output, sizeof(Digest));
        hash_bytes(&hasher, &jobs->items[*job].request, sizeof(Digest));
        hash_bytes(&hasher, &jobs->items[*job].inputs, sizeof(Digest));
    }
    return hash_finish(&hasher);
}

static bool update_blob(Arena *arena, const Jobs *jobs, const Blob *blob) {
    vec_each(job, &blob->jobs)
        if (!job_has_output(&jobs->items[*job]))
            return true;
    const char *path = path_join(arena, jobs->plan->output_folder, blob->file);
    Digest name = digest_of(blob->file, strlen(blob->file) + 1); // unlike that of a job with the same file
    Digest members = digest_of_members(jobs, blob);
    StringVec files = files_of_blob(arena, jobs, blob, path);
    const JournalRecord *record = journal_find(jobs->journal, name, members);
    if (record && digests_equal(record->stamps, stamps_of(&files)))
        return true;
    if (!join_permutations(arena, jobs, blob, path))
        return false;
    journal_add(jobs->journal, (JournalRecord){name, members, .stamps = stamps_of(&files)});
    return true;
}

bool write_blobs_and_headers(const Jobs *jobs) {
    Arena arena = {0};
    Vec(Blob) blobs = {0};
    KeyMap numbers = {0};
    for (uint32_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i].is_repeat)
            continue;
        Arena scratch = {0};
        JobSpec spec = job_spec_of(&scratch, jobs->plan, i);
        const char *file = output_file(&scratch, jobs->plan, spec.target, spec.permutation.blob_stem);
        if (!keymap_get_number(&numbers, file, strlen(file))) {
            vec_push(&arena, &blobs, {arena_strdup(&arena, file)});
            keymap_put_number(&arena, &numbers, file, strlen(file), blobs.count);
        }
        Blob *blob = &blobs.items[keymap_get_number(&numbers, file, strlen(file)) - 1];
        vec_push(&arena, &blob->jobs, i);
        arena_free(&scratch);
    }
    bool is_done = true;
    vec_each(blob, &blobs) {
        Arena scratch = {0};
        is_done &= update_blob(&scratch, jobs, blob);
        arena_free(&scratch);
    }
    arena_free(&arena);
    return is_done;
}
