// Gives places to static, groupshared and host-set variables, each when an entry point first uses it.
#include "frontends/hlsl/emit/emitter.h"
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/resources.h"
#include "frontends/hlsl/interface/signatures.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

enum { MAX_OPEN_INITIALIZATIONS = 128 };

typedef struct Global {
    Place place;
    Place is_initialized; // of a function's static whose first value depends on the call
} Global;

// Whether it would have the same value at the start of the shader.
static bool is_timeless(const Expr *expr) {
    if (!expr)
        return true;
    switch (expr->kind) {
    case EXPR_VARIABLE: {
        const Variable *variable = expr->variable;
        if (variable->storage != STORAGE_STATIC)
            return variable->storage == STORAGE_UNIFORM && !variable->is_modified;
        return !variable->is_modified && (!variable->is_in_function || is_timeless(variable->initializer));
    }
    case EXPR_INTRINSIC:
        if (expr->left || !is_arithmetic_row(expr->use->row))
            return false;
        break;
    case EXPR_THIS:
    case EXPR_ELEMENT:
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
    case EXPR_CALL: return false;
    default: break;
    }
    vec_each(argument, &expr->arguments)
        if (!is_timeless(*argument))
            return false;
    return is_timeless(expr->left) && is_timeless(expr->right) && is_timeless(expr->third);
}

static bool is_constant_place(const Place *place) {
    if (place->kind == PLACE_RESOURCES)
        return !place->index || LLVMIsConstant(place->index);
    return (place->kind == PLACE_VALUE || place->kind == PLACE_SPLAT) && LLVMIsConstant(place->base);
}

// A static of a library, which keeps its value from one exported function to the next.
typedef struct Lasting {
    Global global;
    uint32_t first_entry;
} Lasting;

static bool is_changed_static(const Variable *variable) {
    return variable->storage == STORAGE_STATIC && variable->is_modified;
}

// An initializer that may read what has changed since the start of the shader must not run again.
static bool must_last(const Emitter *e, const Variable *variable) {
    if (!e->shares_statics || variable->storage != STORAGE_STATIC)
        return false;
    if (variable->is_modified || is_timeless(variable->initializer))
        return variable->is_modified;
    vec_each(other, &e->unit->globals)
        if (is_changed_static(*other))
            return true;
    return variable->is_in_function;
}

static Place lasting_place(Emitter *e, const Type *type, const char *name) {
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(e->module->llvm, stored_llvm_type(e, type), name, SPACE_PRIVATE);
    LLVMSetInitializer(global, LLVMConstNull(stored_llvm_type(e, type)));
    LLVMSetLinkage(global, LLVMInternalLinkage);
    return (Place){.kind = PLACE_MEMORY, .type = type, .base = global, .variable = global};
}

static Lasting *find_lasting(Emitter *e, const Variable *variable) {
    Lasting *lasting = map_get(&e->lasting_variables, variable);
    if (lasting)
        return lasting;
    lasting = arena_new(e->arena, Lasting);
    map_put(e->arena, &e->lasting_variables, variable, lasting);
    lasting->first_entry = e->entry;
    if (contains_objects(variable->type))
        return lasting;
    lasting->global.place = lasting_place(e, variable->type, variable->name->text);
    lasting->global.place.is_precise = variable->qualifiers & QUALIFIER_PRECISE;
    if (!variable->initializer)
        return lasting;
    Place first = is_timeless(variable->initializer) ? emit_place(e, variable->initializer) : (Place){0};
    if (first.kind == PLACE_VALUE && !first.whole && LLVMIsConstant(first.base))
        LLVMSetInitializer(lasting->global.place.base,
                           is_numeric(first.type) ? to_stored_form(e, first.type, first.base) : first.base);
    else
        lasting->global.is_initialized = lasting_place(
            e, hlsl_scalar(e->types, BASE_BOOL), arena_printf(e->arena, "%s.set", variable->name->text));
    return lasting;
}

