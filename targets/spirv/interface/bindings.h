// Chooses each resource's layout, descriptor set and binding, by dxc's rules.
#pragma once

#include "ir/pass.h"

// It follows mark_used_resources, and leaves its choices in the interface.
extern const Pass assign_bindings_pass;

bool takes_descriptor(const Resource *resource);
uint32_t counter_set_of(const Resource *resource);
LayoutRule layout_for(const Options *options, const Resource *resource);
