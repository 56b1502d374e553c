#include "frontends/hlsl/lex/predefines.h"

#include "formats/dxil/encoding.h"

#include <string.h>

// The stages as DXIL numbers them.
static const struct {
    const char *name;
    uint32_t number;
} stages[STAGE_COUNT] = {
    [STAGE_PIXEL] = {"PIXEL", 0},
    [STAGE_VERTEX] = {"VERTEX", 1},
    [STAGE_GEOMETRY] = {"GEOMETRY", 2},
    [STAGE_HULL] = {"HULL", 3},
    [STAGE_DOMAIN] = {"DOMAIN", 4},
    [STAGE_COMPUTE] = {"COMPUTE", 5},
    [STAGE_LIBRARY] = {"LIBRARY", 6},
    [STAGE_MESH] = {"MESH", 13},
    [STAGE_AMPLIFICATION] = {"AMPLIFICATION", 14},
};

// Clang's own __has_feature does not know dxc's. A feature's macro moves a 1 into the place that is picked.
static const char VULKAN_FEATURES[] =
    "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Wbuiltin-macro-redefined\"\n"
    "#undef __has_feature\n#pragma clang diagnostic pop\n"
    "#define __kiln_second(first, second, ...) second\n#define __kiln_pick(...) __kiln_second(__VA_ARGS__)\n"
    "#define __has_feature(name) __kiln_pick(__kiln_has_##name, 0, 0)\n"
    "#define __kiln_has_hlsl_vk_buffer_pointer 0, 1\n";

static uint32_t spirv_version_of(const Options *options) {
    static const uint32_t by_vulkan[] = {10, 13, 15, 16};
    if (options->spirv_version)
        return options->spirv_version;
    return by_vulkan[options->vulkan_version % 10 % COUNT_OF(by_vulkan)];
}

// A value ends at its first line break, so that it cannot add directives of its own.
static void append_option(Arena *arena, Bytes *text, const char *option) {
    int length = (int)strcspn(option, "\r\n"), name_length = (int)strcspn(option, "=\r\n");
    if (option[0] == '-')
        bytes_printf(arena, text, "#undef %.*s\n", length - 1, option + 1);
    else if (name_length == length)
        bytes_printf(arena, text, "#define %.*s 1\n", length, option);
    else
        bytes_printf(arena, text, "#define %.*s %.*s\n\n", name_length, option, length - name_length - 1,
                     option + name_length + 1);
}

const char *predefined_macros(const Module *module, uint32_t default_model) {
    const Options *options = module->options;
    Arena *arena = module->arena;
    uint32_t model = options->has_profile ? options->shader_model : default_model;
    Bytes text = {0};
    bytes_printf(
        arena, &text,
        "#define __hlsl_dx_compiler 1\n#define __DXC_VERSION_MAJOR 1\n#define __DXC_VERSION_MINOR 9\n"
        "#define __DXC_VERSION_RELEASE 0\n#define __DXC_VERSION_COMMITS 0\n#define __KILN__ 1\n"
        "#define __HLSL_VERSION %u\n#define __SHADER_TARGET_STAGE %u\n"
        "#define __SHADER_TARGET_MAJOR %u\n#define __SHADER_TARGET_MINOR %u\n",
        options->hlsl_version, stages[options->stage].number, model / 10,
        options->is_offline_library ? OFFLINE_MINOR : model % 10);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i].name)
            bytes_printf(arena, &text, "#define __SHADER_STAGE_%s %u\n", stages[i].name, stages[i].number);
    if (options->enable_16bit_types)
        bytes_append_text(arena, &text, "#define __HLSL_ENABLE_16_BIT 1\n");
    if (module->target->is_vulkan)
        bytes_printf(
            arena, &text,
            "#define __spirv__ 1\n#define __SPIRV_MAJOR_VERSION__ 1\n#define __SPIRV_MINOR_VERSION__ %u\n",
            spirv_version_of(options) % 10);
    if (module->target->is_vulkan)
        bytes_append_text(arena, &text, VULKAN_FEATURES);
    bytes_append_text(arena, &text, "#line 1 \"<command line>\"\n");
    vec_each(option, &options->defines)
        append_option(arena, &text, *option);
    return text.items;
}
