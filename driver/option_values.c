#include "driver/option_values.h"

#include "ir/interface.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define HANDLER(name) \
    const char *name(__attribute__((unused)) Arena *arena, __attribute__((unused)) Request *request, \
                     __attribute__((unused)) const OptionRow *row, \
                     __attribute__((unused)) const char *const *values)
#define FIELD(Type) ((Type *)((char *)request + row->offset))

typedef struct Choice {
    const char *text;
    uint32_t value;
} Choice;

static const char *choose_from(Arena *arena, const Choice *choices, size_t count, const char *text,
                               uint32_t *value) {
    Bytes expected = {0};
    for (size_t i = 0; i < count; i++) {
        if (strcmp(choices[i].text, text) == 0) {
            *value = choices[i].value;
            return NULL;
        }
        bytes_printf(arena, &expected, "%s%s", i ? ", " : "expected one of ", choices[i].text);
    }
    return expected.items;
}
#define CHOOSE(value, ...) \
    choose_from(arena, (const Choice[]){__VA_ARGS__}, COUNT_OF(((const Choice[]){__VA_ARGS__})), values[0], \
                value)

bool parse_number(const char *text, uint32_t *number) {
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    *number = (uint32_t)value;
    return isdigit((unsigned char)*text) && !*end && value < UNSET;
}

static const char EXPECTED_NUMBER[] = "expected a whole number";

HANDLER(set_flag) {
    *FIELD(bool) = true;
    return NULL;
}

HANDLER(clear_flag) {
    *FIELD(bool) = false;
    return NULL;
}

HANDLER(set_constant) {
    *FIELD(uint32_t) = row->constant;
    return NULL;
}

HANDLER(set_text) {
    *FIELD(const char *) = values[0];
    return NULL;
}

HANDLER(add_to_list) {
    const char **list = FIELD(const char *);
    *list = *list ? arena_printf(arena, "%s,%s", *list, values[0]) : values[0];
    return NULL;
}

HANDLER(add_text) {
    vec_push(arena, FIELD(StringVec), values[0]);
    return NULL;
}

// A flag's one value is the flag as it was spelled.
HANDLER(add_spelling) {
    return add_text(arena, request, row, values);
}

HANDLER(set_number) {
    return parse_number(values[0], FIELD(uint32_t)) ? NULL : EXPECTED_NUMBER;
}

HANDLER(set_triple) {
    uint32_t *sizes = FIELD(uint32_t);
    char *rest = arena_strdup(arena, values[0]);
    for (int i = 0; i < 3; i++) {
        const char *part = strsep(&rest, ",");
        sizes[i] = row->constant; // stands for a dimension that is left out
        if (part && (!parse_number(part, &sizes[i]) || !sizes[i]))
            return "expected one to three positive numbers, separated by commas";
    }
    return rest ? "expected at most three numbers" : NULL;
}

HANDLER(set_binding) {
    SetAndBinding *place = FIELD(SetAndBinding);
    return parse_number(values[0], &place->binding) && parse_number(values[1], &place->set) ? NULL
                                                                                            : EXPECTED_NUMBER;
}

HANDLER(ignore_option) {
    return NULL;
}

HANDLER(refuse_option) {
    return "Kiln does not implement this option of dxc";
}

HANDLER(set_separate_debug) {
    request->options.debug_info = request->options.strip_debug = true;
    return NULL;
}

HANDLER(set_encoding) {
    return CHOOSE(&(uint32_t){0}, {"utf8", 0});
}

HANDLER(select_spirv) {
    request->options.target = "spirv";
    return NULL;
}

HANDLER(undefine_macro) {
    vec_push(arena, &request->options.defines, arena_printf(arena, "-%s", values[0]));
    return NULL;
}

