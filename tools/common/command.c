#include "tools/common/command.h"

#include "support/files.h"
#include "support/platform/processes.h"
#include "tools/common/response_files.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A signal handler has no other way to these.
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
    while (write(STDERR_FILENO, text, length) < 0 && errno == EINTR)
        continue;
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

static void report_crash(int signal_number) {
    (void)signal_number;
    if (blamed || (watched && watched->unread_bitcode)) {
        say_text(blamed ? blamed : watched->unread_bitcode);
        say_text(blamed ? ": error: the file is damaged\n" : ": error: the bitcode is damaged\n");
        _exit(STATUS_BAD_INPUT);
    }
    say_text("kiln: error: internal fault: the compiler crashed\n");
    say_how_to_reproduce();
    _exit(STATUS_FAULT);
}

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

void leave_crashes_to_the_system(void) {
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        signal(CRASHES[i], SIG_DFL);
}

void command_start(char **argv) {
    enum { HANDLER_STACK = 64 * 1024 };
    static char stack[HANDLER_STACK]; // its own, as the crash may be an overflow
    command_line = argv;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &(struct sigaction){.sa_handler = report_crash, .sa_flags = SA_ONSTACK}, NULL);
    signal(SIGXFSZ, SIG_IGN); // so that a file size limit is an error like a full disk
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
        execv(full, command_line);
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
