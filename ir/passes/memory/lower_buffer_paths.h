// lower_buffer_paths, for a target that keeps the paths of some resources.
#pragma once

#include "ir/module.h"

void lower_paths_of(Module *module, bool (*is_lowered)(void *user, const Resource *resource), void *user);
