// Reads the RTS0 part back, and checks it against the shader of its container.
#include "formats/dxil/container.h"
#include "formats/dxil/opcodes.h"
#include "formats/dxil/root_signature.h"

#include <string.h>

enum { KNOWN_FLAGS = 0xfff, SAMPLER_WORDS = sizeof(StaticSampler) / sizeof(uint32_t) };

typedef struct Cursor {
    Bytes bytes;
    uint64_t at;
    bool *is_whole;
} Cursor;

static uint32_t next_word(Cursor *cursor) {
    uint32_t word = 0;
    if (cursor->at + sizeof word <= cursor->bytes.count)
        memcpy(&word, cursor->bytes.items + cursor->at, sizeof word);
    else
        *cursor->is_whole = false;
    cursor->at += sizeof word;
    return word;
}

static Cursor follow_offset(Cursor *cursor) {
    return (Cursor){cursor->bytes, next_word(cursor), cursor->is_whole};
}

static void read_parameter(Arena *arena, Cursor cursor, RootParameter *parameter, bool has_flags) {
    static const RegisterClass classes[] = {[ROOT_CONSTANTS] = REGISTER_B,
                                            [ROOT_CBV] = REGISTER_B,
                                            [ROOT_SRV] = REGISTER_T,
                                            [ROOT_UAV] = REGISTER_U};
    bool is_table = parameter->kind == ROOT_TABLE;
    uint32_t count = is_table ? next_word(&cursor) : 1;
    if (is_table)
        cursor = follow_offset(&cursor);
    for (uint32_t i = 0; i < count && *cursor.is_whole; i++) {
        RootRange range = {is_table ? (RegisterClass)next_word(&cursor) : classes[parameter->kind]};
        range.count = is_table ? next_word(&cursor) : 1;
        range.first_register = next_word(&cursor);
        range.space = next_word(&cursor);
        if (parameter->kind == ROOT_CONSTANTS)
            parameter->constant_count = next_word(&cursor);
        else if (has_flags)
            range.flags = next_word(&cursor);
        range.table_offset = is_table ? next_word(&cursor) : 0;
        *cursor.is_whole &= range.register_class < REGISTER_CLASS_COUNT;
        vec_push(arena, &parameter->ranges, range);
    }
}

bool read_serialized_signature(Arena *arena, Bytes bytes, RootSignature *signature) {
    bool is_whole = true;
    Cursor header = {bytes, 0, &is_whole};
    uint32_t version = next_word(&header), parameter_count = next_word(&header);
    Cursor parameters = follow_offset(&header);
    uint32_t sampler_count = next_word(&header), ranges = 0;
    Cursor samplers = follow_offset(&header);
    *signature = (RootSignature){version == 2, next_word(&header)};
    for (uint32_t i = 0; i < parameter_count && is_whole; i++) {
        RootParameter parameter = {(RootParameterKind)next_word(&parameters)};
        parameter.visibility = next_word(&parameters);
        if (parameter.kind > ROOT_UAV || parameter.visibility > VISIBLE_TO_MESH)
            return false;
        read_parameter(arena, follow_offset(&parameters), &parameter, signature->has_range_flags);
        vec_push(arena, &signature->parameters, parameter);
        is_whole &= (ranges += parameter.ranges.count) <= bytes.count; // tables may not share their ranges
    }
    for (uint32_t i = 0; i < sampler_count && is_whole; i++) {
        uint32_t words[SAMPLER_WORDS];
        for (size_t j = 0; j < COUNT_OF(words); j++)
            words[j] = next_word(&samplers);
        vec_push(arena, &signature->samplers, {0});
        memcpy(&vec_last(&signature->samplers), words, sizeof words);
        is_whole &= vec_last(&signature->samplers).visibility <= VISIBLE_TO_MESH;
    }
    return is_whole && (version == 1 || version == 2) && signature->flags <= KNOWN_FLAGS;
}

bool read_state_bindings(Arena *arena, const ContainerPart *state, StateBindings *bindings) {
    enum {
        SAMPLER = 1,
        CONSTANTS,
        TYPED,
        RAW,
        STRUCTURED,
        WRITABLE_TYPED,
        WITH_COUNTER = 9,
        LEAST_SIZE = 16
    };
    bool is_whole = true;
    Cursor cursor = {{(char *)state->data, state->size}, 0, &is_whole};
    uint32_t skipped = next_word(&cursor);
    cursor.at += skipped;
    uint32_t count = next_word(&cursor), size = count ? next_word(&cursor) : LEAST_SIZE;
    for (uint32_t i = 0; i < count && is_whole && size >= LEAST_SIZE; i++) {
        uint32_t type = next_word(&cursor), space = next_word(&cursor), first = next_word(&cursor),
                 last = next_word(&cursor);
        RegisterClass class = type == SAMPLER      ? REGISTER_S
                              : type == CONSTANTS  ? REGISTER_B
                              : type <= STRUCTURED ? REGISTER_T
                                                   : REGISTER_U;
        vec_push(arena, bindings,
                 {{class, last == UINT32_MAX ? UNBOUNDED_RANGE : last - first + 1, first, space},
                  type == TYPED || type == WRITABLE_TYPED || type == WITH_COUNTER});
        cursor.at += size - LEAST_SIZE;
    }
    return is_whole && size >= LEAST_SIZE;
}

uint32_t visibility_of_kind(uint32_t kind) {
    static const uint8_t visibilities[] = {[KIND_VERTEX] = VISIBLE_TO_VERTEX,
                                           [KIND_HULL] = VISIBLE_TO_HULL,
                                           [KIND_DOMAIN] = VISIBLE_TO_DOMAIN,
                                           [KIND_GEOMETRY] = VISIBLE_TO_GEOMETRY,
                                           [KIND_PIXEL] = VISIBLE_TO_PIXEL,
                                           [KIND_MESH] = VISIBLE_TO_MESH,
                                           [KIND_AMPLIFICATION] = VISIBLE_TO_AMPLIFICATION};
    return kind < COUNT_OF(visibilities) ? visibilities[kind] : VISIBLE_TO_ALL;
}

const char *problem_with_root_part(Arena *arena, const Container *container) {
    const ContainerPart *root = find_part(container, "RTS0"), *code = find_part(container, "DXIL"),
                        *state = find_part(container, "PSV0");
    RootSignature signature;
    StateBindings bindings = {0};
    if (!root)
        return "the container has no root signature";
    if (!read_serialized_signature(arena, part_content(root), &signature))
        return "the root signature is damaged, or of a version after 1.1";
    const char *problem = problem_with_signature(arena, &signature);
    if (problem || !code)
        return problem ? arena_printf(arena, "in the root signature, %s", problem) : NULL;
    if (!state)
        return "only a shader can have a root signature, and this container has no PSV0 part";
    if (!read_state_bindings(arena, state, &bindings))
        return "the PSV0 part is damaged";
    if (signature.flags & ROOT_IS_LOCAL)
        return "a local root signature cannot be a shader's";
    vec_each(binding, &bindings)
        if ((problem =
                 problem_with_binding(arena, &signature, visibility_of_kind(program_version_of(code) >> 16),
                                      binding->range, binding->needs_table)))
            return arena_printf(arena, "the root signature %s the resource at register %c%u, space %u",
                                problem, "tubs"[binding->range.register_class], binding->range.first_register,
                                binding->range.space);
    return NULL;
}
