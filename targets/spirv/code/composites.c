// LLVM builds a vector one insertion at a time; SPIR-V does it in one instruction. So insertions,
// shuffles and extractions are written only where their value is needed, from the original sources.
#include "targets/spirv/writer.h"

enum { MOST_COMPONENTS = 4, NO_COMPONENT = -1 };

// A scalar, or one component of a vector. With no value it is undefined.
typedef struct Source {
    LLVMValueRef value;
    int component;
} Source;

// An id is good wherever the block that it was written in dominates.
typedef struct Built {
    Id id;
    const CfgNode *node;
} Built;

bool is_built_on_demand(LLVMValueRef value) {
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMInsertElement: return LLVMIsAConstantInt(LLVMGetOperand(value, 2));
    case LLVMExtractElement: return LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    case LLVMShuffleVector:
    case LLVMInsertValue:
    case LLVMExtractValue: return true;
    default: return false;
    }
}

static Source trace(LLVMValueRef value, int component) {
    for (;;) {
        if (component != NO_COMPONENT && LLVMIsConstant(value))
            value = LLVMGetAggregateElement(value, component), component = NO_COMPONENT;
        if (!value || LLVMIsUndef(value))
            return (Source){NULL, NO_COMPONENT};
        LLVMOpcode opcode = is_built_on_demand(value) ? LLVMGetInstructionOpcode(value) : 0;
        if (opcode == LLVMExtractElement) {
            component = (int)op_constant(value, 1);
            value = LLVMGetOperand(value, 0);
            if ((unsigned)component >= component_count(LLVMTypeOf(value)))
                value = NULL, component = NO_COMPONENT;
        } else if (opcode == LLVMInsertElement) {
            bool is_inserted = (int)op_constant(value, 2) == component;
            value = LLVMGetOperand(value, is_inserted);
            component = is_inserted ? NO_COMPONENT : component;
        } else if (opcode == LLVMShuffleVector) {
            int picked = LLVMGetMaskValue(value, component),
                width = (int)component_count(LLVMTypeOf(LLVMGetOperand(value, 0)));
            value = picked < 0 ? NULL : LLVMGetOperand(value, picked / width);
            component = picked < 0 ? NO_COMPONENT : picked % width;
        } else {
            return (Source){value, component};
        }
    }
}

static Id recall(const Writer *writer, const void *key) {
    const Built *built = map_get(&writer->built, key);
    return built && cfg_dominates(built->node, writer->node) ? built->id : 0;
}

static Id remember(Writer *writer, const void *key, Id id) {
    Arena *arena = writer->module->arena;
    map_put(arena, &writer->built, key, arena_copy(arena, &(Built){id, writer->node}, sizeof(Built)));
    return id;
}

static Id source_id(Writer *writer, Source source, LLVMTypeRef scalar) {
    if (source.component == NO_COMPONENT)
        return value_id(writer, source.value ? source.value : LLVMConstNull(scalar));
    const void *key = (const char *)source.value + 1 + source.component; // within the value, so it is unique
    Id id = recall(writer, key);
    return id ? id
              : remember(writer, key,
                         emit(writer, SpvOpCompositeExtract, type_id(writer, scalar),
                              value_id(writer, source.value), source.component));
}

static Source component_source(LLVMValueRef vector, unsigned index) {
    return trace(vector, is_vector_type(LLVMTypeOf(vector)) ? (int)index : NO_COMPONENT);
}

Id component_id(Writer *writer, LLVMValueRef vector, unsigned index) {
    return source_id(writer, component_source(vector, index), component_type(LLVMTypeOf(vector)));
}

Id emit_vector(Writer *writer, Id type, const Id *components, unsigned count) {
    return count == 1 ? components[0]
                      : write_result(&writer->binary, SECTION_CODE, SpvOpCompositeConstruct, type,
                                     (Words){components, count});
}

