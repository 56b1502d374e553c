// The methods of raw and structured buffers.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#define RAW .objects = OBJECT_BIT(RAW_BUFFER)
#define STRUCTURED .objects = OBJECT_BIT(STRUCTURED_BUFFER)
#define WRITABLE .needed_flags = OBJECT_WRITABLE

const Intrinsic buffer_methods[] = {
    {"Load", "F: uint | &status", LOWER_BUFFER_LOAD, RAW},
    {"Load2", "uint2: uint | &status", LOWER_BUFFER_LOAD, RAW},
    {"Load3", "uint3: uint | &status", LOWER_BUFFER_LOAD, RAW},
    {"Load4", "uint4: uint | &status", LOWER_BUFFER_LOAD, RAW},
    {"Store", "void: uint F", LOWER_BUFFER_STORE, RAW, WRITABLE},
    {"Store2", "void: uint uint2", LOWER_BUFFER_STORE, RAW, WRITABLE},
    {"Store3", "void: uint uint3", LOWER_BUFFER_STORE, RAW, WRITABLE},
    {"Store4", "void: uint uint4", LOWER_BUFFER_STORE, RAW, WRITABLE},
    {"GetDimensions", "void: &uint", LOWER_BUFFER_DIMENSIONS, RAW},
    {"Load", "E: int | &status", LOWER_BUFFER_LOAD, STRUCTURED},
    {"GetDimensions", "void: &uint &uint", LOWER_BUFFER_DIMENSIONS,
     STRUCTURED | OBJECT_BIT(APPEND_BUFFER) | OBJECT_BIT(CONSUME_BUFFER)},
    {"IncrementCounter", "uint:", LOWER_OP_WITH_CONSTANT, .op = OP_BUFFER_COUNT, .constant = 1, STRUCTURED,
     WRITABLE},
    {"DecrementCounter", "uint:", LOWER_OP_WITH_CONSTANT, .op = OP_BUFFER_COUNT, .constant = (uint32_t)-1,
     STRUCTURED, WRITABLE},
    {"Append", "void: E", LOWER_APPEND, .objects = OBJECT_BIT(APPEND_BUFFER)},
    {"Consume", "E:", LOWER_CONSUME, .objects = OBJECT_BIT(CONSUME_BUFFER)},
    {0},
};
