// Puts kiln-full's heap on huge pages, which spares it most page faults.
#include "support/arena.h"

#include <malloc.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, LARGEST_ON_HEAP = 16 << 20, RESERVED = 256 << 20 };

static void use_huge_pages(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVED);
    mallopt(M_TOP_PAD, RESERVED);
    // The first block makes the heap grow, and the second takes it to the start of a huge page.
    static char *volatile kept[2];
    kept[0] = malloc(HUGE_PAGE);
    size_t gap = align_up((uintptr_t)kept[0], HUGE_PAGE) - (uintptr_t)kept[0];
    mallopt(M_TOP_PAD, HUGE_PAGE);
    if (kept[0])
        madvise(kept[0] + HUGE_PAGE + gap, RESERVED - 2 * HUGE_PAGE, MADV_HUGEPAGE);
    kept[1] = malloc(gap);
}

// Before LLVM's own constructors, which allocate.
__attribute__((section(".preinit_array"), used)) static void (*const FIRST)(void) = use_huge_pages;
