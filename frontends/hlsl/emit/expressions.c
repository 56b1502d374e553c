// Emits expressions, as places or as values.
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/resources.h"

enum { MAX_SPECULATED_DEPTH = 4 };

Place failed_place(Emitter *e, const Type *type) {
    if (type == &hlsl_void)
        return (Place){.type = type};
    return is_single_value(type) ? value_place(type, LLVMGetPoison(value_llvm_type(e, type)))
                                 : new_place(e, type, "");
}

// Whether evaluating it needlessly is both harmless and cheaper than a branch.
static bool is_speculatable(const Expr *expr) {
    if (expr->depth > MAX_SPECULATED_DEPTH)
        return false;
    switch (expr->kind) {
    case EXPR_CONSTANT:
    case EXPR_THIS: return true;
    case EXPR_VARIABLE: return expr->variable->storage != STORAGE_GROUPSHARED;
    case EXPR_MEMBER:
    case EXPR_SWIZZLE:
    case EXPR_CONVERT:
    case EXPR_UNARY: return is_speculatable(expr->left);
    case EXPR_BINARY: return is_speculatable(expr->left) && is_speculatable(expr->right);
    case EXPR_CONDITIONAL:
        return is_speculatable(expr->left) && is_speculatable(expr->right) && is_speculatable(expr->third);
    case EXPR_COMPOSE:
        vec_each(argument, &expr->arguments)
            if (!is_speculatable(*argument))
                return false;
        return true;
    default: return false;
    }
}

static Place emit_selection(Emitter *e, const Expr *expr, LLVMValueRef condition) {
    LLVMValueRef left = emit_number(e, expr->right), right = emit_number(e, expr->third);
    return value_place(expr->type, select_number(e, expr->type, condition, left, right));
}

static Place emit_conditional(Emitter *e, const Expr *expr) {
    LLVMValueRef condition = emit_number(e, expr->left);
    const Expr *arms[] = {expr->right, expr->third};
    if (LLVMIsAConstantInt(condition))
        return snapshot(e, emit_place(e, arms[LLVMIsNull(condition)]));
    if (is_single_value(expr->type) && !e->module->options->counts_lines && is_speculatable(arms[0]) &&
        is_speculatable(arms[1]))
        return emit_selection(e, expr, condition);
    bool has_phi = is_single_value(expr->type) && !has_rows(expr->type);
    Place result =
        has_phi || expr->type == &hlsl_void ? (Place){.type = expr->type} : new_place(e, expr->type, "");
    LLVMBasicBlockRef blocks[] = {append_block(e, "true"), append_block(e, "false")};
    LLVMValueRef values[COUNT_OF(arms)];
    Label join = {0};
    const Token *decided_at = e->at;
    LLVMBuildCondBr(e->builder, condition, blocks[0], blocks[1]);
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        continue_in(e, blocks[i]);
        // The arm that && and || imply has their token, whose line may be that of the other arm.
        move_to_token(e, arms[i]->at == expr->at ? decided_at : arms[i]->at);
        if (has_phi)
            values[i] = emit_number(e, arms[i]);
        else if (result.kind)
            copy_place(e, result, emit_place(e, arms[i]));
        else
            emit_effects(e, arms[i]);
        blocks[i] = LLVMGetInsertBlock(e->builder);
        jump_to_label(e, &join, "chosen");
    }
    place_label(e, &join);
    move_to_token(e, decided_at);
    if (!has_phi)
        return result;
    LLVMValueRef phi = LLVMBuildPhi(e->builder, LLVMTypeOf(values[0]), "");
    LLVMAddIncoming(phi, values, blocks, COUNT_OF(arms));
    return value_place(expr->type, phi);
}

// Literals have 64 bits until they meet a type, which only the checker's evaluation keeps.
static LLVMValueRef emit_conversion(Emitter *e, const Expr *expr) {
    LLVMValueRef *components =
        is_literal(expr->left->type) ? arena_array(e->arena, LLVMValueRef, components_of(expr->type)) : NULL;
    uint32_t known = 0;
    for (Constant value;
         components && known < components_of(expr->type) && evaluate_leaf(expr, known, &value); known++)
        components[known] = constant_number(e, expr->type->base, value);
    if (known == components_of(expr->type))
        return number_from_components(e, expr->type, components);
    return convert_number(e, emit_number(e, expr->left), expr->left->type, expr->type);
}

static Place emit_composition(Emitter *e, const Expr *expr) {
    LeafVec leaves = {0};
    vec_each(argument, &expr->arguments)
        gather_leaves(e, emit_place(e, *argument), &leaves);
    return compose_leaves(e, expr->type, &leaves);
}

