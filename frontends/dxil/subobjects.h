// A library's ray tracing subobjects, which only its RDAT part holds.
#pragma once

#include "formats/dxil/container.h"
#include "ir/module.h"

// Adds them to the interface. Returns false if one is broken.
bool read_subobjects(Module *module, const ContainerPart *part, Location file);
