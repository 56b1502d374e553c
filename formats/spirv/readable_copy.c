#include "formats/spirv/readable_copy.h"

#include "formats/spirv/enumerants.h"
#include "formats/spirv/tools.h"

#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

// Extensions that Kiln writes, and that the oldest supported SPIRV-Tools (2023.1) predates.
static const char *const LATER_EXTENSIONS[] = {
    "SPV_KHR_float_controls2",
    "SPV_KHR_maximal_reconvergence",
    "SPV_KHR_quad_control",
    "SPV_KHR_compute_shader_derivatives",
};

// The first has the enumerants of its KHR successor. The second has a built-in that no rule is about.
static const char *const STAND_IN_EXTENSIONS[] = {"SPV_NV_compute_shader_derivatives",
                                                  "SPV_AMD_shader_explicit_vertex_parameter"};

typedef struct Copier {
    Arena *arena;
    const uint32_t *header;
    WordVec copy;
    bool *is_type; // by id
    bool has_mesh_stage;
} Copier;

static SpvOp opcode_of(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static uint32_t length_of(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

static bool has_later_extension(const uint32_t *words) {
    for (const uint32_t *at = words + HEADER_WORDS; opcode_of(at) != SpvOpMemoryModel; at += length_of(at))
        for (size_t i = 0; opcode_of(at) == SpvOpExtension && i < COUNT_OF(LATER_EXTENSIONS); i++)
            if (strcmp((const char *)(at + 1), LATER_EXTENSIONS[i]) == 0)
                return true;
    return false;
}

static void append(Arena *arena, WordVec *to, const uint32_t *words, uint32_t count) {
    vec_reserve(arena, to, to->count + count);
    memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

// Whether the parser, given the instruction alone, refuses it with these words.
static bool is_refused(const Copier *copier, const uint32_t *instruction, const char *phrase) {
    WordVec alone = {0};
    append(copier->arena, &alone, copier->header, HEADER_WORDS);
    append(copier->arena, &alone, instruction, length_of(instruction));
    return spirv_parser_refuses(alone.items, alone.count, phrase);
}

static void add_stand_in_extensions(Copier *copier) {
    for (size_t i = 0; i < COUNT_OF(STAND_IN_EXTENSIONS); i++) {
        size_t size = strlen(STAND_IN_EXTENSIONS[i]);
        uint32_t length = (uint32_t)(size / sizeof(uint32_t)) + 2,
                 *words = arena_array(copier->arena, uint32_t, length);
        words[0] = length << SpvWordCountShift | SpvOpExtension;
        memcpy(words + 1, STAND_IN_EXTENSIONS[i], size);
        append(copier->arena, &copier->copy, words, length);
    }
}

static bool takes_derivative(SpvOp op) {
    return (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) || op == SpvOpImageSampleImplicitLod ||
           op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSparseSampleImplicitLod ||
           op == SpvOpImageSparseSampleDrefImplicitLod || op == SpvOpImageQueryLod;
}

static void copy_decoration(Copier *copier, const uint32_t *instruction) {
    if (instruction[2] == SpvDecorationFPFastMathMode) // once for kernels only
        return;
    append(copier->arena, &copier->copy, instruction, length_of(instruction));
    if (instruction[2] != SpvDecorationBuiltIn)
        return;
    // It does not know that a mesh shader has a shading rate for each primitive.
    if ((copier->has_mesh_stage && instruction[3] == SpvBuiltInPrimitiveShadingRateKHR) ||
        is_refused(copier, instruction, "Invalid"))
        vec_last(&copier->copy) = SpvBuiltInBaryCoordNoPerspAMD;
}

static void copy_instruction(Copier *copier, const uint32_t *instruction) {
    SpvOp op = opcode_of(instruction);
    bool is_declaration = op == SpvOpCapability || op == SpvOpExecutionMode || op == SpvOpExecutionModeId;
    if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer)
        copier->is_type[instruction[1]] = true;
    if (op == SpvOpEntryPoint)
        copier->has_mesh_stage |=
            instruction[1] == SpvExecutionModelMeshEXT || instruction[1] == SpvExecutionModelTaskEXT;
    if (op == SpvOpDecorate) {
        copy_decoration(copier, instruction);
    } else if ((copier->has_mesh_stage && takes_derivative(op)) ||
               (op > SpvOpPtrDiff && is_refused(copier, instruction, "Invalid opcode"))) {
        if (length_of(instruction) > 2 && instruction[1] < copier->header[BOUND_WORD] &&
            copier->is_type[instruction[1]])
            append(copier->arena, &copier->copy,
                   (uint32_t[]){3 << SpvWordCountShift | SpvOpUndef, instruction[1], instruction[2]}, 3);
    } else if (!is_declaration || !is_refused(copier, instruction, "Invalid")) {
        append(copier->arena, &copier->copy, instruction, length_of(instruction));
    }
}

static bool has_mesh_shading_rate(const Interface *interface) {
    vec_each(entry, &interface->entries)
        vec_each(element, &entry->elements)
            if (element->direction == DIRECTION_PRIMITIVE && element->system_value == SV_SHADING_RATE)
                return true;
    return false;
}

WordVec readable_copy(Module *module, const uint32_t *words, size_t count) {
    // An extension that the source names may be of any age.
    if (!module->interface.spirv_extensions.count && !has_later_extension(words) &&
        !has_mesh_shading_rate(&module->interface))
        return (WordVec){0};
    Copier copier = {module->arena, words, .is_type = arena_array(module->arena, bool, words[BOUND_WORD])};
    append(module->arena, &copier.copy, words, HEADER_WORDS);
    const uint32_t *at = words + HEADER_WORDS;
    for (; opcode_of(at) == SpvOpCapability; at += length_of(at))
        copy_instruction(&copier, at);
    add_stand_in_extensions(&copier);
    for (; at < words + count; at += length_of(at))
        copy_instruction(&copier, at);
    return copier.copy;
}
