// The interface as LLVM metadata, so that a module and its interface fit in one file.
#pragma once

#include "ir/module.h"

enum { INTERFACE_VERSION = 1 };

extern const char INTERFACE_NODE[], VERSION_NODE[]; // the names of the metadata

void interface_to_metadata(Module *module);
bool has_interface_metadata(Module *module);

// Fills module->interface and removes the metadata. Returns what is wrong with it, or NULL.
const char *interface_from_metadata(Module *module);
