#include "support/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, uint32_t needed, size_t item_size) {
    uint64_t grown = *capacity ? (uint64_t)*capacity * 2 : 2;
    if (grown < needed || grown > UINT32_MAX)
        grown = needed;
    void *moved = arena_alloc(arena, grown * item_size);
    if (items)
        memcpy(moved, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}

static char *extend(Arena *arena, Bytes *bytes, size_t size) {
    if (size >= UINT32_MAX - bytes->count)
        arena_alloc(arena, SIZE_MAX); // takes the arena's way out
    vec_reserve(arena, bytes, (uint32_t)(bytes->count + size + 1));
    char *added = bytes->items + bytes->count;
    bytes->count += (uint32_t)size;
    bytes->items[bytes->count] = 0;
    return added;
}

void bytes_append(Arena *arena, Bytes *bytes, const void *data, size_t size) {
    char *added = extend(arena, bytes, size);
    if (size)
        memcpy(added, data, size);
}

void bytes_append_u32(Arena *arena, Bytes *bytes, uint32_t value) {
    bytes_append(arena, bytes, &value, sizeof value);
}

void bytes_append_zeros(Arena *arena, Bytes *bytes, size_t size) {
    memset(extend(arena, bytes, size), 0, size);
}

void bytes_append_text(Arena *arena, Bytes *bytes, const char *text) {
    bytes_append(arena, bytes, text, strlen(text));
}

void bytes_printf(Arena *arena, Bytes *bytes, const char *format, ...) {
    bytes_append_text(arena, bytes, FORMAT_ARGUMENTS(arena, format));
}

bool bytes_equal(Bytes a, Bytes b) {
    return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count) == 0);
}