static void initialize_once(Emitter *e, const Variable *variable, const Global *global) {
    Label done = {0};
    LLVMBasicBlockRef first_time = append_block(e, "initialize");
    LLVMBuildCondBr(e->builder, load_place(e, global->is_initialized), label_block(e, &done, "initialized"),
                    first_time);
    continue_in(e, first_time);
    copy_place(e, global->place, emit_place(e, variable->initializer));
    store_place(e, global->is_initialized, const_int(e->module->i1, true));
    place_label(e, &done);
}

// Returns false if each function is to have its own after all.
static bool share_static(Emitter *e, const Variable *variable, Global *global) {
    const Lasting *lasting = find_lasting(e, variable);
    if (contains_objects(variable->type)) {
        Stage first = e->module->interface.entries.items[lasting->first_entry].stage;
        if (variable->is_modified && lasting->first_entry != e->entry &&
            (first == STAGE_LIBRARY || current_entry(e)->stage == STAGE_LIBRARY))
            emit_error(e, variable->at,
                       "a static that holds resources cannot be shared with an exported function");
        return false;
    }
    *global = lasting->global;
    if (global->is_initialized.kind && !(variable->is_in_function && !is_timeless(variable->initializer))) {
        initialize_once(e, variable, global);
        global->is_initialized = (Place){0};
    }
    return true;
}

static void initialize_static(Emitter *e, const Variable *variable, Global *global) {
    const Type *boolean = hlsl_scalar(e->types, BASE_BOOL);
    LLVMValueRef no = const_int(e->module->i1, false);
    bool is_late = variable->is_in_function && !is_timeless(variable->initializer);
    if (must_last(e, variable) && share_static(e, variable, global))
        return;
    global->place = allocate_variable(e, variable, variable->type);
    global->place.owner = NULL;
    if (is_late) {
        global->is_initialized = new_place(e, boolean, "");
        store_place(e, global->is_initialized, no);
        return;
    }
    Place source = variable->initializer ? emit_place(e, variable->initializer)
                                         : splat_place(variable->type, no, BASE_BOOL);
    if (!variable->is_modified && is_constant_place(&source) && !contains_spirv_types(variable->type) &&
        (variable->initializer || !contains_objects(variable->type))) {
        if (!LLVMGetFirstUse(global->place.base))
            LLVMInstructionEraseFromParent(global->place.base);
        global->place = source;
        return;
    }
    copy_place(e, global->place, source);
    if (!variable->initializer)
        create_ray_objects(e, global->place);
    global->place.is_read_only = !variable->is_modified;
}

static Place shared_place(Emitter *e, const Variable *variable) {
    if (variable->is_mesh_payload && current_entry(e)->stage == STAGE_AMPLIFICATION)
        return payload_place(e, sent_payload(e, RESOURCE_TASK_PAYLOAD, variable->type), variable->type);
    LLVMValueRef global = map_get(&e->shared_variables, variable);
    if (!global) {
        LLVMTypeRef type = stored_llvm_type(e, variable->type);
        global = LLVMAddGlobalInAddressSpace(e->module->llvm, type, variable->name->text, SPACE_LOCAL);
        LLVMSetInitializer(global, LLVMGetUndef(type));
        LLVMSetLinkage(global, LLVMInternalLinkage);
        map_put(e->arena, &e->shared_variables, variable, global);
        note_memory(e, global, variable->type);
        note_variable(e, global, variable);
        describe_shared(e, variable, global);
    }
    return (Place){.kind = PLACE_MEMORY,
                   .is_precise = (variable->qualifiers & QUALIFIER_PRECISE) != 0,
                   .type = variable->type,
                   .base = global,
                   .variable = global};
}

// Statics that each read the one before would nest without end, so a deep chain starts from the front.
static void initialize_earlier_statics(Emitter *e, const Variable *variable) {
    for (uint32_t *next = &e->body->next_in_order; *next < variable->index;) {
        const Variable *earlier = e->unit->globals.items[(*next)++];
        if (earlier->storage == STORAGE_STATIC && earlier->is_used && !earlier->is_in_function &&
            !is_vulkan_builtin(earlier))
            global_place(e, earlier);
    }
}

