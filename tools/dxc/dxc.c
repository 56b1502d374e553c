#include "tools/dxc/dxc.h"

#include "formats/dxil/container.h"
#include "formats/dxil/disassemble.h"
#include "formats/spirv/disassemble.h"
#include "tools/compile/outputs.h"

#include <string.h>

static const char USAGE[] = "kiln dxc [OPTIONS] INPUT";

static Status dump_binary(Arena *arena, const Request *request) {
    const char *input = request->options.input, *problem = NULL;
    Bytes binary, listing = {0};

    if (!read_input(arena, input, &binary))
        return STATUS_BAD_INPUT;
    const char *spirv = is_container(binary.items, binary.count)
                            ? NULL
                            : spirv_disassemble(arena, binary.items, binary.count);
    if (spirv)
        bytes_append_text(arena, &listing, spirv);
    else
        problem = disassemble_dxil(arena, binary.items, binary.count, &listing);
    if (problem)
        return fail(STATUS_BAD_INPUT, "%s: %s", input, problem);
    return write_output(arena, request->outputs.listing ? request->outputs.listing : "-", listing.items,
                        listing.count)
               ? STATUS_DONE
               : STATUS_BAD_INPUT;
}

// Older versions took the preprocessed file's name right after -P, and scripts still give it there.
static char **with_modern_preprocessing(Arena *arena, int argc, char **argv) {
    for (int i = 0; i + 1 < argc; i++) {
        if (strcmp(argv[i], "-P") != 0 && strcmp(argv[i], "/P") != 0)
            continue;
        char **words = arena_copy(arena, argv, (size_t)argc * sizeof *argv);
        words[i + 1] = arena_printf(arena, "-Fi%s", argv[i + 1]);
        Request trial = default_request(IN_DXC);
        bool is_legacy = argv[i + 1][0] != '-' &&
                         !parse_options(arena, IN_DXC, (const char *const *)words, (size_t)argc, &trial) &&
                         trial.options.input;
        trial = default_request(IN_DXC);
        if (is_legacy && parse_options(arena, IN_DXC, (const char *const *)argv, (size_t)argc, &trial))
            return words;
    }
    return argv;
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
    if (request.dumps_binary)
        return dump_binary(arena, &request);
    if (options->preprocess_only) {
        options->output =
            outputs->preprocessed ? outputs->preprocessed : name_after_input(arena, options, ".i");
    } else if (!options->output && !outputs->header && !outputs->listing && !options->debug_file) {
        options->assembly = true;
        options->output = "-";
    }
    return compile_to_files(&compilation, &request);
}
