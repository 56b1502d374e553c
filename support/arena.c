#include "support/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CHUNK_SIZE = 256 * 1024, LARGE_ALLOCATION = CHUNK_SIZE / 4, SMALL_CHUNKS = 2, HUGE_PAGE = 2 << 20 };

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    max_align_t data[];
} ArenaChunk;

// One fault for a huge page costs a small part of those for its 512 pages.
static void *allocate_pages(size_t size) {
    void *memory = size == HUGE_PAGE ? aligned_alloc(HUGE_PAGE, size) : malloc(size);
    if (memory && size == HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

static char *add_chunk(Arena *arena, size_t size, bool zeroed) {
    ArenaChunk *chunk = NULL;
    if (size < SIZE_MAX / 2)
        chunk = zeroed ? calloc(1, sizeof *chunk + size) : allocate_pages(sizeof *chunk + size);
    if (!chunk) {
        if (arena->on_exhausted)
            longjmp(*arena->on_exhausted, 1);
        abort();
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->data;
}

// AddressSanitizer sees the bounds only of what has a chunk to itself.
#ifdef KILN_SANITIZED
static const bool SHARES_CHUNKS = false;
#else
static const bool SHARES_CHUNKS = true;
#endif

void *arena_alloc(Arena *arena, size_t size) {
    if (size > LARGE_ALLOCATION || !SHARES_CHUNKS)
        return add_chunk(arena, size, true);
    size = align_up(size ? size : 1, alignof(max_align_t));
    if (!arena->next || size > (size_t)(arena->end - arena->next)) {
        // Zeroed piecemeal, so that a small compilation touches few pages.
        size_t chunk_size =
            arena->small_chunks++ < SMALL_CHUNKS ? CHUNK_SIZE : HUGE_PAGE - sizeof(ArenaChunk);
        arena->next = add_chunk(arena, chunk_size, false);
        arena->end = arena->next + chunk_size;
    }
    void *memory = arena->next;
    arena->next += size;
    return memset(memory, 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    return FORMAT_ARGUMENTS(arena, format);
}

void arena_free(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (Arena){0};
}
