// Takes the fast-math flags off everything that leads to a `precise` value, the conditions that choose
// it included, and removes the markers.
#pragma once

#include "ir/module.h"

// Calls must have been inlined.
void settle_precise(Module *module);
