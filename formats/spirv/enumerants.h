// SPIR-V's enumerants, with the few that are later than Debian 12's headers.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

enum {
    LATER_CAPABILITY_FLOAT_CONTROLS_2 = 6029,
    LATER_CAPABILITY_QUAD_CONTROL = 5087,
    LATER_MODE_REQUIRE_FULL_QUADS = 5089,
    LATER_MODE_MAXIMALLY_RECONVERGES = 6023,
    LATER_FAST_MATH_CONTRACT = 0x10000,
    LATER_FAST_MATH_REASSOCIATE = 0x20000,
    LATER_FAST_MATH_TRANSFORM = 0x40000,
};
