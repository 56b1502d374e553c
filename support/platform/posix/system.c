#include "support/platform/system.h"

#include "support/platform/posix/crash_signals.h"

#include <limits.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

char **start_program(char **argv) {
    signal(SIGXFSZ, SIG_IGN);
    return argv;
}

void become_program(const char *program, char **argv) {
    execv(program, argv);
}

static int (*crash_handler)(void);

static void handle_signal(int number) {
    (void)number;
    _exit(crash_handler());
}

void on_crash(int (*handler)(void)) {
    enum { HANDLER_STACK = 64 * 1024 };
    static char stack[HANDLER_STACK];
    crash_handler = handler;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = handler ? handle_signal : SIG_DFL, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &action, NULL);
}

const char *own_program(Arena *arena) {
    char *path = arena_alloc(arena, PATH_MAX);
    return readlink("/proc/self/exe", path, PATH_MAX - 1) < 0 ? NULL : path;
}

uint32_t core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

typedef struct LibraryVisit {
    LibraryVisitor *visit;
    void *user;
} LibraryVisit;

// The linker's build id is among the notes.
static int visit_notes(struct dl_phdr_info *library, size_t size, void *visit_pointer) {
    const LibraryVisit *visit = visit_pointer;
    (void)size;
    visit->visit(visit->user, library->dlpi_name, library->dlpi_phdr,
                 library->dlpi_phnum * sizeof *library->dlpi_phdr);
    for (size_t i = 0; i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_type == PT_NOTE)
            visit->visit(visit->user, library->dlpi_name,
                         (const void *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr),
                         library->dlpi_phdr[i].p_memsz);
    return 0;
}

void visit_library_marks(LibraryVisitor *visit, void *user) {
    dl_iterate_phdr(visit_notes, &(LibraryVisit){visit, user});
}
