#include "targets/spirv/requirements.h"

#include "targets/spirv/enumerants.h"

#include <string.h>

enum { HEADER_WORDS = 5 };

#define X(capability, version, name) {SpvCapability##capability, #name},
static const struct {
    SpvCapability capability;
    const char *name;
} FEATURES[] = {EACH_VULKAN_FEATURE(X)};
#undef X

// Without a second name, SPV_x needs VK_x.
static const char *const EXTENSIONS[][2] = {
    {"SPV_KHR_ray_query"},
    {"SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline"},
    {"SPV_KHR_ray_tracing_position_fetch"},
    {"SPV_EXT_mesh_shader"},
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"},
    {"SPV_EXT_shader_stencil_export"},
    {"SPV_EXT_fragment_shader_interlock"},
    {"SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"},
    {"SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization"},
    {"SPV_KHR_fragment_shader_barycentric"},
    {"SPV_KHR_fragment_shading_rate"},
    {"SPV_KHR_compute_shader_derivatives"},
    {"SPV_NV_compute_shader_derivatives"},
    {"SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence"},
    {"SPV_KHR_quad_control", "VK_KHR_shader_quad_control"},
    {"SPV_KHR_float_controls2", "VK_KHR_shader_float_controls2"},
    {"SPV_KHR_shader_clock"},
};

StringVec vulkan_requirements(Arena *arena, const uint32_t *module) {
    StringVec names = {0};
    const uint32_t *word = module + HEADER_WORDS;
    for (; (*word & SpvOpCodeMask) == SpvOpCapability; word += *word >> SpvWordCountShift)
        for (size_t i = 0; i < COUNT_OF(FEATURES); i++)
            if (FEATURES[i].capability == word[1])
                vec_push(arena, &names, FEATURES[i].name);
    for (; (*word & SpvOpCodeMask) == SpvOpExtension; word += *word >> SpvWordCountShift)
        for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
            if (strcmp(EXTENSIONS[i][0], (const char *)(word + 1)) == 0)
                vec_push(arena, &names,
                         EXTENSIONS[i][1] ? EXTENSIONS[i][1]
                                          : arena_printf(arena, "VK%s", EXTENSIONS[i][0] + strlen("SPV")));
    return names;
}
