// The checked syntax tree. Every expression has a type, and every conversion is a node.
#pragma once

#include "frontends/hlsl/lex/lexer.h"
#include "frontends/hlsl/types.h"

typedef struct Expr Expr;
typedef struct Statement Statement;
typedef struct Variable Variable;
typedef struct Function Function;
typedef struct Scope Scope;
typedef struct Intrinsic Intrinsic;
typedef Vec(Expr *) ExprVec;
typedef Vec(Variable *) VariableVec;
typedef Vec(Function *) FunctionVec;

// X(kind, spelling, arguments: i an integer, f a number, s a string, n a name, p a plane, c a constant or a
// specialization constant; capitals are optional, and * repeats the letter before it)
#define HLSL_ATTRIBUTES(X) \
    X(ALLOW_SPARSE_NODES, "AllowSparseNodes", "") \
    X(ALLOW_UAV_CONDITION, "allow_uav_condition", "") \
    X(BRANCH, "branch", "") \
    X(CALL, "call", "") \
    X(CLIP_PLANES, "clipplanes", "PPPPPP") \
    X(DOMAIN, "domain", "s") \
    X(EARLY_DEPTH_STENCIL, "earlydepthstencil", "") \
    X(FAST_OPT, "fastopt", "") \
    X(FLATTEN, "flatten", "") \
    X(FORCE_CASE, "forcecase", "") \
    X(INSTANCE, "instance", "i") \
    X(LOOP, "loop", "") \
    X(MAX_RECORDS, "MaxRecords", "i") \
    X(MAX_RECORDS_SHARED_WITH, "MaxRecordsSharedWith", "n") \
    X(MAX_TESS_FACTOR, "maxtessfactor", "f") \
    X(MAX_VERTEX_COUNT, "maxvertexcount", "i") \
    X(NODE_ARRAY_SIZE, "NodeArraySize", "i") \
    X(NODE_DISPATCH_GRID, "NodeDispatchGrid", "iii") \
    X(NODE_ID, "NodeID", "sI") \
    X(NODE_IS_PROGRAM_ENTRY, "NodeIsProgramEntry", "") \
    X(NODE_LAUNCH, "NodeLaunch", "s") \
    X(NODE_MAX_DISPATCH_GRID, "NodeMaxDispatchGrid", "iii") \
    X(NODE_MAX_RECURSION_DEPTH, "NodeMaxRecursionDepth", "i") \
    X(NODE_ROOT_ARGUMENTS_INDEX, "NodeLocalRootArgumentsTableIndex", "i") \
    X(NODE_SHARE_INPUT_OF, "NodeShareInputOf", "sI") \
    X(NODE_TRACKS_SHARING, "NodeTrackRWInputSharing", "") \
    X(NO_INLINE, "noinline", "") \
    X(NUM_THREADS, "numthreads", "iii") \
    X(OUTPUT_CONTROL_POINTS, "outputcontrolpoints", "i") \
    X(OUTPUT_TOPOLOGY, "outputtopology", "s") \
    X(PARTITIONING, "partitioning", "s") \
    X(PATCH_CONSTANT_FUNCTION, "patchconstantfunc", "s") \
    X(RAY_PAYLOAD, "raypayload", "") \
    X(ROOT_SIGNATURE, "rootsignature", "s") \
    X(SHADER, "shader", "s") \
    X(UNBOUNDED_SPARSE_NODES, "UnboundedSparseNodes", "") \
    X(UNROLL, "unroll", "I") \
    X(WAVE_OPS_INCLUDE_HELPER_LANES, "waveopsincludehelperlanes", "") \
    X(WAVE_SIZE, "wavesize", "iII") \
    X(VK_ALIASED_POINTER, "vk::aliased_pointer", "") \
    X(VK_BINDING, "vk::binding", "iI") \
    X(VK_BUILTIN, "vk::builtin", "s") \
    X(VK_COMBINED_IMAGE_SAMPLER, "vk::combinedImageSampler", "") \
    X(VK_CONSTANT_ID, "vk::constant_id", "i") \
    X(VK_COUNTER_BINDING, "vk::counter_binding", "i") \
    X(VK_DEPTH_UNCHANGED, "vk::depth_unchanged", "") \
    X(VK_EARLY_AND_LATE_TESTS, "vk::early_and_late_tests", "") \
    X(VK_EXECUTION_MODE, "vk::spvexecutionmode", "i") \
    X(VK_EXT_BUILTIN_INPUT, "vk::ext_builtin_input", "i") \
    X(VK_EXT_BUILTIN_OUTPUT, "vk::ext_builtin_output", "i") \
    X(VK_EXT_CAPABILITY, "vk::ext_capability", "i") \
    X(VK_EXT_DECORATE, "vk::ext_decorate", "iI*") \
    X(VK_EXT_DECORATE_ID, "vk::ext_decorate_id", "ic*") \
    X(VK_EXT_DECORATE_STRING, "vk::ext_decorate_string", "is*") \
    X(VK_EXT_EXTENSION, "vk::ext_extension", "s") \
    X(VK_EXT_INSTRUCTION, "vk::ext_instruction", "iS") \
    X(VK_EXT_LITERAL, "vk::ext_literal", "") \
    X(VK_EXT_REFERENCE, "vk::ext_reference", "") \
    X(VK_EXT_STORAGE_CLASS, "vk::ext_storage_class", "i") \
    X(VK_EXT_TYPE_DEF, "vk::ext_type_def", "ii") \
    X(VK_IMAGE_FORMAT, "vk::image_format", "s") \
    X(VK_INDEX, "vk::index", "i") \
    X(VK_INPUT_ATTACHMENT_INDEX, "vk::input_attachment_index", "i") \
    X(VK_LOCATION, "vk::location", "i") \
    X(VK_OFFSET, "vk::offset", "i") \
    X(VK_POST_DEPTH_COVERAGE, "vk::post_depth_coverage", "") \
    X(VK_PUSH_CONSTANT, "vk::push_constant", "") \
    X(VK_SHADER_RECORD_EXT, "vk::shader_record_ext", "") \
    X(VK_SHADER_RECORD_NV, "vk::shader_record_nv", "") \
    X(VK_STENCIL_UNCHANGED_FRONT, "vk::stencil_ref_unchanged_front", "") \
    X(VK_STENCIL_GREATER_FRONT, "vk::stencil_ref_greater_equal_front", "") \
    X(VK_STENCIL_LESS_FRONT, "vk::stencil_ref_less_equal_front", "") \
    X(VK_STENCIL_UNCHANGED_BACK, "vk::stencil_ref_unchanged_back", "") \
    X(VK_STENCIL_GREATER_BACK, "vk::stencil_ref_greater_equal_back", "") \
    X(VK_STENCIL_LESS_BACK, "vk::stencil_ref_less_equal_back", "")

