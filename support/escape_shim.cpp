#include "support/escape_shim.h"

#include <llvm/Support/ErrorHandling.h>

#include <new>
#include <vector> // declares __throw_bad_alloc, for code built without exceptions

static std::new_handler earlier_handler;

// With a shared LLVM, the host's own `new` comes here too.
static void take_failed_new() {
    if (can_escape())
        llvm_report_no_memory();
    if (!earlier_handler)
        std::__throw_bad_alloc();
    earlier_handler();
}

void escape_on_failed_allocations(void) {
    llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { escape(ESCAPE_NO_MEMORY); });
    earlier_handler = std::set_new_handler(take_failed_new);
}

void llvm_report_no_memory(void) {
    llvm::report_bad_alloc_error("");
}