HANDLER(set_profile) {
    static const char EXPECTED[] = "expected a profile such as cs_6_0: cs, vs, ps, gs, hs, ds, ms, as or "
                                   "lib, with a model from 6_0 to 6_9";
    static const char LATER[] = "shader model 6.10 and later are not supported";
    Options *options = &request->options;
    const char *text = values[0], *version = strchr(text, '_');
    if (version && strcmp(version, "_6_10") == 0)
        return LATER;
    options->is_offline_library = strcmp(text, "lib_6_x") == 0;
    if (options->is_offline_library)
        version = strchr(text = "lib_6_9", '_');
    Stage stage = version ? profile_named(arena_strndup(arena, text, (size_t)(version - text))) : STAGE_COUNT;
    if (stage == STAGE_COUNT || strlen(version) != 4 || !isdigit(version[1]) || version[2] != '_' ||
        !isdigit(version[3]))
        return EXPECTED;
    uint32_t model = (uint32_t)(version[1] - '0') * 10 + (uint32_t)(version[3] - '0');
    options->has_profile = true;
    options->stage = stage;
    options->shader_model = model;
    if (options->stage == STAGE_ROOT_SIGNATURE)
        return model == 10 || model == 11 ? NULL : "expected rootsig_1_0 or rootsig_1_1";
    if (model > 69)
        return LATER;
    if (model >= 40 && model <= 51) // dxc promotes these too
        options->shader_model = 60;
    if (options->shader_model < 60)
        return EXPECTED;
    if (stage_has(options->stage, MESH_PIPELINE) && model < 65)
        return "mesh and amplification shaders need shader model 6.5";
    return NULL;
}

HANDLER(follow_direct3d_9) {
    request->options.follows_direct3d_9 = true;
    request->options.hlsl_version = 2016;
    return NULL;
}

HANDLER(set_hlsl_version) {
    return CHOOSE(&request->options.hlsl_version, {"2016", 2016}, {"2017", 2017}, {"2018", 2018},
                  {"2021", 2021}, {"202x", 2029});
}

HANDLER(set_msl_version) {
    return CHOOSE(&request->options.msl_version, {"2.1", 21}, {"2.2", 22}, {"2.3", 23}, {"2.4", 24},
                  {"3.0", 30});
}

HANDLER(set_glsl_version) {
    return CHOOSE(&request->options.glsl_version, {"330", 330}, {"400", 400}, {"410", 410}, {"420", 420},
                  {"430", 430}, {"440", 440}, {"450", 450}, {"460", 460}, {"300es", 300}, {"310es", 310},
                  {"320es", 320});
}

HANDLER(set_validator_version) {
    return CHOOSE(&request->options.validator_version, {"0.0", 0}, {"1.0", 100}, {"1.1", 101}, {"1.2", 102},
                  {"1.3", 103}, {"1.4", 104}, {"1.5", 105}, {"1.6", 106}, {"1.7", 107}, {"1.8", 108},
                  {"1.9", 109});
}

HANDLER(set_rootsig_version) {
    return CHOOSE(&request->options.rootsig_version, {"rootsig_1_0", 10}, {"rootsig_1_1", 11});
}

HANDLER(set_default_linkage) {
    return CHOOSE(&request->options.exports_by_default, {"internal", false}, {"external", true});
}

HANDLER(set_denorm) {
    return CHOOSE(&request->options.denorm, {"any", DENORM_ANY}, {"preserve", DENORM_PRESERVE},
                  {"ftz", DENORM_FLUSH});
}

HANDLER(set_vulkan_environment) {
    uint32_t versions = 1010; // Vulkan's, then SPIR-V's
    const char *problem =
        CHOOSE(&versions, {"vulkan1.0", 1010}, {"vulkan1.1", 1113}, {"vulkan1.1spirv1.4", 1114},
               {"vulkan1.2", 1215}, {"vulkan1.3", 1316}, {"universal1.5", 1215});
    request->options.has_linkage = strcmp(values[0], "universal1.5") == 0;
    request->options.vulkan_version = versions / 100;
    request->options.spirv_version = versions % 100;
    return problem;
}

HANDLER(add_binding_shift) {
    BindingShift shift = {row->constant, 0, UNSET};
    if (!parse_number(values[0], &shift.shift) ||
        (strcmp(values[1], "all") != 0 && !parse_number(values[1], &shift.space)))
        return "expected a number, then a space's number or 'all'";
    vec_push(arena, &request->options.binding_shifts, shift);
    return NULL;
}

HANDLER(add_register_binding) {
    static const char CLASSES[] = "tubs";
    const char *letter = values[0][0] ? strchr(CLASSES, values[0][0]) : NULL;
    RegisterBinding binding = {letter ? (RegisterClass)(letter - CLASSES) : REGISTER_T};
    if (!letter || !parse_number(values[0] + 1, &binding.register_number) ||
        !parse_number(values[1], &binding.space) || !parse_number(values[2], &binding.binding) ||
        !parse_number(values[3], &binding.set))
        return "expected a register such as t0, and three numbers";
    vec_push(arena, &request->options.register_bindings, binding);
    return NULL;
}

