#include "support/arena.h"

#include "support/escape.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 32 * 1024, LARGE_ALLOCATION = CHUNK_SIZE / 4, USUAL_TEXT = 512 };

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size;
    max_align_t data[];
} ArenaChunk;

struct ArenaImage {
    Arena arena;
    char bytes[];
};

static char *add_chunk(Arena *arena, size_t size, bool zeroed) {
    ArenaChunk *chunk = NULL;
    if (size < SIZE_MAX / 2)
        chunk = zeroed ? calloc(1, sizeof *chunk + size) : malloc(sizeof *chunk + size);
    if (!chunk)
        escape(ESCAPE_NO_MEMORY);
    chunk->next = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    arena->size += size;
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
        arena->next = add_chunk(arena, CHUNK_SIZE - sizeof(ArenaChunk), false);
        arena->end = arena->next + CHUNK_SIZE - sizeof(ArenaChunk);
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
    char usual[USUAL_TEXT];
    int length = vsnprintf(usual, sizeof usual, format, measured);
    va_end(measured);
    if (length < USUAL_TEXT)
        return arena_strndup(arena, usual, length < 0 ? 0 : (size_t)length);
    size_t size = (size_t)length + 1;
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    return FORMAT_ARGUMENTS(arena, format);
}

void arena_rewind(Arena *arena, const Arena *earlier) {
    for (ArenaChunk *chunk = arena->chunks, *next; chunk != earlier->chunks; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = *earlier;
}

void arena_free(Arena *arena) {
    arena_rewind(arena, &(Arena){0});
}

ArenaImage *arena_save(const Arena *arena) {
    ArenaImage *image = malloc(sizeof *image + arena->size);
    if (!image)
        return NULL;
    image->arena = *arena;
    char *to = image->bytes;
    for (const ArenaChunk *chunk = arena->chunks; chunk; to += chunk->size, chunk = chunk->next)
        memcpy(to, chunk->data, chunk->size);
    return image;
}

void arena_restore(Arena *arena, const ArenaImage *image) {
    arena_rewind(arena, &image->arena);
    const char *from = image->bytes;
    for (ArenaChunk *chunk = arena->chunks; chunk; from += chunk->size, chunk = chunk->next)
        memcpy(chunk->data, from, chunk->size);
}

size_t arena_image_size(const ArenaImage *image) {
    return image->arena.size;
}
