// DXIL as input: a container, or bare bitcode.
#pragma once

#include "formats/dxil/container.h"
#include "ir/normalize/reader.h"
#include "ir/part.h"

extern const Frontend dxil_frontend;

// Fills only the module's interface, from a STAT or DXIL part; of a library, only its resources. The
// result says whether that failed.
DxilReader read_dxil_interface(Module *module, const ContainerPart *part);
