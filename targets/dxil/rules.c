// Reports at their source lines the faults for which the validator would refuse a program.
//
//     before:  buffer.IncrementCounter(); buffer.DecrementCounter();
//     after:   an error at the second call
#include "targets/dxil/passes.h"
#include "targets/dxil/program.h"

enum { STATUS_MEMBER = 4, ROW_SIZE = 16 };

static const char *problem_with_offsets(const Program *program, DxValue *const *offsets) {
    for (uint32_t i = 0; i < 3; i++) {
        if (!dx_is_constant(offsets[i]) && program->model < 67)
            return "a texture offset must be a constant before shader model 6.7";
        if (offsets[i]->kind == DX_SCALAR &&
            (dx_signed_value(offsets[i]) < -8 || dx_signed_value(offsets[i]) > 7))
            return "a texture offset must be from -8 to 7";
    }
    return NULL;
}

static const char *problem_with_sampling(Program *program, const DxValue *call, bool compares,
                                         bool is_gather) {
    const Binding *sampler = map_get(&program->binding_of_handle, call->operands[2]);
    if (sampler->kind != DXR_SAMPLER || sampler->resource->is_comparison != compares)
        return compares ? "comparing needs a SamplerComparisonState" : "this needs a SamplerState";
    if (is_gather)
        return NULL;
    const Binding *texture = map_get(&program->binding_of_handle, call->operands[1]);
    if (binding_component(texture) < COMPONENT_F16 && (compares || program->model < 67))
        return "sampling an integer texture needs shader model 6.7, and cannot compare";
    return problem_with_offsets(program, call->operands + SAMPLE_OFFSET_OPERAND);
}

static const char *problem_with_row(Program *program, const DxValue *call) {
    const DxValue *row = call->operands[2];
    bool is_outside = row->kind == DX_SCALAR &&
                      row->bits * ROW_SIZE >=
                          binding_size(program, map_get(&program->binding_of_handle, call->operands[1]));
    return is_outside ? "this reads past the end of the constant buffer" : NULL;
}

static const char *problem_with_derivatives(const Program *program, const EntryPoint *entry) {
    if (!(1U << shader_kind(entry->stage) & IN_GROUPS))
        return NULL;
    const uint32_t *size = entry->group_size;
    bool has_quads = size[1] == 1 && size[2] == 1 ? size[0] % 4 == 0 : size[0] % 2 == 0 && size[1] % 2 == 0;
    return program->model < 66 ? "derivatives outside pixel shaders need shader model 6.6"
           : !has_quads
               ? "derivatives need a group of whole quads: a multiple of 4 by 1 by 1, or even in x and y"
               : NULL;
}

static const char *problem_with_call(Program *program, const Shader *shader, const DxValue *call) {
    DxOp op = dx_op_of(call);
    const DxOpInfo *info = dxop_info(op);
    uint32_t kind = 1U << shader_kind(shader->entry->stage);
    bool is_wide_atomic = (op == DXOP_ATOMIC || op == DXOP_COMPARE_EXCHANGE) && call->type->size == 64;
    uint32_t model = is_wide_atomic ? 66 : info->shader_model;
    if (model > program->model)
        return arena_printf(program->arena, "this operation (%s) needs shader model 6.%u", info->function,
                            model % 10);
    if (!(info->shader_kinds & kind) && kind != IN_EXPORTS)
        return arena_printf(program->arena, "this operation (%s) is not available in this stage",
                            info->function);
    if (kind == IN_NODE && problem_in_node(&shader->entry->node, call))
        return problem_in_node(&shader->entry->node, call);
    if (dxop_takes_derivatives(op) && problem_with_derivatives(program, shader->entry))
        return problem_with_derivatives(program, shader->entry);
    const PackedElement *element = accessed_element(shader, call);
    if (element && call->operands[2]->kind == DX_SCALAR && call->operands[2]->bits >= element->rows)
        return "the index is outside the array";
    switch (op) {
    case DXOP_CALCULATE_LOD:
        return program->model < 68 &&
                       ((const Binding *)map_get(&program->binding_of_handle, call->operands[2]))
                           ->resource->is_comparison
                   ? "a SamplerComparisonState here needs shader model 6.8"
                   : NULL;
    case DXOP_GATHER_RAW:
        return call->type->members[0]->kind == DX_FLOAT ? "GatherRaw needs a texture of unsigned integers"
                                                        : NULL;
    case DXOP_DOMAIN_LOCATION:
        return call->operands[1]->bits < (shader->entry->domain == TESS_DOMAIN_TRIANGLE ? 3 : 2)
                   ? NULL
                   : "this domain's location has no such component";
    case DXOP_CBUFFER_LOAD: return problem_with_row(program, call);
    case DXOP_SAMPLE:
    case DXOP_SAMPLE_BIAS:
    case DXOP_SAMPLE_LEVEL:
    case DXOP_SAMPLE_GRAD: return problem_with_sampling(program, call, false, false);
    case DXOP_SAMPLE_CMP:
    case DXOP_SAMPLE_CMP_LEVEL_ZERO:
    case DXOP_SAMPLE_CMP_LEVEL:
    case DXOP_SAMPLE_CMP_GRAD:
    case DXOP_SAMPLE_CMP_BIAS: return problem_with_sampling(program, call, true, false);
    case DXOP_GATHER:
    case DXOP_GATHER_CMP: return problem_with_sampling(program, call, op == DXOP_GATHER_CMP, true);
    case DXOP_TEXTURE_LOAD: return problem_with_offsets(program, call->operands + LOAD_OFFSET_OPERAND);
    case DXOP_IS_MAPPED:
        return call->operands[1]->kind == DX_EXTRACT_VALUE && call->operands[1]->bits == STATUS_MEMBER
                   ? NULL
                   : "this must be the status that one load or sample gave";
    case DXOP_BARRIER:
        return barrier_needs(call).shader_kinds & kind
                   ? NULL
                   : "a stage without groups can only have a device memory barrier";
    case DXOP_BARRIER_BY_TYPE:
    case DXOP_BARRIER_BY_HANDLE:
        return barrier_needs(call).shader_model > program->model ? "REORDER_SCOPE needs shader model 6.9"
               : barrier_needs(call).shader_kinds & kind         ? NULL
                                                                 : "this stage cannot have such a barrier";
    case DXOP_EVAL_SNAPPED:
    case DXOP_EVAL_SAMPLE:
    case DXOP_EVAL_CENTROID:
        return element && element->kind != SV_POSITION && element->interpolation > INTERPOLATE_CONSTANT
                   ? NULL
                   : "only an interpolated input other than SV_Position can be evaluated";
    case DXOP_ATTRIBUTE_AT_VERTEX:
        return element && element->interpolation == INTERPOLATE_CONSTANT
                   ? NULL
                   : "the input must be declared nointerpolation";
    default: return NULL;
    }
}

