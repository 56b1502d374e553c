extern "C" {
#include "tools/build/hash_shim.h"
}

#include <string_view>

uint64_t standard_string_hash(const char *text) {
    return std::hash<std::string_view>()(text);
}
