#include "frontends/hlsl/intrinsics/intrinsic.h"

const Intrinsic *const global_intrinsics[] = {math_intrinsics,   bit_intrinsics,   wave_intrinsics,
                                              atomic_intrinsics, stage_intrinsics, tessellation_intrinsics,
                                              ray_intrinsics,    node_intrinsics,  NULL};

const Intrinsic *const intrinsic_methods[] = {
    texture_methods,   buffer_methods, atomic_methods, stream_methods,
    ray_query_methods, node_methods,   hit_methods,    NULL};
