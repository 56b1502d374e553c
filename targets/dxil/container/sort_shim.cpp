#include "targets/dxil/container/sort_shim.h"

#include <algorithm>

void standard_sort(const void **items, size_t count, bool (*comes_before)(const void *, const void *)) {
    std::sort(items, items + count, comes_before);
}
