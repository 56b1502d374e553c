// Draws into one target as jobs expect: y points up, counter-clockwise is the front, and nothing is culled.
#include "tools/run/vulkan/context.h"

#include <strings.h>

static const VertexAttribute *find_attribute(Vulkan *vulkan, const Draw *draw, const SignatureElement *input,
                                             uint32_t row) {
    uint32_t index = input->semantic_index + row;
    const char *numbered = arena_printf(vulkan->arena, "%s%u", input->semantic, index);
    vec_each(attribute, &draw->attributes)
        if (strcasecmp(attribute->semantic, numbered) == 0 ||
            (index == 0 && strcasecmp(attribute->semantic, input->semantic) == 0))
            return attribute;
    give_up(vulkan, LAUNCH_FAILED, "the job has no vertex attribute called %s",
            index ? numbered : input->semantic);
}

static VkPipelineVertexInputStateCreateInfo describe_vertices(Vulkan *vulkan, const Launch *stage) {
    const Draw *draw = stage->draw;
    Vec(VkVertexInputAttributeDescription) attributes = {0};
    for (; stage; stage = stage->next_stage) {
        vec_each(input, &stage->entry->elements) {
            if (stage->entry->stage != STAGE_VERTEX || input->direction != DIRECTION_INPUT ||
                input->vulkan_location == UNSET)
                continue;
            for (uint32_t row = 0; row < input->rows; row++) {
                const VertexAttribute *attribute = find_attribute(vulkan, draw, input, row);
                vec_push(
                    vulkan->arena, &attributes,
                    {input->vulkan_location + row, 0, vulkan_format(attribute->format), attribute->offset});
            }
        }
    }
    VkVertexInputBindingDescription binding = {0, draw->stride, VK_VERTEX_INPUT_RATE_VERTEX};
    return (VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                  NULL,
                                                  0,
                                                  draw->vertices != NULL,
                                                  arena_copy(vulkan->arena, &binding, sizeof binding),
                                                  attributes.count,
                                                  attributes.items};
}

static bool check_stages(Vulkan *vulkan, const Draw *draw, const VkPipelineShaderStageCreateInfo *stages,
                         uint32_t count) {
    const VkShaderStageFlags tessellation =
        VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
    VkShaderStageFlags all = 0;
    for (uint32_t i = 0; i < count; i++)
        all |= stages[i].stage;
    bool has_meshes = all & VK_SHADER_STAGE_MESH_BIT_EXT;
    if (has_meshes ? all & VK_SHADER_STAGE_ALL_GRAPHICS & ~VK_SHADER_STAGE_FRAGMENT_BIT
                   : !(all & VK_SHADER_STAGE_VERTEX_BIT) || all & VK_SHADER_STAGE_TASK_BIT_EXT)
        give_up(vulkan, LAUNCH_FAILED, "a draw starts with either a vertex shader or a mesh shader");
    if ((all & tessellation) != (draw->topology == TOPOLOGY_PATCHES ? tessellation : 0))
        give_up(vulkan, LAUNCH_FAILED,
                "a hull shader, a domain shader and the topology PatchList go together");
    if (draw->topology == TOPOLOGY_PATCHES)
        require_feature(vulkan,
                        draw->patch_size &&
                            draw->patch_size <= vulkan->properties.limits.maxTessellationPatchSize,
                        "patches of this size");
    return has_meshes;
}

Drawing prepare_drawing(Vulkan *vulkan, const Launch *launch, VkPipelineLayout layout,
                        const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count) {
    static const VkPrimitiveTopology TOPOLOGIES[] = {
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
        VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_LIST};
    const Draw *draw = launch->draw;
    const Datum *target = draw->target;
    Drawing drawing = {.color =
                           mirror_image(vulkan, target, SHAPE_2D, false, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
                       create_depth_buffer(vulkan, target->width, target->height),
                       .has_meshes = check_stages(vulkan, draw, stages, stage_count)};
    if (draw->vertices)
        drawing.vertices = mirror_buffer(vulkan, draw->vertices->bytes, draw->vertices->size, 0, false);
    VkFormat format = vulkan_format(target->format);
    VkPipelineVertexInputStateCreateInfo vertices = describe_vertices(vulkan, launch);
    VkPipelineColorBlendAttachmentState unblended = {.colorWriteMask =
                                                         VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                         VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0, 1,
                                         &format, VK_FORMAT_D32_SFLOAT},
        0,
        stage_count,
        stages,
        &vertices,
        &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                  .topology = TOPOLOGIES[draw->topology]},
        &(VkPipelineTessellationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                                                 .patchControlPoints = draw->patch_size},
        &(VkPipelineViewportStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1,
            &(VkViewport){0, (float)target->height, (float)target->width, -(float)target->height, 0, 1}, 1,
            &(VkRect2D){.extent = {target->width, target->height}}},
        &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                  .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
                                                  .lineWidth = 1},
        &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        &(VkPipelineDepthStencilStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                 .depthTestEnable = true, true, VK_COMPARE_OP_LESS_OR_EQUAL},
        &(VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                               .attachmentCount = 1, &unblended},
        .layout = layout,
    };
    CALL(vulkan, CreateGraphicsPipelines, vulkan->device, VK_NULL_HANDLE, 1, &info, NULL, &drawing.pipeline);
    return drawing;
}

void record_drawing(Vulkan *vulkan, const Launch *launch, const Drawing *drawing) {
    const Draw *draw = launch->draw;
    VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL, drawing->color,
                                       VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD};
    VkRenderingAttachmentInfo depth = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       NULL,
                                       drawing->depth,
                                       VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .clearValue.depthStencil.depth = 1};
    VkRenderingInfo rendering = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                                 .renderArea.extent = {draw->target->width, draw->target->height},
                                 .layerCount = 1,
                                 .colorAttachmentCount = 1,
                                 &color,
                                 &depth};
    vulkan->CmdBeginRendering(vulkan->commands, &rendering);
    vulkan->CmdBindPipeline(vulkan->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing->pipeline);
    if (draw->vertices)
        vulkan->CmdBindVertexBuffers(vulkan->commands, 0, 1, &drawing->vertices.handle, &(VkDeviceSize){0});
    if (drawing->has_meshes)
        vulkan->CmdDrawMeshTasksEXT(vulkan->commands, launch->group_count[0], launch->group_count[1],
                                    launch->group_count[2]);
    else
        vulkan->CmdDraw(vulkan->commands, draw->vertex_count, 1, 0, 0);
    vulkan->CmdEndRendering(vulkan->commands);
}
