// Checks root signatures, against their own rules and a shader's bindings, and serializes them.
#include "formats/dxil/root_signature.h"

#include "formats/dxil/container.h"

#define FIRST_RESERVED_SPACE 0xfffffff0U

enum { MOST_ANISOTROPY = 16, MOST_MIP_BIAS = 16 };

typedef struct VisibleRange {
    RootRange range;
    uint32_t visibility;
    const RootParameter *parameter; // NULL for a static sampler
} VisibleRange;

typedef Vec(VisibleRange) VisibleRanges;

static VisibleRanges all_ranges(Arena *arena, const RootSignature *signature) {
    VisibleRanges ranges = {0};
    vec_each(parameter, &signature->parameters)
        vec_each(range, &parameter->ranges)
            vec_push(arena, &ranges, (VisibleRange){*range, parameter->visibility, parameter});
    vec_each(sampler, &signature->samplers)
        vec_push(
            arena, &ranges,
            (VisibleRange){{REGISTER_S, 1, sampler->first_register, sampler->space}, sampler->visibility});
    return ranges;
}

static uint64_t last_register(const RootRange *range) {
    return range->count == UNBOUNDED_RANGE ? UINT32_MAX : (uint64_t)range->first_register + range->count - 1;
}

static bool are_visible_together(uint32_t a, uint32_t b) {
    return a == VISIBLE_TO_ALL || b == VISIBLE_TO_ALL || a == b;
}

static bool overlap(const RootRange *a, const RootRange *b) {
    return a->register_class == b->register_class && a->space == b->space &&
           a->first_register <= last_register(b) && b->first_register <= last_register(a);
}

static const char *problem_with_flags(const VisibleRange *visible) {
    uint32_t flags = visible->range.flags;
    uint32_t data = flags & (RANGE_DATA_VOLATILE | RANGE_DATA_STATIC_WHILE_SET | RANGE_DATA_STATIC);
    if (data & (data - 1))
        return "has more than one DATA flag";
    if (data && visible->range.register_class == REGISTER_S)
        return "holds samplers, which take no DATA flag";
    if (flags != data && visible->parameter->kind != ROOT_TABLE)
        return "is a root descriptor, which takes only DATA flags";
    if ((flags & RANGE_DESCRIPTORS_VOLATILE) && (flags & (RANGE_DATA_STATIC | RANGE_KEEPS_BOUNDS_CHECKS)))
        return "is both volatile and static";
    return NULL;
}

static const char *problem_with_range(const VisibleRanges *ranges, const VisibleRange *visible) {
    if (!visible->range.count)
        return "has no descriptors";
    if (last_register(&visible->range) > UINT32_MAX)
        return "goes past the last register";
    if (visible->range.space >= FIRST_RESERVED_SPACE)
        return "is in a reserved space";
    for (const VisibleRange *other = ranges->items; other < visible; other++)
        if (are_visible_together(other->visibility, visible->visibility) &&
            overlap(&other->range, &visible->range))
            return "overlaps an earlier one";
    return problem_with_flags(visible);
}

static const char *problem_with_table(const RootParameter *table) {
    uint64_t offset = 0;
    vec_each(range, &table->ranges) {
        if ((range->register_class == REGISTER_S) != (table->ranges.items[0].register_class == REGISTER_S))
            return "a descriptor table mixes samplers with other resources";
        if (range->table_offset != UINT32_MAX)
            offset = range->table_offset;
        if (offset > UINT32_MAX)
            return "a range is appended to an unbounded one";
        offset = range->count == UNBOUNDED_RANGE ? (uint64_t)UINT32_MAX + 1 : offset + range->count;
        if (offset > (uint64_t)UINT32_MAX + 1)
            return "a range goes past the end of its descriptor table";
    }
    return NULL;
}

