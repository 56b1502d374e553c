#include "targets/spirv/tools.h"

#include "ir/ops.h"
#include "ir/pass.h"
#include "targets/spirv/enumerants.h"

#include <spirv-tools/libspirv.h>

#include <string.h>

enum { HEADER_WORDS = 5, VERSION_WORD = 1 };

// Extensions that the oldest supported SPIRV-Tools (2023.1) predates, and so would reject.
static const char *const LATER_EXTENSIONS[] = {
    "SPV_KHR_float_controls2",
    "SPV_KHR_maximal_reconvergence",
    "SPV_KHR_quad_control",
    "SPV_KHR_ray_tracing_position_fetch",
    "SPV_KHR_compute_shader_derivatives",
};

static bool uses_later_extension(const uint32_t *words, size_t count) {
    for (size_t at = HEADER_WORDS; at < count && (words[at] & SpvOpCodeMask) != SpvOpMemoryModel;
         at += words[at] >> SpvWordCountShift)
        for (size_t i = 0; (words[at] & SpvOpCodeMask) == SpvOpExtension && i < COUNT_OF(LATER_EXTENSIONS);
             i++)
            if (strcmp((const char *)&words[at + 1], LATER_EXTENSIONS[i]) == 0)
                return true;
    return false;
}

static spv_target_env environment_of(uint32_t vulkan_version, uint32_t spirv_version) {
    switch (vulkan_version) {
    case 10: return SPV_ENV_VULKAN_1_0;
    case 11: return spirv_version >= 0x10400 ? SPV_ENV_VULKAN_1_1_SPIRV_1_4 : SPV_ENV_VULKAN_1_1;
    case 12: return SPV_ENV_VULKAN_1_2;
    case 13: return SPV_ENV_VULKAN_1_3;
    default: return SPV_ENV_UNIVERSAL_1_6;
    }
}

static bool has_tight_layout(const Module *module) {
    vec_each(resource, &module->interface.resources)
        if (resource->layout == LAYOUT_D3D_STRUCTURED || resource->layout == LAYOUT_D3D_CONSTANT ||
            resource->layout == LAYOUT_SCALAR || resource->layout == LAYOUT_OPENCL)
            return true;
    return false;
}

// The source then answers for what it has asked for.
static bool has_inline_spirv(Module *module) {
    const Interface *interface = &module->interface;
    vec_each(entry, &interface->entries)
        vec_each(element, &entry->elements)
            if (element->vulkan_builtin_id != UNSET)
                return true;
    return interface->spirv_capabilities.count || interface->spirv_extensions.count ||
           module_uses(module, OP_SPIRV_INSTRUCTION) || module_uses(module, OP_SPIRV_MODE);
}

// How the validator words the universal limits of SPIR-V, which a valid source can exceed.
static const char *const LIMIT_PHRASES[] = {
    "exceeds the limit",      "exceeded the limit",           "exceeded the valid limit",
    "nesting depth exceeded", "may not be larger than",       "may not exceed",
    "may not take more than", "larger than the max id bound",
};

static bool names_limit(const char *message) {
    for (size_t i = 0; i < COUNT_OF(LIMIT_PHRASES); i++)
        if (strstr(message, LIMIT_PHRASES[i]))
            return true;
    return false;
}

static void validate(Module *module, const uint32_t *words, size_t count, uint32_t vulkan_version) {
    double start = pass_clock(module);
    spv_context context = spvContextCreate(environment_of(vulkan_version, words[VERSION_WORD]));
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetRelaxBlockLayout(options, true);
    spvValidatorOptionsSetScalarBlockLayout(options, has_tight_layout(module));
    spvValidatorOptionsSetFriendlyNames(options, false); // naming every id would take a third of the time
    spv_diagnostic diagnostic = NULL;
    bool is_valid = spvValidateWithOptions(context, options, &(spv_const_binary_t){words, count},
                                           &diagnostic) == SPV_SUCCESS;
    const char *message = diagnostic ? diagnostic->error : "";
    if (!is_valid && names_limit(message))
        report_error_at(module, NULL, "the code is past a limit of SPIR-V: %.*s", (int)strcspn(message, "\n"),
                        message);
    else if (!is_valid && has_inline_spirv(module))
        report_error_at(module, NULL, "with what the source spells in vk::, the SPIR-V is invalid: %s",
                        message);
    else if (!is_valid)
        report_fault(module->diagnostics, "the SPIR-V is invalid: %s", message);
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    report_pass_time(module, "validation", start);
}

