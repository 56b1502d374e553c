// The DXIL target: a signed container for Direct3D 12.
#pragma once

#include "ir/part.h"

extern const Target dxil_target;
