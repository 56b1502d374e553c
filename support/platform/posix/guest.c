#include "support/platform/guest.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef KILN_SANITIZED
#include <sanitizer/asan_interface.h>
#endif

enum { GUARD_BYTES = 1 << 20 };

// One of the two stacks, and where its code waits.
typedef struct Side {
    ucontext_t context;
    const void *stack;
    size_t stack_bytes;
} Side;

typedef struct Visit {
    Side host, guest;
    Work *work; // the guest's at first, then each that it asks of the host; NULL at the end
    void *user;
    EscapeReason reason;
} Visit;

static _Thread_local Visit *current;

#ifdef KILN_SANITIZED
static void arrive(void *frames, Side *from) {
    __sanitizer_finish_switch_fiber(frames, &from->stack, &from->stack_bytes);
}

// AddressSanitizer must be told of the switch, and warns of swapcontext even then.
static void switch_sides(Side *from, Side *to) {
    void *frames = NULL;
    volatile bool has_left = false;
    getcontext(&from->context);
    if (!has_left) {
        has_left = true;
        __sanitizer_start_switch_fiber(current->work ? &frames : NULL, to->stack, to->stack_bytes);
        setcontext(&to->context);
    }
    arrive(frames, to);
}
#else
static void arrive(void *frames, Side *from) {
    (void)frames, (void)from;
}

static void switch_sides(Side *from, Side *to) {
    swapcontext(&from->context, &to->context);
}
#endif

static void start_guest(void) {
    Visit *visit = current;
    arrive(NULL, &visit->host);
    fesetenv(FE_DFL_ENV); // engines flush denormals or trap, which would change what constants fold to
    visit->reason = catch_escape(visit->work, visit->user);
    visit->work = NULL;
    switch_sides(&visit->guest, &visit->host);
}

// Until the guest ends, or asks for the host. A context has its own floating-point state.
static void resume_guest(Visit *visit, locale_t plain_locale) {
    int host_error = errno, host_cancellation = 0;
    fenv_t host_mode;
    fegetenv(&host_mode);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &host_cancellation);
    locale_t host_locale = uselocale(plain_locale);
    pthread_sigmask(SIG_SETMASK, NULL, &visit->guest.context.uc_sigmask); // the host may have changed it
    current = visit;
    switch_sides(&visit->host, &visit->guest);
    current = NULL;
    uselocale(host_locale);
    fesetenv(&host_mode);
    pthread_setcancelstate(host_cancellation, NULL);
    errno = host_error;
}

static EscapeReason run_on_stack(char *stack, locale_t plain_locale, Work *work, void *user) {
    Visit visit = {.guest = {.stack = stack, .stack_bytes = GUEST_STACK_BYTES}, .work = work, .user = user};
    getcontext(&visit.guest.context);
    visit.guest.context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = GUEST_STACK_BYTES};
    makecontext(&visit.guest.context, start_guest, 0);
    for (resume_guest(&visit, plain_locale); visit.work; resume_guest(&visit, plain_locale))
        run_without_escapes(visit.work, visit.user);
    return visit.reason;
}

EscapeReason run_as_guest(Work *work, void *user) {
    if (current)
        return catch_escape(work, user);
    locale_t plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain_locale)
        return ESCAPE_NO_MEMORY;
    EscapeReason reason = ESCAPE_NO_MEMORY;
    char *guard = mmap(NULL, GUARD_BYTES + GUEST_STACK_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (guard != MAP_FAILED) {
        if (mprotect(guard + GUARD_BYTES, GUEST_STACK_BYTES, PROT_READ | PROT_WRITE) == 0)
            reason = run_on_stack(guard + GUARD_BYTES, plain_locale, work, user);
        munmap(guard, GUARD_BYTES + GUEST_STACK_BYTES);
    }
    freelocale(plain_locale);
    return reason;
}

void run_as_host(Work *work, void *user) {
    Visit *visit = current;
    visit->work = work;
    visit->user = user;
    switch_sides(&visit->guest, &visit->host);
}

bool is_guest(void) {
    return current != NULL;
}
