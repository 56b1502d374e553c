// What support/escape.h needs of C++, and gives to it.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "support/escape.h"

// Those of LLVM, and of C++'s `new`.
void escape_on_failed_allocations(void);
void llvm_report_no_memory(void);

#ifdef __cplusplus
}

template <typename Function> bool run_callback(Function work) {
    return run_callback([](void *user) { (*static_cast<Function *>(user))(); }, &work);
}
#endif
