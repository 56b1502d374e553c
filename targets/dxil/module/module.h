// An LLVM 3.7 module in memory, with typed pointers: as much of it as DXIL uses.
#pragma once

#include "formats/dxil/opcodes.h"
#include "ir/module.h"

typedef enum DxTypeKind {
    DX_VOID,
    DX_INTEGER,
    DX_FLOAT,
    DX_POINTER,
    DX_ARRAY,
    DX_VECTOR,
    DX_STRUCT,
    DX_SIGNATURE,
    DX_METADATA,
} DxTypeKind;

// A position in the bitcode's tables, valid during the writing whose number is `epoch`.
typedef struct DxSlot {
    uint32_t id, epoch;
} DxSlot;

// Equal types are the same object.
typedef struct DxType {
    DxTypeKind kind;
    uint32_t size;           // bits, elements or address space
    struct DxType *element;  // or the return type
    struct DxType **members; // or parameters; there are `size` of them
    const char *name;
    struct DxValue *undef;
    DxSlot slot;
} DxType;

typedef enum DxKind {
    // Constants
    DX_SCALAR, // `bits` is the value, zero-extended
    DX_UNDEF,
    DX_ZERO,
    DX_AGGREGATE,
    DX_CONSTANT_CAST, // of a pointer
    DX_CONSTANT_GEP,
    // Symbols
    DX_GLOBAL, // the operand, if any, is the initializer
    DX_FUNCTION,
    DX_ARGUMENT,
    DX_WRAPPED_NODE, // `node` as an argument
    // Instructions. `bits` is the operator, predicate, index, alignment or opcode.
    DX_BINARY,
    DX_COMPARE,
    DX_CAST,
    DX_SELECT,
    DX_EXTRACT_VALUE,
    DX_EXTRACT_ELEMENT,
    DX_INSERT_ELEMENT,
    DX_GEP,
    DX_PHI,
    DX_ALLOCA,
    DX_LOAD,
    DX_NOTE,  // for the debug module, where it becomes a call
    DX_CALL,  // of `callee`
    DX_STORE, // address, value
    DX_ATOMIC,
    DX_COMPARE_EXCHANGE,
    DX_BRANCH,
    DX_SWITCH,
    DX_RETURN,
    DX_UNREACHABLE,
} DxKind;

// Operators, numbered as in the bitcode. Floats use ADD, SUB, MUL and SDIV.
enum {
    DX_ADD,
    DX_SUB,
    DX_MUL,
    DX_UDIV,
    DX_SDIV,
    DX_UREM,
    DX_SREM,
    DX_SHL,
    DX_LSHR,
    DX_ASHR,
    DX_AND,
    DX_OR,
    DX_XOR
};
enum {
    DX_TRUNC,
    DX_ZEXT,
    DX_SEXT,
    DX_FPTOUI,
    DX_FPTOSI,
    DX_UITOFP,
    DX_SITOFP,
    DX_FPTRUNC,
    DX_FPEXT,
    DX_BITCAST = 11
};

typedef enum DxAttachment {
    DX_ATTACH_NONE,
    DX_ATTACH_PRECISE,
    DX_ATTACH_HINT,
    DX_ATTACH_LOOP,
    DX_ATTACH_NON_UNIFORM,
    DX_ATTACH_LAYOUT
} DxAttachment;

enum { DX_SHARED_SPACE = 3, DX_RECORD_SPACE = 6 };

typedef struct DxBlock {
    Vec(struct DxValue *) instructions;
    uint32_t index;
    uint32_t tree_entry, tree_exit; // the span of the dominator tree's walk that lies under this block
} DxBlock;

typedef struct DxPlace {
    uint32_t line, column;
    struct DxNode *scope, *inlined_at;
} DxPlace;

// What some bits of a variable hold from here on; or, with a layout, the array that they lie in.
typedef struct DxNote {
    LLVMMetadataRef variable, location;
    struct DxValue *value;
    uint32_t first_bit, bit_count;
    struct DxNode *layout;
} DxNote;

typedef struct DxValue {
    DxKind kind;
    bool is_fast, is_live, is_volatile;
    uint8_t attachment_kind; // a DxAttachment
    DxType *type;
    uint64_t bits;
    uint32_t operand_count;
    struct DxValue **operands;
    union {
        DxBlock **targets; // of a branch or switch, or a phi's predecessors
        struct DxSymbol *callee;
        DxNote *note;
        struct DxSymbol *symbol; // of a global or function
    };
    DxBlock *block;
    struct DxNode *node;     // attached to an instruction, or wrapping any other value
    struct DxValue *same_as; // what a needless phi stands for
    const DxPlace *place;    // in a debug module
    LLVMValueRef origin;     // for messages
    DxSlot slot;
} DxValue;

// A global variable or a function.
typedef struct DxSymbol {
    DxValue value;
    const char *name;
    bool is_internal, is_constant;
    uint32_t alignment;
    DxAttributes attributes;
    StringVec settings; // the names and values of its other attributes
    Vec(DxValue *) arguments;
    Vec(DxBlock *) blocks;
} DxSymbol;

