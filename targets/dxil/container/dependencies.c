// Finds which outputs may depend on which inputs and on the view id, for view instancing. It errs
// towards dependence: memory is one place, and everything follows from the branches before it.
#include "targets/dxil/program.h"

enum {
    SCALARS = SIGNATURE_ROWS * 4,
    FIRST_PATCH_SOURCE = SCALARS,
    VIEW_SOURCE = 2 * SCALARS,
    PATCH_OUTPUTS = STREAM_COUNT
};

enum { MOST_ROUNDS = 8 };

typedef struct SourceSet {
    uint64_t words[VIEW_SOURCE / 64 + 1];
} SourceSet;

typedef struct Flow {
    const Shader *shader;
    SourceSet *of_value; // by slot
    SourceSet control, memory, any_output;
    SourceSet outputs[STREAM_COUNT + 1][SCALARS];
    bool has_grown;
} Flow;

static void merge(Flow *flow, SourceSet *into, const SourceSet *from) {
    for (size_t i = 0; i < COUNT_OF(into->words); i++) {
        flow->has_grown |= (from->words[i] & ~into->words[i]) != 0;
        into->words[i] |= from->words[i];
    }
}

static void add_source(SourceSet *set, uint32_t source) {
    set->words[source / 64] |= (uint64_t)1 << source % 64;
}

static bool has_source(const SourceSet *set, uint32_t source) {
    return set->words[source / 64] >> source % 64 & 1;
}

static void flow_through_element(Flow *flow, const DxValue *call, const PackedElement *element,
                                 SourceSet *set) {
    const DxValue *row = call->operands[2];
    bool is_patch = signature_index(element->source->direction) == SIGNATURE_PATCH;
    for (uint32_t i = 0; i < element->rows && element->row != UNSET; i++) {
        if (row->kind == DX_SCALAR && row->bits != i)
            continue;
        uint32_t scalar = ((element->row + i) * 4 + element->column + call->operands[3]->bits) % SCALARS;
        if (call->type->kind == DX_VOID)
            merge(flow, &flow->outputs[is_patch ? PATCH_OUTPUTS : element->source->stream][scalar], set);
        else
            add_source(set, scalar + (is_patch ? FIRST_PATCH_SOURCE : 0));
    }
}

static void flow_through(Flow *flow, const DxValue *instruction) {
    SourceSet set = {0};
    bool had_grown = flow->has_grown;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (dx_is_instruction(instruction->operands[i]))
            merge(flow, &set, &flow->of_value[instruction->operands[i]->slot.id]);
    DxOp op = dx_op_of(instruction);
    if (instruction->kind == DX_PHI || instruction->type->kind == DX_VOID)
        merge(flow, &set, &flow->control);
    if (instruction->kind == DX_LOAD || op == DXOP_LOAD_OUTPUT_POINT)
        merge(flow, &set, op ? &flow->any_output : &flow->memory);
    if (op == DXOP_VIEW_ID)
        add_source(&set, VIEW_SOURCE);
    flow->has_grown = had_grown;
    const PackedElement *element = accessed_element(flow->shader, instruction);
    if (element && op != DXOP_LOAD_OUTPUT_POINT)
        flow_through_element(flow, instruction, element, &set);
    if (instruction->kind >= DX_STORE || op == DXOP_STORE_OUTPUT)
        merge(flow,
              op                              ? &flow->any_output
              : instruction->kind < DX_BRANCH ? &flow->memory
                                              : &flow->control,
              &set);
    merge(flow, &flow->of_value[instruction->slot.id], &set);
}

static bool has_loop(const DxSymbol *function) {
    vec_each(block, &function->blocks) {
        const DxValue *last = vec_last(&(*block)->instructions);
        uint32_t count = last->kind == DX_BRANCH   ? last->operand_count + 1
                         : last->kind == DX_SWITCH ? last->operand_count
                                                   : 0;
        for (uint32_t i = 0; i < count; i++)
            if (last->targets[i]->tree_entry <= (*block)->tree_entry)
                return true;
    }
    return false;
}

static void flow_through_function(Arena *arena, Flow *flow, const DxSymbol *function) {
    uint32_t count = 0;
    each_dx_instruction(instruction, function)
        instruction->slot.id = count++;
    flow->of_value = arena_array(arena, SourceSet, count);
    bool repeats = has_loop(function);
    uint32_t rounds = 0;
    do {
        // A long chain of phis would take a round for each link, so then they all get every source.
        for (uint32_t i = 0; rounds == MOST_ROUNDS && i < count; i++)
            merge(flow, &flow->control, &flow->of_value[i]);
        rounds++;
        flow->has_grown = false;
        each_dx_instruction(instruction, function)
            flow_through(flow, instruction);
    } while (repeats && flow->has_grown);
}

// For each source in turn, a mask of the outputs that it reaches.
static WordVec masks_of(Arena *arena, const SourceSet *outputs, uint32_t output_count, uint32_t first_source,
                        uint32_t source_count) {
    uint32_t words = (output_count + 31) / 32;
    WordVec masks = {.items = arena_array(arena, uint32_t, words *source_count),
                     .count = words * source_count};
    for (uint32_t output = 0; output < output_count; output++)
        for (uint32_t source = 0; source < source_count; source++)
            masks.items[source * words + output / 32] |=
                (uint32_t)has_source(&outputs[output], first_source + source) << output % 32;
    return masks;
}

void find_dependencies(Program *program, Shader *shader) {
    Arena *arena = program->arena;
    Flow *flow = arena_new(arena, Flow);
    flow->shader = shader;
    flow_through_function(arena, flow, shader->function);
    if (shader->patch_function)
        flow_through_function(arena, flow, shader->patch_function);

    const Signature *signatures = shader->signatures.of;
    Stage stage = shader->entry->stage;
    uint32_t uses_view = (shader->flags & SHADER_FLAG(VIEW_ID)) != 0;
    uint32_t input_count = 4 * signature_rows(&signatures[SIGNATURE_INPUT], 0);
    uint32_t patch_count = 4 * signature_rows(&signatures[SIGNATURE_PATCH], 0);
    for (uint32_t stream = 0; stream < (stage == STAGE_GEOMETRY ? STREAM_COUNT : 1); stream++) {
        uint32_t count = 4 * signature_rows(&signatures[SIGNATURE_OUTPUT], stream);
        vec_push(arena, &shader->dependencies,
                 (Dependencies){count, masks_of(arena, flow->outputs[stream], count, VIEW_SOURCE, uses_view),
                                masks_of(arena, flow->outputs[stream], count, 0, input_count)});
    }
    if (stage == STAGE_HULL || stage == STAGE_MESH)
        vec_push(
            arena, &shader->dependencies,
            (Dependencies){patch_count,
                           masks_of(arena, flow->outputs[PATCH_OUTPUTS], patch_count, VIEW_SOURCE, uses_view),
                           masks_of(arena, flow->outputs[PATCH_OUTPUTS], patch_count, 0, input_count)});
    if (stage == STAGE_DOMAIN)
        vec_push(arena, &shader->dependencies,
                 (Dependencies){patch_count, .on_inputs = masks_of(arena, flow->outputs[0],
                                                                   shader->dependencies.items[0].count,
                                                                   FIRST_PATCH_SOURCE, patch_count)});
}
