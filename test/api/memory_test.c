// Whichever allocation fails, the libraries say so and work afterwards. Each trial is a process that has not
// compiled before, so LLVM's one-time work fails too. KILN_TEST_TRIALS sets how many each sample gets.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "test/api/hosts.h"

#include <cmocka.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_TRIALS = 40, FIRST_FEW = 8, PATIENCE_SECONDS = 120 };

static long allocations, first_failure, last_failure;

static bool fails(void) {
    allocations++;
    if (allocations < first_failure || allocations > last_failure)
        return false;
    errno = ENOMEM;
    return true;
}

#define REPLACE(name, real_name, parameters, ...) \
    void *real_##name parameters __asm__(real_name); \
    __attribute__((visibility("default"))) void *name parameters { \
        return fails() ? NULL : real_##name(__VA_ARGS__); \
    }

REPLACE(malloc, "__libc_malloc", (size_t size), size)
REPLACE(calloc, "__libc_calloc", (size_t count, size_t size), count, size)
REPLACE(realloc, "__libc_realloc", (void *block, size_t size), block, size)
REPLACE(aligned_alloc, "__libc_memalign", (size_t alignment, size_t size), alignment, size)

typedef struct Trial {
    Outcome starved, afterwards;
    long allocations;
} Trial;

// Allocations `first` to `last` fail, counted from 1.
static Trial run_trial(const Sample *sample, long first, long last) {
    Trial *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *shared = (Trial){{ENDED_OTHERWISE}, {ENDED_OTHERWISE}};
    pid_t child = fork();
    if (!child) {
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        alarm(PATIENCE_SECONDS);
        allocations = 0, first_failure = first, last_failure = last;
        shared->starved = compile_sample(sample, NULL);
        shared->allocations = allocations;
        last_failure = 0;
        shared->afterwards = compile_sample(sample, NULL);
        _exit(0);
    }
    waitpid(child, NULL, 0);
    Trial trial = *shared;
    munmap(shared, sizeof *shared);
    return trial;
}

static bool is_same(Outcome a, Outcome b) {
    return a.ending == b.ending && a.digest == b.digest;
}

static void any_allocation_may_fail(__attribute__((unused)) void **state) {
    const char *asked = getenv("KILN_TEST_TRIALS");
    long trials = asked ? strtol(asked, NULL, 10) : USUAL_TRIALS, wrong = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        Trial whole = run_trial(&SAMPLES[i], 0, 0);
        long refusals = 0;
        assert_int_equal(whole.starved.ending, ENDED_WELL);
        for (long n = 1; n <= trials; n++) {
            long first = n <= FIRST_FEW ? n : whole.allocations * (n - FIRST_FEW) / (trials - FIRST_FEW);
            Trial trial = run_trial(&SAMPLES[i], first, n % 2 ? first : INT32_MAX);
            refusals += trial.starved.ending == ENDED_WITHOUT_MEMORY;
            if ((trial.starved.ending == ENDED_WITHOUT_MEMORY || is_same(trial.starved, whole.starved)) &&
                is_same(trial.afterwards, whole.starved))
                continue;
            print_error("sample %zu, allocation %ld%s: ending %d, then %d\n", i, first,
                        n % 2 ? "" : " and later", trial.starved.ending, trial.afterwards.ending);
            wrong++;
        }
        assert_in_range(refusals, trials / 2, trials);
    }
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
