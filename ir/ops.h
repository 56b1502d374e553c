// The kiln.* operations: their table, and how to build and recognize calls to them.
#pragma once

#include "ir/module.h"
#include "ir/operands.h"

#define OP(enumerator, ...) OP_##enumerator,
typedef enum Op {
    OP_NONE,
#include "ir/ops.def"
    OP_COUNT
} Op;
#undef OP

typedef enum Effects {
    EFFECT_PURE = 0,
    EFFECT_READS = 1,          // resources or other state that no pointer reaches
    EFFECT_READS_RESOURCE = 2, // the same, but pure where nothing can write the resource
    EFFECT_WRITES = 4,
    EFFECT_SYNCS = 8, // orders all memory
    EFFECT_CONVERGENT = 16,
    EFFECT_WAVE = EFFECT_WRITES | EFFECT_CONVERGENT, // never merged: the active lanes may differ
} Effects;

// Each operation is of one family.
typedef enum Family {
    FAMILY_NONE = 0,
    FAMILY_MARKER = 1 << 0,
    FAMILY_CALL = 1 << 1,
    FAMILY_INLINE_SPIRV = 1 << 2,
    FAMILY_FLOAT_MATH = 1 << 3, // rounds as the entry point's float modes say
    FAMILY_DIVISION = 1 << 4,
    FAMILY_BIT_MATH = 1 << 5, // moves, packs or counts
    FAMILY_LAUNCH = 1 << 6,
    FAMILY_HANDLE = 1 << 7,
    FAMILY_PATH = 1 << 8,    // reaches into a buffer by member path
    FAMILY_RAW = 1 << 9,     // the same by address
    FAMILY_BUFFER = 1 << 10, // about a buffer as a whole
    FAMILY_ADDRESS = 1 << 11,
    FAMILY_SAMPLING = 1 << 12,
    FAMILY_TEXTURE = 1 << 13, // needs no sampler
    FAMILY_FEEDBACK = 1 << 14,
    FAMILY_LANE = 1 << 15, // about the wave, whichever lanes are active
    FAMILY_WAVE = 1 << 16,
    FAMILY_QUAD = 1 << 17,
    FAMILY_STAGE_IO = 1 << 18,
    FAMILY_DERIVATIVE = 1 << 19,
    FAMILY_RASTER = 1 << 20,
    FAMILY_RAY = 1 << 21,
    FAMILY_QUERY = 1 << 22,
    FAMILY_SCOPED_BARRIER = 1 << 28,
    FAMILY_NODE = 1 << 29,
    FAMILY_HIT = 1 << 30,

    FAMILIES_OF_MATH = FAMILY_FLOAT_MATH | FAMILY_DIVISION | FAMILY_BIT_MATH,
    FAMILIES_OF_BUFFERS = FAMILY_PATH | FAMILY_RAW | FAMILY_BUFFER,
    FAMILIES_OF_WAVES = FAMILY_LANE | FAMILY_WAVE | FAMILY_QUAD,
} Family;

typedef struct OpInfo {
    const char *name, *result, *operands;
    Family family;
    Effects effects;
    uint32_t stages; // a bit for each Stage
    uint32_t dxil_opcode;
} OpInfo;

enum { // as in DXIL
    BARRIER_SYNC = 1,
    BARRIER_DEVICE_MEMORY = 2,
    BARRIER_DEVICE_MEMORY_IN_GROUP = 4,
    BARRIER_GROUP_MEMORY = 8,
    BARRIER_ALL_DEVICES = 16, // widens BARRIER_DEVICE_MEMORY to the host; only for targets with pointers
};

// The arguments of HLSL's Barrier, as in DXIL.
enum {
    MEMORY_UAV = 1,
    MEMORY_GROUP_SHARED = 2,
    MEMORY_NODE_INPUT = 4,
    MEMORY_NODE_OUTPUT = 8,
    MEMORY_OF_NODES = MEMORY_NODE_INPUT | MEMORY_NODE_OUTPUT,
    MEMORY_ALL = 15, // whichever of them the stage has
};
enum {
    SEMANTIC_GROUP_SYNC = 1,
    SEMANTIC_GROUP_SCOPE = 2,
    SEMANTIC_DEVICE_SCOPE = 4,
    SEMANTIC_REORDER_SCOPE = 8,
    SEMANTICS_OF_GROUPS = SEMANTIC_GROUP_SYNC | SEMANTIC_GROUP_SCOPE,
};

typedef enum Atomic { // as in DXIL, up to EXCHANGE; each gives the old value
    ATOMIC_ADD,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SMIN,
    ATOMIC_SMAX,
    ATOMIC_UMIN,
    ATOMIC_UMAX,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
} Atomic;

