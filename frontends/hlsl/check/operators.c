// Gives types to unary, binary, assigning and conditional operators.
#include "frontends/hlsl/check/check.h"

static bool is_shift(TokenKind operation) {
    return operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT;
}

static bool is_bitwise(TokenKind operation) {
    return operation >= TOKEN_AMPERSAND && operation <= TOKEN_PIPE;
}

static bool is_comparison(TokenKind operation) {
    return operation >= TOKEN_LESS && operation <= TOKEN_NOT_EQUAL;
}

static bool is_logical(TokenKind operation) {
    return operation == TOKEN_AND || operation == TOKEN_OR;
}

static Expr *call_overload(Parser *p, const Token *at, TokenKind operation, Expr *left, Expr *right) {
    if (is_numeric(left->type) && (!right || is_numeric(right->type)))
        return NULL;
    ExprVec arguments = {0};
    if (right)
        vec_push(p->arena, &arguments, right);
    return operator_call_expr(p, at, token_kind_spelling(operation), left, arguments);
}

// A struct takes part in arithmetic through its conversion operator.
static Expr *to_number(Parser *p, Expr *operand) {
    Function *conversion = find_conversion_operator(p, operand->type, NULL);
    return conversion ? finish_call(p, &(CallSite){.at = operand->at, .object = operand}, conversion)
                      : operand;
}

static bool check_operand(Parser *p, const Token *at, TokenKind operation, const Expr *operand) {
    const Type *type = operand->type;
    bool needs_integers = is_shift(operation) || is_bitwise(operation) || operation == TOKEN_TILDE;
    if (is_unknown(type))
        return false;
    if (!is_numeric(type))
        error_at(p, at, "'%s' needs a scalar, a vector or a matrix, not '%s'", token_kind_spelling(operation),
                 spell(p, type));
    else if (needs_integers && has_float_base(type))
        error_at(p, at, "'%s' needs integers, not '%s'", token_kind_spelling(operation), spell(p, type));
    else
        return true;
    return false;
}

static Expr *operation_expr(Parser *p, ExprKind kind, const Token *at, TokenKind operation, const Type *type,
                            Expr *left, Expr *right) {
    Expr *expr = new_expr(p, kind, at, type, left, right);
    expr->operation = operation;
    return expr;
}

Expr *unary_expr(Parser *p, const Token *at, Expr *operand) {
    Expr *overloaded = call_overload(p, at, at->kind, operand, NULL);
    if (overloaded)
        return overloaded;
    operand = to_number(p, operand);
    if (!check_operand(p, at, at->kind, operand))
        return error_expr(p, at);
    Base base = at->kind == TOKEN_NOT              ? BASE_BOOL
                : operand->type->base == BASE_BOOL ? BASE_INT
                                                   : operand->type->base;
    operand = convert_quietly(p, operand, with_base(p->types, operand->type, base));
    return at->kind == TOKEN_PLUS
               ? operand
               : fold(p, operation_expr(p, EXPR_UNARY, at, at->kind, operand->type->plain, operand, NULL));
}

static Base operation_base(Parser *p, const Token *at, TokenKind operation, Base left, Base right) {
    if (is_logical(operation))
        return BASE_BOOL;
    if (is_shift(operation) && left == BASE_LITERAL_INT && right != BASE_LITERAL_INT) {
        warning_at(p, at, "ambig-lit-shift",
                   "the type of a shifted literal is ambiguous; give it a suffix such as 'u'");
        return right == BASE_UINT ? BASE_UINT : BASE_INT;
    }
    Base base = is_shift(operation) ? left : common_base(left, right);
    bool keeps_bool = operation == TOKEN_EQUAL || operation == TOKEN_NOT_EQUAL;
    return base == BASE_BOOL && !keeps_bool ? BASE_INT : base;
}

static bool check_division(Parser *p, const Token *at, TokenKind operation, const Expr *divisor) {
    Base base = divisor->type->base;
    if (operation != TOKEN_SLASH && operation != TOKEN_PERCENT)
        return true;
    if (divisor->kind == EXPR_CONSTANT && !base_info[base].is_float && !divisor->constant.bits)
        lenient_warning_at(p, at, "division-by-zero", "division by zero");
    if (operation == TOKEN_PERCENT && base == BASE_DOUBLE)
        error_at(p, at, "'%%' cannot be used with doubles");
    else if (base == BASE_MIN16_INT)
        error_at(p, at, "signed division is not supported for minimum-precision integers");
    else
        return true;
    return false;
}

