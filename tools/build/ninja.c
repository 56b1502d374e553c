#include "tools/build/ninja.h"

#include "support/files.h"
#include "tools/build/index.h"
#include "tools/build/outputs.h"
#include "tools/build/pdbs.h"
#include "tools/build/products.h"
#include "tools/common/ninja_deps.h"

#include <string.h>

typedef struct Graph {
    Arena *arena;
    Bytes text;
    const char *problem; // what Ninja cannot express
} Graph;

static void put(Graph *graph, const char *text) {
    bytes_append_text(graph->arena, &graph->text, text);
}

static void put_escaped(Graph *graph, const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\n' || *text == '\r')
            graph->problem = "a path or an option has a line break, which Ninja cannot express";
        if (!strchr(special, *text))
            bytes_append(graph->arena, &graph->text, text, 1);
        else if (*text == '|') // it has no escape, but a variable may hold it
            put(graph, "${bar}");
        else
            bytes_printf(graph->arena, &graph->text, "$%c", *text);
    }
}

static void put_path(Graph *graph, const char *path) {
    put(graph, " ");
    put_escaped(graph, path, "$ :|");
}

static void put_variable(Graph *graph, const char *name, const char *value) {
    bytes_printf(graph->arena, &graph->text, "%s = ", name);
    put_escaped(graph, value, "$");
    put(graph, "\n");
}

static void put_rules(Graph *graph, Arena *arena, const Plan *plan, const char *program,
                      const StringVec *arguments) {
    const char *launcher = plan->request.build.launcher;
    put(graph, "# Written by kiln build --ninja.\n");
    put_variable(graph, "bar", "|");
    put_variable(graph, "builddir", plan->output_folder);
    put_variable(graph, "launcher", launcher ? launcher : "");
    put_variable(graph, "kiln", shell_words(arena, &(StringVec){&program, 1}));
    put_variable(graph, "kiln_build",
                 arena_printf(arena, "cd %s && %s build %s",
                              shell_words(arena, &(StringVec){(const char **)&plan->base_folder, 1}),
                              shell_words(arena, &(StringVec){&program, 1}), shell_words(arena, arguments)));
    put(graph,
        "\nrule compile\n"
        "  command = $launcher $kiln compile $arguments -o $out --ninja-deps\n"
        "  description = $file\n  deps = msvc\n"
        "rule compile_with_depfile\n"
        "  command = $launcher $kiln compile $arguments -o $out -MD -MF $out.d\n"
        "  description = $file\n  depfile = $dependencies\n  deps = gcc\n"
        "rule gather\n  command = $kiln_build --gather\n  description = " INDEX_FILE "\n  restat = 1\n"
        "rule configure\n  command = $kiln_build\n  description = Reading the manifest\n  generator = 1\n  "
        "restat = 1\n\n");
}

// The words that ask for the files beside the output. Ninja cannot be told a PDB's name beforehand.
static StringVec side_outputs(Arena *arena, const Plan *plan, const JobSpec *spec, StringVec *arguments) {
    static const char *const OPTIONS[] = {[PRODUCT_REFLECTION] = "--reflect",
                                          [PRODUCT_HEADER] = "--reflect-header"};
    Order order = order_for(plan, spec);
    StringVec paths = {0};
    for (ProductKind kind = 0; kind < COUNT_OF(OPTIONS); kind++) {
        const char *path = product_path(arena, &order, kind, NULL);
        if (!path)
            continue;
        vec_push(arena, arguments, OPTIONS[kind]);
        vec_push(arena, arguments, path);
        vec_push(arena, &paths, path);
    }
    if (has_separate_pdb(arena, spec)) {
        vec_push(arena, arguments, "-Fd");
        vec_push(arena, arguments, arena_printf(arena, "%s/", path_folder(arena, spec->path)));
    }
    return paths;
}

static void put_job(Graph *graph, Arena *arena, const Plan *plan, JobSpec *spec, const char *program) {
    spec->permutation.path = existing_spelling(arena, spec->permutation.path);
    StringVec arguments = job_arguments(arena, spec);
    bool needs_depfile = false, fits_depfile = fits_ninja_depfile(spec->path);
    vec_each(word, &arguments) {
        if (!path_root_length(*word))
            continue;
        needs_depfile |= is_ignored_by_ninja(*word);
        fits_depfile &= fits_ninja_depfile(*word);
    }
    if (needs_depfile && !fits_depfile)
        graph->problem =
            "under " IGNORED_BY_NINJA ", Ninja cannot follow a path with one of " UNFIT_FOR_NINJA_DEPFILE;
    if (strchr(spec->path, '\t'))
        graph->problem = "an output's path has a tab, which Ninja's log cannot hold";
    put(graph, "build");
    put_path(graph, spec->path);
    StringVec beside = side_outputs(arena, plan, spec, &arguments);
    put(graph, beside.count ? " |" : "");
    vec_each(path, &beside)
        put_path(graph, *path);
    put(graph, needs_depfile ? ": compile_with_depfile" : ": compile");
    put_path(graph, spec->permutation.path);
    put(graph, " |");
    put_path(graph, program);
    put_variable(graph, "\n  arguments", shell_words(arena, &arguments));
    if (needs_depfile)
        put_variable(graph, "  dependencies", arena_printf(arena, "%s.d", spec->path));
    put_variable(graph, "  file", spec->file);
}

// Ninja knows its own file by the name that it was given, which depends on where it runs.
static void put_regeneration(Graph *graph, Arena *arena, const Plan *plan) {
    const char *ninja = plan->request.build.ninja;
    put(graph, "\nbuild");
    put_path(graph, path_file_name(ninja));
    if (strchr(ninja, '/') && strcmp(path_folder(arena, ninja), ".") != 0)
        put_path(graph, ninja);
    put(graph, ": configure");
    put_path(graph, path_join(arena, plan->base_folder, plan->request.options.input));
    vec_each(source, &plan->listed_sources)
        put_path(graph, path_join(arena, plan->base_folder, *source));
}

bool write_ninja(const Jobs *jobs, const StringVec *arguments) {
    const Plan *plan = jobs->plan;
    Arena arena = {0};
    Graph graph = {&arena};
    const char *program = installed_path(&arena, "bin/kiln"),
               *index = path_join(&arena, plan->output_folder, INDEX_FILE);
    put_rules(&graph, &arena, plan, program, arguments);
    for (int is_gathering = 0; is_gathering < 2; is_gathering++) {
        if (is_gathering) {
            put(&graph, "\nbuild");
            put_path(&graph, index);
            put(&graph, ": gather");
        }
        for (uint32_t i = 0; i < jobs->count; i++) {
            Arena scratch = {0};
            JobSpec spec = job_spec_of(&scratch, plan, i);
            if (jobs->items[i].outcome == OUTCOME_PENDING && is_gathering)
                put_path(&graph, spec.path);
            else if (jobs->items[i].outcome == OUTCOME_PENDING)
                put_job(&graph, &scratch, plan, &spec, program);
            arena_free(&scratch);
        }
    }
    put_path(&graph, path_join(&arena, plan->base_folder, plan->request.options.input));
    put_regeneration(&graph, &arena, plan);
    put(&graph, "\ndefault");
    put_path(&graph, index);
    put(&graph, "\n");
    if (graph.problem)
        fail(STATUS_BAD_INPUT, "%s", graph.problem);
    bool is_done = !graph.problem &&
                   update_output(&arena, plan->request.build.ninja, graph.text.items, graph.text.count);
    arena_free(&arena);
    return is_done;
}