extern const LLVMAtomicRMWBinOp ATOMIC_INSTRUCTIONS[ATOMIC_COMPARE_EXCHANGE];

static inline bool is_exchange(Atomic atomic) { // and so for floats too
    return atomic == ATOMIC_EXCHANGE || atomic == ATOMIC_COMPARE_EXCHANGE;
}

typedef enum Reduction { // MIN and MAX are for floats and signed integers
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_UMIN,
    REDUCE_UMAX,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
} Reduction;

typedef enum RayValue {
    RAY_LAUNCH_ID,   // <3 x i32>
    RAY_LAUNCH_SIZE, // <3 x i32>
    RAY_WORLD_ORIGIN,
    RAY_WORLD_DIRECTION,
    RAY_OBJECT_ORIGIN,
    RAY_OBJECT_DIRECTION,
    RAY_T_MIN,
    RAY_T_CURRENT,
    RAY_FLAGS,
    RAY_INSTANCE_INDEX,
    RAY_INSTANCE_ID,
    RAY_GEOMETRY_INDEX,
    RAY_PRIMITIVE_INDEX,
    RAY_OBJECT_TO_WORLD, // the 4x3 matrix, [4 x <3 x float>]
    RAY_WORLD_TO_OBJECT,
    RAY_HIT_KIND,
    // For queries only:
    RAY_STATUS, // CommittedStatus or CandidateType
    RAY_BARYCENTRICS,
    RAY_FRONT_FACE,            // i1
    RAY_PROCEDURAL_NON_OPAQUE, // i1
    RAY_HIT_GROUP_OFFSET,
    RAY_VALUE_COUNT
} RayValue;

typedef enum HitValue { // in the order of DXIL's opcodes; each has the type of the RayValue of its name
    HIT_IS_MISS,
    HIT_IS_HIT,
    HIT_IS_NOP,
    HIT_FLAGS,
    HIT_T_MIN,
    HIT_T_CURRENT,
    HIT_WORLD_ORIGIN,
    HIT_WORLD_DIRECTION,
    HIT_OBJECT_ORIGIN,
    HIT_OBJECT_DIRECTION,
    HIT_OBJECT_TO_WORLD,
    HIT_WORLD_TO_OBJECT,
    HIT_GEOMETRY_INDEX,
    HIT_INSTANCE_INDEX,
    HIT_INSTANCE_ID,
    HIT_PRIMITIVE_INDEX,
    HIT_HIT_KIND,
    HIT_TABLE_INDEX,
    HIT_VALUE_COUNT
} HitValue;

// A path into a work graph's records starts with their ticket, and then the index of one of them.
enum { RECORD_PATH_PREFIX = 2 };

const OpInfo *op_info(Op op);
bool op_is(Op op, uint32_t families); // of any of them; OP_NONE is of none

// OP_NONE for any value that is not a call to a kiln.* function.
Op op_of(Module *module, LLVMValueRef value);
Op op_of_function(Module *module, LLVMValueRef function);

// Builds a call with the module's builder. A NULL result type is void; a NULL operand is absent.
// Operations with a floating-point result get the module's current fast-math flags.
LLVMValueRef build_op_array(Module *module, Op op, LLVMTypeRef result, const LLVMValueRef *operands,
                            unsigned count);
#define build_op(module, op, result, ...) build_op_array(module, op, result, VALUE_LIST(__VA_ARGS__))
#define build_nullary_op(module, op, result) build_op_array(module, op, result, NULL, 0)

// Gives a declaration of `op` the attributes that follow from its effects.
void set_op_attributes(LLVMValueRef function, Op op);

LLVMValueRef build_handle(Module *module, uint32_t resource, LLVMValueRef index); // NULL for index 0

unsigned op_operand_count(LLVMValueRef call);
LLVMValueRef op_operand(LLVMValueRef call, unsigned index); // NULL if absent
uint32_t op_constant(LLVMValueRef call, unsigned index);
unsigned buffer_path_start(Op op); // the operand of buffer_load, _store or _atomic where the path begins

// What a reduction gives for no lanes at all.
LLVMValueRef reduction_identity(Reduction reduction, LLVMTypeRef type);

// The resource behind a handle, if the handle is itself a handle operation, as all are after
// resolve_handles. Otherwise NULL.
Resource *handle_resource(Module *module, LLVMValueRef handle);

// Every call to `op`, in program order. The list may be walked while the calls are replaced.
ValueVec calls_to(Module *module, Op op);
bool module_uses(Module *module, Op op);
bool module_uses_any(Module *module, uint32_t families);
