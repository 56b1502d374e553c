#include "support/platform/threads.h"

#include "support/platform/posix/crash_signals.h"

#include <signal.h>

void mutex_lock(Mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void mutex_unlock(Mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void do_once(Once *once, void (*work)(void)) {
    pthread_once(once, work);
}

static void *run_thread(void *thread_pointer) {
    const Thread *thread = thread_pointer;
    thread->work(thread->user);
    return NULL;
}

bool thread_start(Thread *thread, size_t stack_bytes) {
    sigset_t held, before;
    sigfillset(&held);
    for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
        sigdelset(&held, CRASHES[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_sigmask(SIG_SETMASK, &held, &before);
    bool has_started = pthread_create(&thread->system, &attributes, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void thread_join(const Thread *thread) {
    pthread_join(thread->system, NULL);
}
