// Runs Vulkan SPIR-V: a dispatch, or a draw.
#include "tools/run/vulkan/context.h"

static const VkSpecializationInfo *specialize(Vulkan *vulkan, const Launch *stage) {
    const Interface *interface = &stage->module->interface;
    uint32_t count = interface->spec_constants.count;
    VkSpecializationMapEntry *entries = arena_array(vulkan->arena, VkSpecializationMapEntry, count);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (VkSpecializationMapEntry){interface->spec_constants.items[i].id, i * sizeof(uint64_t),
                                                scalar_size(interface->spec_constants.items[i].scalar)};
    return arena_copy(vulkan->arena,
                      &(VkSpecializationInfo){count, entries, count * sizeof(uint64_t), stage->spec_values},
                      sizeof(VkSpecializationInfo));
}

static const void *require_wave_size(Vulkan *vulkan, const EntryPoint *entry) {
    if (!entry->wave_size_min)
        return NULL;
    uint32_t least = vulkan->properties13.minSubgroupSize,
             size = entry->wave_size_min > least ? entry->wave_size_min : least;
    uint32_t most = entry->wave_size_max ? entry->wave_size_max : entry->wave_size_min;
    require_feature(vulkan, size <= most && size <= vulkan->properties13.maxSubgroupSize,
                    arena_printf(vulkan->arena, "waves of %u lanes", entry->wave_size_min));
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL, size};
    return arena_copy(vulkan->arena, &info, sizeof info);
}

VkShaderStageFlagBits stage_bit(Stage stage) {
    static const VkShaderStageFlagBits STAGES[] = {[STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   [STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
                                                   [STAGE_PIXEL] = VK_SHADER_STAGE_FRAGMENT_BIT,
                                                   [STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
                                                   [STAGE_HULL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                                   [STAGE_DOMAIN] =
                                                       VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                                   [STAGE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
                                                   [STAGE_AMPLIFICATION] = VK_SHADER_STAGE_TASK_BIT_EXT};
    return STAGES[stage];
}

static VkPipelineShaderStageCreateInfo load_stage(Vulkan *vulkan, const Launch *stage) {
    const char *renamed = stage->module->options->spirv_entry_name;
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, stage->code.count,
                                     (const uint32_t *)stage->code.items};
    VkPipelineShaderStageCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            require_wave_size(vulkan, stage->entry),
                                            0,
                                            stage_bit(stage->entry->stage),
                                            .pName = renamed ? renamed : stage->entry->name,
                                            specialize(vulkan, stage)};
    CALL(vulkan, CreateShaderModule, vulkan->device, &code, NULL, &info.module);
    return info;
}

static VkPipeline prepare_dispatch(Vulkan *vulkan, const Launch *launch, VkPipelineLayout layout,
                                   VkPipelineShaderStageCreateInfo stage) {
    const VkPhysicalDeviceLimits *limits = &vulkan->properties.limits;
    const uint32_t *size = launch->group_size;
    require_feature(vulkan, (uint64_t)size[0] * size[1] * size[2] <= limits->maxComputeWorkGroupInvocations,
                    "groups of this size");
    for (int axis = 0; axis < 3; axis++) {
        require_feature(vulkan, size[axis] <= limits->maxComputeWorkGroupSize[axis], "groups of this size");
        require_feature(vulkan, launch->group_count[axis] <= limits->maxComputeWorkGroupCount[axis],
                        "dispatches of this many groups");
    }
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage,
                                        layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    CALL(vulkan, CreateComputePipelines, vulkan->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return pipeline;
}

static void run_launch(Vulkan *vulkan, Launch *launch) {
    open_device(vulkan, launch);
    Vec(VkPipelineShaderStageCreateInfo) stages = {0};
    for (const Launch *stage = launch; stage; stage = stage->next_stage)
        vec_push(vulkan->arena, &stages, load_stage(vulkan, stage));
    relocate_addresses(vulkan, launch);
    Descriptors descriptors = create_descriptors(vulkan, launch);
    Drawing drawing = launch->draw
                          ? prepare_drawing(vulkan, launch, descriptors.layout, stages.items, stages.count)
                          : (Drawing){0};
    VkPipeline pipeline =
        launch->draw ? VK_NULL_HANDLE : prepare_dispatch(vulkan, launch, descriptors.layout, stages.items[0]);
    run_commands(vulkan);
    for (uint32_t run = 0; run < launch->repeat; run++) {
        record_descriptors(vulkan, &descriptors,
                           launch->draw ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE);
        if (launch->draw) {
            record_drawing(vulkan, launch, &drawing);
        } else {
            vulkan->CmdBindPipeline(vulkan->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
            vulkan->CmdDispatch(vulkan->commands, launch->group_count[0], launch->group_count[1],
                                launch->group_count[2]);
        }
        double start = monotonic_seconds();
        run_commands(vulkan);
        record_run(launch, run, start);
        if (run == 0)
            read_results_back(vulkan);
    }
}

static LaunchResult run_on_vulkan(Launch *launch) {
    Vulkan *vulkan = arena_new(launch->module->arena, Vulkan);
    vulkan->arena = launch->module->arena;
    vulkan->diagnostics = launch->module->diagnostics;
    switch (setjmp(vulkan->escape)) {
    case 0: run_launch(vulkan, launch); return LAUNCH_DONE;
    case LAUNCH_UNAVAILABLE: return LAUNCH_UNAVAILABLE;
    default: return LAUNCH_FAILED;
    }
}

const Device vulkan_device = {"vulkan", "spirv", run_on_vulkan};