static Expr *to_operand(Parser *p, Expr *operand, const Type *type) {
    if (components_of(type) < components_of(operand->type))
        warning_at(p, operand->at, "conversion", "implicit truncation of vector type '%s' to '%s'",
                   spell(p, operand->type), spell(p, type));
    return convert_quietly(p, operand, type);
}

static Expr *three_way_expr(Parser *p, ExprKind kind, const Token *at, Expr *condition, Expr *left,
                            Expr *right) {
    Expr *expr = new_expr(p, kind, at, left->type, condition, left);
    expr->third = right;
    add_operand_depth(p, expr, right);
    return fold(p, expr);
}

static Expr *short_circuit_expr(Parser *p, const Token *at, Expr *left, Expr *right) {
    bool is_or = at->kind == TOKEN_OR;
    if (components_of(left->type) > 1 || components_of(right->type) > 1)
        return reject(p, at, "the operands of '%s' must be scalars; %s() takes vectors and matrices",
                      token_spelling(at), is_or ? "or" : "and");
    const Type *boolean = hlsl_scalar(p->types, BASE_BOOL);
    Expr *decided = integer_expr(p, at, BASE_BOOL, is_or);
    left = convert_quietly(p, left, boolean);
    right = convert_quietly(p, right, boolean);
    return three_way_expr(p, EXPR_CONDITIONAL, at, left, is_or ? decided : right, is_or ? right : decided);
}

static Expr *mismatch(Parser *p, const Token *at, const Type *left, const Type *right) {
    return reject(p, at, "the operands' types '%s' and '%s' do not match", spell(p, left), spell(p, right));
}

static bool mixes_scoped_enum(TokenKind operation, const Type *left, const Type *right) {
    bool is_scoped = (left->kind == TYPE_ENUM && left->record->is_scoped) ||
                     (right->kind == TYPE_ENUM && right->record->is_scoped);
    return is_scoped && left != right && !is_comparison(operation) && !is_bitwise(operation);
}

// A min10float stays one beside a literal, and so still chooses its own overloads.
static Qualifiers common_spelling(const Type *left, const Type *right) {
    Qualifiers spelled = QUALIFIER_SPELLED_MIN16 | QUALIFIER_SPELLED_BELOW_MIN16;
    if (is_literal(left) || is_literal(right))
        return has_float_base(is_literal(left) ? left : right) &&
                       !has_float_base(is_literal(left) ? right : left)
                   ? 0
                   : (left->modifiers | right->modifiers) & spelled;
    return left->modifiers & right->modifiers & spelled;
}

Expr *binary_expr(Parser *p, const Token *at, TokenKind operation, Expr *left, Expr *right) {
    Expr *overloaded = call_overload(p, at, operation, left, right);
    if (overloaded)
        return overloaded;
    left = to_number(p, left);
    right = to_number(p, right);
    if (!check_operand(p, at, operation, left) || !check_operand(p, at, operation, right))
        return error_expr(p, at);
    if (is_logical(operation) && p->language->version >= HLSL_2021)
        return short_circuit_expr(p, at, left, right);
    const Type *shape = common_shape(left->type, right->type);
    if (!shape || mixes_scoped_enum(operation, left->type, right->type))
        return mismatch(p, at, left->type, right->type);
    const Type *type =
        with_base(p->types, shape, operation_base(p, at, operation, left->type->base, right->type->base));
    bool keeps_enum = left->type->kind == TYPE_ENUM && left->type == right->type &&
                      !is_comparison(operation) && !is_logical(operation);
    const Type *result = is_comparison(operation) ? with_base(p->types, type, BASE_BOOL)
                         : keeps_enum
                             ? left->type
                             : with_modifiers(p->types, type, common_spelling(left->type, right->type));
    left = to_operand(p, left, type);
    right = to_operand(p, right, type);
    if (!check_division(p, at, operation, right))
        return error_expr(p, at);
    return fold(p, operation_expr(p, EXPR_BINARY, at, operation, result, left, right));
}

static Expr *update_expr(Parser *p, const Token *at, TokenKind operation, Expr *left, Expr *right) {
    right = to_number(p, right);
    if (!check_operand(p, at, operation, left) || !check_operand(p, at, operation, right) ||
        !require_assignable(p, left))
        return error_expr(p, at);
    if (left->type->base == BASE_BOOL && !is_bitwise(operation))
        return reject(p, at, "'%s' cannot change a bool", token_spelling(at));
    if (!shape_converts(right->type, left->type))
        return mismatch(p, at, left->type, right->type);
    Base base = operation_base(p, at, operation, left->type->base, right->type->base);
    right = to_operand(p, right, with_base(p->types, left->type, base));
    if (!check_division(p, at, operation, right))
        return error_expr(p, at);
    return operation_expr(p, EXPR_UPDATE, at, operation, left->type, left, right);
}

