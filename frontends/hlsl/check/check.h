// The rules of the language: constructors that give typed expressions, or report why not.
#pragma once

#include "frontends/hlsl/parse/parser.h"

// Scopes (scopes.c)

Scope *new_scope(Parser *p, ScopeKind kind, Scope *parent);
Scope *declaration_scope(const Parser *p); // the nearest that holds more than template parameters
const Symbol *find_declared(const Scope *scope, const Name *name);    // in this scope itself
const Symbol *find_member(Parser *p, Scope *scope, const Name *name); // and in what it imports
const Symbol *find_symbol(Parser *p, const Name *name);               // and in those around
Symbol *declare(Parser *p, Scope *scope, Symbol symbol);
bool is_callable(const Symbol *symbol);
extern const Symbol unknown_symbol;

// Built-in names (builtins.c)

const Symbol *find_builtin_name(Parser *p, Scope *scope, const Name *name);
bool takes_builtin_name(Parser *p, const Scope *scope, const Symbol *symbol); // where it may not
const Type *builtin_type(Parser *p, const char *name);
const Type *instantiate_builtin(Parser *p, const Token *at, const Template *template,
                                TemplateArguments arguments);
extern const ObjectInfo heap_element_object, texture_slices_object;

// The templates and attributes of the vk namespace (vulkan.c)

Symbol find_vulkan_template(Parser *p, const Name *name); // or unknown_symbol
const Type *instantiate_vulkan(Parser *p, const Token *at, Template *template, TemplateArguments given);
const Attribute *with_requirements_of(Parser *p, const Attribute *source, const Attribute *list);
void keep_typedef_attributes(Parser *p, Symbol *alias, const Attribute *attributes);
void apply_spirv_attributes(Parser *p, Variable *variable);
Expr *pass_by_reference(Parser *p, Expr *argument, const Variable *parameter); // to a vk::ext_reference
Expr *buffer_pointer_from(Parser *p, Expr *address, const Type *type);
struct CallSite;
Expr *buffer_pointer_call(Parser *p,
                          const struct CallSite *site); // NULL unless it is Get() or a pointer's cast

// Templates (instances.c, deduction.c)

void bind_parameter(Parser *p, const TemplateParameter *parameter, const Token *at,
                    TemplateArgument argument);
// Moves to `token`, in a new scope where the first parameters have the given arguments.
Position enter_template(Parser *p, const Template *template, const Token *token,
                        const TemplateArguments *arguments);
const Symbol *instantiate(Parser *p, const Token *at, Template *template, TemplateArguments arguments);
Function *instantiate_function(Parser *p, Template *template,
                               TemplateArguments arguments); // NULL if it fails
bool add_default_arguments(Parser *p, const Template *template, TemplateArguments *arguments);
bool require_complete(Parser *p, const Token *at, const Type *type);
void complete_type(Parser *p, const Type *type);
void want_body(Parser *p, Function *function);
void read_wanted_bodies(Parser *p);
Template *choose_specialization(Parser *p, Template *template, TemplateArguments *arguments);
// `given` are the explicit arguments. `types` are those of the call's arguments.
Function *deduce_function(Parser *p, Template *template, TemplateArguments given, const Type *const *types,
                          uint32_t count);
bool is_more_specialized(Parser *p, const Template *left, const Template *right);
extern const Type undeduced_type; // stands for an argument that nothing has given yet

// Nodes and constants (nodes.c, constants.c)

Expr *new_expr(Parser *p, ExprKind kind, const Token *at, const Type *type, Expr *left, Expr *right);
void add_operand_depth(Parser *p, Expr *expr, const Expr *operand);
Expr *error_expr(Parser *p, const Token *at);
Expr *reject(Parser *p, const Token *at, const char *format, ...) PRINTF_LIKE(3, 4);
Expr *constant_expr(Parser *p, const Token *at, const Type *type, Constant value);
Expr *integer_expr(Parser *p, const Token *at, Base base, uint64_t value);
Expr *fold(Parser *p, Expr *expr); // to a constant, if it is a scalar made of constants
Constant convert_constant(Constant value, Base from, Base to);
bool integer_value(Parser *p, Expr *expr, const char *what, int64_t *value);
bool is_assignable(const Expr *expr);
bool require_assignable(Parser *p, Expr *expr); // and notes the change
void note_modification(Parser *p, const Expr *expr);
bool is_builtin_input(const Expr *expr); // or a part of one
void note_reference(const Expr *expr);   // an intrinsic must find it in its own place
Expr *with_coherence_of(const Variable *target, Expr *value);
const Expr *root_of(const Expr *expr); // of members, elements and swizzles

