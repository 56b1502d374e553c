// Writes the Metal Shading Language.
//
//     before:  OpAtomicIAdd %uint %pointer %scope %semantics %one
//     after:   atomic_fetch_add_explicit((device atomic_uint*)&Counts._m0[0], 1u, memory_order_relaxed)
#include "targets/source/cross.h"
#include "targets/source/target.h"

enum { DEFAULT_VERSION = 23, BUFFER_SLOTS = 31, TEXTURE_SLOTS = 128, SAMPLER_SLOTS = 16 };

static uint32_t version_of(const Module *module) {
    return module->options->msl_version ? module->options->msl_version : DEFAULT_VERSION;
}

static void prepare(Cross *cross) {
    Module *module = cross->module;
    uint32_t version = version_of(module);
    bool is_ios = module->options->is_for_ios;
    refuse_scalar(cross, module->f64, "doubles");
    spvc_compiler_options_set_uint(cross->options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                   SPVC_MAKE_MSL_VERSION(version / 10, version % 10, 0));
    spvc_compiler_options_set_uint(cross->options, SPVC_COMPILER_OPTION_MSL_PLATFORM,
                                   is_ios ? SPVC_MSL_PLATFORM_IOS : SPVC_MSL_PLATFORM_MACOS);
    spvc_compiler_options_set_uint(cross->options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX,
                                   BUFFER_SLOTS - 1);
    // Otherwise a typed buffer is a picture of rows, and a wave on iOS a quad.
    spvc_compiler_options_set_bool(cross->options, SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE, true);
    spvc_compiler_options_set_bool(cross->options, SPVC_COMPILER_OPTION_MSL_IOS_USE_SIMDGROUP_FUNCTIONS,
                                   true);
    spvc_compiler_options_set_bool(cross->options, SPVC_COMPILER_OPTION_MSL_IOS_SUPPORT_BASE_VERTEX_INSTANCE,
                                   true);
}

static void add_slot(Cross *cross, TextSlot slot, uint32_t limit) {
    Module *module = cross->module;
    const Resource *resource = &module->interface.resources.items[slot.resource];
    if (slot.index == UNSET)
        return;
    if (slot.index + (uint64_t)slot_count(resource) > limit)
        report_error(module->diagnostics, resource->location, "'%s' does not fit Metal's %u slots for a %s",
                     resource->name, limit, slot.table);
    vec_push(module->arena, &module->slots, slot);
}

static void add_slots(Cross *cross, const CrossVariable *variable, uint32_t buffer_slots) {
    TextSlot slot = {variable->resource, "texture",
                     spvc_compiler_msl_get_automatic_resource_binding(cross->compiler, variable->id), UNSET,
                     variable->is_counter};
    uint32_t second =
        spvc_compiler_msl_get_automatic_resource_binding_secondary(cross->compiler, variable->id);
    switch (variable->type) {
    case SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS:
        slot.table = "sampler", add_slot(cross, slot, SAMPLER_SLOTS);
        break;
    case SPVC_RESOURCE_TYPE_SAMPLED_IMAGE:
        add_slot(cross, slot, TEXTURE_SLOTS);
        add_slot(cross, (TextSlot){slot.resource, "sampler", second, UNSET}, SAMPLER_SLOTS);
        break;
    case SPVC_RESOURCE_TYPE_STORAGE_IMAGE: // with atomics, its memory is bound as a buffer too
        add_slot(cross, slot, TEXTURE_SLOTS);
        add_slot(cross, (TextSlot){slot.resource, "buffer", second, UNSET}, buffer_slots);
        break;
    case SPVC_RESOURCE_TYPE_SEPARATE_IMAGE:
    case SPVC_RESOURCE_TYPE_SUBPASS_INPUT: add_slot(cross, slot, TEXTURE_SLOTS); break;
    default: slot.table = "buffer", add_slot(cross, slot, buffer_slots);
    }
}

static void describe(Cross *cross) {
    Module *module = cross->module;
    bool needs_sizes = spvc_compiler_msl_needs_buffer_size_buffer(cross->compiler);
    vec_each(variable, &cross->variables)
        add_slots(cross, variable, BUFFER_SLOTS - needs_sizes);
    const spvc_entry_point *entries;
    size_t count = 0;
    if (cross_succeeded(cross, spvc_compiler_get_entry_points(cross->compiler, &entries, &count)))
        module->entry_symbol =
            arena_strdup(module->arena, spvc_compiler_get_cleansed_entry_point_name(
                                            cross->compiler, entries->name, entries->execution_model));
    uint32_t version = version_of(module);
    vec_push(module->arena, &module->baselines,
             {"msl_version", arena_printf(module->arena, "%u.%u", version / 10, version % 10)});
    if (needs_sizes)
        vec_push(module->arena, &module->required_features, "buffer_sizes");
}

static void write_msl(Module *module) {
    static const CrossLanguage METAL = {"Metal", SPVC_BACKEND_MSL,
                                        1 << STAGE_VERTEX | 1 << STAGE_PIXEL | 1 << STAGE_COMPUTE, prepare,
                                        describe};
    cross_compile(module, &METAL);
}

const Pass write_msl_pass = {"write_msl", write_msl, .is_chained = true};

static const PassStep PIPELINE[] = {{&write_msl_pass}, {0}};

const Target msl_target = {.pipeline = PIPELINE, .translates = "spirv"};
