#include "tools/common/command.h"

#include "support/files.h"
#include "support/platform/file_system.h"
#include "support/platform/system.h"
#include "tools/common/response_files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// The handler of a crash has no other way to these.
static char **command_line;
static const char *volatile blamed;
static _Thread_local const Compilation *volatile watched;

Status fail(Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("kiln: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    return status;
}

static void say(const char *text, size_t length) {
    write_all(standard_stream(STANDARD_ERROR), text, length);
}

static void say_text(const char *text) {
    say(text, strlen(text));
}

static void say_shell_word(const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@";
    const char *quote = *word && !word[strspn(word, PLAIN)] ? "" : "'";
    say_text(" ");
    say_text(quote);
    for (; *word; word++)
        say(*word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    say_text(quote);
}

static void say_how_to_reproduce(void) {
    say_text("kiln: note: this is a fault of Kiln's own; to reproduce it:");
    for (char **word = command_line; *word; word++)
        say_shell_word(*word);
    say_text("\n");
}

static int report_crash(void) {
    if (blamed || (watched && watched->unread_bitcode)) {
        say_text(blamed ? blamed : watched->unread_bitcode);
        say_text(blamed ? ": error: the file is damaged\n" : ": error: the bitcode is damaged\n");
        return STATUS_BAD_INPUT;
    }
    say_text("kiln: error: internal fault: the compiler crashed\n");
    say_how_to_reproduce();
    return STATUS_FAULT;
}

char **command_start(char **argv) {
    command_line = start_program(argv);
    on_crash(report_crash);
    return command_line;
}

void blame_crashes_on(const char *path) {
    blamed = path;
}

Status compile_file(Compilation *compilation, const Options *options, Bytes source) {
    watched = compilation;
    Status status = compile(compilation, options, source.items, source.count);
    watched = NULL;
    return status;
}

bool read_command_line(Arena *arena, Scope scope, const char *usage, int argc, char **argv, Request *request,
                       Status *status) {
    *request = default_request(scope);
    *status = STATUS_DONE;
    const char *problem = NULL;
    for (int i = 0; i < argc && !problem; i++)
        problem = expand_response_file(arena, argv[i], &request->words);
    if (!problem)
        problem = parse_options(arena, scope, request->words.items, request->words.count, request);
    if (problem) {
        *status = fail(STATUS_BAD_USAGE, "%s", problem);
    } else if (request->wants_help) {
        Bytes options = {0};
        describe_options(arena, scope, &options);
        printf("usage: %s\n%s", usage, options.items);
    } else if (request->wants_version) {
        puts("kiln " KILN_VERSION);
    } else if (!request->options.input) {
        *status = fail(STATUS_BAD_USAGE, "no input is given\nusage: %s", usage);
    } else {
        request->options.input = existing_spelling(arena, request->options.input);
        vec_each(input, &request->run.more_inputs)
            *input = existing_spelling(arena, *input);
        return true;
    }
    return false;
}

const char *installed_path(Arena *arena, const char *path) {
    const char *self = own_program(arena);
    if (!self)
        return path;
#ifdef KILN_PORTABLE
    return arena_strdup(arena, self); // one program stands for both
#else
    const char *root = path_folder(arena, path_folder(arena, self));
    return path_join(arena, IS_FULL_BUILD ? path_folder(arena, root) : root, path);
#endif
}

const char *full_program(Arena *arena) {
    return installed_path(arena, "libexec/kiln/kiln-full");
}

Status hand_over_to_full_build(void) {
    Arena arena = {0};
    const char *full = full_program(&arena);
    if (!IS_FULL_BUILD)
        become_program(full, command_line);
    return fail(STATUS_FAULT, "cannot run %s: %s", full, strerror(errno));
}

bool read_input(Arena *arena, const char *path, Bytes *content) {
    if (read_file(arena, path, content))
        return true;
    fprintf(stderr, "%s: error: cannot read the file: %s\n", path, strerror(errno));
    return false;
}

bool write_output(Arena *arena, const char *path, const void *data, size_t size) {
    fflush(stdout);
    if (write_file(arena, path, data, size))
        return true;
    fprintf(stderr, "%s: error: cannot write the file: %s\n", path, strerror(errno));
    return false;
}

void print_messages(Diagnostics *diagnostics) {
    if (diagnostics->text.count)
        fwrite(diagnostics->text.items, 1, diagnostics->text.count, stderr);
    diagnostics->text = (Bytes){0};
    if (diagnostics->is_internal_fault)
        say_how_to_reproduce();
}
