#include "support/escape.h"

#include "support/escape_shim.h"
#include "support/platform/threads.h"

#include <llvm-c/ErrorHandling.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_LOCKS = 16, LONGEST_COMPLAINT = 512 };

typedef struct Lock {
    void *lock;
    Work *release;
} Lock;

static _Thread_local Escape *innermost;
static _Thread_local Lock locks[MOST_LOCKS];
static _Thread_local size_t lock_count;
static _Thread_local char complaint[LONGEST_COMPLAINT];

static void escape_from_llvm(const char *reason) {
    (void)snprintf(complaint, sizeof complaint, "%s", reason);
    escape(ESCAPE_LLVM);
}

static void install_handlers(void) {
    LLVMInstallFatalErrorHandler(escape_from_llvm);
    escape_on_failed_allocations();
}

Escape *escape_open(Escape *point) {
    static Once once = NEW_ONCE;
    if (!innermost)
        do_once(&once, install_handlers);
    point->outer = innermost;
    point->locks_before = lock_count;
    point->reason = ESCAPE_NONE;
    return innermost = point;
}

void escape_close(const Escape *point) {
    innermost = point->outer;
}

void escape(EscapeReason reason) {
    Escape *point = innermost;
    if (!point)
        abort();
    while (lock_count > point->locks_before) {
        Lock held = locks[--lock_count];
        held.release(held.lock);
    }
    point->reason = reason;
    escape_close(point);
    longjmp(point->target, 1);
}

bool can_escape(void) {
    return innermost != NULL;
}

const char *llvm_complaint(void) {
    return complaint;
}

EscapeReason catch_escape(Work *work, void *user) {
    ON_ESCAPE(point)
        return point.reason;
    work(user);
    return point.reason;
}

bool run_callback(Work *work, void *user) {
    Escape *point = innermost;
    if (!point->reason)
        point->reason = catch_escape(work, user);
    return !point->reason;
}

void resume_escape(void) {
    if (innermost->reason)
        escape(innermost->reason);
}

void run_without_escapes(Work *work, void *user) {
    Escape *point = innermost;
    innermost = NULL;
    work(user);
    innermost = point;
}

void note_lock(void *lock, Work *release) {
    if (innermost && lock_count < MOST_LOCKS)
        locks[lock_count++] = (Lock){lock, release};
}

void forget_lock(const void *lock) {
    for (size_t i = lock_count; i-- > 0;)
        if (locks[i].lock == lock) {
            locks[i] = locks[--lock_count];
            return;
        }
}
