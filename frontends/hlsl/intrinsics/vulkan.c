// The intrinsics of the vk namespace.
#include "frontends/hlsl/intrinsics/intrinsic.h"

const Intrinsic vulkan_intrinsics[] = {
    {"ReadClock", "uint64_t: uint", LOWER_READ_CLOCK, .op = OP_SPIRV_INSTRUCTION},
    {"ext_execution_mode", "void: uint | uint uint uint uint uint uint uint", LOWER_EXECUTION_MODE,
     .op = OP_SPIRV_MODE},
    {"ext_execution_mode_id", "void: uint | any any any any any any any", LOWER_EXECUTION_MODE,
     .op = OP_SPIRV_MODE_ID},
    // check/vulkan.c takes the calls of these two that have a pointer.
    {"static_pointer_cast", "void: void"},
    {"reinterpret_pointer_cast", "void: void"},
    {"RawBufferLoad", "F: uint64_t | uint", LOWER_ADDRESS_LOAD, .op = OP_ADDRESS_LOAD},
    {"RawBufferStore", "void: uint64_t F | uint", LOWER_ADDRESS_STORE, .op = OP_ADDRESS_STORE},
    {0},
};