// Initializers go into blocks of their own, which end_body chains in order of declaration.
static void emit_initialization(Emitter *e, const Variable *variable, Global *global) {
    if (e->body->open_initializations++ == MAX_OPEN_INITIALIZATIONS)
        initialize_earlier_statics(e, variable);
    Initialization code = {variable->index, append_block(e, "initialize")};
    LLVMPositionBuilderAtEnd(e->builder, code.first);
    move_to_token(e, variable->at);
    if (is_spirv_global(variable))
        copy_place(e, global->place, emit_place(e, variable->initializer));
    else if (variable->storage == STORAGE_STATIC)
        initialize_static(e, variable, global);
    else
        global->place = assemble_uniform(e, variable);
    describe_global(e, variable, &global->place);
    code.last = LLVMGetInsertBlock(e->builder);
    e->body->open_initializations--;
    if (LLVMGetFirstInstruction(code.first))
        vec_push(e->arena, &e->body->initializations, code);
    else
        LLVMDeleteBasicBlock(code.first);
}

static Place described_uniform(Emitter *e, const Variable *variable) {
    Place place = uniform_place(e, variable);
    describe_global(e, variable, &place);
    return place;
}

static Global *find_global_place(Emitter *e, const Variable *variable) {
    Global *global = map_get(&e->body->globals, variable);
    if (global)
        return global;
    global = arena_new(e->arena, Global);
    map_put(e->arena, &e->body->globals, variable, global);
    LLVMBasicBlockRef block = LLVMGetInsertBlock(e->builder);
    Frame *frame = e->frame;
    const Token *at = e->at;
    e->frame = &e->body->root;
    note_vulkan_requirements(e, variable->attributes);
    LLVMPositionBuilderAtEnd(e->builder, LLVMGetEntryBasicBlock(e->body->function));
    if (e->declares_variables) // a breakpoint at the line that asked must not stop here
        LLVMSetCurrentDebugLocation2(e->builder, NULL);
    bool is_mixed =
        innermost_element(variable->type)->kind == TYPE_STRUCT && contains_objects(variable->type);
    if (is_spirv_global(variable)) {
        global->place = spirv_global_place(e, variable);
        if (variable->initializer && variable->storage == STORAGE_STATIC)
            emit_initialization(e, variable, global);
    } else if (is_vulkan_builtin(variable))
        global->place = builtin_variable_place(e, variable);
    else if (variable->storage == STORAGE_GROUPSHARED)
        global->place = shared_place(e, variable);
    else if (find_attribute(variable->attributes, ATTRIBUTE_VK_CONSTANT_ID) ||
             (variable->storage == STORAGE_UNIFORM && !is_mixed &&
              !(variable->is_writable_uniform && variable->is_modified)))
        global->place = described_uniform(e, variable);
    else
        emit_initialization(e, variable, global);
    LLVMPositionBuilderAtEnd(e->builder, block);
    e->frame = frame;
    move_to_token(e, at);
    return global;
}

Place global_place(Emitter *e, const Variable *variable) {
    return find_global_place(e, variable)->place;
}

void emit_static_declaration(Emitter *e, const Variable *variable) {
    const Global *global =
        variable->is_used || variable->initializer_calls ? find_global_place(e, variable) : NULL;
    if (global && global->is_initialized.kind)
        initialize_once(e, variable, global);
}

void start_statics(Emitter *e) {
    vec_each(variable, &e->unit->eager_statics)
        find_global_place(e, *variable);
    vec_each(variable, &e->unit->globals)
        if (e->shares_statics && (*variable)->is_used && !(*variable)->is_in_function &&
            must_last(e, *variable) && !is_timeless((*variable)->initializer))
            find_global_place(e, *variable);
}
