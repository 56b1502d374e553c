#include "support/platform/lent_paths.h"

#include "support/platform/file_system.h"
#include "support/platform/threads.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

// The output is a pipe: for a file, LLVM would take over the host's signals and leak a record of it.
// A thread that allocates nothing drains it into a file in memory.
enum { INPUT, PIPE_OUT, PIPE_IN, OUTPUT, FILE_COUNT };
enum { DRAIN_STACK_BYTES = 1 << 20 };

typedef struct Loan {
    Arena *arena;
    Bytes *output;
    PathWork *work;
    void *user;
    int files[FILE_COUNT];
    bool is_whole;
} Loan;

static void drain_pipe(void *user) {
    Loan *loan = user;
    char piece[1 << 14];
    loan->is_whole = true;
    for (ptrdiff_t size = 0; (size = read_some(loan->files[PIPE_OUT], piece, sizeof piece)) > 0;)
        loan->is_whole &= write_all(loan->files[OUTPUT], piece, size);
}

static const char *path_of(const Loan *loan, int file) {
    return arena_printf(loan->arena, "/proc/self/fd/%d", loan->files[file]);
}

static void run_work(void *user) {
    const Loan *loan = user;
    loan->work(loan->user, path_of(loan, INPUT), path_of(loan, PIPE_IN));
}

static void run_and_collect(void *user) {
    Loan *loan = user;
    int *files = loan->files;
    Thread drain = {drain_pipe, loan};
    if (!thread_start(&drain, DRAIN_STACK_BYTES))
        escape(ESCAPE_NO_MEMORY);
    EscapeReason reason = catch_escape(run_work, loan);
    close_file(files[PIPE_IN]);
    files[PIPE_IN] = NO_FILE;
    thread_join(&drain);
    if (reason || !loan->is_whole)
        escape(reason ? reason : ESCAPE_NO_MEMORY);
    size_t size = lseek(files[OUTPUT], 0, SEEK_END);
    bytes_append_zeros(loan->arena, loan->output, size);
    if (pread(files[OUTPUT], loan->output->items + loan->output->count - size, size, 0) != (ssize_t)size)
        escape(ESCAPE_NO_MEMORY);
}

bool lend_paths(Arena *arena, Bytes input, Bytes *output, PathWork *work, void *user) {
    Loan loan = {arena, output, work, user, {NO_FILE, NO_FILE, NO_FILE, NO_FILE}};
    int *files = loan.files;
    bool is_ready = (files[INPUT] = memfd_create("input", MFD_CLOEXEC)) >= 0 &&
                    (files[OUTPUT] = memfd_create("output", MFD_CLOEXEC)) >= 0 &&
                    pipe2(files + PIPE_OUT, O_CLOEXEC) == 0 &&
                    write_all(files[INPUT], input.items, input.count);
    EscapeReason reason = is_ready ? catch_escape(run_and_collect, &loan) : ESCAPE_NONE;
    for (int i = 0; i < FILE_COUNT; i++)
        close_file(files[i]);
    if (reason)
        escape(reason);
    return is_ready;
}