// For the disassembler, each later enumerant that Kiln writes gets a stand-in that no shader has.
static const char *const STAND_INS[][2] = {
    {"OpCapability Pipes", "OpCapability FloatControls2"},
    {" ContractionOff", " MaximallyReconvergesKHR"},
    {"Fast|AllowContractFastINTEL|AllowReassocINTEL", "AllowContract|AllowReassoc|AllowTransform"},
    {"AllowContractFastINTEL", "AllowContract"},
    {"AllowReassocINTEL", "AllowReassoc"},
};

static bool put_stand_ins(uint32_t *words, size_t count) {
    bool has_any = false;
    for (size_t at = HEADER_WORDS, length = 0;
         at < count && (length = words[at] >> SpvWordCountShift) && at + length <= count; at += length) {
        uint32_t op = words[at] & SpvOpCodeMask, *last = &words[at + length - 1], before = *last;
        if (op == SpvOpCapability && *last == LATER_CAPABILITY_FLOAT_CONTROLS_2)
            *last = SpvCapabilityPipes;
        if (op == SpvOpExecutionMode && length == 3 && *last == LATER_MODE_MAXIMALLY_RECONVERGES)
            *last = SpvExecutionModeContractionOff;
        if (op == SpvOpDecorate && length == 4 && last[-1] == SpvDecorationFPFastMathMode &&
            *last & LATER_FAST_MATH_TRANSFORM)
            *last ^= LATER_FAST_MATH_TRANSFORM | SpvFPFastMathModeFastMask;
        has_any |= *last != before;
    }
    return has_any;
}

static const char *without_stand_ins(Arena *arena, const char *assembly) {
    for (size_t i = 0; i < COUNT_OF(STAND_INS); i++) {
        Bytes text = {0};
        for (const char *found; (found = strstr(assembly, STAND_INS[i][0]));
             assembly = found + strlen(STAND_INS[i][0]))
            bytes_printf(arena, &text, "%.*s%s", (int)(found - assembly), assembly, STAND_INS[i][1]);
        bytes_append_text(arena, &text, assembly);
        assembly = text.items;
    }
    return assembly;
}

const char *spirv_disassemble(Arena *arena, const void *binary, size_t size) {
    uint32_t *words = arena_copy(arena, binary, size);
    bool has_stand_ins = put_stand_ins(words, size / sizeof *words);
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    spvBinaryToText(context, words, size / sizeof *words,
                    SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &text,
                    &diagnostic);
    const char *assembly = text ? arena_strndup(arena, text->str, text->length) : NULL;
    spvTextDestroy(text);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return assembly && has_stand_ins ? without_stand_ins(arena, assembly) : assembly;
}

// The oldest supported SPIRV-Tools does not know that a mesh shader has one for each primitive.
static bool has_mesh_shading_rate(const Interface *interface) {
    vec_each(entry, &interface->entries)
        vec_each(element, &entry->elements)
            if (element->direction == DIRECTION_PRIMITIVE && element->system_value == SV_SHADING_RATE)
                return true;
    return false;
}

void spirv_finish(Module *module, const void *binary, size_t size, uint32_t vulkan_version, Bytes *output) {
    size_t count = size / sizeof(uint32_t);
    if (!module->options->skip_validation && !uses_later_extension(binary, count) &&
        !has_mesh_shading_rate(&module->interface))
        validate(module, binary, count, vulkan_version);
    if (!module->options->assembly) {
        bytes_append(module->arena, output, binary, size);
        return;
    }
    const char *assembly = spirv_disassemble(module->arena, binary, size);
    if (assembly)
        bytes_append_text(module->arena, output, assembly);
    else
        report_error(module->diagnostics, (Location){0},
                     "-S: the linked SPIRV-Tools predates an extension that the module uses; write the "
                     "binary and use a newer spirv-dis");
}
