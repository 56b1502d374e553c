// Lowers texture operations to library code, for targets with no texture hardware to call on.
#pragma once

#include "ir/pass.h"

// Runs after buffers_to_pointers. The descriptors are those of ir/descriptors.h. Sampling at an
// implicit level needs derivatives, and is left as it is.
extern const Pass software_textures_pass;
