// The macros that a source starts with: dxc's own, with dxc's values, and those of the command line.
#pragma once

#include "ir/module.h"

// As source text. `default_model` counts where there is no profile.
const char *predefined_macros(const Module *module, uint32_t default_model);