#define HLSL_ATTRIBUTE_KIND(kind, spelling, arguments) ATTRIBUTE_##kind,
typedef enum AttributeKind { HLSL_ATTRIBUTES(HLSL_ATTRIBUTE_KIND) ATTRIBUTE_COUNT } AttributeKind;

typedef struct Attribute {
    AttributeKind kind;
    const Token *at;
    ExprVec arguments; // constants and strings
    const struct Attribute *next;
} Attribute;

// Integers are extended to 64 bits as their type says; bool is 0 or 1.
typedef union Constant {
    uint64_t bits;
    double real;
} Constant;

typedef enum ExprKind {
    EXPR_ERROR,
    EXPR_CONSTANT, // a scalar
    EXPR_STRING,
    EXPR_VARIABLE,
    EXPR_THIS,
    EXPR_MEMBER,
    EXPR_SWIZZLE,     // of a vector, or of a matrix's components counted row by row
    EXPR_INDEX,       // left[right]: of an array, patch, matrix or vector
    EXPR_ELEMENT,     // left[right] of a resource or of records; `third` is the mip level or sample, or NULL
    EXPR_SLICES,      // left.mips, left.mips[right] or heap[right]; only on the way to other nodes
    EXPR_CONTENT,     // the struct in a ConstantBuffer<T>
    EXPR_POINTEE,     // left.Get() of a vk::BufferPointer
    EXPR_HEAP,        // a descriptor heap's element `left`, seen as this type
    EXPR_NEW_QUERY,   // RayQuery<flags>() or dx::HitObject()
    EXPR_CONVERT,     // between numeric types
    EXPR_SPLAT,       // a scalar into each leaf of an aggregate
    EXPR_COMPOSE,     // from the leaves of `arguments`; any left over are dropped
    EXPR_UNREAD,      // a template's default argument, from `at` on, which each call that uses it reads
    EXPR_LIST,        // braces that have met no type yet
    EXPR_UNARY,       // - ~ !
    EXPR_BINARY,      // both operands are evaluated, even for && and ||
    EXPR_CONDITIONAL, // left ? right : third, evaluating one branch
    EXPR_SELECT,      // the same for each component, evaluating both
    EXPR_ASSIGN,
    EXPR_UPDATE, // left = left `operator` right, computed in right's type
    EXPR_COMMA,
    EXPR_CALL,      // `left` is the object, or NULL
    EXPR_INTRINSIC, // likewise
} ExprKind;

