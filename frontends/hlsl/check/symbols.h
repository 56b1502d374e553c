// Scopes, and what names mean in them.
#pragma once

#include "frontends/hlsl/ast.h"

typedef enum SymbolKind {
    SYMBOL_UNKNOWN, // a member of something dependent or erroneous
    SYMBOL_VARIABLE,
    SYMBOL_CONSTANT, // an enumerator, or a template's numeric parameter
    SYMBOL_TYPE,
    SYMBOL_NAMESPACE,
    SYMBOL_TEMPLATE, // of a type or a variable
    SYMBOL_FUNCTION,
    SYMBOL_FUNCTION_TEMPLATE,
    SYMBOL_INTRINSIC,
} SymbolKind;

typedef struct Symbol {
    SymbolKind kind;
    Qualifiers qualifiers; // that a typedef passes on
    bool is_parameter;     // of a template
    const Name *name;
    const Token *at;
    uint32_t earlier_count;      // in `next` and beyond
    const struct Symbol *next;   // an earlier overload, or the struct that a variable of its name hides
    const Attribute *attributes; // that a typedef passes on
    Template *instance_of;       // on a struct's own name inside it, which arguments may follow
    union {
        Variable *variable;
        Expr *constant;
        const Type *type;
        Scope *scope;
        Template *template;
        Function *function;
        const Intrinsic *intrinsic;
    };
} Symbol;

typedef enum ScopeKind { SCOPE_NAMESPACE, SCOPE_RECORD, SCOPE_TEMPLATE, SCOPE_BLOCK } ScopeKind;

struct Scope {
    ScopeKind kind;
    Scope *parent;
    const Name *name;
    Record *record;
    Map symbols;
    Vec(Scope *) imports; // base classes, and namespaces from `using`
    bool is_being_searched;
    const Intrinsic *intrinsics; // a table of the built-in functions that it has too; or NULL
};

typedef struct TemplateParameter {
    const Name *name;
    const Token *value_type;    // where a numeric parameter's type is written; NULL for a type parameter
    const Token *default_start; // or NULL
    bool is_template;
} TemplateParameter;

typedef enum TemplateKind {
    TEMPLATE_VECTOR,
    TEMPLATE_MATRIX,
    TEMPLATE_VULKAN,
    TEMPLATE_OBJECT,
    TEMPLATE_STRUCT,
    TEMPLATE_ALIAS,
    TEMPLATE_VARIABLE,
    TEMPLATE_FUNCTION,
    TEMPLATE_PARAMETER, // of another template, in whose pattern it stands for itself
} TemplateKind;

// A template is kept as tokens, and read again for each set of arguments.
struct Template {
    TemplateKind kind;
    const Name *name;
    const ObjectInfo *object;
    uint32_t position; // of a parameter; or which VulkanTemplate it is
    Scope *scope;
    Vec(TemplateParameter) parameters;
    const Token *declaration; // what follows the parameters
    bool is_defined;
    const Function *pattern;             // a function's header, with dependent types
    TemplateArguments specialized_for;   // of a specialization, with dependent types
    const Token *pattern_start;          // where those are written
    Vec(Template *) specializations;     // of a struct or a variable
    Vec(Template *) outside_definitions; // of a struct's members
    Map read_for;                        // of such a definition: the instances that have it
    KeyMap instances;                    // symbols, by their arguments
};

typedef enum VulkanTemplate {
    VULKAN_SPIRV_TYPE,
    VULKAN_SPIRV_OPAQUE_TYPE,
    VULKAN_EXT_TYPE,
    VULKAN_INTEGRAL_CONSTANT,
    VULKAN_LITERAL,
    VULKAN_RESULT_ID,
    VULKAN_BUFFER_POINTER,
    VULKAN_TEMPLATE_COUNT
} VulkanTemplate;

// The positions of their arguments.
enum { SPIRV_TYPE_OPCODE, SPIRV_TYPE_SIZE, SPIRV_TYPE_ALIGNMENT, SPIRV_TYPE_OPERANDS };
enum { SPIRV_OPAQUE_TYPE_OPERANDS = 1 };
enum { INTEGRAL_CONSTANT_TYPE, INTEGRAL_CONSTANT_VALUE };
enum { BUFFER_POINTER_TARGET, BUFFER_POINTER_ALIGNMENT };

static inline bool is_vulkan_template(const Template *template, VulkanTemplate which) {
    return template && template->kind == TEMPLATE_VULKAN && template->position == which;
}
