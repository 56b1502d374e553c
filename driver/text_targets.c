#include "driver/text_targets.h"

#include "driver/compile.h"

#include <string.h>

static const Options *adapt_options(Arena *arena, const Options *given, const TargetTraits *text,
                                    bool is_spirv) {
    Options *options = arena_copy(arena, given, sizeof *given);
    options->assembly = false;
    if (text->has_only_standard_layouts && options->vulkan_layout == VULKAN_LAYOUT_RELAXED)
        options->vulkan_layout = VULKAN_LAYOUT_GL;
    if (is_spirv)
        return options;
    // No host expects dxc's defaults for Vulkan here, so these have Direct3D's meaning.
    options->dx_position_w = options->nonzero_base_instance = true;
    options->nonzero_base_vertex |= !text->lacks_draw_bases;
    return options;
}

const Target *after_its_base(Arena *arena, const FrontendRow *input, const Target *text,
                             const Options **options) {
    const Target *base = find_target(text->translates)->target;
    Vec(PassStep) steps = {0};
    for (const PassStep *step = base->pipeline; step->pass; step++)
        vec_push(arena, &steps, *step);
    for (const PassStep *step = text->pipeline; step->pass; step++)
        vec_push(arena, &steps, *step);
    vec_push(arena, &steps, {0});
    // Text holds one entry point, and has no way to size a kernel's groups when it is launched.
    Target whole = {base->traits, steps.items};
    whole.traits.becomes_text = whole.traits.needs_one_entry = true;
    whole.traits.has_spec_constants = whole.traits.has_byte_stores = whole.traits.has_device_addresses =
        false;
    whole.traits.types_its_atomics = text->traits.types_its_atomics;
    whole.traits.lacks_draw_bases = text->traits.lacks_draw_bases;
    *options = adapt_options(arena, *options, &text->traits, strcmp(input->name, "spirv") == 0);
    return arena_copy(arena, &whole, sizeof whole);
}
