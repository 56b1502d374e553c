#include "formats/spirv/disassemble.h"

#include "formats/spirv/instructions.h"
#include "formats/spirv/libspirv.h"

#include <string.h>

// For the disassembler, each later enumerant that Kiln writes gets a stand-in that no shader has.
static const char *const STAND_INS[][2] = {
    {"OpCapability Pipes", "OpCapability FloatControls2"},
    {"OpCapability ImageMipmap", "OpCapability QuadControlKHR"},
    {" Finalizer\n", " RequireFullQuadsKHR\n"},
    {" ContractionOff", " MaximallyReconvergesKHR"},
    {"AllowContractFastINTEL", "AllowContract"},
    {"AllowReassocINTEL", "AllowReassoc"},
    {"Fast|AllowContract|AllowReassoc", "AllowContract|AllowReassoc|AllowTransform"},
};

static bool put_stand_ins(uint32_t *words, size_t count) {
    bool has_any = false;
    each_spirv_instruction(at, words, count) {
        uint32_t op = spirv_opcode(words + at), length = spirv_length(words + at),
                 *last = &words[at + length - 1], before = *last;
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
