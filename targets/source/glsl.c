// Writes GLSL for OpenGL or OpenGL ES.
//
//     before:  OpImageSampleImplicitLod %v4float (OpSampledImage %Albedo %Linear) %uv
//     after:   texture(Albedo_Linear, uv)
#include "support/c_text.h"
#include "targets/source/cross.h"
#include "targets/source/target.h"

#include <string.h>

enum { DEFAULT_VERSION = 460, MOST_SLOTS = 1 << 16 };
enum {
    FIRST_WITH_BINDINGS = 420,
    FIRST_ES_WITH_BINDINGS = 310,
    FIRST_WITH_STORAGE = 430,
    FIRST_WITH_BASE_INSTANCE = 420
};

typedef enum Table { UNIFORM_BLOCKS, STORAGE_BLOCKS, TEXTURE_UNITS, IMAGE_UNITS, TABLE_COUNT } Table;
static const char *const TABLE_NAMES[] = {"uniform_block", "storage_block", "texture", "image"};

typedef struct Tables {
    Arena *arena;
    KeyMap is_taken[TABLE_COUNT];
} Tables;

static uint32_t version_of(const Module *module) {
    return module->options->glsl_version ? module->options->glsl_version : DEFAULT_VERSION;
}

static bool is_es(const Module *module) {
    return version_of(module) >= 300 && version_of(module) <= 320;
}

static Table table_of(const Resource *resource) {
    if (resource->kind == RESOURCE_CONSTANT_BUFFER)
        return UNIFORM_BLOCKS;
    if (resource->kind == RESOURCE_TEXTURE)
        return resource->is_writable ? IMAGE_UNITS : TEXTURE_UNITS;
    return resource_is_buffer(resource) ? STORAGE_BLOCKS : TABLE_COUNT;
}

// Returns whether they were free.
static bool take_slots(Tables *tables, Table table, uint32_t first, uint32_t count) {
    for (uint32_t slot = first; slot < first + count; slot++)
        if (keymap_get_number(&tables->is_taken[table], &slot, sizeof slot))
            return false;
    for (uint32_t slot = first; slot < first + count; slot++)
        keymap_put_number(tables->arena, &tables->is_taken[table], &slot, sizeof slot, true);
    return true;
}

static uint32_t take_lowest(Tables *tables, Table table, uint32_t count) {
    uint32_t first = 0;
    while (!take_slots(tables, table, first, count))
        first++;
    return first;
}

// The stages of a program share the tables. So a slot follows from the declarations, used or not.
static uint32_t *choose_slots(const Module *module, Tables *tables) {
    const Interface *interface = &module->interface;
    uint32_t *slots = arena_array(module->arena, uint32_t, interface->resources.count);
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < interface->resources.count; i++) {
            const Resource *resource = &interface->resources.items[i];
            Table table = table_of(resource);
            uint32_t count = slot_count(resource) < MOST_SLOTS ? slot_count(resource) : MOST_SLOTS;
            uint32_t wanted =
                resource->declared_binding != UNSET ? resource->declared_binding : resource->register_number;
            if (table == TABLE_COUNT || !resource_is_bound(resource) || resource->is_flattened)
                slots[i] = UNSET;
            else if (round == 0)
                slots[i] = wanted < MOST_SLOTS && take_slots(tables, table, wanted, count) ? wanted : UNSET;
            else if (slots[i] == UNSET)
                slots[i] = take_lowest(tables, table, count);
        }
    return slots;
}

static void bind(Cross *cross, spvc_variable_id id, Table table, TextSlot slot) {
    slot.table = TABLE_NAMES[table];
    slot.variable = id;
    spvc_compiler_unset_decoration(cross->compiler, id, SpvDecorationDescriptorSet);
    spvc_compiler_set_decoration(cross->compiler, id, SpvDecorationBinding, slot.index);
    vec_push(cross->module->arena, &cross->module->slots, slot);
}

// OpenGL has a unit for each pair of a texture and a sampler. The first pair takes the texture's own.
static void bind_pairs(Cross *cross, Tables *tables, uint32_t *slots) {
    Module *module = cross->module;
    spvc_variable_id no_sampler = 0;
    const spvc_combined_image_sampler *pairs;
    size_t count = 0;
    if (!cross_succeeded(
            cross, spvc_compiler_build_dummy_sampler_for_combined_images(cross->compiler, &no_sampler)) ||
        !cross_succeeded(cross, spvc_compiler_build_combined_image_samplers(cross->compiler)) ||
        !cross_succeeded(cross, spvc_compiler_get_combined_image_samplers(cross->compiler, &pairs, &count)))
        return;
    for (const spvc_combined_image_sampler *pair = pairs; pair < pairs + count; pair++) {
        const CrossVariable *image = find_variable(cross, pair->image_id),
                            *sampler = find_variable(cross, pair->sampler_id);
        const Resource *texture = &module->interface.resources.items[image->resource];
        const Resource *state = sampler ? &module->interface.resources.items[sampler->resource] : NULL;
        if (state && state->array_length)
            report_error(module->diagnostics, state->location,
                         "GLSL pairs each texture with its sampler, so it has no array such as '%s'",
                         state->name);
        uint32_t *own = &slots[image->resource];
        uint32_t unit = *own != UNSET ? *own : take_lowest(tables, TEXTURE_UNITS, slot_count(texture));
        *own = UNSET;
        spvc_compiler_set_name(cross->compiler, pair->combined_id,
                               state ? arena_printf(module->arena, "%s_%s", texture->name, state->name)
                                     : arena_printf(module->arena, "%s_texels", texture->name));
        bind(cross, pair->combined_id, TEXTURE_UNITS,
             (TextSlot){image->resource, .index = unit, sampler ? sampler->resource : UNSET});
    }
}

