// Gives types to variables, members, swizzles and subscripts.
#include "frontends/hlsl/check/check.h"

#include <string.h>

Expr *this_expr(Parser *p, const Token *at) {
    const Function *function = p->at.function;
    if (!function || !function->has_this)
        return reject(p, at, "'%s' can be used only in a method that is not static", token_spelling(at));
    return new_expr(p, EXPR_THIS, at, function->owner->type, NULL, NULL);
}

Expr *base_expr(Parser *p, Expr *object, const Type *base) {
    while (object->type->plain != base && derives_from(object->type, base))
        object = field_expr(p, object->at, object, object->type->record->fields.items[0]);
    return object;
}

// The base class or anonymous member of `outer` on the way to `inner`, or NULL.
static Variable *step_toward(const Record *outer, const Record *inner) {
    vec_each(field, &outer->fields) {
        const Record *part =
            (*field)->is_base_class || (*field)->is_anonymous ? (*field)->type->record : NULL;
        if (part && (part == inner || step_toward(part, inner)))
            return *field;
    }
    return NULL;
}

Expr *field_expr(Parser *p, const Token *at, Expr *object, Variable *field) {
    for (Variable *step; !field->is_base_class && object->type->kind == TYPE_STRUCT &&
                         object->type->record != field->scope->record &&
                         (step = step_toward(object->type->record, field->scope->record));)
        object = field_expr(p, object->at, object, step);
    if (is_unknown(object->type) || is_unknown(field->type))
        return error_expr(p, at);
    if (!field->is_base_class && object->type->record != field->scope->record)
        return reject(p, at, "'%s' is not a member of '%s'", field->name->text, spell(p, object->type));
    Expr *member = new_expr(p, EXPR_MEMBER, at, field->type, object, NULL);
    member->variable = field;
    return fold(p, member);
}

Expr *variable_expr(Parser *p, const Token *at, Variable *variable) {
    if (variable->storage == STORAGE_FIELD)
        return field_expr(p, at, this_expr(p, at), variable);
    Expr *expr =
        new_expr(p, is_unknown(variable->type) ? EXPR_ERROR : EXPR_VARIABLE, at, variable->type, NULL, NULL);
    expr->variable = variable;
    variable->is_used = true;
    if (variable->qualifiers & QUALIFIER_CONST)
        expr = fold(p, expr);
    if (expr->kind == EXPR_VARIABLE && variable->storage <= STORAGE_PARAMETER &&
        variable->function != p->at.function)
        return reject(p, at, "'%s' belongs to another function", variable->name->text);
    return expr;
}

// Each gives the number of components, or 0 if `text` is no swizzle of `type`.
static uint32_t read_vector_swizzle(const char *text, const Type *type, uint8_t *components) {
    const char *letters = strchr("xyzw", text[0]) ? "xyzw" : "rgba";
    uint32_t count = 0;
    for (; text[count]; count++) {
        const char *found = strchr(letters, text[count]);
        if (!found || count == MAX_COMPONENTS || (uint32_t)(found - letters) >= type->columns)
            return 0;
        components[count] = (uint8_t)(found - letters);
    }
    return count;
}

// _m00_m11 counts from zero, and _11_22 from one.
static uint32_t read_matrix_swizzle(const char *text, const Type *type, uint8_t *components) {
    bool is_zero_based = text[0] && text[1] == 'm';
    uint32_t count = 0, first = is_zero_based ? '0' : '1';
    const char *prefix = is_zero_based ? "_m" : "_";
    for (size_t length = strlen(prefix); *text; text += 2) {
        if (count == MAX_COMPONENTS || strncmp(text, prefix, length) != 0 || !text[length])
            return 0;
        text += length;
        uint32_t row = (uint32_t)text[0] - first, column = (uint32_t)text[1] - first;
        if (row >= type->rows || column >= type->columns)
            return 0;
        components[count++] = (uint8_t)(row * type->columns + column);
    }
    return count;
}

static Expr *swizzle_expr(Parser *p, Expr *object, const Token *name) {
    const Type *type = object->type;
    if (is_long_vector(type))
        return reject(p, name, "a vector of over 4 components has no swizzles; use []");
    Expr *swizzle = new_expr(p, EXPR_SWIZZLE, name, NULL, object, NULL);
    uint32_t count = (type->kind == TYPE_MATRIX ? read_matrix_swizzle : read_vector_swizzle)(
        name->name->text, type, swizzle->components);
    if (!count)
        return reject(p, name, "'%s' is not a swizzle of '%s'", name->name->text, spell(p, type));
    swizzle->type = hlsl_scalar_or_vector(p->types, type->base, count);
    return fold(p, swizzle);
}

static bool names_slices(const Type *type, const Name *name) {
    if (!is_object(type, OBJECT_TEXTURE) || type->object->shape == SHAPE_CUBE)
        return false;
    if (type->object->flags & OBJECT_MULTISAMPLED)
        return strcmp(name->text, "sample") == 0;
    return !(type->object->flags & OBJECT_WRITABLE) && strcmp(name->text, "mips") == 0;
}

