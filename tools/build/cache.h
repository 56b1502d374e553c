// A folder of results, each named by the digest of all that it was made from. Any number of processes
// and machines may share one: entries appear whole, and each carries a checksum.
#pragma once

#include "tools/build/orders.h"

// A damaged entry counts as missing.
bool cache_fetch(Arena *arena, const char *folder, ResultKeys keys, Products *products);

// On failure, errno says why.
bool cache_store(Arena *arena, const char *folder, ResultKeys keys, const Products *products);

// Removes the entries that were used longest ago, until the rest fit.
void cache_trim(const char *folder, uint64_t most_bytes);