// Metadata: a string, a value, or else a list whose items may be NULL.
typedef struct DxNode {
    const char *text;
    DxValue *value;
    struct DxNode **items;
    uint32_t count;
    uint32_t record, *numbers; // of debug information: its code, and the fields whose items are NULL
    bool is_distinct;          // and then its first item is itself
    DxSlot slot;
} DxNode;

typedef Vec(DxNode *) DxNodeVec;
typedef Vec(DxValue *) DxValueVec;

typedef struct DxNamedNode {
    const char *name;
    DxNodeVec items;
} DxNamedNode;

typedef Vec(DxNamedNode) DxNamedNodes;

typedef struct DxModule {
    Arena *arena;
    bool has_native_16_bits;     // otherwise 16-bit types have minimum precision and take 4 bytes
    Vec(DxSymbol *) definitions; // and imports; other symbols are written if these or the metadata use them
    KeyMap types, structs, scalars, constants, nodes, strings, symbols;
    DxValue *small_numbers[256];
    DxType *void_type, *i1, *i8, *i16, *i32, *i64, *f16, *f32, *f64;
    uint32_t epoch;
    bool has_layouts; // of variables, attached in the debug module
} DxModule;

void dx_init_module(DxModule *module, Arena *arena);

DxType *dx_derived_type(DxModule *module, DxTypeKind kind, DxType *element, uint32_t size);
DxType *dx_signature_type(DxModule *module, DxType *result, DxType *const *parameters, uint32_t count);
// A name that another struct has gets a numeric suffix. An empty name makes a literal struct.
DxType *dx_struct_type(DxModule *module, const char *name, DxType *const *members, uint32_t count);

const char *dx_data_layout(const DxModule *module);
uint32_t dx_size_of(const DxModule *module, const DxType *type);
uint32_t dx_alignment_of(const DxModule *module, const DxType *type);

DxValue *dx_constant(DxModule *module, DxKind kind, DxType *type, DxValue *const *operands, uint32_t count);
DxValue *dx_scalar(DxModule *module, DxType *type, uint64_t bits);
DxValue *dx_real(DxModule *module, DxType *type, double value);
DxValue *dx_undef(DxModule *module, DxType *type);
DxValue *dx_zero(DxModule *module, DxType *type);
int64_t dx_signed_value(const DxValue *scalar);
double dx_real_value(const DxValue *scalar);

static inline DxValue *dx_i32(DxModule *module, uint32_t value) {
    return dx_scalar(module, module->i32, value);
}

static inline DxValue *dx_i8(DxModule *module, uint32_t value) {
    return dx_scalar(module, module->i8, value);
}

static inline DxValue *dx_bool(DxModule *module, bool value) {
    return dx_scalar(module, module->i1, value);
}

static inline bool dx_is_constant(const DxValue *value) {
    return value->kind <= DX_CONSTANT_GEP;
}

static inline bool dx_is_instruction(const DxValue *value) {
    return value->kind >= DX_BINARY;
}

DxSymbol *dx_find_symbol(const DxModule *module, const char *name);
// A name that is taken gets a numeric suffix.
DxSymbol *dx_add_global(DxModule *module, const char *name, DxType *type, uint32_t address_space);
void dx_set_initializer(DxModule *module, DxSymbol *global, DxValue *initializer);
DxSymbol *dx_add_function(DxModule *module, const char *name, DxType *signature);

DxNode *dx_text_node(DxModule *module, const char *text);
DxNode *dx_value_node(DxModule *module, DxValue *value);
DxNode *dx_number_node(DxModule *module, uint32_t value);
DxNode *dx_list_node(DxModule *module, DxNode *const *items, uint32_t count);
DxNode *dx_numbers_node(DxModule *module, const uint32_t *numbers, uint32_t count);
void dx_add_tag(DxModule *module, DxNodeVec *list, uint32_t tag, DxNode *value);
// A list that names itself first, and equals no other.
DxNode *dx_distinct_node(DxModule *module, DxNode *const *items, uint32_t count);

typedef struct DxField {
    uint32_t number;
    DxNode *node;
} DxField;

enum { DX_LOCATION_RECORD = 7, DX_LOCATION_SCOPE_FIELD = 3 };

DxNode *dx_record_node(DxModule *module, uint32_t record, const DxField *fields, uint32_t count);
// Adds named metadata, or one more item to the last that was added. A NULL item adds nothing.
void dx_add_named(DxModule *module, DxNamedNodes *metadata, const char *name, DxNode *item);

// Expands to an array and its length.
#define DX_LIST(Type, ...) (Type[]){__VA_ARGS__}, COUNT_OF(((Type[]){__VA_ARGS__}))
#define dx_node(module, ...) dx_list_node(module, DX_LIST(DxNode *, __VA_ARGS__))
#define dx_numbers(module, ...) dx_numbers_node(module, DX_LIST(uint32_t, __VA_ARGS__))

// The module's bitcode with the given metadata. Without bodies, definitions become declarations.
Bytes dx_write_bitcode(DxModule *module, const DxNamedNodes *metadata, bool with_bodies);
