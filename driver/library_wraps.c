// In the two libraries, the linker sends these calls of LLVM's, Clang's and LLD's here.
#include "driver/wraps.h"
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
