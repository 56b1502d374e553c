#include "tools/dxc/dxc.h"

#include "support/files.h"
#include "tools/compile/outputs.h"
#include "tools/dxc/binary.h"
#include "tools/dxc/recompile.h"

#include <string.h>

static const char USAGE[] = "kiln dxc [OPTIONS] INPUT";

// Older versions took the preprocessed file's name right after -P, and scripts still give it there.
static char **with_modern_preprocessing(Arena *arena, int argc, char **argv) {
    for (int i = 0; i + 1 < argc; i++) {
        if (strcmp(argv[i], "-P") != 0 && strcmp(argv[i], "/P") != 0)
            continue;
        char **words = arena_copy(arena, argv, (size_t)argc * sizeof *argv);
        words[i + 1] = arena_printf(arena, "-Fi%s", argv[i + 1]);
        Request trial = default_request(IN_DXC);
        if (argv[i + 1][0] != '-' &&
            !parse_options(arena, IN_DXC, (const char *const *)words, (size_t)argc, &trial) &&
            trial.options.input)
            return words;
    }
    return argv;
}

static void split_libraries(Arena *arena, Options *options) {
    char *rest = arena_strdup(arena, options->input);
    options->input = existing_spelling(arena, strsep(&rest, ";"));
    for (const char *path; (path = strsep(&rest, ";"));)
        if (*path)
            vec_push(arena, &options->libraries, existing_spelling(arena, path));
}

int dxc_command(int argc, char **argv) {
    static Compilation compilation;
    compilation_open(&compilation);
    Arena *arena = &compilation.arena;
    Request request;
    Status status;
    argv = with_modern_preprocessing(arena, argc, argv);
    if (!read_command_line(arena, IN_DXC, USAGE, argc, argv, &request, &status))
        return status;
    Options *options = &request.options;
    const OutputOptions *outputs = &request.outputs;
    if (options->links)
        split_libraries(arena, options);
    if (request.dumps_binary)
        return work_on_binary(&compilation, &request);
    Bytes source = {0};
    if (request.recompiles && (status = recompile(&compilation, &request, &source)) != STATUS_DONE)
        return status;
    if (options->preprocess_only) {
        options->output =
            outputs->preprocessed ? outputs->preprocessed : name_after_input(arena, options, ".i");
    } else if (!names_an_output(&request) && !outputs->extracts_root_signature) {
        options->assembly = true;
        options->output = "-";
    }
    return compile_to_files(&compilation, &request, source);
}