struct Expr {
    ExprKind kind : 8;
    TokenKind operation : 8;
    bool gives_old_value : 1;     // a postfix ++ or --
    bool is_coherent : 1;         // a heap's element that goes to a globallycoherent variable
    bool is_reorder_coherent : 1; // likewise
    uint16_t depth;
    const Token *at;
    const Type *type;
    Expr *left, *right, *third;
    ExprVec arguments; // an intrinsic has one for each parameter of its signature, NULL where absent
    union {
        Constant constant;
        const char *string;
        Scope *scope;       // of EXPR_UNREAD
        Variable *variable; // also the field of EXPR_MEMBER
        uint8_t components[MAX_COMPONENTS];
        Function *function;
        const struct IntrinsicUse *use;
        const uint32_t *first_leaves; // of each argument of EXPR_COMPOSE, if it has several
    };
};

typedef enum StatementKind {
    STATEMENT_BLOCK,
    STATEMENT_EXPRESSION,
    STATEMENT_DECLARATION,
    STATEMENT_IF,
    STATEMENT_LOOP,    // for and while
    STATEMENT_DO_LOOP, // tests after the body
    STATEMENT_SWITCH,
    STATEMENT_CASE, // without an expression, `default`
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_DISCARD,
} StatementKind;

struct Statement {
    StatementKind kind;
    bool has_break, has_continue; // one that leads out of, or around, this loop or switch
    bool can_complete;            // control may reach what follows it
    bool bounds_scope;            // a `for` loop's first declaration, or the loop whose end ends that scope
    const Token *at;
    const Attribute *attributes;
    Expr *expression; // the value or the condition, or NULL
    Expr *step;       // of a loop, or NULL
    Variable *variable;
    Statement *body; // a block's first statement
    Statement *otherwise;
    Statement *next; // in its block
};

typedef enum Storage {
    STORAGE_LOCAL,
    STORAGE_PARAMETER,
    STORAGE_FIELD,
    STORAGE_STATIC,
    STORAGE_GROUPSHARED,
    STORAGE_UNIFORM, // resources, and members of a cbuffer or of $Globals
} Storage;

typedef struct RegisterNote {
    const Token *at;
    const Name *profile;    // or NULL
    char letter;            // b, t, u, s or c; 0 if only the space is given
    uint32_t number, space; // or UNSET
    const struct RegisterNote *next;
} RegisterNote;

// A cbuffer or tbuffer block.
typedef struct BufferBlock {
    const Name *name;
    const Token *at;
    bool is_texture_buffer;
    const Attribute *attributes;
    const RegisterNote *registers;
} BufferBlock;

struct Variable {
    const Name *name; // NULL if it has none
    const Token *at;
    const Type *type;
    Storage storage;
    Qualifiers qualifiers;
    const Attribute *attributes;
    const Token *semantic;
    const RegisterNote *registers;
    uint32_t pack_offset; // in bytes, or UNSET
    Expr *initializer;    // or a parameter's default
    const BufferBlock *block;
    const Scope *scope;
    const Function *function; // of a local variable or a parameter
    uint32_t index;           // among its function's variables, or among the globals
    bool is_modified;         // after its initialization
    bool is_writable_uniform; // if it is modified, each thread has a copy
    bool is_used;             // named anywhere
    bool needs_reference;     // a parameter that an intrinsic must find in the caller's own memory
    bool is_mesh_payload;     // a groupshared variable that is given to DispatchMesh
    bool may_be_jumped;       // declared in a switch, so that its initializer may not have run
    bool is_loop_variable;    // before HLSL 2021
    bool is_in_function;      // a static that is initialized where it is declared
    bool initializer_calls;   // a static's initializer has effects, which count even if it is unused

