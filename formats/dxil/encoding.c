// Converts between the interface's enumerations and DXIL's numbers.
#include "formats/dxil/encoding.h"

static const struct {
    ResourceKind kind;
    TextureShape shape;
    bool is_arrayed, is_multisampled;
} resource_kinds[DXR_COUNT] = {
    [DXR_TEXTURE_1D] = {RESOURCE_TEXTURE, SHAPE_1D},
    [DXR_TEXTURE_2D] = {RESOURCE_TEXTURE, SHAPE_2D},
    [DXR_TEXTURE_2D_MS] = {RESOURCE_TEXTURE, SHAPE_2D, false, true},
    [DXR_TEXTURE_3D] = {RESOURCE_TEXTURE, SHAPE_3D},
    [DXR_TEXTURE_CUBE] = {RESOURCE_TEXTURE, SHAPE_CUBE},
    [DXR_TEXTURE_1D_ARRAY] = {RESOURCE_TEXTURE, SHAPE_1D, true},
    [DXR_TEXTURE_2D_ARRAY] = {RESOURCE_TEXTURE, SHAPE_2D, true},
    [DXR_TEXTURE_2D_MS_ARRAY] = {RESOURCE_TEXTURE, SHAPE_2D, true, true},
    [DXR_TEXTURE_CUBE_ARRAY] = {RESOURCE_TEXTURE, SHAPE_CUBE, true},
    [DXR_TYPED_BUFFER] = {RESOURCE_TEXTURE, SHAPE_BUFFER},
    [DXR_RAW_BUFFER] = {RESOURCE_RAW_BUFFER},
    [DXR_STRUCTURED_BUFFER] = {RESOURCE_STRUCTURED_BUFFER},
    [DXR_CONSTANT_BUFFER] = {RESOURCE_CONSTANT_BUFFER},
    [DXR_SAMPLER] = {RESOURCE_SAMPLER},
    [DXR_TEXTURE_BUFFER] = {RESOURCE_TEXTURE_BUFFER},
    [DXR_ACCELERATION_STRUCTURE] = {RESOURCE_ACCELERATION_STRUCTURE},
    [DXR_FEEDBACK_2D] = {RESOURCE_FEEDBACK_TEXTURE, SHAPE_2D},
    [DXR_FEEDBACK_2D_ARRAY] = {RESOURCE_FEEDBACK_TEXTURE, SHAPE_2D, true},
};

DxResourceKind encode_resource_kind(const Resource *resource) {
    for (DxResourceKind kind = DXR_INVALID + 1; kind < DXR_COUNT; kind++)
        if (resource_kinds[kind].kind == resource->kind &&
            resource_kinds[kind].is_arrayed == resource->is_arrayed &&
            resource_kinds[kind].is_multisampled == resource->is_multisampled &&
            (resource->kind != RESOURCE_TEXTURE || resource_kinds[kind].shape == resource->shape))
            return kind;
    return DXR_INVALID;
}

bool decode_resource_kind(uint64_t kind, Resource *resource) {
    if (kind == DXR_INVALID || kind >= DXR_COUNT)
        return false;
    resource->kind = resource_kinds[kind].kind;
    resource->shape = resource_kinds[kind].shape;
    resource->is_arrayed = resource_kinds[kind].is_arrayed;
    resource->is_multisampled = resource_kinds[kind].is_multisampled;
    return true;
}

static const ComponentType components[SCALAR_COUNT] = {
    [SCALAR_BOOL] = COMPONENT_I1,         [SCALAR_I16] = COMPONENT_I16,
    [SCALAR_U16] = COMPONENT_U16,         [SCALAR_I32] = COMPONENT_I32,
    [SCALAR_U32] = COMPONENT_U32,         [SCALAR_I64] = COMPONENT_I64,
    [SCALAR_U64] = COMPONENT_U64,         [SCALAR_F16] = COMPONENT_F16,
    [SCALAR_F32] = COMPONENT_F32,         [SCALAR_F64] = COMPONENT_F64,
    [SCALAR_MIN16_INT] = COMPONENT_I16,   [SCALAR_MIN16_UINT] = COMPONENT_U16,
    [SCALAR_MIN16_FLOAT] = COMPONENT_F16,
};

ComponentType encode_component(Scalar scalar) {
    return components[scalar];
}

Scalar decode_component(uint64_t component, bool has_native_16_bits) {
    if (component >= COMPONENT_SNORM_F16 && component <= COMPONENT_UNORM_F64)
        component = COMPONENT_F16 + (component - COMPONENT_SNORM_F16) / 2;
    Scalar found = SCALAR_VOID;
    // The minimum-precision types come last.
    for (Scalar scalar = SCALAR_BOOL; component && scalar < SCALAR_COUNT; scalar++)
        if (components[scalar] == component && (found == SCALAR_VOID || !has_native_16_bits))
            found = scalar;
    return found;
}

static const uint8_t primitives[PRIMITIVE_ROLE_COUNT][PRIMITIVE_TRIANGLE_CCW + 1] = {
    [GEOMETRY_INPUT] = {[PRIMITIVE_POINT] = 1,
                        [PRIMITIVE_LINE] = 2,
                        [PRIMITIVE_TRIANGLE] = 3,
                        [PRIMITIVE_LINE_ADJACENCY] = 6,
                        [PRIMITIVE_TRIANGLE_ADJACENCY] = 7},
    [GEOMETRY_OUTPUT] = {[PRIMITIVE_POINT] = 1, [PRIMITIVE_LINE] = 3, [PRIMITIVE_TRIANGLE] = 5},
    [TESSELLATOR_OUTPUT] = {[PRIMITIVE_POINT] = 1,
                            [PRIMITIVE_LINE] = 2,
                            [PRIMITIVE_TRIANGLE_CW] = 3,
                            [PRIMITIVE_TRIANGLE_CCW] = 4},
    [MESH_OUTPUT] = {[PRIMITIVE_LINE] = 1, [PRIMITIVE_TRIANGLE] = 2},
};

uint32_t encode_primitive(PrimitiveRole role, Primitive primitive) {
    return primitives[role][primitive];
}

Primitive decode_primitive(PrimitiveRole role, uint64_t number) {
    for (Primitive primitive = PRIMITIVE_NONE; primitive < COUNT_OF(primitives[role]); primitive++)
        if (primitives[role][primitive] == number)
            return primitive;
    return PRIMITIVE_NONE;
}
