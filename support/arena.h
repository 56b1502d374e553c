// A bump allocator: one arena serves a compilation, and everything is freed at once.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

// Zero-initialize to start.
typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next, *end;
    size_t size; // of all chunks
} Arena;

// Returns zeroed memory, aligned for any type. Where there is none, it escapes: see support/escape.h.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void arena_free(Arena *arena);

// An arena's content at one time, to be freed with free(). Restoring it frees what was allocated since, and
// undoes every write; it voids the images that are later than it.
typedef struct ArenaImage ArenaImage;
ArenaImage *arena_save(const Arena *arena); // NULL if there is no memory for it
void arena_restore(Arena *arena, const ArenaImage *image);
size_t arena_image_size(const ArenaImage *image);
// Only frees what was allocated since `earlier` was a copy of it.
void arena_rewind(Arena *arena, const Arena *earlier);

#define arena_new(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define arena_array(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

// In a printf-like function whose last named parameter is `format`: the formatted text.
#define FORMAT_ARGUMENTS(arena, format) \
    __extension__({ \
        va_list format_arguments; \
        va_start(format_arguments, format); \
        char *formatted = arena_vprintf(arena, format, format_arguments); \
        va_end(format_arguments); \
        formatted; \
    })

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}