// Conversions (conversions.c, initializers.c)

bool converts_implicitly(Parser *p, const Type *from, const Type *to);
bool shape_converts(const Type *from, const Type *to);
const Type *common_shape(const Type *left, const Type *right); // or NULL
uint64_t conversion_cost(const Type *from, const Type *to);
Expr *convert(Parser *p, Expr *expr, const Type *to);
Expr *convert_quietly(Parser *p, Expr *expr, const Type *to); // between numeric types that are known to fit
Expr *cast(Parser *p, const Token *at, Expr *expr, const Type *to);
Expr *settle(Parser *p, Expr *expr); // gives a literal its default type
Expr *unwrap(Parser *p, Expr *expr); // a ConstantBuffer<T> to its T
Expr *to_condition(Parser *p, Expr *expr);
bool can_flatten(Parser *p, const Token *at, uint64_t leaves);
Expr *construct(Parser *p, const Token *at, const Type *type, ExprVec arguments);
Expr *initialize(Parser *p, const Type **type, Expr *initializer); // sizes an array that has no length

// Operators (operators.c, access.c)

Expr *unary_expr(Parser *p, const Token *at, Expr *operand);
Expr *step_expr(Parser *p, const Token *at, Expr *operand, bool is_postfix);
Expr *binary_expr(Parser *p, const Token *at, TokenKind operation, Expr *left, Expr *right);
Expr *assignment_expr(Parser *p, const Token *at, Expr *left, Expr *right);
Expr *conditional_expr(Parser *p, const Token *at, Expr *condition, Expr *left, Expr *right);
Expr *variable_expr(Parser *p, const Token *at, Variable *variable);
Expr *this_expr(Parser *p, const Token *at);
Expr *field_expr(Parser *p, const Token *at, Expr *object, Variable *field);
Expr *base_expr(Parser *p, Expr *object, const Type *base);
Expr *member_expr(Parser *p, Expr *object, const Token *name);
Expr *index_expr(Parser *p, const Token *at, Expr *object, Expr *index);

// Whole functions (outputs.c)

void check_outputs(Parser *p, const Function *function);

// Calls (calls.c, intrinsic_calls.c)

typedef struct CallSite {
    const Token *at;
    const Name *name;
    const Symbol *symbol; // the overloads, or NULL
    Expr *object;         // or NULL
    bool is_qualified, has_template_arguments;
    TemplateArguments template_arguments;
    ExprVec arguments;
} CallSite;

Expr *call_expr(Parser *p, CallSite *site);
Expr *method_call_expr(Parser *p, CallSite *site); // looks the name up in the object
// Calls a struct's `operator` + `spelling`. NULL if it has none.
Expr *operator_call_expr(Parser *p, const Token *at, const char *spelling, Expr *object, ExprVec arguments);
Function *find_conversion_operator(Parser *p, const Type *from, const Type *to);
void note_late_references(Parser *p); // once the bodies of templates have been read
Expr *finish_call(Parser *p, const CallSite *site, Function *function);
// NULL if no row of that name fits. `cost` ranks the match against the source's own overloads.
const struct IntrinsicUse *match_intrinsic(Parser *p, const CallSite *site, uint64_t *cost);
Expr *intrinsic_expr(Parser *p, const CallSite *site, const struct IntrinsicUse *use);
bool has_builtin_method(const Type *type, const Name *name);

// Work graphs (work_graphs.c)

// Gives the symbol of a type or template of work graphs, or an unknown one.
Symbol find_node_object(Parser *p, const Name *name);
const Type *instantiate_node_object(Parser *p, const Token *at, const ObjectInfo *object,
                                    TemplateArguments arguments);
const Type *output_records_type(Parser *p, const Type *output, bool is_of_thread);
const Type *single_output_type(Parser *p, const Type *outputs);
// records.Get(), records[index] and outputs[index]. Each is NULL if the object has no such thing.
Expr *record_call_expr(Parser *p, const CallSite *site);
Expr *index_node_object(Parser *p, const Token *at, Expr *object, Expr *index);
bool holds_tickets(const Type *type);

// The namespace dx, and RayQuery's arguments (ray_objects.c)

Symbol open_dx_namespace(Parser *p, const Name *name);
const Symbol *find_scoped_intrinsic(Parser *p, Scope *scope, const Name *name);
const Type *hit_object_type(Parser *p);
const Type *instantiate_ray_query(Parser *p, const Token *at, const ObjectInfo *object,
                                  TemplateArguments arguments);
