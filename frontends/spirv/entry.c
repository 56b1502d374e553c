// Declares the module's variables, and makes the entry point's functions.
#include "frontends/spirv/stages.h"

#include <string.h>

static Map listed_variables(Reader *r) {
    Map listed = {0};
    for (uint32_t i = 4 + strlen(r->entry->name) / sizeof(uint32_t); i < spirv_length(r->entry_point); i++)
        map_put(r->arena, &listed, id_of(r, r->entry_point[i]), r);
    return listed;
}

static void declare_interface(Reader *r, const Map *listed) {
    vec_each(variable, &r->variables) {
        r->at = *variable;
        require(r, own_type(r)->kind == SpvOpTypePointer);
        switch (word(r, 3)) {
        case SpvStorageClassUniformConstant:
        case SpvStorageClassUniform:
        case SpvStorageClassStorageBuffer:
        case SpvStorageClassPushConstant: declare_resource(r, r->at); break;
        case SpvStorageClassInput:
        case SpvStorageClassOutput:
            if (map_get(listed, id_of(r, word(r, 2))))
                declare_stage_variable(r, r->at);
            break;
        default: break;
        }
    }
}

static void begin_function(Reader *r, const char *name) {
    Module *module = r->module;
    r->function = LLVMAddFunction(module->llvm, name, LLVMFunctionType(module->void_type, NULL, 0, false));
    add_function_attribute(module, r->function, "convergent");
    LLVMPositionBuilderAtEnd(r->builder, new_block(r));
    describe_function(r);
    begin_stage_variables(r);
}

static void emit_invocation(Reader *r, const Map *listed) {
    vec_each(variable, &r->variables) {
        r->at = *variable;
        if (word(r, 3) == SpvStorageClassPrivate || word(r, 3) == SpvStorageClassWorkgroup)
            declare_memory(r, r->at);
        else if (word(r, 3) == SpvStorageClassTaskPayloadWorkgroupEXT &&
                 map_get(listed, id_of(r, word(r, 2))))
            declare_payload(r, r->at);
    }
    r->at = r->entry_point;
    r->exit = new_block(r);
    r->hull.is_past_barrier = r->hull.wrote_patch_early = false;
    emit_call(r, r->entry_point[2], NULL, 0);
    LLVMBuildBr(r->builder, r->exit);
    enter_block(r, r->exit);
}

static LLVMValueRef control_point_id(Reader *r) {
    uint32_t index = r->entry->elements.count;
    SignatureElement *element = interface_add_element(r->arena, r->entry, DIRECTION_INPUT);
    element->system_value = SV_OUTPUT_CONTROL_POINT_ID;
    element->name = element->semantic = system_value_name(element->system_value);
    element->scalar = SCALAR_U32;
    element->type = data_vector(r->arena, SCALAR_U32, 1);
    element->rows = element->columns = 1;
    return read_slot(r, OP_INPUT, (Slot){index}, 1, NULL);
}

// Any control point may write the patch's outputs, so this runs the code of each. The rest of it is dead.
static void emit_patch_function(Reader *r, const Map *listed) {
    r->hull = (Hull){.is_patch_function = true};
    begin_function(r, arena_printf(r->arena, "%s_patch", r->entry->name));
    r->entry->patch_function = r->function;
    declare_tess_factors(r);
    for (uint32_t point = 0; point < r->entry->output_control_points; point++) {
        r->hull.invocation = WORD(point);
        emit_invocation(r, listed);
    }
    write_outputs(r, 0);
    LLVMBuildRetVoid(r->builder);
}

void emit_entry(Reader *r) {
    EntryPoint *entry = r->entry;
    const Map listed = listed_variables(r);
    if (!*entry->name || strncmp(entry->name, "llvm.", strlen("llvm.")) == 0 ||
        strncmp(entry->name, "kiln.", strlen("kiln.")) == 0)
        refuse_module(r, "an entry point cannot be called '%s'", entry->name);
    declare_interface(r, &listed);
    begin_function(r, entry->name);
    entry->function = r->function;
    if (entry->stage == STAGE_HULL)
        r->hull.invocation = control_point_id(r);
    if (entry->stage == STAGE_DOMAIN)
        declare_tess_factors(r);
    if (entry->stage == STAGE_AMPLIFICATION)
        r->task_groups = llvm_entry_alloca(r->function, vector_of(r->module->i32, AXES), "groups");
    emit_invocation(r, &listed);
    if (entry->stage == STAGE_AMPLIFICATION)
        dispatch_meshes(r);
    if (entry->stage != STAGE_GEOMETRY)
        write_outputs(r, 0);
    LLVMBuildRetVoid(r->builder);
    write_emitted_vertices(r);
    if (entry->stage == STAGE_MESH)
        close_mesh_rows(r);
    if (entry->stage == STAGE_HULL)
        emit_patch_function(r, &listed);
}
