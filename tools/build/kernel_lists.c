#include "tools/build/kernel_lists.h"

#include "driver/compile.h"

#include <string.h>

static bool has_star(const ManifestLine *line) {
    vec_each(piece, &line->pieces)
        vec_each(choice, &piece->choices)
            if (strchr(*choice, '*'))
                return true;
    return false;
}

bool lists_kernels(const Plan *plan) {
    for (uint32_t number = 0; number < plan->manifest.permutation_count; number++) {
        if (!has_star(manifest_line_of(&plan->manifest, number)))
            continue;
        Arena scratch = {0};
        Permutation permutation;
        bool wants_all = !read_permutation(&scratch, plan, number, &permutation) && permutation.entry &&
                         strcmp(permutation.entry, "*") == 0;
        arena_free(&scratch);
        if (wants_all)
            return true;
    }
    return false;
}

static StringVec kernels_of(Arena *arena, Plan *plan, uint32_t number) {
    StringVec names = {0};
    Permutation permutation;
    if (read_permutation(arena, plan, number, &permutation) || !permutation.entry ||
        strcmp(permutation.entry, "*") != 0)
        return names;
    JobSpec spec = job_spec(arena, plan, &permutation, 0);
    StringVec words = job_arguments(arena, &spec);
    Request request = default_request(IN_BUILD);
    Compilation compilation;
    compilation_open(&compilation);
    const SourceFile *source = sources_open(&compilation.sources, permutation.path);
    if (source && !source->error && !parse_options(arena, IN_BUILD, words.items, words.count, &request) &&
        strcmp(language_of(&request.options, source), "cl") == 0) {
        request.options.target = "llvm";
        request.options.entry = NULL;
        request.options.opt_level = OPT_NONE;
        compile(&compilation, &request.options, source->data, source->size);
        vec_each(kernel, &compilation.source_interface.entries)
            vec_push(arena, &names, arena_strdup(arena, kernel->name));
    }
    vec_each(file, &compilation.sources.files)
        if (!(*file)->error)
            vec_push(arena, &plan->listed_sources, arena_strdup(arena, (*file)->path));
    compilation_close(&compilation);
    return names;
}

static void add_line(Arena *arena, Manifest *manifest, ManifestLine line) {
    uint32_t count = 1;
    vec_each(piece, &line.pieces)
        count *= piece->choices.count;
    line.first_permutation = manifest->permutation_count;
    manifest->permutation_count += count;
    vec_push(arena, &manifest->lines, line);
}

// The last -E of a line holds.
static ManifestLine with_entries(Arena *arena, ManifestLine line, StringVec names) {
    ManifestPiece entries = {0};
    vec_each(name, &names)
        vec_push(arena, &entries.choices, arena_printf(arena, " -E %s", *name));
    if (names.count)
        vec_push(arena, &line.pieces, entries);
    return line;
}

void expand_kernel_lists(Diagnostics *diagnostics, Plan *plan) {
    Arena *arena = diagnostics->arena;
    Manifest expanded = {0};
    for (uint32_t number = 0; number < plan->manifest.permutation_count; number++) {
        const ManifestLine *line = manifest_line_of(&plan->manifest, number);
        if (has_star(line))
            add_line(
                arena, &expanded,
                with_entries(arena, manifest_choice(arena, line, number), kernels_of(arena, plan, number)));
        else if (number == line->first_permutation)
            add_line(arena, &expanded, *line);
        if (expanded.permutation_count > MOST_PERMUTATIONS) {
            report_error(diagnostics, line->location, "the manifest has more than %d permutations",
                         MOST_PERMUTATIONS);
            return;
        }
    }
    plan->manifest = expanded;
    plan->has_kernel_lists = true;
}