Expr *member_expr(Parser *p, Expr *object, const Token *name) {
    const Type *type = object->type;
    if (is_unknown(type))
        return error_expr(p, name);
    if (is_numeric(type))
        return swizzle_expr(p, object, name);
    if (names_slices(type, name->name))
        return new_expr(p, EXPR_SLICES, name, object_type(p->types, &texture_slices_object, NULL, 0), object,
                        NULL);
    if (type->kind == TYPE_ARRAY && p->language->version < HLSL_2017 &&
        strcmp(name->name->text, "Length") == 0)
        return integer_expr(p, name, BASE_UINT, type->length);
    if (is_patch(type) && strcmp(name->name->text, "Length") == 0)
        return integer_expr(p, name, BASE_UINT, type->length);
    const Symbol *symbol = type->kind == TYPE_STRUCT ? find_member(p, type->record->scope, name->name) : NULL;
    if (symbol && symbol->kind == SYMBOL_CONSTANT)
        return constant_expr(p, name, symbol->constant->type, symbol->constant->constant);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return reject(p, name, "no member named '%s' in '%s'", name->name->text, spell(p, type));
    Variable *variable = symbol->variable;
    return variable->storage == STORAGE_FIELD ? field_expr(p, name, object, variable)
                                              : variable_expr(p, name, variable);
}

static Expr *to_index(Parser *p, Expr *index) {
    if (is_numeric(index->type) && components_of(index->type) > 1)
        return reject(p, index->at, "an index must be a scalar, not '%s'", spell(p, index->type));
    bool is_signed = is_numeric(index->type) && has_signed_base(index->type);
    const Type *type = hlsl_scalar(p->types, is_signed ? BASE_INT : BASE_UINT);
    return is_numeric(index->type) ? convert_quietly(p, index, type) : convert(p, index, type);
}

static Expr *element_expr(Parser *p, const Token *at, Expr *resource, Expr *index, Expr *level) {
    const ObjectInfo *object = resource->type->object;
    uint32_t count = object->kind == OBJECT_TEXTURE
                         ? texture_dimensions(object->shape) + !!(object->flags & OBJECT_ARRAYED)
                         : 1;
    if (is_numeric(index->type) && components_of(index->type) != count)
        return reject(p, index->at, "an index into '%s' has %u component%s, not %u", object->name, count,
                      count > 1 ? "s" : "", components_of(index->type));
    index = convert(p, index, hlsl_scalar_or_vector(p->types, BASE_UINT, count));
    if (is_unknown(index->type) || !require_complete(p, at, resource->type->element))
        return error_expr(p, at);
    Expr *element = new_expr(p, EXPR_ELEMENT, at, resource->type->element, resource, index);
    element->third = level;
    add_operand_depth(p, element, level);
    return element;
}

// NULL if the object takes no subscript.
static Expr *index_object(Parser *p, const Token *at, Expr *object, Expr *index) {
    const Type *type = object->type;
    switch (type->object->kind) {
    case OBJECT_TEXTURE:
    case OBJECT_TYPED_BUFFER:
    case OBJECT_STRUCTURED_BUFFER:
        return type->object->shape == SHAPE_CUBE ? NULL : element_expr(p, at, object, index, NULL);
    case OBJECT_TEXTURE_SLICES:
        if (object->kind != EXPR_SLICES)
            return NULL;
        if (object->right)
            return element_expr(p, at, object->left, index, object->right);
        return new_expr(p, EXPR_SLICES, at, type, object->left, to_index(p, index));
    case OBJECT_NODE_INPUT:
    case OBJECT_NODE_OUTPUT:
    case OBJECT_OUTPUT_RECORDS: return index_node_object(p, at, object, index);
    case OBJECT_HEAP:
        return new_expr(p, EXPR_SLICES, at, object_type(p->types, &heap_element_object, NULL, type->length),
                        object, to_index(p, index));
    default: return NULL;
    }
}

static uint32_t index_limit(const Type *type) {
    return type->kind == TYPE_MATRIX ? type->rows : type->kind == TYPE_VECTOR ? type->columns : type->length;
}

Expr *index_expr(Parser *p, const Token *at, Expr *object, Expr *index) {
    if (is_unknown(object->type) || is_unknown(index->type))
        return error_expr(p, at);
    object = object->kind == EXPR_STRING ? characters_of(p, object) : unwrap(p, object);
    const Type *type = object->type;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR && type->kind != TYPE_MATRIX &&
        !is_patch(type)) {
        Expr **arguments = arena_copy(p->arena, &index, sizeof index);
        Expr *element = type->kind == TYPE_OBJECT
                            ? index_object(p, at, object, index)
                            : operator_call_expr(p, at, "[]", object, (ExprVec){arguments, 1, 1});
        return element ? element : reject(p, at, "a value of type '%s' cannot be indexed", spell(p, type));
    }
    index = to_index(p, index);
    if (is_unknown(index->type))
        return index;
    if (index->kind == EXPR_CONSTANT && index_limit(type) && index->constant.bits >= index_limit(type)) {
        // An instance of a template may hold such an index in a branch that it never takes.
        bool is_open_ended = type->kind == TYPE_ARRAY && (p->language->version < HLSL_2017 ||
                                                          (object->kind == EXPR_MEMBER && type->length == 1));
        if ((p->at.function && p->at.function->is_lazy) || is_open_ended)
            lenient_warning_at(p, index->at, "array-bounds", "the index %d is outside '%s'",
                               (int)index->constant.bits, spell(p, type));
        else
            return reject(p, index->at, "the index %d is outside '%s'", (int)index->constant.bits,
                          spell(p, type));
    }
    return fold(p, new_expr(p, EXPR_INDEX, at, indexed_type(p->types, type), object, index));
}
