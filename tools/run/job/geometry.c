// What a job draws, and what it traces rays against.
#include "tools/run/job/job.h"

#include <string.h>

enum { POSITION_BYTES = 12, BOX_BYTES = 24 };

static void check_fits(Node node, const Datum *buffer, uint32_t count, uint32_t stride, uint32_t last_size) {
    if (count && (uint64_t)(count - 1) * stride + last_size > buffer->size)
        node_error(node, "the buffer is too short for %u of these", count);
}

static bool read_flag(Node node, bool fallback) {
    return node_choice(node, "false true", fallback);
}

static void read_transform(Node list, float transform[TRANSFORM_SIZE]) {
    if (list.yaml && item_count(list) != TRANSFORM_SIZE)
        node_error(list, "a transform has 3 rows of 4 numbers");
    for (uint32_t i = 0; i < TRANSFORM_SIZE; i++)
        transform[i] = (float)node_real(node_item(list, i), i % 5 == 0);
}

static Geometry read_triangles(Job *job, Node node) {
    allow_keys(node, "VertexBuffer VertexFormat VertexStride VertexCount IndexBuffer IndexFormat IndexCount "
                     "Opaque Transform");
    node_choice(optional(node, "VertexFormat"), "RGB32Float", 0);
    Geometry geometry = {find_job_buffer(job, required(node, "VertexBuffer")),
                         node_number(optional(node, "VertexStride"), POSITION_BYTES),
                         node_number(required(node, "VertexCount"), 0),
                         .is_opaque = read_flag(optional(node, "Opaque"), true)};
    check_fits(node, geometry.data, geometry.count, geometry.stride, POSITION_BYTES);
    read_transform(optional(node, "Transform"), geometry.transform);
    if (!optional(node, "IndexBuffer").yaml)
        return geometry;
    geometry.indices = find_job_buffer(job, optional(node, "IndexBuffer"));
    geometry.index_size =
        node_choice(optional(node, "IndexFormat"), "Uint16 Uint32", 1) ? sizeof(uint32_t) : sizeof(uint16_t);
    geometry.index_count = node_number(required(node, "IndexCount"), 0);
    check_fits(node, geometry.indices, geometry.index_count, geometry.index_size, geometry.index_size);
    for (uint32_t i = 0, index = 0; i < geometry.index_count && !node.document->diagnostics->error_count;
         i++) {
        memcpy(&index, geometry.indices->bytes + i * geometry.index_size, geometry.index_size);
        if (index >= geometry.count)
            node_error(node, "the index %u names no vertex", index);
    }
    return geometry;
}

static Geometry read_boxes(Job *job, Node node) {
    allow_keys(node, "AABBBuffer AABBCount AABBStride Opaque");
    Geometry geometry = {find_job_buffer(job, required(node, "AABBBuffer")),
                         node_number(optional(node, "AABBStride"), BOX_BYTES),
                         node_number(required(node, "AABBCount"), 0), .is_boxes = true,
                         .is_opaque = read_flag(optional(node, "Opaque"), true)};
    check_fits(node, geometry.data, geometry.count, geometry.stride, BOX_BYTES);
    return geometry;
}

static Scene *read_instances(Job *job, const KeyMap *models, Node instances) {
    Scene *scene = arena_new(job->arena, Scene);
    each_item(node, instances) {
        allow_keys(
            node, "BLAS Transform InstanceID InstanceMask InstanceContributionToHitGroupIndex InstanceFlags");
        const char *name = node_text(required(node, "BLAS"));
        Instance instance = {keymap_get(models, name, strlen(name)),
                             node_number(optional(node, "InstanceID"), 0),
                             node_number(optional(node, "InstanceMask"), UINT8_MAX),
                             node_number(optional(node, "InstanceContributionToHitGroupIndex"), 0)};
        if (!instance.model)
            node_error(node, "the job defines no BLAS called '%s'", name);
        read_transform(optional(node, "Transform"), instance.transform);
        each_item(flag, optional(node, "InstanceFlags")) instance.flags |=
            1U << node_choice(
                flag, "TriangleCullDisable TriangleFrontCounterclockwise ForceOpaque ForceNonOpaque", 0);
        vec_push(job->arena, &scene->instances, instance);
    }
    return scene;
}

void read_scenes(Job *job, Node structures) {
    KeyMap models = {0};
    allow_keys(structures, "BLAS TLAS");
    each_item(node, optional(structures, "BLAS")) {
        allow_keys(node, "Name Triangles AABBs");
        Model *model = arena_new(job->arena, Model);
        each_item(triangles, optional(node, "Triangles"))
            vec_push(job->arena, model, read_triangles(job, triangles));
        each_item(boxes, optional(node, "AABBs")) vec_push(job->arena, model, read_boxes(job, boxes));
        if (!item_count(optional(node, "Triangles")) == !item_count(optional(node, "AABBs")))
            node_error(node, "a BLAS has either Triangles or AABBs");
        const char *name = node_text(required(node, "Name"));
        keymap_put(job->arena, &models, name, strlen(name), model);
    }
    each_item(node, optional(structures, "TLAS")) {
        allow_keys(node, "Name ArraySize Instances");
        JobData *data = add_job_data(job, required(node, "Name"));
        Node lists = required(node, "Instances");
        bool is_array = node_number(optional(node, "ArraySize"), 1) > 1;
        for (uint32_t i = 0; i < (is_array ? item_count(lists) : 1); i++) {
            Datum datum = {.scene = read_instances(job, &models, is_array ? node_item(lists, i) : lists)};
            vec_push(job->arena, &data->data, arena_copy(job->arena, &datum, sizeof datum));
        }
    }
}

static void read_vertices(Job *job, Node bindings, Draw *draw) {
    uint32_t end = 0;
    each_item(node, optional(bindings, "VertexAttributes")) {
        allow_keys(node, "Name Format Channels Offset");
        VertexAttribute attribute = {arena_strdup(job->arena, node_text(required(node, "Name"))),
                                     read_format(node), node_number(required(node, "Offset"), 0)};
        uint32_t attribute_end =
            attribute.offset + attribute.format.channels * scalar_size(attribute.format.scalar);
        end = attribute_end > end ? attribute_end : end;
        vec_push(job->arena, &draw->attributes, attribute);
    }
    if (!draw->attributes.count && !optional(bindings, "VertexBuffer").yaml)
        return;
    Node name = required(bindings, "VertexBuffer");
    draw->vertices = find_job_buffer(job, name);
    draw->stride = find_job_data(job, name)->stride ? find_job_data(job, name)->stride : end;
    draw->vertex_count = draw->stride ? (uint32_t)(draw->vertices->size / draw->stride) : 0;
}

void read_draw(Job *job, Node bindings, Node dispatch) {
    allow_keys(bindings, "VertexBuffer VertexAttributes RenderTarget Topology PatchControlPoints");
    Draw *draw = job->draw = arena_new(job->arena, Draw);
    read_vertices(job, bindings, draw);
    draw->vertex_count = node_number(optional(dispatch, "VertexCount"), draw->vertex_count);
    find_job_buffer(job, required(bindings, "RenderTarget"));
    draw->target = find_job_data(job, optional(bindings, "RenderTarget"))->data.items[0];
    draw->topology = node_choice(optional(bindings, "Topology"), "TriangleList PointList PatchList LineList",
                                 TOPOLOGY_TRIANGLES);
    draw->patch_size =
        node_number(draw->topology == TOPOLOGY_PATCHES ? required(bindings, "PatchControlPoints")
                                                       : optional(bindings, "PatchControlPoints"),
                    0);
}
