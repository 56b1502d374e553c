#include "formats/spirv/readable_copy.h"

#include "formats/spirv/instructions.h"
#include "formats/spirv/libspirv.h"

#include <string.h>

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
    bool *is_type, *stands_in; // by id
    bool is_in_code;
    bool has_mesh_stage;
} Copier;

static bool is_later_extension(const char *name) {
    for (size_t i = 0; i < COUNT_OF(LATER_EXTENSIONS); i++)
        if (strcmp(name, LATER_EXTENSIONS[i]) == 0)
            return true;
    return false;
}

static bool has_later_extension(const uint32_t *words, size_t count) {
    each_spirv_instruction(at, words, count) {
        SpvOp op = spirv_opcode(words + at);
        if (op == SpvOpMemoryModel)
            break;
        if (op == SpvOpExtension && is_later_extension((const char *)(words + at + 1)))
            return true;
    }
    return false;
}

static void append(Arena *arena, WordVec *to, const uint32_t *words, uint32_t count) {
    vec_reserve(arena, to, to->count + count);
    memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

bool spirv_parses(const uint32_t *words, size_t count) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    bool is_parsed = spvBinaryParse(context, NULL, words, count, NULL, NULL, &diagnostic) == SPV_SUCCESS;
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return is_parsed;
}

// Whether the linked parser predates the opcode or enumerant with which the instruction's first `count` words
// end. If it takes them with any operands after them, then it knows it, and the fault is for it to report.
static bool is_unknown(const Copier *copier, const uint32_t *instruction, uint32_t count) {
    enum {
        MOST_OPERANDS = 16,
        ANY_OPERAND = 1
    }; // it serves as an id, a number, a string and most enumerants
    WordVec alone = {0};
    append(copier->arena, &alone, copier->header, HEADER_WORDS);
    append(copier->arena, &alone, instruction, spirv_length(instruction));
    if (count > spirv_length(instruction) || spirv_parses(alone.items, alone.count))
        return false;
    for (alone.count = HEADER_WORDS + count; count <= MOST_OPERANDS; count++) {
        alone.items[HEADER_WORDS] = spirv_first_word(spirv_opcode(instruction), count);
        if (spirv_parses(alone.items, alone.count))
            return false;
        vec_push(copier->arena, &alone, ANY_OPERAND);
    }
    return true;
}

static void add_stand_in_extensions(Copier *copier) {
    for (size_t i = 0; i < COUNT_OF(STAND_IN_EXTENSIONS); i++) {
        size_t size = strlen(STAND_IN_EXTENSIONS[i]);
        uint32_t length = (uint32_t)(size / sizeof(uint32_t)) + 2,
                 *words = arena_array(copier->arena, uint32_t, length);
        words[0] = spirv_first_word(SpvOpExtension, length);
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
    append(copier->arena, &copier->copy, instruction, spirv_length(instruction));
    if (instruction[2] != SpvDecorationBuiltIn)
        return;
    // It does not know that a mesh shader has a shading rate for each primitive.
    if ((copier->has_mesh_stage && instruction[3] == SpvBuiltInPrimitiveShadingRateKHR) ||
        is_unknown(copier, instruction, 4))
        vec_last(&copier->copy) = SpvBuiltInBaryCoordNoPerspAMD;
}

// A cooperative matrix or vector becomes an array of its components, and any other type an empty struct.
static void stand_in_for_type(Copier *copier, const uint32_t *type) {
    enum { VECTOR_LENGTH = 3, MATRIX_ROWS = 4 };
    uint32_t op = spirv_opcode(type), length = op == LATER_OP_TYPE_COOPERATIVE_MATRIX   ? MATRIX_ROWS
                                               : op == LATER_OP_TYPE_COOPERATIVE_VECTOR ? VECTOR_LENGTH
                                                                                        : 0;
    copier->is_type[type[1]] = copier->stands_in[type[1]] = true;
    if (length && length < spirv_length(type))
        append(copier->arena, &copier->copy,
               (uint32_t[]){spirv_first_word(SpvOpTypeArray, 4), type[1], type[2], type[length]}, 4);
    else
        append(copier->arena, &copier->copy, (uint32_t[]){spirv_first_word(SpvOpTypeStruct, 2), type[1]}, 2);
}

// Whether it gives a value of such a type in a way that the stand-in may not allow.
static bool computes_with_stand_in(const Copier *copier, const uint32_t *instruction) {
    SpvOp op = spirv_opcode(instruction);
    bool is_computation = (op >= SpvOpVectorExtractDynamic && op <= SpvOpBitCount) || op == SpvOpExtInst ||
                          op == SpvOpConstantComposite;
    return is_computation && spirv_length(instruction) > 2 && instruction[1] < copier->header[BOUND_WORD] &&
           copier->stands_in[instruction[1]];
}

static void copy_instruction(Copier *copier, const uint32_t *instruction) {
    SpvOp op = spirv_opcode(instruction);
    copier->is_in_code |= op == SpvOpFunction;
    bool is_declaration = op == SpvOpCapability || op == SpvOpExecutionMode || op == SpvOpExecutionModeId;
    if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer && instruction[1] < copier->header[BOUND_WORD])
        copier->is_type[instruction[1]] = true;
    if (op == SpvOpEntryPoint)
        copier->has_mesh_stage |=
            instruction[1] == SpvExecutionModelMeshEXT || instruction[1] == SpvExecutionModelTaskEXT;
    if (op == SpvOpDecorate) {
        copy_decoration(copier, instruction);
    } else if (!copier->is_in_code && op > SpvOpPtrDiff && spirv_length(instruction) > 1 &&
               instruction[1] < copier->header[BOUND_WORD] && is_unknown(copier, instruction, 1)) {
        stand_in_for_type(copier, instruction);
    } else if ((copier->has_mesh_stage && takes_derivative(op)) ||
               computes_with_stand_in(copier, instruction) ||
               (op > SpvOpPtrDiff && is_unknown(copier, instruction, 1))) {
        if (spirv_length(instruction) > 2 && instruction[1] < copier->header[BOUND_WORD] &&
            copier->is_type[instruction[1]])
            append(copier->arena, &copier->copy,
                   (uint32_t[]){spirv_first_word(SpvOpUndef, 3), instruction[1], instruction[2]}, 3);
    } else if (!is_declaration || !is_unknown(copier, instruction, op == SpvOpCapability ? 2 : 3)) {
        append(copier->arena, &copier->copy, instruction, spirv_length(instruction));
    }
}

WordVec readable_copy(Arena *arena, const uint32_t *words, size_t count, bool may_be_later) {
    if (!may_be_later && !has_later_extension(words, count))
        return (WordVec){0};
    Copier copier = {arena, words, .is_type = arena_array(arena, bool, words[BOUND_WORD]),
                     arena_array(arena, bool, words[BOUND_WORD])};
    append(arena, &copier.copy, words, HEADER_WORDS);
    bool has_stand_ins = false;
    each_spirv_instruction(at, words, count) {
        if (!has_stand_ins && (has_stand_ins = spirv_opcode(words + at) != SpvOpCapability))
            add_stand_in_extensions(&copier);
        copy_instruction(&copier, words + at);
    }
    return copier.copy;
}
