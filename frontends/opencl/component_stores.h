// Clang sets a vector's component by writing all of the vector back, which undoes what another work-item
// wrote to its other components meanwhile.
//
//     before:  %old = load %p;  store (insertelement %old, %x, 1), %p
//     after:   store %x, (getelementptr %p, 0, 1)
#pragma once

#include "ir/module.h"

// Leaves private memory as it is.
void narrow_component_stores(Module *module);
