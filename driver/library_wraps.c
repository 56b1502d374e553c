// In the two libraries, the linker sends these calls of LLVM's, Clang's and LLD's here.
#include "driver/wraps.h"
#include "support/arena.h"
#include "support/platform/guest.h"

#include <pthread.h>

// The host's environment is not theirs: LLD would stamp LLD_VERSION on its output, and write LLD_REPRODUCE.
WRAP(char *, read_variable, getenv, const char *name) {
    return is_guest() ? NULL : real_read_variable(name);
}

// Kiln parses no command line for LLVM. Some options are listed on first use, and if memory ran out there,
// listing them again would be a fatal error.
WRAP(void, list_option, _ZN4llvm2cl6Option11addArgumentEv, void *option) {
    (void)option;
}

// Memory can run out while they hold a lock, for which the next compilation would wait forever.

WRAP(int, unlock_mutex, pthread_mutex_unlock, pthread_mutex_t *mutex) {
    forget_lock(mutex);
    return real_unlock_mutex(mutex);
}

static void abandon_mutex(void *mutex) {
    real_unlock_mutex(mutex);
}

WRAP(int, lock_mutex, pthread_mutex_lock, pthread_mutex_t *mutex) {
    note_lock(mutex, abandon_mutex);
    return real_lock_mutex(mutex);
}

WRAP(int, unlock_shared, pthread_rwlock_unlock, pthread_rwlock_t *lock) {
    forget_lock(lock);
    return real_unlock_shared(lock);
}

static void abandon_shared(void *lock) {
    real_unlock_shared(lock);
}

WRAP(int, lock_to_read, pthread_rwlock_rdlock, pthread_rwlock_t *lock) {
    note_lock(lock, abandon_shared);
    return real_lock_to_read(lock);
}

WRAP(int, lock_to_write, pthread_rwlock_wrlock, pthread_rwlock_t *lock) {
    note_lock(lock, abandon_shared);
    return real_lock_to_write(lock);
}

// C++ holds one while it constructs a function's static variable.
void abandon_construction(void *guard) __asm__("__cxa_guard_abort");

WRAP(int, begin_construction, __cxa_guard_acquire, void *guard) {
    int is_needed = real_begin_construction(guard);
    if (is_needed)
        note_lock(guard, abandon_construction);
    return is_needed;
}

WRAP(void, end_construction, __cxa_guard_release, void *guard) {
    forget_lock(guard);
    real_end_construction(guard);
}

// glibc aborts where it has no memory to list a thread's destructor. LLD's thread has a few, listed here.
typedef struct Destructor {
    void (*destroy)(void *object);
    void *object;
} Destructor;

static _Thread_local Destructor destructors[16];
static _Thread_local unsigned destructor_count;
static pthread_key_t thread_end;
static bool has_thread_end;

static void run_destructors(void *list) {
    while (destructor_count) {
        Destructor last = ((Destructor *)list)[--destructor_count];
        last.destroy(last.object);
    }
}

static void watch_thread_ends(void) {
    has_thread_end = pthread_key_create(&thread_end, run_destructors) == 0;
}

WRAP(int, list_destructor, __cxa_thread_atexit, void (*destroy)(void *), void *object, void *library) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_thread_ends);
    if (!has_thread_end || destructor_count == COUNT_OF(destructors))
        return real_list_destructor(destroy, object, library);
    destructors[destructor_count++] = (Destructor){destroy, object};
    return pthread_setspecific(thread_end, destructors);
}
