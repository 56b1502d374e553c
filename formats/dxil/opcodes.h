// DXIL's operations.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DXOP(enumerator, opcode, ...) DXOP_##enumerator = opcode,
typedef enum DxOp {
    DXOP_NONE,
#include "formats/dxil/opcodes.def"
    DXOP_COUNT
} DxOp;
#undef DXOP

typedef enum DxAttributes {
    DX_NO_ATTRIBUTES,
    DX_NO_UNWIND,
    DX_READ_NONE,
    DX_READ_ONLY,
    DX_NO_DUPLICATE,
    DX_NO_RETURN,
} DxAttributes;

typedef enum ShaderKind {
    KIND_PIXEL,
    KIND_VERTEX,
    KIND_GEOMETRY,
    KIND_HULL,
    KIND_DOMAIN,
    KIND_COMPUTE,
    KIND_LIBRARY,
    KIND_RAY_GENERATION,
    KIND_INTERSECTION,
    KIND_ANY_HIT,
    KIND_CLOSEST_HIT,
    KIND_MISS,
    KIND_CALLABLE,
    KIND_MESH,
    KIND_AMPLIFICATION,
    KIND_NODE,
} ShaderKind;

// Sets of shader kinds.
enum {
    IN_ANY = (2 << KIND_NODE) - 1,
    IN_PIXEL = 1 << KIND_PIXEL,
    IN_VERTEX = 1 << KIND_VERTEX,
    IN_GEOMETRY = 1 << KIND_GEOMETRY,
    IN_HULL = 1 << KIND_HULL,
    IN_DOMAIN = 1 << KIND_DOMAIN,
    IN_EXPORTS = 1 << KIND_LIBRARY,
    IN_MESH = 1 << KIND_MESH,
    IN_AMPLIFICATION = 1 << KIND_AMPLIFICATION,
    IN_ANY_HIT = 1 << KIND_ANY_HIT,
    IN_NODE = 1 << KIND_NODE,
    IN_RAY_GENERATION = IN_EXPORTS | 1 << KIND_RAY_GENERATION,
    IN_GROUPS = 1 << KIND_COMPUTE | IN_MESH | IN_AMPLIFICATION | IN_NODE,
    IN_PIXEL_OR_LIBRARY = IN_PIXEL | IN_EXPORTS,
    IN_QUADS = IN_PIXEL_OR_LIBRARY | IN_GROUPS,
    IN_PATCHES = IN_HULL | IN_DOMAIN,
    IN_PRIMITIVES = IN_PATCHES | IN_GEOMETRY,
    IN_RASTER = IN_PRIMITIVES | IN_VERTEX | IN_PIXEL | IN_MESH,
    IN_INTERSECTION = IN_EXPORTS | 1 << KIND_INTERSECTION,
    IN_HITS = IN_INTERSECTION | IN_ANY_HIT | 1 << KIND_CLOSEST_HIT,
    IN_HITS_AND_MISS = IN_HITS | 1 << KIND_MISS,
    IN_TRACERS = IN_EXPORTS | 1 << KIND_RAY_GENERATION | 1 << KIND_CLOSEST_HIT | 1 << KIND_MISS,
    IN_CALLERS = IN_TRACERS | 1 << KIND_CALLABLE,
    IN_RAYS = IN_CALLERS | IN_HITS,
};

typedef enum DxFamily { DX_NO_FAMILY, DX_EXTREME, DX_DERIVATIVE, DX_WAVE } DxFamily;

typedef struct DxOpInfo {
    const char *function, *types;
    DxAttributes attributes;
    uint32_t shader_model, shader_kinds;
    DxFamily family;
} DxOpInfo;

// NULL for an opcode that Kiln does not know.
const DxOpInfo *dxop_info(uint64_t opcode);
bool dxop_is_wave(DxOp op);
bool dxop_takes_derivatives(DxOp op);
