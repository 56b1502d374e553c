#include "support/map.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

typedef struct MapSlot {
    const void *key;
    uint64_t value;
} MapSlot;

typedef struct KeyMapSlot {
    const void *key;
    uint32_t size, hash;
    uint64_t value;
} KeyMapSlot;

static uint64_t mix(uint64_t value) {
    value *= 0x9e3779b97f4a7c15U;
    return value ^ (value >> 32);
}

static bool is_crowded(uint32_t count, uint32_t capacity) {
    return count >= capacity / 4 * 3;
}

static MapSlot *map_slot(const Map *map, const void *key) {
    for (uint64_t at = mix((uintptr_t)key);; at++) {
        MapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->key == key || !slot->key)
            return slot;
    }
}

uint64_t map_get_number(const Map *map, const void *key) {
    return map->count ? map_slot(map, key)->value : 0;
}

void map_put_number(Arena *arena, Map *map, const void *key, uint64_t value) {
    if (is_crowded(map->count, map->capacity)) {
        Map old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
        map->slots = arena_array(arena, MapSlot, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *map_slot(map, old.slots[i].key) = old.slots[i];
    }
    MapSlot *slot = map_slot(map, key);
    map->count += !slot->key;
    *slot = (MapSlot){key, value};
}

void *map_get(const Map *map, const void *key) {
    return (void *)(uintptr_t)map_get_number(map, key);
}

void map_put(Arena *arena, Map *map, const void *key, const void *value) {
    map_put_number(arena, map, key, (uintptr_t)value);
}

static uint32_t hash_bytes(const unsigned char *bytes, size_t size) {
    uint64_t hash = size, word = 0;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash ^ word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *bytes++;
    return (uint32_t)mix(hash ^ word);
}

static KeyMapSlot *keymap_slot(const KeyMap *map, const void *key, size_t size, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        KeyMapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && slot->size == size && memcmp(slot->key, key, size) == 0))
            return slot;
    }
}

uint64_t keymap_get_number(const KeyMap *map, const void *key, size_t size) {
    return map->count ? keymap_slot(map, key, size, hash_bytes(key, size))->value : 0;
}

void keymap_put_number(Arena *arena, KeyMap *map, const void *key, size_t size, uint64_t value) {
    if (is_crowded(map->count, map->capacity)) {
        KeyMap old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
        map->slots = arena_array(arena, KeyMapSlot, map->capacity);
        for (const KeyMapSlot *slot = old.slots; slot && slot < old.slots + old.capacity; slot++)
            if (slot->key)
                *keymap_slot(map, slot->key, slot->size, slot->hash) = *slot;
    }
    uint32_t hash = hash_bytes(key, size);
    KeyMapSlot *slot = keymap_slot(map, key, size, hash);
    if (!slot->key) {
        *slot = (KeyMapSlot){.key = arena_copy(arena, key, size), .size = (uint32_t)size, .hash = hash};
        map->count++;
    }
    slot->value = value;
}

void *keymap_get(const KeyMap *map, const void *key, size_t size) {
    return (void *)(uintptr_t)keymap_get_number(map, key, size);
}

void keymap_put(Arena *arena, KeyMap *map, const void *key, size_t size, const void *value) {
    keymap_put_number(arena, map, key, size, (uintptr_t)value);
}
