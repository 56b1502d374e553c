// The linker sends bin/kiln's calls of StringMap's constructor here.

void open_string_map(void *map, unsigned room,
                     unsigned item_size) __asm__("__real__ZN4llvm13StringMapImplC2Ejj");
void open_small_string_map(void *map, unsigned room,
                           unsigned item_size) __asm__("__wrap__ZN4llvm13StringMapImplC2Ejj");

// Clang would spread a shader's few hundred names over a table of 200 KB. The table grows as needed.
void open_small_string_map(void *map, unsigned room, unsigned item_size) {
    enum { MOST_ROOM = 700 };
    open_string_map(map, room < MOST_ROOM ? room : MOST_ROOM, item_size);
}
