// Growing arrays in an arena. Zero-initialize to start; growth moves the items.
#pragma once

#include "support/arena.h"

#define Vec(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, uint32_t needed, size_t item_size);

#define vec_reserve(arena, vec, needed) \
    ((needed) > (vec)->capacity ? (void)((vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, \
                                                                 needed, sizeof *(vec)->items)) \
                                : (void)0)

// The item is evaluated first, so it may itself push to the same vector.
#define vec_push(arena, vec, ...) \
    do { \
        __typeof__(*(vec)->items) pushed_item = __VA_ARGS__; \
        vec_reserve(arena, vec, (vec)->count + 1); \
        (vec)->items[(vec)->count++] = pushed_item; \
    } while (0)

#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])

// `item` points at each item in turn. The body must not push to `vec`.
#define vec_each(item, vec) \
    for (__typeof__(&(vec)->items[0]) item = (vec)->items; item && item < (vec)->items + (vec)->count; item++)

typedef Vec(const char *) StringVec;
typedef Vec(uint32_t) WordVec;

// Bytes or text. A NUL always follows the content, once there is any.
typedef Vec(char) Bytes;

void bytes_append(Arena *arena, Bytes *bytes, const void *data, size_t size);
void bytes_append_u32(Arena *arena, Bytes *bytes, uint32_t value); // little-endian
void bytes_append_zeros(Arena *arena, Bytes *bytes, size_t size);
void bytes_append_text(Arena *arena, Bytes *bytes, const char *text);
bool bytes_equal(Bytes a, Bytes b);
void bytes_printf(Arena *arena, Bytes *bytes, const char *format, ...) PRINTF_LIKE(3, 4);