HANDLER(set_stage_io_order) {
    uint32_t is_alphabetical = 0;
    const char *problem = CHOOSE(&is_alphabetical, {"decl", false}, {"alpha", true});
    request->options.alphabetical_locations = is_alphabetical;
    return problem;
}

HANDLER(set_spirv_debug) {
    uint32_t level = UNSET;
    const char *problem = CHOOSE(
        &level, {"file", SPIRV_DEBUG_LINES}, {"source", SPIRV_DEBUG_LINES}, {"line", SPIRV_DEBUG_LINES},
        {"tool", UNSET}, {"vulkan", SPIRV_DEBUG_VARIABLES}, {"vulkan-with-source", SPIRV_DEBUG_WITH_SOURCE},
        {"rich", SPIRV_DEBUG_VARIABLES}, {"rich-with-source", SPIRV_DEBUG_WITH_SOURCE});
    request->options.debug_info |= level != UNSET;
    if (level != UNSET && level > request->options.spirv_debug)
        request->options.spirv_debug = level;
    return problem;
}

HANDLER(set_opencl_version) {
    return CHOOSE(&request->options.opencl_version, {"CL1.0", 100}, {"CL1.1", 110}, {"CL1.2", 120},
                  {"CL2.0", 200}, {"CL2.1", 200}, {"CL2.2", 200}, {"CL3.0", 300}, {"cl1.0", 100},
                  {"cl1.1", 110}, {"cl1.2", 120}, {"cl2.0", 200}, {"cl2.1", 200}, {"cl2.2", 200},
                  {"cl3.0", 300});
}

HANDLER(set_narrowest_store) {
    return CHOOSE(&request->options.narrowest_store, {"8", 8}, {"16", 16}, {"32", 32});
}

HANDLER(set_global_offset) {
    char *rest = arena_strdup(arena, values[0]);
    for (int axis = 0; axis < 3; axis++) {
        const char *part = strsep(&rest, ",");
        if (!parse_number(part ? part : "0", &request->run.global_offset[axis]))
            return "expected one to three numbers, separated by commas";
    }
    return rest ? "expected at most three numbers" : NULL;
}

HANDLER(add_local_size) {
    char *bytes = arena_strdup(arena, values[0]);
    LocalArgumentSize size = {strsep(&bytes, "="), 0};
    if (!bytes || !*size.name)
        return "expected NAME=BYTES";
    if (!parse_number(bytes, &size.bytes) || !size.bytes)
        return "the size must be a number of bytes from 1 to 4294967295";
    vec_push(arena, &request->options.local_argument_sizes, size);
    return NULL;
}

HANDLER(add_library) {
    request->options.links = true;
    return add_text(arena, request, row, values);
}

HANDLER(add_exports) {
    for (char *rest = arena_strdup(arena, values[0]); rest;)
        vec_push(arena, &request->options.exports, strsep(&rest, ";"));
    return NULL;
}

HANDLER(set_wave_size) {
    const char *problem = CHOOSE(&request->options.wave_size, {"4", 4}, {"8", 8}, {"16", 16}, {"32", 32},
                                 {"64", 64}, {"128", 128}, {"all", 0});
    request->run.tries_all_wave_sizes = !request->options.wave_size;
    return problem;
}

HANDLER(set_checks) {
    request->options.checks = request->options.checks_nan = true;
    return strcmp(values[0], "nan") == 0 ? NULL : "expected nan";
}

HANDLER(set_print_buffer) {
    static const char SPACE[] = ",space";
    PrintBuffer *buffer = &request->options.print_buffer;
    *buffer = (PrintBuffer){PRINT_BUFFER_ALWAYS};
    const char *text = values[0], *space = text + strcspn(text, ",");
    bool is_valid =
        *text == 'u' && parse_number(arena_strndup(arena, text + 1, space - text - 1), &buffer->number) &&
        (!*space ||
         (strncmp(space, SPACE, strlen(SPACE)) == 0 && parse_number(space + strlen(SPACE), &buffer->space)));
    return is_valid && buffer->number != UNSET && buffer->space != UNSET
               ? NULL
               : "expected a register such as u7 or u0,space9";
}
