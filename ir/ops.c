#include "ir/ops.h"

#include "ir/build.h"
#include "ir/inline_spirv.h"
#include "ir/llvm_shim.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define BIT(stage) (1U << STAGE_##stage)

// The short names that ops.def uses.
enum {
    PURE = EFFECT_PURE,
    READS = EFFECT_READS,
    READS_RESOURCE = EFFECT_READS_RESOURCE,
    WRITES = EFFECT_WRITES,
    SYNCS = EFFECT_SYNCS,
    CONVERGENT = EFFECT_CONVERGENT,
    WAVE = EFFECT_WAVE,
};
enum {
    ANY = BIT(COUNT) - 1,
    EXPORTED = BIT(LIBRARY), // any stage may call an exported function
    PIXEL = BIT(PIXEL) | EXPORTED,
    GEOMETRY = BIT(GEOMETRY),
    HULL = BIT(HULL),
    MESH = BIT(MESH),
    AMPLIFICATION = BIT(AMPLIFICATION),
    NODE = BIT(NODE) | EXPORTED,
    GROUPS = BIT(COMPUTE) | MESH | AMPLIFICATION | NODE,
    RAY_GENERATION = BIT(RAY_GENERATION) | EXPORTED,
    TRACERS = RAY_GENERATION | BIT(CLOSEST_HIT) | BIT(MISS),
    DERIVATIVES = PIXEL | GROUPS,
    RAYS = BIT(RAY_GENERATION) | BIT(INTERSECTION) | BIT(ANY_HIT) | BIT(CLOSEST_HIT) | BIT(MISS) |
           BIT(CALLABLE) | EXPORTED,
};

#define OP(enumerator, name, family, result, operands, effects, stages, opcode) \
    [OP_##enumerator] = {#name, result, operands, FAMILY_##family, (Effects)(effects), stages, opcode},
static const OpInfo OPS[OP_COUNT] = {
    [OP_NONE] = {"none", "v", ""},
#include "ir/ops.def"
};
#undef OP

const LLVMAtomicRMWBinOp ATOMIC_INSTRUCTIONS[] = {
    [ATOMIC_ADD] = LLVMAtomicRMWBinOpAdd,       [ATOMIC_AND] = LLVMAtomicRMWBinOpAnd,
    [ATOMIC_OR] = LLVMAtomicRMWBinOpOr,         [ATOMIC_XOR] = LLVMAtomicRMWBinOpXor,
    [ATOMIC_SMIN] = LLVMAtomicRMWBinOpMin,      [ATOMIC_SMAX] = LLVMAtomicRMWBinOpMax,
    [ATOMIC_UMIN] = LLVMAtomicRMWBinOpUMin,     [ATOMIC_UMAX] = LLVMAtomicRMWBinOpUMax,
    [ATOMIC_EXCHANGE] = LLVMAtomicRMWBinOpXchg,
};

static const char PREFIX[] = "kiln.";
enum { PREFIX_LENGTH = sizeof PREFIX - 1, INLINE_OPERANDS = 16 };

const OpInfo *op_info(Op op) {
    assert(op < OP_COUNT);
    return &OPS[op];
}

bool op_is(Op op, uint32_t families) {
    return OPS[op].family & families;
}

static Op op_named(const char *name, size_t length) {
    for (Op op = OP_NONE + 1; op < OP_COUNT; op++)
        if (OPS[op].name[0] == name[0] && strncmp(OPS[op].name, name, length) == 0 && !OPS[op].name[length])
            return op;
    return OP_NONE;
}

Op op_of_function(Module *module, LLVMValueRef function) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(function, &length);
    if (length <= PREFIX_LENGTH || memcmp(name, PREFIX, PREFIX_LENGTH) != 0)
        return OP_NONE;
    Op op = (Op)keymap_get_number(&module->ops_by_name, name, length);
    if (!op) {
        op = op_named(name + PREFIX_LENGTH, strcspn(name + PREFIX_LENGTH, "."));
        keymap_put_number(module->arena, &module->ops_by_name, name, length, op);
    }
    return op;
}

Op op_of(Module *module, LLVMValueRef value) {
    LLVMValueRef function = called_function(value);
    return function ? op_of_function(module, function) : OP_NONE;
}

static void append_type_suffix(Module *module, Bytes *name, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        bytes_printf(module->arena, name, "v%u", LLVMGetVectorSize(type));
        append_type_suffix(module, name, LLVMGetElementType(type));
        break;
    case LLVMArrayTypeKind:
        bytes_printf(module->arena, name, "a%u", LLVMGetArrayLength(type));
        append_type_suffix(module, name, LLVMGetElementType(type));
        break;
    case LLVMStructTypeKind:
        bytes_append_text(module->arena, name, "s");
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            append_type_suffix(module, name, LLVMStructGetTypeAtIndex(type, i));
        break;
    case LLVMTargetExtTypeKind: bytes_printf(module->arena, name, "t%d", (int)spirv_type_index(type)); break;
    case LLVMPointerTypeKind:
        bytes_printf(module->arena, name, "p%u", LLVMGetPointerAddressSpace(type));
        break;
    default: bytes_printf(module->arena, name, "%c%u", is_float_type(type) ? 'f' : 'i', component_bits(type));
    }
}

