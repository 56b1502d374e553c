// LLVM checks neither the allocation of a memory buffer, nor the texts that its C API copies. Its demangler
// aborts where a text cannot grow.
#include "driver/wraps.h"
#include "support/escape_shim.h"
#include "support/platform/guest.h"

static void *checked(void *memory) {
    if (!memory && is_guest())
        llvm_report_no_memory();
    return memory;
}

WRAP(void *, allocate, malloc, size_t size) {
    return checked(real_allocate(size));
}

WRAP(void *, reallocate, realloc, void *block, size_t size) {
    void *moved = real_reallocate(block, size);
    return size ? checked(moved) : moved;
}

WRAP(char *, copy_text, strdup, const char *text) {
    return checked(real_copy_text(text));
}
