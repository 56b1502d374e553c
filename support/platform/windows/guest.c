#include "support/platform/guest.h"

#include "support/platform/windows/common.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <stdio.h>

enum { LONGEST_LOCALE = 1024 };

typedef struct Visit {
    void *host, *guest; // fibers
    Work *work;         // the guest's at first, then each that it asks of the host; NULL at the end
    void *user;
    EscapeReason reason;
} Visit;

static _Thread_local Visit *current;

static void WINAPI start_guest(void *visit_pointer) {
    Visit *visit = visit_pointer;
    visit->reason = catch_escape(visit->work, visit->user);
    visit->work = NULL;
    SwitchToFiber(visit->host);
}

// Until the guest ends, or asks for the host. The old msvcrt.dll has no locale for one thread, and keeps the
// host's.
static void resume_guest(Visit *visit) {
    int host_error = errno, host_scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    char host_locale[LONGEST_LOCALE];
    fenv_t host_mode;
    fegetenv(&host_mode);
    fesetenv(FE_DFL_ENV);
    if (host_scope != -1) {
        snprintf(host_locale, sizeof host_locale, "%s", setlocale(LC_ALL, NULL));
        setlocale(LC_ALL, "C");
    }
    current = visit;
    SwitchToFiber(visit->guest);
    current = NULL;
    if (host_scope != -1) {
        setlocale(LC_ALL, host_locale);
        _configthreadlocale(host_scope);
    }
    fesetenv(&host_mode);
    errno = host_error;
}

EscapeReason run_as_guest(Work *work, void *user) {
    if (current)
        return catch_escape(work, user);
    void *converted = ConvertThreadToFiber(NULL); // NULL in an engine whose jobs are fibers already
    if (!converted && GetLastError() != ERROR_ALREADY_FIBER)
        return ESCAPE_NO_MEMORY;
    Visit visit = {converted ? converted : GetCurrentFiber(), .work = work, .user = user,
                   .reason = ESCAPE_NO_MEMORY};
    if ((visit.guest = CreateFiberEx(0, GUEST_STACK_BYTES, 0, start_guest, &visit))) {
        for (resume_guest(&visit); visit.work; resume_guest(&visit))
            run_without_escapes(visit.work, visit.user);
        DeleteFiber(visit.guest);
    }
    if (converted)
        ConvertFiberToThread();
    return visit.reason;
}

void run_as_host(Work *work, void *user) {
    current->work = work;
    current->user = user;
    SwitchToFiber(current->host);
}

bool is_guest(void) {
    return current != NULL;
}
