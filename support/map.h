// Hash maps in an arena. Zero-initialize to start. They offer no iteration, because an order that
// follows addresses would make output differ from run to run.
#pragma once

#include "support/arena.h"

// Keyed by a pointer other than NULL. A missing key reads as NULL, or 0.
typedef struct Map {
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, const void *value);
uint64_t map_get_number(const Map *map, const void *key);
void map_put_number(Arena *arena, Map *map, const void *key, uint64_t value);

// Keyed by any bytes, which it copies. A missing key reads as NULL, or 0.
typedef struct KeyMap {
    struct KeyMapSlot *slots;
    uint32_t count, capacity;
} KeyMap;

void *keymap_get(const KeyMap *map, const void *key, size_t size);
void keymap_put(Arena *arena, KeyMap *map, const void *key, size_t size, const void *value);
uint64_t keymap_get_number(const KeyMap *map, const void *key, size_t size);
void keymap_put_number(Arena *arena, KeyMap *map, const void *key, size_t size, uint64_t value);
