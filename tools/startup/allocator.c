// bin/kiln's malloc, for one thread. Fresh memory is what a small shader pays for, so the heap stays dense
// and grows in small steps, each mapped by one call. Only a large compilation gets huge pages.
#include "support/arena.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    GRAIN = 16,
    EXACT_SIZES = 1024, // larger ones are rounded up, by at most an eighth
    STEPS_PER_DOUBLING = 8,
    LARGEST_ON_HEAP = 4 << 20,
    CLASS_COUNT = 256,
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    SMALL_STEP = 32 << 10,
    SMALL_HEAP = 1 << 20,
    REGION = 32 << 20,
    RUN = 32 << 10,
    LARGEST_IN_RUN = 512,
};

// The word before a block: its size with the header, or for an aligned place inside a block, its offset.
typedef size_t Header;
enum { IS_OFFSET = 1 };

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

static FreeBlock *free_lists[CLASS_COUNT];
static _Alignas(PAGE) char small_heap[SMALL_HEAP];
static char *unused = small_heap + GRAIN - sizeof(Header), *heap_end = small_heap;
static bool is_large; // small_heap is used up

static Header *header_of(void *block) {
    return (Header *)block - 1;
}

static unsigned step_bits(size_t size) {
    return 63 - __builtin_clzl((size - 1) / STEPS_PER_DOUBLING);
}

static size_t class_size(size_t wanted) {
    size_t size = align_up(wanted + sizeof(Header), GRAIN);
    return size <= EXACT_SIZES ? size : align_up(size - GRAIN, (size_t)1 << step_bits(size - GRAIN)) + GRAIN;
}

static FreeBlock **free_list(size_t size) {
    if (size <= EXACT_SIZES + GRAIN)
        return &free_lists[size / GRAIN];
    unsigned bits = step_bits(size - GRAIN);
    return &free_lists[EXACT_SIZES / GRAIN + (size_t)bits * STEPS_PER_DOUBLING + (size >> bits)];
}

static char *map_pages(size_t size) {
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, MADV_HUGEPAGE);
    return start;
}

static bool grow_heap(size_t size) {
    size_t end = is_large ? SIZE_MAX : align_up((size_t)(unused - small_heap) + size + SMALL_STEP, PAGE);
    if (end <= sizeof small_heap) {
        // A large block is often a reserve that stays untouched.
        char *first = size > 2 * SMALL_STEP ? small_heap + end - SMALL_STEP - PAGE : heap_end;
        heap_end = small_heap + end;
        madvise(first, (size_t)(heap_end - first), MADV_POPULATE_WRITE);
        return true;
    }
    char *region = map_pages(REGION);
    if (!region)
        return false;
    is_large = true;
    unused = region + (align_up((uintptr_t)region, HUGE_PAGE) - (uintptr_t)region) + GRAIN - sizeof(Header);
    heap_end = region + REGION;
    return true;
}

static void *block_at(char *start, size_t size) {
    *(Header *)start = size;
    return start + sizeof(Header);
}

// It goes back to the system when freed.
static void *map_block(size_t wanted) {
    size_t size = wanted < SIZE_MAX / 2 ? align_up(wanted + GRAIN, PAGE) + PAGE : SIZE_MAX;
    char *start = map_pages(size);
    return start ? block_at(start + GRAIN - sizeof(Header), size - GRAIN) : NULL;
}

static bool is_mapped(size_t size) {
    return size > LARGEST_ON_HEAP + GRAIN;
}

static char *take_unused(size_t size) {
    if (heap_end - unused < (ptrdiff_t)size && !grow_heap(size))
        return NULL;
    unused += size;
    return unused - size;
}

// Blocks of one size lie side by side in a large heap. A walk over a function that outgrew the cache then
// reads a few dense streams, which the processor fetches ahead.
static __attribute__((noinline)) void *fresh_block(size_t size) {
    size_t count = is_large && size <= LARGEST_IN_RUN ? RUN / size : 1;
    char *start = take_unused(count * size);
    if (!start)
        return NULL;
    for (FreeBlock **list = free_list(size); --count;) {
        FreeBlock *spare = block_at(start + count * size, size);
        spare->next = *list;
        *list = spare;
    }
    return block_at(start, size);
}

static inline void *allocate(size_t wanted, bool zeroed) {
    if (wanted > LARGEST_ON_HEAP)
        return map_block(wanted);
    size_t size = class_size(wanted);
    FreeBlock **list = free_list(size), *block = *list;
    if (!block)
        return fresh_block(size); // zeros, as the system gave them
    *list = block->next;
    return zeroed ? memset(block, 0, wanted) : block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
void *malloc(size_t size) {
    return allocate(size, false);
}

void *calloc(size_t count, size_t size) {
    size_t total;
    return allocate(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, true);
}

static size_t offset_in_block(void *memory) {
    return *header_of(memory) & IS_OFFSET ? *header_of(memory) - IS_OFFSET : 0;
}

void free(void *memory) {
    if (!memory)
        return;
    FreeBlock *block = (FreeBlock *)((char *)memory - offset_in_block(memory));
    size_t size = *header_of(block);
    if (is_mapped(size)) {
        munmap((char *)block - GRAIN, size + GRAIN);
        return;
    }
    block->next = *free_list(size);
    *free_list(size) = block;
}

size_t malloc_usable_size(void *memory) {
    if (!memory)
        return 0;
    size_t offset = offset_in_block(memory);
    return *header_of((char *)memory - offset) - sizeof(Header) - offset;
}

void *realloc(void *memory, size_t size) {
    size_t room = malloc_usable_size(memory);
    if (memory && size <= room)
        return memory;
    void *moved = malloc(size);
    if (moved && memory) {
        memcpy(moved, memory, room);
        free(memory);
    }
    return moved;
}

void *aligned_alloc(size_t alignment, size_t size) {
    if (alignment <= GRAIN)
        return malloc(size);
    size_t padded;
    char *block = malloc(__builtin_add_overflow(size, alignment, &padded) ? SIZE_MAX : padded);
    size_t offset = align_up((uintptr_t)block, alignment) - (uintptr_t)block;
    if (offset)
        *header_of(block + offset) = offset + IS_OFFSET;
    return block ? block + offset : NULL;
}

void *memalign(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    *memory = aligned_alloc(alignment, size);
    return *memory ? 0 : ENOMEM;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// LLVM names this, which would otherwise bring in the C library's allocator too.
struct mallinfo2 mallinfo2(void) {
    return (struct mallinfo2){0};
}
