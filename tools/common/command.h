// What the subcommands share. Each takes the words after its name, and returns the exit status.
#pragma once

#include "driver/compile.h"
#include "driver/option_table.h"

// Prints `kiln: error: ...` and returns `status`.
Status fail(Status status, const char *format, ...) PRINTF_LIKE(2, 3);

// Remembers the command line, and turns a crash into a message that cites it.
char **command_start(char **argv); // returns the arguments to use

// Reads the options and requires an input. Returns false if the command is over, with `*status`:
// after --help, --version or an error.
bool read_command_line(Arena *arena, Scope scope, const char *usage, int argc, char **argv, Request *request,
                       Status *status);

// Where a file of this installation is: `path` is as "bin/kiln".
const char *installed_path(Arena *arena, const char *path);
const char *full_program(Arena *arena); // the one that has every front end and target

// Replaces this process with the full build of the program. Returns only on failure.
Status hand_over_to_full_build(void);

// Reads a whole file, or says why not.
bool read_input(Arena *arena, const char *path, Bytes *content);
bool write_output(Arena *arena, const char *path, const void *data, size_t size);

// Prints and forgets the messages so far. After a fault it adds the command that reproduces it.
void print_messages(Diagnostics *diagnostics);

// Until the next call, a crash means that the file at `path` is damaged. NULL ends that.
void blame_crashes_on(const char *path);

// `compile`, but a crash while LLVM reads the input's bitcode is blamed on the input.
Status compile_file(Compilation *compilation, const Options *options, Bytes source);
