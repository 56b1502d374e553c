// The linker sends these calls of LLVM's and Clang's here, to spare bin/kiln work that it does not need.

void skip_option(void *option) __asm__("__wrap__ZN4llvm2cl6Option11addArgumentEv");
int skip_destructor(void (*destroy)(void *), void *object, void *library) __asm__("__wrap___cxa_atexit");

// Kiln parses no command line for LLVM, so its options need not be listed.
void skip_option(void *option) {
    (void)option;
}

// The program ends with _exit.
int skip_destructor(void (*destroy)(void *), void *object, void *library) {
    (void)destroy, (void)object, (void)library;
    return 0;
}

void open_string_map(void *map, unsigned room,
                     unsigned item_size) __asm__("__real__ZN4llvm13StringMapImplC2Ejj");
void open_small_string_map(void *map, unsigned room,
                           unsigned item_size) __asm__("__wrap__ZN4llvm13StringMapImplC2Ejj");

// Clang would spread a shader's few hundred names over a table of 200 KB. The table grows as needed.
void open_small_string_map(void *map, unsigned room, unsigned item_size) {
    enum { MOST_ROOM = 700 };
    open_string_map(map, room < MOST_ROOM ? room : MOST_ROOM, item_size);
}
