#include "support/platform/lent_paths.h"

#include "support/files.h"
#include "support/platform/file_system.h"
#include "support/platform/windows/common.h"

typedef struct Loan {
    Arena *arena;
    Bytes input, *output;
    PathWork *work;
    void *user;
    wchar_t paths[2][MAX_PATH]; // empty until the file is made
    bool is_done;
} Loan;

static void run_and_collect(void *user) {
    Loan *loan = user;
    wchar_t folder[MAX_PATH + 1];
    if (!checked(GetTempPathW(COUNT_OF(folder), folder) &&
                 GetTempFileNameW(folder, L"kil", 0, loan->paths[0]) &&
                 GetTempFileNameW(folder, L"kil", 0, loan->paths[1])))
        return;
    const char *input = to_utf8(loan->arena, loan->paths[0]), *output = to_utf8(loan->arena, loan->paths[1]);
    Bytes written;
    if (!replace_file(loan->arena, input, loan->input.items, loan->input.count))
        return;
    loan->work(loan->user, input, output);
    if ((loan->is_done = read_file(loan->arena, output, &written)))
        bytes_append(loan->arena, loan->output, written.items, written.count);
}

bool lend_paths(Arena *arena, Bytes input, Bytes *output, PathWork *work, void *user) {
    Loan loan = {arena, input, output, work, user};
    EscapeReason reason = catch_escape(run_and_collect, &loan);
    for (size_t i = 0; i < COUNT_OF(loan.paths); i++)
        DeleteFileW(loan.paths[i]);
    if (reason)
        escape(reason);
    return loan.is_done;
}