// Returns 0 unless all components come from at most two vectors.
static Id try_shuffle(Writer *writer, const Source *sources, unsigned count, Id type) {
    LLVMValueRef vectors[2] = {0};
    uint32_t operands[2 + MOST_COMPONENTS];
    bool is_identity = true;
    for (unsigned i = 0; i < count; i++) {
        operands[2 + i] = 0;
        if (!sources[i].value)
            continue;
        unsigned side = vectors[0] && vectors[0] != sources[i].value;
        if (sources[i].component == NO_COMPONENT || (vectors[side] && vectors[side] != sources[i].value))
            return 0;
        vectors[side] = sources[i].value;
        operands[2 + i] = sources[i].component + side * component_count(LLVMTypeOf(vectors[0]));
        is_identity &= operands[2 + i] == i;
    }
    if (!vectors[0])
        return 0;
    operands[0] = value_id(writer, vectors[0]);
    operands[1] = vectors[1] ? value_id(writer, vectors[1]) : operands[0];
    if (is_identity && component_count(LLVMTypeOf(vectors[0])) == count)
        return operands[0];
    return write_result(&writer->binary, SECTION_CODE, SpvOpVectorShuffle, type,
                        (Words){operands, 2 + count});
}

// Returns 0 unless it is one vector with one component replaced.
static Id try_insert(Writer *writer, const Source *sources, unsigned count, LLVMTypeRef type) {
    LLVMValueRef base = sources[sources[0].component == 0 ? 0 : 1].value;
    unsigned changed = 0, changes = 0;
    for (unsigned i = 0; i < count; i++)
        if (sources[i].value != base || sources[i].component != (int)i)
            changed = i, changes++;
    if (changes != 1 || LLVMTypeOf(base) != type)
        return 0;
    Id part = source_id(writer, sources[changed], component_type(type));
    return emit(writer, SpvOpCompositeInsert, type_id(writer, type), part, value_id(writer, base), changed);
}

// How many sources from the first on are one whole vector, or 0.
static unsigned whole_vector_run(const Source *sources, unsigned available) {
    unsigned width = sources[0].component == 0 ? component_count(LLVMTypeOf(sources[0].value)) : 0;
    for (unsigned i = 0; i < width; i++)
        if (i == available || sources[i].value != sources[0].value || sources[i].component != (int)i)
            return 0;
    return width;
}

