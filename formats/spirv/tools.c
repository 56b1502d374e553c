#include "formats/spirv/tools.h"

#include "formats/spirv/enumerants.h"
#include "formats/spirv/readable_copy.h"
#include "ir/ops.h"
#include "ir/pass.h"

#include <spirv-tools/libspirv.h>

#include <string.h>

enum { HEADER_WORDS = 5, VERSION_WORD = 1 };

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
        if (needs_scalar_blocks(resource->layout))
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

bool spirv_parser_refuses(const uint32_t *words, size_t count, const char *phrase) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    spvBinaryParse(context, NULL, words, count, NULL, NULL, &diagnostic);
    bool has_phrase = diagnostic && strstr(diagnostic->error, phrase);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return has_phrase;
}

static void validate(Module *module, const uint32_t *words, size_t count, uint32_t vulkan_version) {
    double start = pass_clock(module);
    const WordVec copy = readable_copy(module, words, count);
    spv_const_binary_t binary = {copy.count ? copy.items : words, copy.count ? copy.count : count};
    spv_context context = spvContextCreate(environment_of(vulkan_version, words[VERSION_WORD]));
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetRelaxBlockLayout(options, true);
    spvValidatorOptionsSetScalarBlockLayout(options, has_tight_layout(module));
    spvValidatorOptionsSetFriendlyNames(options, false); // naming every id would take a third of the time
    spv_diagnostic diagnostic = NULL;
    bool is_valid = spvValidateWithOptions(context, options, &binary, &diagnostic) == SPV_SUCCESS;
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
    {"OpCapability ImageMipmap", "OpCapability QuadControlKHR"},
    {" Finalizer\n", " RequireFullQuadsKHR\n"},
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
        if (op == SpvOpCapability && *last == LATER_CAPABILITY_QUAD_CONTROL)
            *last = SpvCapabilityImageMipmap;
        if (op == SpvOpExecutionMode && length == 3 && *last == LATER_MODE_REQUIRE_FULL_QUADS)
            *last = SpvExecutionModeFinalizer;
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

void spirv_finish(Module *module, const void *binary, size_t size, uint32_t vulkan_version, Bytes *output) {
    if (!module->options->skip_validation)
        validate(module, binary, size / sizeof(uint32_t), vulkan_version);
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
