// The state that a host written in C++ has.
extern "C" {
#include "test/api/hosts.h"
}

#include <locale>
#include <new>

void set_cxx_locale(const char *name) {
    std::locale::global(std::locale(name));
}

bool has_cxx_new_handler(void) {
    return std::get_new_handler() != nullptr;
}