static const char *op_function_name(Module *module, Op op, LLVMTypeRef result) {
    const uintptr_t key[] = {op, (uintptr_t)result};
    const char *known = keymap_get(&module->op_function_names, key, sizeof key);
    if (known)
        return known;
    Bytes name = {0};
    bytes_printf(module->arena, &name, "%s%s", PREFIX, OPS[op].name);
    if (result != module->void_type && result != module->handle_type) {
        bytes_append_text(module->arena, &name, ".");
        append_type_suffix(module, &name, result);
    }
    keymap_put(module->arena, &module->op_function_names, key, sizeof key, name.items);
    return name.items;
}

void set_op_attributes(LLVMValueRef function, Op op) {
    Effects effects = OPS[op].effects;
    HiddenAccess access = effects & EFFECT_SYNCS                             ? HIDDEN_AND_VISIBLE
                          : effects & EFFECT_WRITES                          ? HIDDEN_READ_WRITE
                          : effects & (EFFECT_READS | EFFECT_READS_RESOURCE) ? HIDDEN_READ
                                                                             : HIDDEN_NONE;
    // Arithmetic and launch values are safe to compute early. An index may be guarded by its branch.
    bool is_speculatable = effects == EFFECT_PURE && op_is(op, FAMILIES_OF_MATH | FAMILY_LAUNCH);
    llvm_describe_operation(function, access, effects & EFFECT_CONVERGENT, is_speculatable);
}

LLVMValueRef build_op_array(Module *module, Op op, LLVMTypeRef result, const LLVMValueRef *operands,
                            unsigned count) {
    result = result ? result : module->void_type;
    LLVMTypeRef type = LLVMFunctionType(result, NULL, 0, true);
    const char *name = op_function_name(module, op, result);
    LLVMValueRef function = LLVMGetNamedFunction(module->llvm, name);
    if (!function) {
        function = LLVMAddFunction(module->llvm, name, type);
        set_op_attributes(function, op);
    }
    LLVMValueRef few[INLINE_OPERANDS];
    LLVMValueRef *arguments =
        count <= INLINE_OPERANDS ? few : arena_array(module->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = operands[i] ? operands[i] : LLVMConstStructInContext(module->context, NULL, 0, false);
    return with_fast_math(module, LLVMBuildCall2(module->builder, type, function, arguments, count, ""));
}

LLVMValueRef build_handle(Module *module, uint32_t resource, LLVMValueRef index) {
    return build_op(module, OP_HANDLE, module->handle_type, const_i32(module, resource),
                    index ? index : const_i32(module, 0), const_int(module->i1, false));
}

unsigned op_operand_count(LLVMValueRef call) {
    return LLVMGetNumArgOperands(call);
}

#define has_operand(call, index) ((int)(index) < LLVMGetNumOperands(call) - (LLVMIsACallInst(call) != NULL))

LLVMValueRef op_operand(LLVMValueRef call, unsigned index) {
    assert(has_operand(call, index));
    LLVMValueRef operand = LLVMGetOperand(call, index);
    LLVMTypeRef type = LLVMTypeOf(operand);
    bool is_absent = LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 0;
    return is_absent ? NULL : operand;
}

uint32_t op_constant(LLVMValueRef call, unsigned index) {
    assert(has_operand(call, index));
    LLVMValueRef operand = LLVMGetOperand(call, index);
    return LLVMIsAConstantInt(operand) ? (uint32_t)LLVMConstIntGetZExtValue(operand) : 0;
}

Resource *handle_resource(Module *module, LLVMValueRef handle) {
    if (!handle || op_of(module, handle) != OP_HANDLE)
        return NULL;
    assert(op_constant(handle, HANDLE_RESOURCE) < module->interface.resources.count);
    return &module->interface.resources.items[op_constant(handle, HANDLE_RESOURCE)];
}

bool module_uses_any(Module *module, uint32_t families) {
    each_function(function, module->llvm)
        if (LLVMGetFirstUse(function) && op_is(op_of_function(module, function), families))
            return true;
    return false;
}

bool module_uses(Module *module, Op op) {
    each_function(function, module->llvm)
        if (LLVMGetFirstUse(function) && op_of_function(module, function) == op)
            return true;
    return false;
}

ValueVec calls_to(Module *module, Op op) {
    ValueVec calls = {0};
    if (!module_uses(module, op))
        return calls;
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if (op_of(module, instruction) == op)
                vec_push(module->arena, &calls, instruction);
    return calls;
}

unsigned buffer_path_start(Op op) {
    if (op == OP_SPIRV_REFERENCE)
        return SPIRV_REFERENCE_PATH;
    assert(op_is(op, FAMILY_PATH));
    return op == OP_BUFFER_LOAD    ? BUFFER_LOAD_PATH
           : op == OP_BUFFER_STORE ? BUFFER_STORE_PATH
                                   : BUFFER_ATOMIC_PATH;
}

LLVMValueRef reduction_identity(Reduction reduction, LLVMTypeRef type) {
    uint64_t sign_bit = (uint64_t)1 << (component_bits(type) - 1);
    if (is_float_type(type))
        return const_float(type, reduction == REDUCE_MIN       ? INFINITY
                                 : reduction == REDUCE_MAX     ? -INFINITY
                                 : reduction == REDUCE_PRODUCT ? 1.0
                                                               : 0.0);
    switch (reduction) {
    case REDUCE_PRODUCT: return const_int(type, 1);
    case REDUCE_MIN: return const_int(type, sign_bit - 1);
    case REDUCE_MAX: return const_int(type, sign_bit);
    case REDUCE_UMIN:
    case REDUCE_AND: return LLVMConstAllOnes(type);
    default: return LLVMConstNull(type);
    }
}
