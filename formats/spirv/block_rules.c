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

// What an operand names. Inline SPIR-V may give anything, so it is an OpNop unless it is whole and earlier.
static const uint32_t *named(const BlockRules *rules, const uint32_t *instruction, uint32_t word) {
    static const uint32_t NOTHING[4] = {SpvOpNop};
    uint32_t id = word < spirv_length(instruction) ? instruction[word] : 0;
    const uint32_t *found = id && id < rules->definitions[0][BOUND_WORD] ? rules->definitions[id] : NULL;
    if (!found || found >= instruction)
        return NOTHING;
    SpvOp op = spirv_opcode(found);
    uint32_t least = op == SpvOpTypeStruct ? 2 : op == SpvOpTypeFloat || op == SpvOpTypeRuntimeArray ? 3 : 4;
    return spirv_length(found) < least ? NOTHING : found;
}

static Extent vector_extent(uint32_t scalar, uint32_t count) {
    if (!scalar || !count || scalar > sizeof(uint64_t) || count > UINT16_MAX)
        return (Extent){1};
    return (Extent){scalar * (count == 3 ? 4 : count), scalar * count};
}

static uint32_t scalar_bytes(BlockRules *rules, const uint32_t *vector) {
    return named(rules, vector, 2)[2] / 8;
}

static uint32_t extended(Place place, uint32_t alignment) {
    return place.is_extended && alignment < ROW_BYTES ? ROW_BYTES : alignment;
}

static Extent repeat(BlockRules *rules, Place place, Extent element, uint32_t stride, uint32_t count) {
    uint32_t alignment = extended(place, element.alignment);
    need_unless(rules, stride % alignment == 0, BLOCKS_SCALAR);
    return (Extent){alignment, (count - 1) * stride + element.size};
}

static Extent measure(BlockRules *rules, const uint32_t *type, Place place);

static Extent measure_array(BlockRules *rules, const uint32_t *array, Place place) {
    uint32_t stride = noted(rules, array[1], WHOLE_TYPE, SpvDecorationArrayStride);
    uint32_t count = spirv_opcode(array) == SpvOpTypeArray ? named(rules, array, 3)[3] : ROW_BYTES;
    Extent element = measure(rules, named(rules, array, 2), place);
    // Later elements may lie otherwise within their rows.
    for (uint32_t i = 1; i < count && i * stride % ROW_BYTES; i++)
        if (spirv_opcode(named(rules, array, 2)) == SpvOpTypeStruct)
            measure(rules, named(rules, array, 2),
                    (Place){place.offset + i * stride, .is_extended = place.is_extended});
    return repeat(rules, place, element, stride, count);
}

static Extent measure_matrix(BlockRules *rules, const uint32_t *matrix, Place place) {
    const uint32_t *column = named(rules, matrix, 2);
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
        Extent member = measure(rules, named(rules, type, i + 2),
                                (Place){place.offset + offset, type[1], i, place.is_extended});
        SpvOp kind = spirv_opcode(named(rules, type, i + 2));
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

static Extent measure(BlockRules *rules, const uint32_t *type, Place place) {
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
    const uint32_t *block = named(rules, named(rules, variable, 1), 3);
    while (spirv_opcode(block) == SpvOpTypeArray ||
           spirv_opcode(block) == SpvOpTypeRuntimeArray) // of descriptors
        block = named(rules, block, 2);
    measure(rules, block,
            (Place){.is_extended = storage == SpvStorageClassUniform &&
                                   !noted(rules, block[1], WHOLE_TYPE, SpvDecorationBufferBlock)});
}

void follow_block_rules(BlockRules *rules, const uint32_t *instruction) {
    if (spirv_length(instruction) < 3U + (spirv_opcode(instruction) != SpvOpDecorate))
        return;
    if (spirv_opcode(instruction) == SpvOpDecorate)
        note(rules, instruction[1], WHOLE_TYPE, instruction + 2);
    else if (spirv_opcode(instruction) == SpvOpMemberDecorate)
        note(rules, instruction[1], instruction[2], instruction + 3);
    else if (spirv_opcode(instruction) == SpvOpVariable)
        check_variable(rules, instruction);
    else if (spirv_opcode(instruction) == SpvOpTypePointer &&
             instruction[2] == SpvStorageClassPhysicalStorageBuffer &&
             spirv_opcode(named(rules, instruction, 3)) == SpvOpTypeStruct)
        measure(rules, named(rules, instruction, 3), (Place){0});
}