    // Of a field:
    uint32_t slot;
    uint32_t packed_offset; // in a raw buffer
    uint32_t first_leaf;
    uint8_t bit_offset, bit_width; // a width of 0 means that it is no bit-field
    bool is_base_class;
    bool is_anonymous; // a struct without a name, whose members count as this one's
    uint32_t payload_access;
    bool has_payload_access; // read() or write() is there, even if empty
};

struct Record {
    const Name *name; // NULL if it has none
    const Token *at;
    const Type *type;
    Scope *scope;
    const Attribute *attributes;
    VariableVec fields; // the base class comes first
    VariableVec slots;  // what is stored: bit-fields that share a word are there once
    Vec(Constant) enumerators;
    uint64_t leaf_count, size, alignment;
    uint32_t nesting, nested_fields;
    bool is_word_closed;   // by a bit-field of no width
    bool is_unsigned_in_c; // an enum of no given type and no negative values. It computes as an int all the
                           // same
    bool has_objects, has_numbers, has_long_vectors, has_spirv_types, is_complete, is_being_defined,
        is_scoped, is_class, is_interface, is_subobject;
    Template *template; // that it is an instance of
    TemplateArguments arguments;
};

struct Function {
    const Name *name;
    const Token *at;
    const Attribute *attributes;
    Qualifiers qualifiers;
    Variable *result; // the return type, with its semantic
    VariableVec parameters;
    Statement *body;
    uint32_t variable_count, return_count;
    const Record *owner; // of a method
    bool has_this, is_const, is_conversion, is_called, changes_object;

    Scope *scope;            // where its body looks names up
    const Token *body_start; // the opening brace, or NULL if it is only declared
    bool is_lazy;            // part of a template, so its body is read only once it is called
    const Token *first_use;
    Template *template; // that it is an instance of
    TemplateArguments arguments;
    uint32_t instantiation_depth;
};

// What the source may use.
typedef struct Language {
    uint32_t version; // 2016, 2017, 2018, 2021, or 2029 for 202x
    uint32_t shader_model;
    bool has_16bit_types, is_vulkan, has_writable_uniforms;
} Language;

enum { HLSL_2017 = 2017, HLSL_2018 = 2018, HLSL_2021 = 2021, HLSL_202X = 2029 };

// A whole source, checked.
typedef struct Unit {
    Arena *arena;
    Lexer *lexer;
    Language language;
    Arena *nodes; // for expressions and statements, which no later declaration changes; it may be `arena`
    Types types;
    VariableVec globals; // all that outlives a call, in order of declaration
    Vec(const BufferBlock *) blocks;
    WordVec block_positions;                    // for each block, the number of globals before it
    VariableVec eager_statics;                  // those whose initializers have effects
    FunctionVec functions;                      // all but methods and templates
    const char *root_signature, *binding_table; // from the macros that the options name, or NULL
    Map typedef_attributes; // of SPIR-V's types, by type: what their typedefs ask of the device
} Unit;

const Attribute *find_attribute(const Attribute *list, AttributeKind kind);
uint32_t attribute_number(const Attribute *list, AttributeKind kind, uint32_t index, uint32_t otherwise);
const char *attribute_string(const Attribute *list, AttributeKind kind); // or NULL

bool has_spirv_decorations(const Attribute *list);
const char *attribute_spelling(AttributeKind kind);
const char *string_of(const Expr *expr); // a literal's or a string variable's text; or NULL

// The names of the namespaces and structs around `scope`, outermost first.
StringVec scope_path(Arena *arena, const Scope *scope);

// Gives the leaf `index` of an expression that is known at compile time.
bool evaluate_leaf(const Expr *expr, uint64_t index, Constant *result);
