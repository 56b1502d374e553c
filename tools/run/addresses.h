// Device addresses among the numbers of --arg: `@Name`, or `@Name+BYTES`.
#pragma once

#include "tools/run/data/array.h"
#include "tools/run/device.h"

typedef struct NamedAddress {
    const char *name;
    uint64_t offset;
} NamedAddress;

typedef Vec(NamedAddress) NamedAddresses;

// The arguments with a number for each address, which marks its place once they are read.
StringVec mark_addresses(Arena *arena, const StringVec *arguments, NamedAddresses *addresses);

// Adds a relocation for each mark in `holder`. `targets` has the data that each address points into.
void find_marks(Launch *launch, const Datum *holder, const NamedAddresses *addresses, const Array *targets);
