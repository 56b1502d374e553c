// Geometry, for draws and for acceleration structures.
#pragma once

#include "tools/run/device.h"

enum { TRANSFORM_SIZE = 12 }; // three rows of four

// Triangles, whose vertices are three floats each; or boxes, which are six.
typedef struct Geometry {
    const Datum *data;
    uint32_t stride, count;
    const Datum *indices; // or NULL
    uint32_t index_size, index_count;
    bool is_boxes, is_opaque;
    float transform[TRANSFORM_SIZE];
} Geometry;

typedef Vec(Geometry) Model;

typedef struct Instance {
    const Model *model;
    uint32_t id, mask, hit_group_offset;
    uint32_t flags; // numbered alike in Direct3D and Vulkan
    float transform[TRANSFORM_SIZE];
} Instance;

typedef struct Scene {
    Vec(Instance) instances;
} Scene;

typedef enum Topology { TOPOLOGY_TRIANGLES, TOPOLOGY_POINTS, TOPOLOGY_PATCHES, TOPOLOGY_LINES } Topology;

typedef struct VertexAttribute {
    const char *semantic;
    TexelFormat format;
    uint32_t offset;
} VertexAttribute;

typedef struct Draw {
    const Datum *vertices; // or NULL
    uint32_t stride, vertex_count;
    Vec(VertexAttribute) attributes;
    Topology topology;
    uint32_t patch_size;
    Datum *target;
} Draw;