static Id gather(Writer *writer, LLVMValueRef vector, unsigned count) {
    LLVMTypeRef scalar = component_type(LLVMTypeOf(vector)), type = vector_of(scalar, count);
    if (count == 1)
        return component_id(writer, vector, 0);
    if (count > MOST_COMPONENTS)
        return refuse(writer, "a vector of more than 4 components");
    Source sources[MOST_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        sources[i] = component_source(vector, i);
    Id id = try_shuffle(writer, sources, count, type_id(writer, type));
    if (id || (id = try_insert(writer, sources, count, type)))
        return id;
    Id parts[MOST_COMPONENTS];
    unsigned part_count = 0;
    for (unsigned i = 0; i < count;) {
        unsigned run = whole_vector_run(sources + i, count - i);
        parts[part_count++] =
            run ? value_id(writer, sources[i].value) : source_id(writer, sources[i], scalar);
        i += run ? run : 1;
    }
    return emit_vector(writer, type_id(writer, type), parts, part_count);
}

Id slice_id(Writer *writer, LLVMValueRef vector, unsigned count) {
    return count == component_count(LLVMTypeOf(vector)) ? value_id(writer, vector)
                                                        : gather(writer, vector, count);
}

Id splat_source_id(Writer *writer, LLVMValueRef vector) {
    if (!is_vector_type(LLVMTypeOf(vector)) || !is_built_on_demand(vector))
        return 0;
    Source first = trace(vector, 0);
    for (unsigned i = 1; i < component_count(LLVMTypeOf(vector)); i++) {
        Source other = trace(vector, (int)i);
        if (other.value != first.value || other.component != first.component)
            return 0;
    }
    return component_id(writer, vector, 0);
}

Id resize_vector(Writer *writer, Id vector, Id component, unsigned from, unsigned to) {
    Id type = vector_type(&writer->binary, component, to);
    if (from == to)
        return vector;
    if (to == 1)
        return emit(writer, SpvOpCompositeExtract, type, vector, 0);
    if (to < from)
        return write_result(&writer->binary, SECTION_CODE, SpvOpVectorShuffle, type,
                            (Words){(uint32_t[]){vector, vector, 0, 1, 2}, 2 + to});
    Id zero = shared_global(&writer->binary, SpvOpConstantNull, component, NO_WORDS);
    return emit_vector(writer, type, (Id[]){vector, zero, zero, zero}, 1 + to - from);
}

// Follows insertions back from `*aggregate`. Returns the member if one put it there; otherwise
// `*aggregate` becomes the value that it must be extracted from.
static LLVMValueRef find_member(LLVMValueRef *aggregate, unsigned index) {
    for (; LLVMIsAInsertValueInst(*aggregate); *aggregate = LLVMGetOperand(*aggregate, 0))
        if (LLVMGetIndices(*aggregate)[0] == index)
            return LLVMGetNumIndices(*aggregate) == 1 ? LLVMGetOperand(*aggregate, 1) : NULL;
    return LLVMIsConstant(*aggregate) ? LLVMGetAggregateElement(*aggregate, index) : NULL;
}

static Id emit_with_indices(Writer *writer, SpvOp op, LLVMValueRef instruction, Words first) {
    WordVec operands = {0};
    for (size_t i = 0; i < first.count + LLVMGetNumIndices(instruction); i++)
        vec_push(writer->module->arena, &operands,
                 i < first.count ? first.items[i] : LLVMGetIndices(instruction)[i - first.count]);
    return write_result(&writer->binary, SECTION_CODE, op, result_type(writer, instruction),
                        WORDS_OF(operands));
}

static Id extract_member(Writer *writer, LLVMValueRef extraction) {
    LLVMValueRef aggregate = LLVMGetOperand(extraction, 0);
    LLVMValueRef member =
        LLVMGetNumIndices(extraction) == 1 ? find_member(&aggregate, LLVMGetIndices(extraction)[0]) : NULL;
    return member ? value_id(writer, member)
                  : emit_with_indices(writer, SpvOpCompositeExtract, extraction,
                                      WORDS(value_id(writer, aggregate)));
}

static Id construct_aggregate(Writer *writer, LLVMValueRef insertion) {
    LLVMTypeRef type = LLVMTypeOf(insertion);
    unsigned count = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength(type)
                                                                : LLVMCountStructElementTypes(type);
    ValueVec members = {0};
    LLVMValueRef whole = NULL; // the aggregate that all members were extracted from, in order
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef aggregate = insertion, member = find_member(&aggregate, i);
        if (!member) {
            Id part = operand_id(writer, insertion, 1);
            return emit_with_indices(writer, SpvOpCompositeInsert, insertion,
                                     WORDS(part, operand_id(writer, insertion, 0)));
        }
        bool is_in_place = LLVMIsAExtractValueInst(member) && LLVMGetNumIndices(member) == 1 &&
                           LLVMGetIndices(member)[0] == i;
        whole =
            is_in_place && (i == 0 || LLVMGetOperand(member, 0) == whole) ? LLVMGetOperand(member, 0) : NULL;
        vec_push(writer->module->arena, &members, member);
    }
    if (whole && LLVMTypeOf(whole) == type)
        return value_id(writer, whole);
    WordVec parts = {0};
    vec_each(member, &members)
        vec_push(writer->module->arena, &parts, value_id(writer, *member));
    return write_result(&writer->binary, SECTION_CODE, SpvOpCompositeConstruct, type_id(writer, type),
                        WORDS_OF(parts));
}

Id build_composite(Writer *writer, LLVMValueRef value) {
    Id id = recall(writer, value);
    if (id)
        return id;
    if (LLVMIsAExtractValueInst(value))
        return remember(writer, value, extract_member(writer, value));
    if (LLVMIsAInsertValueInst(value))
        return remember(writer, value, construct_aggregate(writer, value));
    return remember(writer, value, gather(writer, value, component_count(LLVMTypeOf(value))));
}
