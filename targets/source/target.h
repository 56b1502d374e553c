// Metal and GLSL text, which SPIRV-Cross makes of the Vulkan target's output.
#pragma once

#include "ir/part.h"

extern const Target msl_target, glsl_target;
