// Builds acceleration structures.
#include "tools/run/vulkan/context.h"

#include <string.h>

enum { SCRATCH_ALIGNMENT = 256 }; // the most that a device may ask for

static VkDeviceOrHostAddressConstKHR upload(Vulkan *vulkan, const void *data, size_t size) {
    Buffer buffer = create_buffer(vulkan, size, true);
    if (size)
        memcpy(buffer.mapped, data, size);
    return (VkDeviceOrHostAddressConstKHR){buffer_address(vulkan, buffer)};
}

static VkAccelerationStructureKHR build_structure(Vulkan *vulkan, VkAccelerationStructureTypeKHR level,
                                                  const VkAccelerationStructureGeometryKHR *geometries,
                                                  const uint32_t *primitive_counts, uint32_t count) {
    VkAccelerationStructureBuildGeometryInfoKHR build = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR, .type = level,
        .geometryCount = count, geometries};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    vulkan->GetAccelerationStructureBuildSizesKHR(
        vulkan->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, primitive_counts, &sizes);
    VkAccelerationStructureCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = create_buffer(vulkan, sizes.accelerationStructureSize, false).handle,
        .size = sizes.accelerationStructureSize, level};
    CALL(vulkan, CreateAccelerationStructureKHR, vulkan->device, &info, NULL,
         &build.dstAccelerationStructure);
    Buffer scratch = create_buffer(vulkan, sizes.buildScratchSize + SCRATCH_ALIGNMENT, false);
    build.scratchData.deviceAddress = align_up(buffer_address(vulkan, scratch), SCRATCH_ALIGNMENT);
    VkAccelerationStructureBuildRangeInfoKHR *ranges =
        arena_array(vulkan->arena, VkAccelerationStructureBuildRangeInfoKHR, count);
    for (uint32_t i = 0; i < count; i++)
        ranges[i].primitiveCount = primitive_counts[i];
    vulkan->CmdBuildAccelerationStructuresKHR(vulkan->commands, 1, &build,
                                              &(const VkAccelerationStructureBuildRangeInfoKHR *){ranges});
    record_memory_barrier(vulkan);
    return build.dstAccelerationStructure;
}

static VkAccelerationStructureGeometryDataKHR describe_geometry(Vulkan *vulkan, const Geometry *geometry) {
    VkDeviceOrHostAddressConstKHR data = upload(vulkan, geometry->data->bytes, geometry->data->size);
    if (geometry->is_boxes)
        return (VkAccelerationStructureGeometryDataKHR){
            .aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR, NULL, data,
                      geometry->stride}};
    VkAccelerationStructureGeometryTrianglesDataKHR triangles = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        NULL,
        VK_FORMAT_R32G32B32_SFLOAT,
        data,
        geometry->stride,
        geometry->count ? geometry->count - 1 : 0,
        VK_INDEX_TYPE_NONE_KHR,
        .transformData = upload(vulkan, geometry->transform, sizeof geometry->transform)};
    if (geometry->indices) {
        triangles.indexType =
            geometry->index_size == sizeof(uint16_t) ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32;
        triangles.indexData = upload(vulkan, geometry->indices->bytes, geometry->indices->size);
    }
    return (VkAccelerationStructureGeometryDataKHR){.triangles = triangles};
}

static VkDeviceAddress model_address(Vulkan *vulkan, const Model *model) {
    VkDeviceAddress address = map_get_number(&vulkan->structures, model);
    if (address)
        return address;
    VkAccelerationStructureGeometryKHR *geometries =
        arena_array(vulkan->arena, VkAccelerationStructureGeometryKHR, model->count);
    uint32_t *counts = arena_array(vulkan->arena, uint32_t, model->count);
    for (uint32_t i = 0; i < model->count; i++) {
        const Geometry *geometry = &model->items[i];
        geometries[i] = (VkAccelerationStructureGeometryKHR){
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, NULL,
            geometry->is_boxes ? VK_GEOMETRY_TYPE_AABBS_KHR : VK_GEOMETRY_TYPE_TRIANGLES_KHR,
            describe_geometry(vulkan, geometry), geometry->is_opaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : 0};
        counts[i] = geometry->is_boxes ? geometry->count
                                       : (geometry->indices ? geometry->index_count : geometry->count) / 3;
    }
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL,
        build_structure(vulkan, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometries, counts,
                        model->count)};
    address = vulkan->GetAccelerationStructureDeviceAddressKHR(vulkan->device, &info);
    map_put_number(vulkan->arena, &vulkan->structures, model, address);
    return address;
}

VkAccelerationStructureKHR build_scene(Vulkan *vulkan, const Scene *scene) {
    uint32_t count = scene->instances.count;
    VkAccelerationStructureInstanceKHR *instances =
        arena_array(vulkan->arena, VkAccelerationStructureInstanceKHR, count);
    for (uint32_t i = 0; i < count; i++) {
        const Instance *instance = &scene->instances.items[i];
        instances[i] = (VkAccelerationStructureInstanceKHR){.instanceCustomIndex = instance->id,
                                                            instance->mask,
                                                            instance->hit_group_offset,
                                                            instance->flags,
                                                            model_address(vulkan, instance->model)};
        memcpy(&instances[i].transform, instance->transform, sizeof instance->transform);
    }
    VkAccelerationStructureGeometryKHR geometry = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        NULL,
        VK_GEOMETRY_TYPE_INSTANCES_KHR,
        {.instances = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                       .data = upload(vulkan, instances, count * sizeof *instances)}}};
    return build_structure(vulkan, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, &geometry, &count, 1);
}
