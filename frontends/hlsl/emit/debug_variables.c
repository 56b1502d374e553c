// Describes variables under -g. At -O0 and -Og each is declared at its memory. Optimized code names only the
// values of those that never change, which takes no instruction.
#include "frontends/hlsl/emit/debug_info.h"

enum { MAX_COPIED_LEAVES = 256 };

// The debugger's copy of a parameter that lies in a payload.
typedef struct Mirror {
    Place original, copy;
    const struct Mirror *next;
} Mirror;

static LLVMMetadataRef new_local(Emitter *e, const char *name, const Variable *variable, const Type *type) {
    LLVMDIBuilderRef builder = e->debug->builder;
    Location at = locate_token(e, variable ? variable->at : e->at);
    LLVMMetadataRef scope = e->frame->debug_scope, file = describe_file(e, at.file);
    if (variable && variable->storage == STORAGE_PARAMETER)
        return LLVMDIBuilderCreateParameterVariable(builder, scope, TEXT(name), variable->index + 1, file,
                                                    at.line, describe_type(e, type), false, LLVMDIFlagZero);
    bool outlives_calls = variable && variable->storage > STORAGE_PARAMETER;
    return LLVMDIBuilderCreateAutoVariable(builder, scope, TEXT(name), file, at.line, describe_type(e, type),
                                           false, outlives_calls ? LLVMDIFlagStaticMember : LLVMDIFlagZero,
                                           0);
}

static bool is_in_private_memory(const Place *place) {
    return place->kind == PLACE_MEMORY && !place->whole && LLVMIsAAllocaInst(place->variable);
}

// It must not change, unless describe_store sees that. Other threads write an amplification shader's payload,
// and a pixel shader may ask for only some inputs vertex by vertex.
static bool can_be_copied(const Emitter *e, const Place *place) {
    const Type *content = is_patch(place->type) ? place->type->element : place->type;
    Stage stage = current_entry(e)->stage;
    if (contains_objects(content) ||
        leaf_count(content) * (is_patch(place->type) ? place->type->length : 1) > MAX_COPIED_LEAVES)
        return false;
    if (place->kind == PLACE_STAGE)
        return place->is_read_only && place->awaits_vertex && stage != STAGE_PIXEL;
    return place->is_read_only || (place->is_payload && !place->whole && stage != STAGE_AMPLIFICATION);
}

// What lies elsewhere, or nowhere, is copied for the debugger.
static void declare(Emitter *e, const char *name, const Variable *variable, Place place) {
    if (!describe_type(e, place.type) || !leaf_count(place.type))
        return;
    if (!is_in_private_memory(&place)) {
        if (!can_be_copied(e, &place))
            return;
        Place copy = new_place(e, place.type, name);
        copy_place(e, copy, place);
        if (!place.is_read_only)
            e->frame->mirrors =
                arena_copy(e->arena, &(Mirror){place, copy, e->frame->mirrors}, sizeof(Mirror));
        place = copy;
    }
    LLVMDIBuilderInsertDeclareRecordAtEnd(
        e->debug->builder, place.base, new_local(e, name, variable, place.type),
        LLVMDIBuilderCreateExpression(e->debug->builder, NULL, 0), LLVMGetCurrentDebugLocation2(e->builder),
        LLVMGetInsertBlock(e->builder));
}

// An initializer's block is deleted if it has no instruction, and must then have no record either.
static void name_value(Emitter *e, const Variable *variable, const Place *place) {
    if (place->kind != PLACE_VALUE || place->whole || !is_numeric(place->type) || has_rows(place->type) ||
        place->type->base == BASE_BOOL || e->body->open_initializations)
        return;
    LLVMDIBuilderInsertDbgValueRecordAtEnd(
        e->debug->builder, place->base, new_local(e, variable->name->text, variable, place->type),
        LLVMDIBuilderCreateExpression(e->debug->builder, NULL, 0), LLVMGetCurrentDebugLocation2(e->builder),
        LLVMGetInsertBlock(e->builder));
}

void describe_variable(Emitter *e, const Variable *variable, const Place *place) {
    if (!e->debug || !e->module->options->debug_info || !variable->name)
        return;
    if (e->declares_variables)
        declare(e, variable->name->text, variable, *place);
    else
        name_value(e, variable, place);
}

// Gives no place unless `path` leads into the original.
static Place mirrored_place(Emitter *e, const Mirror *mirror, const PathStep *path) {
    if (path == mirror->original.path)
        return mirror->copy;
    Place outer = path ? mirrored_place(e, mirror, path->before) : (Place){0};
    if (!outer.kind)
        return outer;
    return outer.type->kind == TYPE_STRUCT
               ? slot_place(e, outer, (uint32_t)LLVMConstIntGetZExtValue(path->index))
               : indexed_place(e, outer, path->index);
}

void describe_store(Emitter *e, const Place *place, LLVMValueRef value) {
    for (const Frame *frame = e->frame; frame; frame = frame->caller)
        for (const Mirror *mirror = frame->mirrors; mirror; mirror = mirror->next) {
            Place copy =
                mirror->original.base == place->base ? mirrored_place(e, mirror, place->path) : (Place){0};
            if (copy.kind)
                store_place(e, copy, value);
        }
}

void describe_object(Emitter *e, const Place *object) {
    if (e->declares_variables && object->kind)
        declare(e, "this", NULL, *object);
}

void describe_shared(Emitter *e, const Variable *variable, LLVMValueRef global) {
    if (!e->declares_variables || !describe_type(e, variable->type))
        return;
    Location at = locate_token(e, variable->at);
    LLVMDIBuilderRef builder = e->debug->builder;
    LLVMGlobalSetMetadata(global, LLVMGetMDKindIDInContext(e->module->context, TEXT("dbg")),
                          LLVMDIBuilderCreateGlobalVariableExpression(
                              builder, e->debug->unit, TEXT(variable->name->text), "", 0,
                              describe_file(e, at.file), at.line, describe_type(e, variable->type), true,
                              LLVMDIBuilderCreateExpression(builder, NULL, 0), NULL, 0));
}

// A GPU's debugger shows constant buffers by their reflection. A C debugger knows only variables.
void describe_global(Emitter *e, const Variable *variable, const Place *place) {
    if (!e->declares_variables || !variable->name ||
        !(is_in_private_memory(place) || e->module->target->has_pointers))
        return;
    move_to_token(e, variable->at);
    declare(e, variable->name->text, variable, *place);
}
