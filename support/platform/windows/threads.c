#include "support/platform/threads.h"

#include "support/platform/windows/common.h"

_Static_assert(sizeof(Mutex) == sizeof(SRWLOCK) && sizeof(Once) == sizeof(INIT_ONCE), "each is one pointer");

void mutex_lock(Mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(Mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void do_once(Once *once, void (*work)(void)) {
    BOOL is_due = FALSE;
    if (!InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_due, NULL) || !is_due)
        return;
    work();
    InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

static DWORD WINAPI run_thread(void *thread_pointer) {
    const Thread *thread = thread_pointer;
    thread->work(thread->user);
    return 0;
}

bool thread_start(Thread *thread, size_t stack_bytes) {
    thread->system =
        CreateThread(NULL, stack_bytes, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->system != NULL;
}

void thread_join(const Thread *thread) {
    WaitForSingleObject(thread->system, INFINITE);
    CloseHandle(thread->system);
}