// Whether a counter goes both up and down.
static bool changes_direction(Program *program, const DxValue *call) {
    Binding *binding = map_get(&program->binding_of_handle, call->operands[1]);
    bool changes = binding->counter_step && binding->counter_step != call->operands[2];
    binding->counter_step = call->operands[2];
    return changes && !program->is_library;
}

static bool dominates(const DxBlock *first, const DxBlock *second) {
    return first->tree_entry <= second->tree_entry && second->tree_entry <= first->tree_exit;
}

// What the instructions so far have done.
typedef struct History {
    const DxValue *mesh_counts, *dispatch;
    uint32_t payload_count;
    bool reads_coverage, reads_inner_coverage;
} History;

static const char *problem_with_order(History *history, const DxValue *instruction) {
    DxOp op = dx_op_of(instruction);
    if (op == DXOP_GET_MESH_PAYLOAD && history->payload_count++)
        return "a mesh shader may have only one payload";
    if (op == DXOP_SET_MESH_COUNTS || op == DXOP_DISPATCH_MESH) {
        const DxValue **call = op == DXOP_SET_MESH_COUNTS ? &history->mesh_counts : &history->dispatch,
                      *earlier = *call;
        *call = instruction;
        return earlier && earlier != instruction ? "a shader may have only one such call" : NULL;
    }
    if ((op == DXOP_STORE_VERTEX_OUTPUT || op == DXOP_STORE_PRIMITIVE_OUTPUT || op == DXOP_EMIT_INDICES) &&
        !(history->mesh_counts && dominates(history->mesh_counts->block, instruction->block)))
        return "every path to this output must first call SetMeshOutputCounts";
    history->reads_coverage |= op == DXOP_COVERAGE;
    history->reads_inner_coverage |= op == DXOP_INNER_COVERAGE;
    return history->reads_coverage && history->reads_inner_coverage
               ? "a shader cannot read both SV_Coverage and SV_InnerCoverage"
               : NULL;
}

static void check_function(Program *program, const Shader *shader, const DxSymbol *function) {
    History history = {0};
    each_dx_instruction(instruction, function) // the validator takes outputs before it in its own block
        if (!history.mesh_counts && dx_op_of(instruction) == DXOP_SET_MESH_COUNTS)
            history.mesh_counts = instruction;
    each_dx_instruction(instruction, function) {
        const char *problem = dx_op_of(instruction) ? problem_with_call(program, shader, instruction) : NULL;
        problem = problem ? problem : problem_with_order(&history, instruction);
        if (dx_op_of(instruction) == DXOP_UPDATE_COUNTER && changes_direction(program, instruction))
            problem = "a shader may increment or decrement a buffer's counter, but not both";
        else if (instruction->kind == DX_RETURN && shader->entry->stage == STAGE_AMPLIFICATION &&
                 !(history.dispatch && dominates(history.dispatch->block, instruction->block)))
            problem = "every path through an amplification shader must call DispatchMesh";
        if (problem) {
            report_error_at(program->module, instruction->origin, "%s", problem);
            return;
        }
    }
}

static void check_shader(Program *program, const Shader *shader) {
    uint32_t error_count = program->module->diagnostics->error_count;
    check_entry_point(program, shader);
    if (shader->entry->stage == STAGE_NODE)
        check_node(program, shader);
    check_function(program, shader, shader->function);
    if (shader->patch_function)
        check_function(program, shader, shader->patch_function);
    if (program->module->diagnostics->error_count == error_count)
        check_model(program, shader, "a feature that this entry point uses", model_for_flags(shader->flags));
}

static void check_dxil_rules(Module *module) {
    Program *program = module->target_state;
    vec_each(shader, &program->shaders)
        check_shader(program, shader);
    if (!module->diagnostics->error_count)
        verify_shapes(program);
}

const Pass check_dxil_rules_pass = {"check_dxil_rules", check_dxil_rules, .is_chained = true};