// The stages of a program match blocks by name. One whose type has none takes its variable's.
static void name_block(Cross *cross, const CrossVariable *variable, const Resource *resource) {
    Arena *arena = cross->module->arena;
    spvc_compiler_set_name(cross->compiler, variable->base_type, "");
    spvc_compiler_set_name(
        cross->compiler, variable->id,
        c_identifier(arena, arena_printf(arena, "%s_%s", resource->name + (*resource->name == '$'),
                                         variable->is_counter ? "counter" : "block")));
}

static void bind_resources(Cross *cross) {
    Module *module = cross->module;
    Tables tables = {module->arena};
    uint32_t *slots = choose_slots(module, &tables);
    vec_each(variable, &cross->variables) {
        const Resource *resource = &module->interface.resources.items[variable->resource];
        Table table = table_of(resource);
        bool is_paired =
            variable->type == SPVC_RESOURCE_TYPE_SEPARATE_IMAGE && resource->shape != SHAPE_BUFFER;
        if (table == TABLE_COUNT || is_paired)
            continue;
        if (table == UNIFORM_BLOCKS || table == STORAGE_BLOCKS)
            name_block(cross, variable, resource);
        uint32_t index = variable->is_counter ? take_lowest(&tables, table, slot_count(resource))
                                              : slots[variable->resource];
        bind(cross, variable->id, table,
             (TextSlot){variable->resource, .index = index, UNSET, variable->is_counter});
    }
    bind_pairs(cross, &tables, slots);
}

// Older versions match the stages by name, and not by location.
static void name_by_location(Cross *cross, spvc_resource_type type) {
    const spvc_reflected_resource *list = NULL;
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(cross->resources, type, &list, &count);
    for (size_t i = 0; i < count; i++)
        spvc_compiler_set_name(
            cross->compiler, list[i].id,
            arena_printf(cross->module->arena, "varying_%u",
                         spvc_compiler_get_decoration(cross->compiler, list[i].id, SpvDecorationLocation)));
}

static void refuse_storage(const Cross *cross) {
    Module *module = cross->module;
    if (cross->entry->stage == STAGE_COMPUTE)
        report_error(module->diagnostics, cross->entry->location,
                     "GLSL has compute shaders from version 430 on");
    vec_each(variable, &cross->variables) {
        const Resource *resource = &module->interface.resources.items[variable->resource];
        if (variable->type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER && !variable->is_counter)
            report_error(module->diagnostics, resource->location,
                         "GLSL has buffers such as '%s' from version 430 on", resource->name);
    }
}

static void prepare(Cross *cross) {
    Module *module = cross->module;
    spvc_compiler_options options = cross->options;
    uint32_t version = version_of(module);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, version);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, is_es(module));
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, false);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_EMIT_PUSH_CONSTANT_AS_UNIFORM_BUFFER,
                                   true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_FIXUP_DEPTH_CONVENTION,
                                   module->options->remaps_depth);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE,
                                   !module->options->nonzero_base_instance &&
                                       version >= FIRST_WITH_BASE_INSTANCE);
    if (!is_es(module) && version < FIRST_WITH_STORAGE)
        refuse_storage(cross);
    if (is_es(module)) {
        refuse_scalar(cross, module->f64, "doubles");
        refuse_scalar(cross, module->i64, "64-bit integers");
    }
    if (version < (is_es(module) ? FIRST_ES_WITH_BINDINGS : FIRST_WITH_BINDINGS) &&
        cross->entry->stage != STAGE_GEOMETRY)
        name_by_location(cross, cross->entry->stage == STAGE_PIXEL ? SPVC_RESOURCE_TYPE_STAGE_INPUT
                                                                   : SPVC_RESOURCE_TYPE_STAGE_OUTPUT);
    bind_resources(cross);
}

static void list_extensions(Module *module) {
    static const char DIRECTIVE[] = "\n#extension ";
    for (const char *at = module->output.items; (at = strstr(at, DIRECTIVE));) {
        at += strlen(DIRECTIVE);
        vec_push(module->arena, &module->required_features,
                 arena_strndup(module->arena, at, strcspn(at, " :")));
    }
}

static void describe(Cross *cross) {
    Module *module = cross->module;
    vec_each(slot, &module->slots) {
        bool is_block =
            slot->table == TABLE_NAMES[UNIFORM_BLOCKS] || slot->table == TABLE_NAMES[STORAGE_BLOCKS];
        slot->symbol = arena_strdup(
            module->arena,
            is_block ? spvc_compiler_get_remapped_declared_block_name(cross->compiler, slot->variable)
                     : spvc_compiler_get_name(cross->compiler, slot->variable));
    }
    module->entry_symbol = "main";
    vec_push(module->arena, &module->baselines,
             {"glsl_version",
              arena_printf(module->arena, "%u%s", version_of(module), is_es(module) ? " es" : "")});
    list_extensions(module);
}

static void write_glsl(Module *module) {
    const CrossLanguage language = {is_es(module) ? "GLSL ES" : "GLSL", SPVC_BACKEND_GLSL,
                                    1 << STAGE_VERTEX | 1 << STAGE_HULL | 1 << STAGE_DOMAIN |
                                        1 << STAGE_GEOMETRY | 1 << STAGE_PIXEL | 1 << STAGE_COMPUTE,
                                    prepare, describe};
    cross_compile(module, &language);
}

const Pass write_glsl_pass = {"write_glsl", write_glsl, .is_chained = true};

static const PassStep PIPELINE[] = {{&write_glsl_pass}, {0}};

const Target glsl_target = {
    {.has_only_standard_layouts = true, .lacks_draw_bases = true, .types_its_atomics = true},
    PIPELINE,
    .translates = "spirv"};
