// The rules are those of "Offset and Stride Assignment" in the Vulkan specification.
#include "formats/spirv/block_rules.h"

#include "formats/spirv/instructions.h"

enum { ROW_BYTES = 16, WHOLE_TYPE = 0xffff };

typedef struct Extent {
    uint32_t alignment, size;
} Extent;

// Where a value lies, and the member of a struct whose decorations hold for it.
typedef struct Place {
    uint32_t offset, owner, member;
    bool is_extended; // in a uniform buffer, where all but vectors and scalars align to rows
} Place;

static void note(BlockRules *rules, uint32_t id, uint32_t member, const uint32_t *decoration) {
    bool has_value = *decoration == SpvDecorationOffset || *decoration == SpvDecorationArrayStride ||
                     *decoration == SpvDecorationMatrixStride;
    const uint32_t key[] = {id, member, *decoration};
    if (has_value || *decoration == SpvDecorationRowMajor || *decoration == SpvDecorationBufferBlock)
        keymap_put_number(rules->arena, &rules->decorations, key, sizeof key,
                          has_value ? decoration[1] : true);
}

static uint32_t noted(BlockRules *rules, uint32_t id, uint32_t member, SpvDecoration decoration) {
    const uint32_t key[] = {id, member, decoration};
    return (uint32_t)keymap_get_number(&rules->decorations, key, sizeof key);
}

static void need_unless(BlockRules *rules, bool holds, BlockRule rule) {
    if (!holds && rule > rules->rule)
        rules->rule = rule;
}

static Extent vector_extent(uint32_t scalar, uint32_t count) {
    return (Extent){scalar * (count == 3 ? 4 : count), scalar * count};
}

static uint32_t scalar_bytes(BlockRules *rules, const uint32_t *vector) {
    return rules->definitions[vector[2]][2] / 8;
}

static uint32_t extended(Place place, uint32_t alignment) {
    return place.is_extended && alignment < ROW_BYTES ? ROW_BYTES : alignment;
}

static Extent repeat(BlockRules *rules, Place place, Extent element, uint32_t stride, uint32_t count) {
    uint32_t alignment = extended(place, element.alignment);
    need_unless(rules, stride % alignment == 0, BLOCKS_SCALAR);
    return (Extent){alignment, (count - 1) * stride + element.size};
}

static Extent measure(BlockRules *rules, uint32_t id, Place place);

static Extent measure_array(BlockRules *rules, const uint32_t *array, Place place) {
    uint32_t stride = noted(rules, array[1], WHOLE_TYPE, SpvDecorationArrayStride);
    uint32_t count = spirv_opcode(array) == SpvOpTypeArray ? rules->definitions[array[3]][3] : ROW_BYTES;
    Extent element = measure(rules, array[2], place);
    // Later elements may lie otherwise within their rows.
    for (uint32_t i = 1; i < count && i * stride % ROW_BYTES; i++)
        if (spirv_opcode(rules->definitions[array[2]]) == SpvOpTypeStruct)
            measure(rules, array[2], (Place){place.offset + i * stride, .is_extended = place.is_extended});
    return repeat(rules, place, element, stride, count);
}

static Extent measure_matrix(BlockRules *rules, const uint32_t *matrix, Place place) {
    const uint32_t *column = rules->definitions[matrix[2]];
    bool by_rows = noted(rules, place.owner, place.member, SpvDecorationRowMajor);
    return repeat(rules, place, vector_extent(scalar_bytes(rules, column), by_rows ? matrix[3] : column[3]),
                  noted(rules, place.owner, place.member, SpvDecorationMatrixStride),
                  by_rows ? column[3] : matrix[3]);
}

static bool straddles(uint32_t offset, uint32_t size) {
    return offset % ROW_BYTES && offset % ROW_BYTES + size > ROW_BYTES;
}

static Extent measure_members(BlockRules *rules, const uint32_t *type, Place place) {
    Extent whole = {extended(place, 1)};
    uint32_t padding_start = 0, padding_end = 0;
    for (uint32_t i = 0; i + 2 < spirv_length(type); i++) {
        uint32_t offset = noted(rules, type[1], i, SpvDecorationOffset);
        Extent member =
            measure(rules, type[i + 2], (Place){place.offset + offset, type[1], i, place.is_extended});
        SpvOp kind = spirv_opcode(rules->definitions[type[i + 2]]);
        bool may_relax = kind == SpvOpTypeVector && !straddles(place.offset + offset, member.size);
        need_unless(rules, offset % member.alignment == 0, may_relax ? BLOCKS_RELAXED : BLOCKS_SCALAR);
        need_unless(rules, offset < padding_start || offset >= padding_end, BLOCKS_SCALAR);
        padding_start = offset + member.size;
        padding_end = kind == SpvOpTypeVector ? 0 : (uint32_t)align_up(padding_start, member.alignment);
        whole.alignment = member.alignment > whole.alignment ? member.alignment : whole.alignment;
        whole.size = padding_start > whole.size ? padding_start : whole.size;
    }
    return whole;
}

static Extent measure_struct(BlockRules *rules, const uint32_t *type, Place place) {
    const uint32_t key[] = {type[1], place.offset % ROW_BYTES, place.is_extended};
    const Extent *known = keymap_get(&rules->structs, key, sizeof key);
    if (known)
        return *known;
    Extent extent = measure_members(rules, type, place);
    keymap_put(rules->arena, &rules->structs, key, sizeof key,
               arena_copy(rules->arena, &extent, sizeof extent));
    return extent;
}

static Extent measure(BlockRules *rules, uint32_t id, Place place) {
    const uint32_t *type = rules->definitions[id];
    switch (spirv_opcode(type)) {
    case SpvOpTypeStruct: return measure_struct(rules, type, place);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return measure_array(rules, type, place);
    case SpvOpTypeMatrix: return measure_matrix(rules, type, place);
    case SpvOpTypeVector: return vector_extent(scalar_bytes(rules, type), type[3]);
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return vector_extent(type[2] / 8, 1);
    default: return vector_extent(sizeof(uint64_t), 1); // an address
    }
}

static void check_variable(BlockRules *rules, const uint32_t *variable) {
    SpvStorageClass storage = (SpvStorageClass)variable[3];
    if (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer &&
        storage != SpvStorageClassPushConstant && storage != SpvStorageClassShaderRecordBufferKHR)
        return;
    const uint32_t *block = rules->definitions[rules->definitions[variable[1]][3]];
    while (spirv_opcode(block) == SpvOpTypeArray ||
           spirv_opcode(block) == SpvOpTypeRuntimeArray) // of descriptors
        block = rules->definitions[block[2]];
    measure(rules, block[1],
            (Place){.is_extended = storage == SpvStorageClassUniform &&
                                   !noted(rules, block[1], WHOLE_TYPE, SpvDecorationBufferBlock)});
}

void follow_block_rules(BlockRules *rules, const uint32_t *instruction) {
    if (spirv_opcode(instruction) == SpvOpDecorate)
        note(rules, instruction[1], WHOLE_TYPE, instruction + 2);
    else if (spirv_opcode(instruction) == SpvOpMemberDecorate)
        note(rules, instruction[1], instruction[2], instruction + 3);
    else if (spirv_opcode(instruction) == SpvOpVariable)
        check_variable(rules, instruction);
}
