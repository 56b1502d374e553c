// The kiln program: picks the subcommand.
#include "support/escape.h"
#include "support/files.h"
#include "tools/build/build.h"
#include "tools/build/farm/batch_command.h"
#include "tools/common/command.h"
#include "tools/compile/compile.h"
#include "tools/dxc/dxc.h"
#include "tools/inspect/inspect.h"
#include "tools/run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef KILN_FULL
#define IN_FULL_BUILD(command) command
#else
#define IN_FULL_BUILD(command) NULL
#endif

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv); // NULL if this build lacks it
} COMMANDS[] = {
    {"compile", "Compile a shader or kernel to one target", compile_command},
    {"dxc", "Compile with dxc's command line", dxc_command},
    {"run", "Run a shader or kernel on the CPU, Vulkan or OpenCL", IN_FULL_BUILD(run_command)},
    {"build", "Compile all permutations of a manifest", build_command},
    {"inspect", "Show what a DXIL, SPIR-V or AMDGPU file holds", IN_FULL_BUILD(inspect_command)},
    {"worker", "Compile a batch of kiln build's, for distcc or FASTBuild", worker_command},
};

static void print_usage(FILE *stream) {
    fputs("usage: kiln COMMAND [ARGUMENTS]\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-9s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n'kiln COMMAND --help' lists a command's options.\n", stream);
}

static bool is_called(const char *program, const char *name) {
    size_t length = strlen(name);
    return strncmp(program, name, length) == 0 && (!program[length] || strcmp(program + length, ".exe") == 0);
}

static int dispatch(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "", *program = argc ? path_file_name(argv[0]) : "";
    if (is_called(program, "kiln-dxc") || is_called(program, "dxc") ||
        strncmp(program, "dxc-", strlen("dxc-")) == 0)
        return dxc_command(argc - 1, argv + 1);
    if (is_called(program, "kiln-worker"))
        return worker_command(argc - 1, argv + 1);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i].name) == 0)
            return COMMANDS[i].run ? COMMANDS[i].run(argc - 2, argv + 2) : (int)hand_over_to_full_build();
    if (strcmp(name, "--version") == 0) {
        puts("kiln " KILN_VERSION);
        return STATUS_DONE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return STATUS_DONE;
    }
    if (*name)
        fail(STATUS_BAD_USAGE, "unknown command '%s'", name);
    print_usage(stderr);
    return STATUS_BAD_USAGE;
}

// A compilation has a way out of its own. This one serves all that happens around it.
static int dispatch_or_escape(int argc, char **argv) {
    ON_ESCAPE(point)
        return (int)(point.reason == ESCAPE_LLVM
                         ? fail(STATUS_FAULT, "internal fault: LLVM gave up: %s", llvm_complaint())
                         : fail(STATUS_BAD_INPUT, "out of memory"));
    return dispatch(argc, argv);
}

int main(int argc, char **argv) {
    argv = command_start(argv);
    int status = dispatch_or_escape(argc, argv);
    if (fflush(stdout) != 0 && status == STATUS_DONE)
        status = fail(STATUS_BAD_INPUT, "cannot write to standard output");
    _Exit(status); // LLVM's destructors would only cost time
}