// Gives the target, and leaves the expression's value in `value` if it is a number or a handle.
static Place emit_assignment(Emitter *e, const Expr *expr, LLVMValueRef *value) {
    Place source = emit_place(e, expr->right);
    if (is_single_value(source.type))
        source = snapshot(e, source);
    Place target = emit_place(e, expr->left);
    move_to_token(e, expr->at);
    *value = source.base;
    if (expr->kind == EXPR_ASSIGN) {
        copy_place(e, target, source);
        return target;
    }
    const Type *type = expr->right->type;
    LLVMValueRef old = load_place(e, target);
    LLVMValueRef result =
        combine_numbers(e, expr->operation, type, convert_number(e, old, expr->type, type), source.base);
    result = convert_number(e, result, type, expr->type);
    store_place(e, target, result);
    *value = expr->gives_old_value ? old : result;
    return expr->gives_old_value ? value_place(expr->type, old) : target;
}

static Place emit_element(Emitter *e, const Expr *expr) {
    const ObjectInfo *object = expr->left->type->object;
    bool is_read_only = !(object->flags & OBJECT_WRITABLE);
    LLVMValueRef handle = emit_number(e, expr->left),
                 level = expr->third ? emit_number(e, expr->third) : NULL;
    LLVMValueRef index = emit_number(e, expr->right);
    if (is_node_records(expr->left->type))
        return record_place(e, expr->left->type, handle, index);
    if (object->kind == OBJECT_STRUCTURED_BUFFER)
        return extend_path(e, buffer_place(expr->type, handle, is_read_only), index, expr->type);
    if (!level && object->kind == OBJECT_TEXTURE && (is_read_only || object->flags & OBJECT_MULTISAMPLED))
        level = const_i32(e->module, 0);
    return (Place){.kind = PLACE_TEXEL,
                   .is_read_only = is_read_only,
                   .type = expr->type,
                   .base = handle,
                   .index = index,
                   .layer = level};
}

static Place emit_binary(Emitter *e, const Expr *expr) {
    LLVMValueRef left = emit_number(e, expr->left), right = emit_number(e, expr->right);
    move_to_token(e, expr->at);
    return value_place(expr->type, combine_numbers(e, expr->operation, expr->left->type, left, right));
}

static Place emit_index(Emitter *e, const Expr *expr) {
    Place whole = emit_place(e, expr->left);
    return indexed_place(e, whole, emit_number(e, expr->right));
}

static Place emit_content(Emitter *e, const Expr *expr) {
    Place content = buffer_place(expr->type, emit_number(e, expr->left), true);
    content.is_uniform = true;
    return content;
}

Place emit_place(Emitter *e, const Expr *expr) {
    const Type *type = expr->type;
    LLVMValueRef unused;
    if (!spend_work(e, 1))
        return failed_place(e, type);
    switch (expr->kind) {
    case EXPR_CONSTANT: return value_place(type, constant_number(e, type->base, expr->constant));
    case EXPR_VARIABLE: return variable_place(e, expr->variable);
    case EXPR_THIS: return e->frame->object;
    case EXPR_MEMBER: return field_place(e, emit_place(e, expr->left), expr->variable);
    case EXPR_SWIZZLE: return swizzled_place(e, emit_place(e, expr->left), type, expr->components);
    case EXPR_INDEX: return emit_index(e, expr);
    case EXPR_ELEMENT: return emit_element(e, expr);
    case EXPR_CONTENT: return emit_content(e, expr);
    case EXPR_POINTEE: return emit_pointee(e, expr);
    case EXPR_HEAP: return value_place(type, heap_handle(e, expr));
    case EXPR_NEW_QUERY: return value_place(type, new_ray_object(e, type));
    case EXPR_CONVERT: return value_place(type, emit_conversion(e, expr));
    case EXPR_SPLAT:
        return splat_place(type, number_row(e, emit_number(e, expr->left), 0), expr->left->type->base);
    case EXPR_COMPOSE: return emit_composition(e, expr);
    case EXPR_UNARY:
        return value_place(type, negate_number(e, expr->operation, type, emit_number(e, expr->left)));
    case EXPR_BINARY: return emit_binary(e, expr);
    case EXPR_CONDITIONAL: return emit_conditional(e, expr);
    case EXPR_SELECT: return emit_selection(e, expr, emit_number(e, expr->left));
    case EXPR_ASSIGN:
    case EXPR_UPDATE: return emit_assignment(e, expr, &unused);
    case EXPR_COMMA:
        emit_effects(e, expr->left);
        return expr->right ? emit_place(e, expr->right) : (Place){.type = type};
    case EXPR_CALL: return emit_inlined_call(e, expr);
    case EXPR_INTRINSIC: return emit_intrinsic_call(e, expr);
    case EXPR_STRING:
    case EXPR_SLICES: return (Place){.type = type};
    default: emit_error(e, expr->at, "this is not a value"); return failed_place(e, type);
    }
}

LLVMValueRef emit_number(Emitter *e, const Expr *expr) {
    if (expr->kind != EXPR_ASSIGN && expr->kind != EXPR_UPDATE)
        return load_place(e, emit_place(e, expr));
    LLVMValueRef value;
    Place target = emit_assignment(e, expr, &value);
    return target.bit_field ? load_place(e, target) : value; // it may have lost bits
}

void emit_effects(Emitter *e, const Expr *expr) {
    emit_place(e, expr);
}
