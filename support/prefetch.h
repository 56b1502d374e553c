#pragma once

#include <stdint.h>

// What was made soon after an item mostly lies soon after it, and in a large function not in the cache.
static inline void fetch_ahead(const void *item) {
    enum { DISTANCE = 1024, CACHE_LINE = 64 };
    for (unsigned line = 0; line < 3; line++)
        __builtin_prefetch((const void *)((uintptr_t)item + DISTANCE + line * CACHE_LINE));
}
