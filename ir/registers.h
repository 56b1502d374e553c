// Direct3D's registers, for the resources whose source leaves them open.
#pragma once

#include "ir/module.h"

typedef Vec(Resource *) ResourceVec;

// Those that are marked as used, or all under --keep-unused, in the order in which dxc numbers them.
ResourceVec resources_with_registers(Module *module);

// Gives each of those the first gap that is large enough, as dxc does, and reports overlaps.
void assign_registers(Module *module);

uint32_t register_count(const Resource *resource); // or UNBOUNDED
uint32_t last_register(const Resource *resource);
