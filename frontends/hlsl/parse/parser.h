// The parser's state and its cursor over the tokens. It checks as it parses, in one pass.
#pragma once

#include "frontends/hlsl/check/symbols.h"

enum {
    MAX_NESTING = 1024,          // of expressions, statements, scopes and types, together
    MAX_EXPRESSION_DEPTH = 2048, // a chain of operators is as deep as it is long
    MAX_INSTANTIATION_DEPTH = 128,
    MAX_INSTANCES = 1 << 16,
    MAX_ARRAY_DIMENSIONS = 32,
    MAX_LEAVES = 1 << 28,           // in one type
    MAX_FLATTENED_LEAVES = 1 << 20, // in one initializer list or cast
    MAX_OVERLOADS = 4096,
    MAX_ERRORS = 50,
};

// Where the parser is. Reading a template or a deferred body saves this, and puts it back.
typedef struct Position {
    const Token *token;
    const Token *syntax_error; // while set, `token` is at the end, so that every loop stops
    Scope *scope;
    Function *function;
    Statement *loop, *breakable, *switch_statement;
    const Scope *switch_scope;
    const BufferBlock *block;
    uint32_t instantiation_depth;
    bool is_in_template_arguments; // `>` closes them
    bool is_in_loop_header;        // before HLSL 2021, where it has no scope of its own
    bool is_pattern;               // template parameters stand for themselves
} Position;

// A possibly qualified name, looked up.
typedef struct ResolvedName {
    const Token *start, *last, *end; // `last` is the unqualified name
    const Scope *looked_from;
    const Symbol *symbol; // NULL if it is undeclared
    bool is_qualified;
} ResolvedName;

// Whatever the options made of it.
typedef struct KeptWarning {
    const Token *at;
    const char *name, *message; // a note has no name
    bool is_lenient;
} KeptWarning;

typedef struct Parser {
    Unit *unit;
    Arena *arena, *nodes; // the unit's
    Types *types;
    const Language *language;
    const Token *end;
    Position at;
    ResolvedName last_name;
    Scope *global_scope, *builtin_scope, *vulkan_scope;
    Scope *hit_scope;            // what dx::HitObject:: opens
    Map not_built_in;            // names, since the tables are long to search
    FunctionVec waiting_methods; // read when the outermost struct ends
    FunctionVec wanted_bodies;   // of templates, read when the source ends
    Vec(struct PassedOutput {
        const Expr *argument;
        const Function *function; // whose body is still to tell whether it needs the argument's own place
        uint32_t parameter;
    }) passed_outputs;
    uint32_t open_records;
    uint32_t nesting, instance_count;
    uint32_t quiet;       // while above 0, errors are only counted
    uint32_t error_count; // quiet ones too
    uint32_t call_count;
    bool has_given_up, has_failed;
    // For a parse that later sources resume:
    bool is_kept;
    Vec(KeptWarning) warnings;
    WordVec declaration_ends; // at global scope, in tokens
} Parser;

// A whole source (units.c)

Parser *begin_parse(Unit *unit); // whose first four members are set
void resume_parse(Parser *p);    // with the unit's new lexer, whose tokens so far are the same
// Reads those that start before the token `stop`. Gives whether the source has been right so far.
bool parse_declarations_before(Parser *p, uint32_t stop);
void finish_parse(Parser *p);

// The cursor (parser.c)

static inline const Token *peek(const Parser *p, uint32_t ahead) {
    return p->at.token + ahead < p->end ? p->at.token + ahead : p->end;
}
static inline bool next_is(const Parser *p, TokenKind kind) {
    return p->at.token->kind == kind;
}
static inline const Token *advance(Parser *p) {
    return p->at.token == p->end ? p->end : p->at.token++;
}
static inline bool accept(Parser *p, TokenKind kind) {
    return next_is(p, kind) && advance(p);
}
bool next_is_word(const Parser *p, const char *text);
bool expect(Parser *p, TokenKind kind);
const Token *expect_identifier(Parser *p);      // NULL after an error
bool before(const Parser *p, TokenKind closer); // neither it nor the end is next
void skip_brackets(Parser *p);                  // from ( [ or { to after its partner
void skip_declaration(Parser *p);               // to after a semicolon or a closing brace

// After a syntax error, goes on at the next statement or declaration. `start` is where the bad one began.
void recover(Parser *p, const Token *start);

// Guards recursion. When it gives true, call leave_nesting afterwards.
bool enter_nesting(Parser *p);
void leave_nesting(Parser *p);

// Moves to other tokens, outside any function. The result goes back into `at`.
Position jump_to(Parser *p, const Token *token, Scope *scope);

