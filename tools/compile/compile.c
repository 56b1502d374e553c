#include "tools/compile/compile.h"

#include "support/files.h"
#include "tools/common/command.h"

#include <string.h>

static const char USAGE[] = "kiln compile INPUT -t dxil|spirv|spirv-cl|amdgpu|cpu|llvm [OPTIONS] [-o OUT]";

// Text goes to standard output, and a binary to the input's name with the target's extension.
static const char *default_output(Arena *arena, const Options *options) {
    if (options->assembly || options->preprocess_only || strcmp(options->target, "llvm") == 0 || strcmp(options->input, "-") == 0)
        return "-";
    const char *name = path_file_name(options->input), *extension = find_target(options->target)->extension;
    size_t stem = strlen(name) - strlen(path_extension(name));
    if (strcmp(name + stem, extension) == 0) // never the input itself
        stem = strlen(name);
    return arena_printf(arena, "%.*s%s", (int)stem, name, extension);
}

int compile_command(int argc, char **argv) {
    static Compilation compilation; // the process ends with it, which is faster than freeing it
    compilation_open(&compilation);
    Arena *arena = &compilation.arena;
    Request request;
    Status status;
    if (!read_command_line(arena, IN_COMPILE, USAGE, argc, argv, &request, &status))
        return status;
    const Options *options = &request.options;
    if (!has_parts_for(options))
        return hand_over_to_full_build();
    Bytes source;
    if (!read_input(arena, options->input, &source))
        return STATUS_BAD_INPUT;
    status = compile_file(&compilation, options, source);
    print_messages(&compilation.diagnostics);
    if (status != STATUS_DONE)
        return status;
    const char *path = options->output ? options->output : default_output(arena, options);
    return write_output(arena, path, compilation.output.items, compilation.output.count) ? STATUS_DONE : STATUS_BAD_INPUT;
}
