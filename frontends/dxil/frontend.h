// DXIL as input: a container, or bare bitcode.
#pragma once

#include "ir/part.h"

extern const Frontend dxil_frontend;