const char *problem_with_signature(Arena *arena, const RootSignature *signature) {
    VisibleRanges ranges = all_ranges(arena, signature);
    vec_each(visible, &ranges) {
        const char *problem = problem_with_range(&ranges, visible);
        if (problem)
            return arena_printf(arena, "the range at %c%u of space %u %s",
                                "tubs"[visible->range.register_class], visible->range.first_register,
                                visible->range.space, problem);
    }
    vec_each(parameter, &signature->parameters)
        if (problem_with_table(parameter))
            return problem_with_table(parameter);
    vec_each(sampler, &signature->samplers)
        if (sampler->max_anisotropy > MOST_ANISOTROPY || sampler->mip_bias < -MOST_MIP_BIAS ||
            sampler->mip_bias >= MOST_MIP_BIAS)
            return "a static sampler needs a maxAnisotropy of at most 16, and a mipLODBias from -16 to 15.99";
    return NULL;
}

static bool denies(const RootSignature *signature, uint32_t visibility) {
    if (visibility >= VISIBLE_TO_AMPLIFICATION)
        return signature->flags & ROOT_DENIES_AMPLIFICATION << (visibility - VISIBLE_TO_AMPLIFICATION);
    return visibility && (signature->flags & ROOT_DENIES_VERTEX << (visibility - VISIBLE_TO_VERTEX));
}

const char *problem_with_binding(Arena *arena, const RootSignature *signature, uint32_t visibility,
                                 RootRange wanted, bool needs_table) {
    if (denies(signature, visibility))
        return "denies this stage access to";

    VisibleRanges ranges = all_ranges(arena, signature);
    vec_each(visible, &ranges) {
        if ((visible->visibility != VISIBLE_TO_ALL && visible->visibility != visibility) ||
            !overlap(&visible->range, &wanted) || visible->range.first_register > wanted.first_register ||
            last_register(&visible->range) < last_register(&wanted))
            continue;
        bool is_root_descriptor = visible->parameter && visible->parameter->kind != ROOT_TABLE;

        return is_root_descriptor && needs_table ? "needs a descriptor table, not a root descriptor, for"
                                                 : NULL;
    }
    return "does not bind all of";
}

static void write_parameter(Arena *arena, Bytes *out, uint32_t offset, const RootParameter *parameter,
                            bool has_flags) {
    if (parameter->kind == ROOT_TABLE)
        APPEND_WORDS(arena, out, parameter->ranges.count, offset + 2 * sizeof(uint32_t));
    vec_each(range, &parameter->ranges) {
        if (parameter->kind == ROOT_TABLE)
            APPEND_WORDS(arena, out, range->register_class, range->count);
        APPEND_WORDS(arena, out, range->first_register, range->space);
        if (parameter->kind == ROOT_CONSTANTS)
            APPEND_WORDS(arena, out, parameter->constant_count);
        else if (has_flags)
            APPEND_WORDS(arena, out, range->flags);
        if (parameter->kind == ROOT_TABLE)
            APPEND_WORDS(arena, out, range->table_offset);
    }
}

Bytes write_root_signature(Arena *arena, const RootSignature *signature) {
    const uint32_t header_size = 6 * sizeof(uint32_t), entry_size = 3 * sizeof(uint32_t);
    uint32_t payloads_at = header_size + signature->parameters.count * entry_size;
    Bytes entries = {0}, payloads = {0}, out = {0};
    vec_each(parameter, &signature->parameters) {
        APPEND_WORDS(arena, &entries, parameter->kind, parameter->visibility, payloads_at + payloads.count);
        write_parameter(arena, &payloads, payloads_at + payloads.count, parameter,
                        signature->has_range_flags);
    }
    APPEND_WORDS(arena, &out, signature->has_range_flags ? 2 : 1, signature->parameters.count, header_size,
                 signature->samplers.count, payloads_at + payloads.count, signature->flags);
    bytes_append(arena, &out, entries.items, entries.count);
    bytes_append(arena, &out, payloads.items, payloads.count);
    bytes_append(arena, &out, signature->samplers.items, signature->samplers.count * sizeof(StaticSampler));
    return out;
}