void error_at(Parser *p, const Token *at, const char *format, ...) PRINTF_LIKE(3, 4);
void syntax_error(Parser *p, const char *format, ...) PRINTF_LIKE(2, 3);
void stop_at_limit(Parser *p, const Token *at, const char *format, ...)
    PRINTF_LIKE(3, 4); // a limit was passed
void warning_at(Parser *p, const Token *at, const char *name, const char *format, ...) PRINTF_LIKE(4, 5);
// For what dxc may not warn of, so that -WX must leave it alone.
void lenient_warning_at(Parser *p, const Token *at, const char *name, const char *format, ...)
    PRINTF_LIKE(4, 5);
void note_at(Parser *p, const Token *at, const char *format, ...) PRINTF_LIKE(3, 4);
void require_version(Parser *p, const Token *at, uint32_t version, const char *feature);
const char *spell(Parser *p, const Type *type);

// Names (names.c)

ResolvedName peek_name(Parser *p);   // at an identifier or `::`
const Symbol *parse_name(Parser *p); // reports an undeclared one, and gives SYMBOL_UNKNOWN for it
const Name *parse_operator_name(Parser *p, const Type **conversion_type); // at `operator`
const Name *operator_name(Parser *p, const char *spelling);
bool next_starts_type(Parser *p);

// Types and declarators (type_specifiers.c, annotations.c, attributes.c)

typedef struct Specifiers {
    const Token *at;
    const Attribute *attributes;
    Qualifiers qualifiers;
    Qualifiers from_type_name; // those of the qualifiers that a typedef or a template's argument brought
    const Type *type;          // NULL for `auto`
    bool is_typedef, declares_type, names_parameter;
} Specifiers;

Specifiers parse_specifiers(Parser *p, const Attribute *attributes);
const Type *parse_type(Parser *p);                                   // with any array dimensions
const Type *parse_qualified_type(Parser *p, Qualifiers *qualifiers); // gives its QUALIFIERS_OF_TYPEDEFS too
const Type *parse_array_dimensions(Parser *p, const Type *element);
void parse_annotations(Parser *p, Variable *variable); // semantics, registers and the like
const Attribute *parse_attributes(Parser *p, const Attribute *earlier);

// Declarations (declarations.c, variables.c, functions.c, records.c, templates.c)

// The name in a declaration.
typedef struct Declarator {
    const Token *at;
    const Name *name;
    Scope *owner; // if it is qualified
    const Type *dependent_owner;
    const Type *conversion_type;
} Declarator;

// Gives the statements that initialize any local variables, as a list.
Statement *parse_declaration(Parser *p, const Attribute *attributes);
void parse_declarations_until(Parser *p, TokenKind closer);
Declarator parse_declarator(Parser *p);
Symbol parse_alias(Parser *p, const Name *name, const Token *at); // after `using NAME`
Variable *new_variable(Parser *p, const Specifiers *specifiers, const Token *name, Storage storage);
Variable *parse_variable(Parser *p, const Specifiers *specifiers, const Declarator *declarator);
Function *parse_function_header(Parser *p, const Specifiers *specifiers, const Declarator *declarator);
void parse_function(Parser *p, const Specifiers *specifiers, const Declarator *declarator);
void parse_function_body(Parser *p, Function *function);
void parse_default_argument(Parser *p, Variable *parameter); // after the `=`
Expr *default_argument(Parser *p, const Token *call, const Variable *parameter);
bool is_in_template(const Scope *scope); // or in an instance of one, and not in a function's body
void adopt_definition(Function *declared, const Function *definition);
bool have_same_parameters(const Function *left, const Function *right);
Record *new_record(Parser *p, const Name *name, const Token *at, Scope *parent);
const Type *parse_record(Parser *p);
void parse_record_definition(Parser *p, Record *record); // from its bases on
void add_field(Parser *p, Record *record, Variable *field);
void add_anonymous_member(Parser *p, const Specifiers *specifiers); // if they are `struct {...}` in a struct
void finish_record(Record *record);
const Type *parse_enum(Parser *p);
void parse_template(Parser *p);
TemplateArgument parse_template_argument(Parser *p, const TemplateParameter *parameter); // which may be NULL
TemplateArguments parse_arguments_of(Parser *p, const Template *template);               // likewise
TemplateArguments parse_template_arguments(Parser *p);

// Statements and expressions (statements.c, expressions.c, literals.c)

Statement *new_statement(Parser *p, StatementKind kind, const Token *at);
Statement *parse_block(Parser *p); // in the current scope
Expr *parse_expression(Parser *p);
Expr *parse_assignment(Parser *p);
Expr *parse_conditional(Parser *p);
Expr *parse_initializer(Parser *p); // an expression, or a list in braces
bool parse_integer(Parser *p, const char *what, int64_t *value);
Expr *parse_literal(Parser *p);
Expr *characters_of(Parser *p, const Expr *string); // a literal as an array, with its closing zero
