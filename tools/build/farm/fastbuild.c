#include "tools/build/farm/fastbuild.h"

#include "support/files.h"
#include "support/platform/file_system.h"
#include "tools/build/outputs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Kiln is not told how many workers there are.
enum { USUAL_BATCHES = 64 };

typedef struct Graph {
    Arena *arena;
    Bytes text;
    bool has_line_break; // in some text, which FASTBuild cannot express
} Graph;

static const char *literal(Graph *graph, const char *text) {
    Bytes escaped = {0};
    graph->has_line_break |= strpbrk(text, "\r\n") != NULL;
    for (; *text; text++)
        bytes_printf(graph->arena, &escaped, "%s%c", strchr("^$'", *text) ? "^" : "", *text);
    return arena_printf(graph->arena, "'%s'", escaped.count ? escaped.items : "");
}

// FASTBuild splits a command itself. A backslash escapes only a quote, and "%1" at a word's end is replaced.
static void append_word(Arena *arena, Bytes *command, const char *word) {
    size_t quoted = strlen(word);
    while (quoted && word[quoted - 1] == '\\')
        quoted--;
    bytes_append_text(arena, command, " \"");
    for (size_t i = 0; i < quoted; i++)
        bytes_printf(arena, command, "%s%c", word[i] == '"' ? "\\" : "", word[i]);
    bytes_printf(arena, command, "\"%s%s", strchr(word, '%') ? "\"\"" : "", word + quoted);
}

static const char *absolute_farm_folder(const Graph *graph, const Plan *plan) {
    return path_join(graph->arena, plan->working_folder, farm_folder(graph->arena, plan));
}

static void put_step(Graph *graph, const Plan *plan, const char *step, const char *more) {
    Arena *arena = graph->arena;
    Bytes command = {0};
    bytes_printf(arena, &command, "build --%s", step);
    vec_each(word, &plan->request.words)
        append_word(arena, &command, *word);
    bytes_printf(
        arena, &graph->text,
        "Exec('kiln-%s')\n{\n    .ExecExecutable = %s\n    .ExecArguments = %s\n    .ExecWorkingDir = %s\n"
        "    .ExecOutput = %s\n    .ExecUseStdOutAsOutput = true\n    .ExecAlways = true\n%s}\n\n",
        step, literal(graph, installed_path(arena, "bin/kiln")), literal(graph, command.items),
        literal(graph, plan->working_folder),
        literal(graph, arena_printf(arena, "%s/%s.log", absolute_farm_folder(graph, plan), step)), more);
}

static void put_compiler(Graph *graph) {
    Arena *arena = graph->arena;
    const char *program = installed_path(arena, "bin/kiln"), *full = full_program(arena);
    const char *extra_files =
        arena_printf(arena, "%s, %s", literal(graph, full),
                     literal(graph, installed_path(arena, "libexec/kiln/libkiln.so.0")));
    bytes_printf(arena, &graph->text,
                 "Compiler('kiln-compiler')\n{\n    .Executable = %s\n    .ExecutableRootPath = %s\n    "
                 ".ExtraFiles = { %s }\n"
                 "    .CompilerFamily = 'custom'\n    .SimpleDistributionMode = true\n}\n\n",
                 literal(graph, program), literal(graph, path_folder(arena, path_folder(arena, program))),
                 strcmp(full, program) == 0 ? "" : extra_files);
}

static void put_batches(Graph *graph, const Plan *plan) {
    const char *folder = literal(graph, absolute_farm_folder(graph, plan));
    bytes_printf(graph->arena, &graph->text,
                 "ObjectList('kiln-batches')\n{\n    .PreBuildDependencies = { 'kiln-pack' }\n    .Compiler "
                 "= 'kiln-compiler'\n"
                 "    .CompilerOptions = 'worker -c \"%%1\" -o \"%%2\"'\n    .CompilerInputPath = %s\n"
                 "    .CompilerInputPattern = '*" BATCH_EXTENSION "'\n    .CompilerInputAllowNoFiles = true\n"
                 "    .CompilerOutputPath = %s\n    .CompilerOutputExtension = '" RESULTS_EXTENSION
                 "'\n}\n\n",
                 folder, folder);
}

bool write_fastbuild(const Plan *plan) {
    Arena arena = {0};
    Graph graph = {&arena};
    bytes_append_text(&arena, &graph.text, "// Written by kiln build --fastbuild.\n\n");
    put_compiler(&graph);
    put_step(&graph, plan, "pack", "");
    put_batches(&graph, plan);
    put_step(&graph, plan, "gather",
             "    .ExecAlwaysShowOutput = true\n    .PreBuildDependencies = { 'kiln-batches' }\n");
    bytes_append_text(&arena, &graph.text, "Alias('all') { .Targets = { 'kiln-gather' } }\n");
    const char *problem = graph.has_line_break ? "a path or an option has a line break"
                          : strpbrk(absolute_farm_folder(&graph, plan), "\"\\")
                              ? "the output folder's path has a double quote or a backslash"
                              : NULL;
    if (problem)
        fail(STATUS_BAD_INPUT, "%s, which FASTBuild cannot express", problem);
    bool is_done =
        !problem && update_output(&arena, plan->request.build.fastbuild, graph.text.items, graph.text.count);
    arena_free(&arena);
    return is_done;
}

static bool is_batch_or_results(const char *name) {
    return strcmp(path_extension(name), BATCH_EXTENSION) == 0 ||
           strcmp(path_extension(name), RESULTS_EXTENSION) == 0;
}

// A batch is named by its content, so that the results of a build that was cut short stay of use.
bool pack_for_fastbuild(Ledger *ledger) {
    Arena arena = {0};
    Packer packer = packer_open(&arena, ledger);
    KeyMap is_due = {0};
    bool is_done = true;
    uint32_t size = batch_size(ledger->jobs->queued[QUEUE_FARM], USUAL_BATCHES);
    while (is_done && ledger->jobs->queued[QUEUE_FARM]) {
        Arena scratch = {0};
        Bytes batch = pack_batch(&scratch, &packer, size, &(WordVec){0});
        const char *name = arena_printf(&scratch, "%016" PRIx64, digest_of(batch.items, batch.count).low);
        keymap_put_number(&arena, &is_due, name, strlen(name), true);
        is_done =
            update_output(&scratch, arena_printf(&scratch, "%s/%s" BATCH_EXTENSION, packer.folder, name),
                          batch.items, batch.count);
        arena_free(&scratch);
    }
    StringVec names = list_folder(&arena, packer.folder);
    vec_each(name, &names)
        if (is_batch_or_results(*name) && !keymap_get_number(&is_due, *name, strcspn(*name, ".")))
            remove_file(path_join(&arena, packer.folder, *name));
    printf("%u jobs in %u batches\n", packer.sent, is_due.count);
    arena_free(&arena);
    return is_done;
}

void gather_from_fastbuild(Ledger *ledger) {
    Arena arena = {0};
    Packer packer = packer_open(&arena, ledger);
    uint32_t due = ledger->jobs->queued[QUEUE_LOCAL];
    StringVec names = list_folder(&arena, packer.folder);
    vec_each(name, &names)
        if (strcmp(path_extension(*name), RESULTS_EXTENSION) == 0)
            take_results(&packer, path_join(&arena, packer.folder, *name));
    if (due)
        printf("FASTBuild compiled %u of the %u jobs that were due\n", packer.taken, due);
    arena_free(&arena);
}