Expr *step_expr(Parser *p, const Token *at, Expr *operand, bool is_postfix) {
    if (operand->type->kind == TYPE_ENUM)
        return reject(p, at, "'%s' cannot change an enum", token_spelling(at));
    Expr *one = integer_expr(p, at, BASE_LITERAL_INT, 1);
    Expr *expr = update_expr(p, at, at->kind == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS, operand, one);
    expr->gives_old_value = is_postfix;
    return expr;
}

Expr *assignment_expr(Parser *p, const Token *at, Expr *left, Expr *right) {
    if (at->kind != TOKEN_ASSIGN) // the operators are in the same order as their assigning forms
        return update_expr(p, at, at->kind - TOKEN_STAR_ASSIGN + TOKEN_STAR, left, right);
    if (!require_assignable(p, left))
        return error_expr(p, at);
    right = convert(p, right, left->type);
    const Expr *whole = left;
    while (whole->kind == EXPR_INDEX)
        whole = whole->left;
    if (whole->kind == EXPR_VARIABLE || whole->kind == EXPR_MEMBER)
        with_coherence_of(whole->variable, right);
    return is_unknown(right->type) ? right : new_expr(p, EXPR_ASSIGN, at, left->type, left, right);
}

static Expr *choose_between_objects(Parser *p, const Token *at, Expr *condition, Expr *left, Expr *right) {
    if (left->type->plain != right->type->plain) {
        bool takes_right =
            is_object(left->type, OBJECT_HEAP_ELEMENT) || !converts_implicitly(p, right->type, left->type);
        if (takes_right && !converts_implicitly(p, left->type, right->type))
            return mismatch(p, at, left->type, right->type);
        const Type *type = takes_right ? right->type : left->type;
        left = convert(p, left, type);
        right = convert(p, right, type);
    }
    if (is_object(left->type, OBJECT_HEAP_ELEMENT)) {
        left->right =
            three_way_expr(p, EXPR_CONDITIONAL, at, to_condition(p, condition), left->right, right->right);
        return left;
    }
    return three_way_expr(p, EXPR_CONDITIONAL, at, to_condition(p, condition), left, right);
}

// Since HLSL 202x, a choice between two integers converts them as C does.
static Base base_of_choice(const Parser *p, const Type *left, const Type *right) {
    if (p->language->version < HLSL_202X || left->kind != TYPE_SCALAR || right->kind != TYPE_SCALAR ||
        has_float_base(left) || has_float_base(right))
        return common_base(left->base, right->base);
    Base first = base_info[left->base].rank_bits < 32 ? BASE_INT : left->base,
         second = base_info[right->base].rank_bits < 32 ? BASE_INT : right->base;
    return base_bits(first) == base_bits(second)  ? common_base(first, second)
           : base_bits(first) > base_bits(second) ? first
                                                  : second;
}

Expr *conditional_expr(Parser *p, const Token *at, Expr *condition, Expr *left, Expr *right) {
    condition = to_number(p, condition);
    if (is_unknown(left->type) || is_unknown(right->type) || !check_operand(p, at, TOKEN_QUESTION, condition))
        return error_expr(p, at);
    if (!is_numeric(left->type) || !is_numeric(right->type))
        return choose_between_objects(p, at, condition, left, right);
    bool short_circuits = p->language->version >= HLSL_2021;
    if (short_circuits && components_of(condition->type) > 1)
        return reject(p, condition->at,
                      "the condition of '?:' must be a scalar; select() takes vectors and matrices");
    const Type *shape = common_shape(left->type, right->type);
    if (shape && components_of(condition->type) > 1)
        shape = common_shape(shape, condition->type);
    if (!shape)
        return mismatch(p, at, left->type, right->type);
    bool is_same = left->type->plain == right->type->plain && shape == left->type;
    const Type *type =
        is_same ? shape->plain : with_base(p->types, shape, base_of_choice(p, left->type, right->type));
    condition =
        to_operand(p, condition,
                   short_circuits ? hlsl_scalar(p->types, BASE_BOOL) : with_base(p->types, type, BASE_BOOL));
    return three_way_expr(p, short_circuits ? EXPR_CONDITIONAL : EXPR_SELECT, at, condition,
                          to_operand(p, left, type), to_operand(p, right, type));
}
