#include "tools/compile/compile.h"

#include "tools/compile/outputs.h"

#include <string.h>

static const char USAGE[] = "kiln compile INPUT -t " TARGET_NAMES("|") " [OPTIONS] [-o OUT]";

// Text goes to standard output, and a binary to the input's name with the target's extension.
static const char *default_output(Arena *arena, const Request *request) {
    const Options *options = &request->options;
    const TargetRow *target = find_target(options->target);
    if (request->outputs.header)
        return NULL;
    if (!target || options->assembly || options->preprocess_only || target->is_text ||
        strcmp(options->input, "-") == 0)
        return "-";
    return name_after_input(arena, options, target->extension);
}

int compile_command(int argc, char **argv) {
    static Compilation compilation; // the process ends with it, which is faster than freeing it
    compilation_open(&compilation);
    Request request;
    Status status;
    if (!read_command_line(&compilation.arena, IN_COMPILE, USAGE, argc, argv, &request, &status))
        return status;
    if (!request.options.output)
        request.options.output = default_output(&compilation.arena, &request);
    return compile_to_files(&compilation, &request, (Bytes){0});
}
