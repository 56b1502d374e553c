// Threads, and what keeps them out of each other's way.
#pragma once

#include "support/escape.h"

#ifdef _WIN32
typedef void *SystemThread, *Mutex, *Once;
#define NEW_MUTEX NULL
#define NEW_ONCE NULL
#else
#include <pthread.h>
typedef pthread_t SystemThread;
typedef pthread_mutex_t Mutex;
typedef pthread_once_t Once;
#define NEW_MUTEX PTHREAD_MUTEX_INITIALIZER
#define NEW_ONCE PTHREAD_ONCE_INIT
#endif

void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);
void do_once(Once *once, void (*work)(void));

// Set `work` and `user`. It must stay where it is until it is joined.
typedef struct Thread {
    Work *work;
    void *user;
    SystemThread system;
} Thread;

// Only the part of the stack that is touched takes memory. The host's signal handlers do not run on it.
bool thread_start(Thread *thread, size_t stack_bytes);
void thread_join(const Thread *thread);
