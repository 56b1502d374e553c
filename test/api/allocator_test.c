// Drives bin/kiln's allocator, which this program links in place of the C library's.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

typedef struct Held {
    unsigned char *bytes;
    size_t size;
    unsigned char fill;
} Held;

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static void assert_filled(const unsigned char *bytes, size_t size, unsigned char fill) {
    assert_true(!size || (bytes[0] == fill && memcmp(bytes, bytes + 1, size - 1) == 0));
}

// The sizes grow, so that the small heap, the runs, several regions and mapped blocks all take part.
static void blocks_keep_their_contents(void **unused) {
    (void)unused;
    enum { BLOCKS = 300, ROUNDS = 12000, MOST_SIZE_BITS = 24 };
    static Held blocks[BLOCKS];
    uint64_t state = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        Held *held = &blocks[next_random(&state) % BLOCKS];
        uint32_t bits = next_random(&state) % (1 + round * MOST_SIZE_BITS / ROUNDS),
                 way = next_random(&state) % 4;
        size_t size = ((size_t)1 << bits) + next_random(&state) % (round % 2 ? 1U << bits : 24) - 1;
        size_t alignment = way == 3 ? (size_t)8 << next_random(&state) % 10 : _Alignof(max_align_t);
        assert_filled(held->bytes, held->size, held->fill);
        if (way)
            free(held->bytes);
        unsigned char *bytes = way == 0   ? realloc(held->bytes, size)
                               : way == 1 ? malloc(size)
                               : way == 2 ? calloc(size, 1)
                                          : aligned_alloc(alignment, size);
        assert_non_null(bytes);
        assert_int_equal((uintptr_t)bytes % alignment, 0);
        assert_true(malloc_usable_size(bytes) >= size);
        if (way == 0)
            assert_filled(bytes, size < held->size ? size : held->size, held->fill);
        if (way == 2)
            assert_filled(bytes, size, 0);
        *held = (Held){bytes, malloc_usable_size(bytes), (unsigned char)(round | 1)};
        memset(bytes, held->fill, held->size);
    }
}

static void impossible_sizes_fail(void **unused) {
    (void)unused;
    volatile size_t most = SIZE_MAX;
    assert_null(malloc(most));
    assert_null(malloc(most / 4));
    assert_null(calloc(most / 2 + 2, 2));
    assert_null(aligned_alloc(64, most - 32));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_keep_their_contents),
                                       cmocka_unit_test(impossible_sizes_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
