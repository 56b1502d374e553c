// Upgrades DXIL's arithmetic.
#include "ir/normalize/reader.h"

#include <float.h>
#include <math.h>

#define BINARY(Name, left, right) build_binary(module, LLVM##Name, left, right)

enum { BYTES = 4 };

static LLVMValueRef call_intrinsic(DxilReader *reader, const char *name) {
    Module *module = reader->module;
    LLVMValueRef operands[3];
    unsigned count = LLVMGetNumArgOperands(reader->call) - 1;
    for (unsigned i = 0; i < count; i++)
        operands[i] = dxil_operand(reader, i);
    LLVMTypeRef type = LLVMTypeOf(dxil_operand(reader, 0));
    LLVMValueRef result =
        build_intrinsic_array(module, arena_printf(module->arena, "llvm.%s", name), type, operands, count);
    return is_float_type(type)
               ? result
               : LLVMBuildIntCast2(module->builder, result, LLVMTypeOf(reader->call), false, "");
}

static LLVMValueRef classify(Module *module, DxOp op, LLVMValueRef x) {
    LLVMTypeRef type = LLVMTypeOf(x);
    if (op == DXOP_IS_NAN)
        return LLVMBuildFCmp(module->builder, LLVMRealUNO, x, x, "");
    LLVMValueRef magnitude = build_intrinsic(module, "llvm.fabs", type, x);
    LLVMValueRef result = LLVMBuildFCmp(module->builder, op == DXOP_IS_INF ? LLVMRealOEQ : LLVMRealOLT,
                                        magnitude, const_float(type, INFINITY), "");
    if (op != DXOP_IS_NORMAL)
        return result;
    return BINARY(And, result,
                  LLVMBuildFCmp(module->builder, LLVMRealOGE, magnitude,
                                const_float(type, type == module->f16 ? 0x1p-14 : FLT_MIN), ""));
}

// DXIL counts from the top bit.
static LLVMValueRef find_high_bit(Module *module, Op op, LLVMValueRef x) {
    LLVMValueRef position = build_op(module, op, module->i32, x), none = const_i32(module, UINT32_MAX);
    return LLVMBuildSelect(module->builder, LLVMBuildICmp(module->builder, LLVMIntEQ, position, none, ""),
                           none, BINARY(Sub, const_i32(module, component_bits(LLVMTypeOf(x)) - 1), position),
                           "");
}

// The operands are a width, an offset, the value, and for an insertion what it goes into.
static LLVMValueRef bit_field(DxilReader *reader, DxOp op) {
    Module *module = reader->module;
    LLVMTypeRef type = LLVMTypeOf(reader->call);
    LLVMValueRef one = const_int(type, 1), last = const_int(type, component_bits(type) - 1),
                 value = dxil_operand(reader, 2);
    LLVMValueRef top = BINARY(Shl, one, BINARY(And, dxil_operand(reader, 0), last)),
                 mask = BINARY(Sub, top, one);
    LLVMValueRef offset = BINARY(And, dxil_operand(reader, 1), last);
    if (op == DXOP_INSERT_BIT_FIELD) {
        LLVMValueRef kept = BINARY(And, dxil_operand(reader, 3),
                                   LLVMBuildNot(module->builder, BINARY(Shl, mask, offset), ""));
        return BINARY(Or, kept, BINARY(Shl, BINARY(And, value, mask), offset));
    }
    if (op == DXOP_UNSIGNED_BIT_FIELD)
        return BINARY(And, BINARY(LShr, value, offset), mask);
    LLVMValueRef sign = BINARY(LShr, top, one);
    return BINARY(Sub, BINARY(Xor, BINARY(And, BINARY(AShr, value, offset), mask), sign), sign);
}

static LLVMValueRef unpack(DxilReader *reader) {
    Module *module = reader->module;
    LLVMValueRef bytes[BYTES], top = const_i32(module, 24);
    for (unsigned i = 0; i < BYTES; i++) {
        LLVMValueRef raised = BINARY(Shl, dxil_operand(reader, 1), const_i32(module, 24 - 8 * i));
        bytes[i] = constant_operand(reader, 0) ? BINARY(AShr, raised, top) : BINARY(LShr, raised, top);
    }
    return build_vector(module, bytes, BYTES);
}

static LLVMValueRef pack(DxilReader *reader) {
    enum { TRUNCATES, CLAMPS_UNSIGNED, CLAMPS_SIGNED };
    Module *module = reader->module;
    uint32_t mode = constant_operand(reader, 0), least = mode == CLAMPS_SIGNED ? (uint32_t)INT8_MIN : 0;
    LLVMValueRef packed = NULL;
    for (unsigned i = 0; i < BYTES; i++) {
        LLVMValueRef byte =
            LLVMBuildIntCast2(module->builder, dxil_operand(reader, i + 1), module->i32, true, "");
        if (mode != TRUNCATES) {
            byte = build_intrinsic(module, "llvm.smax", module->i32, byte, const_i32(module, least));
            byte =
                build_intrinsic(module, "llvm.smin", module->i32, byte, const_i32(module, least + UINT8_MAX));
        }
        byte = BINARY(Shl, BINARY(And, byte, const_i32(module, UINT8_MAX)), const_i32(module, 8 * i));
        packed = packed ? BINARY(Or, packed, byte) : byte;
    }
    return packed;
}

// Returns NULL for another operation.
static LLVMValueRef build_scalar(DxilReader *reader, DxOp op) {
    Module *module = reader->module;
    LLVMTypeRef type = LLVMTypeOf(reader->call);
    for (const IntrinsicOp *row = dxil_intrinsics; row->name; row++)
        if (row->op == op)
            return call_intrinsic(reader, row->name);
    switch (op) {
    case DXOP_IS_NAN:
    case DXOP_IS_INF:
    case DXOP_IS_FINITE:
    case DXOP_IS_NORMAL: return classify(module, op, dxil_operand(reader, 0));
    case DXOP_FIRST_BIT_HIGH: return find_high_bit(module, OP_FIRST_BIT_HIGH, dxil_operand(reader, 0));
    case DXOP_FIRST_BIT_SIGNED: return find_high_bit(module, OP_FIRST_BIT_SIGNED, dxil_operand(reader, 0));
    case DXOP_SMAD:
    case DXOP_UMAD:
        return BINARY(Add, BINARY(Mul, dxil_operand(reader, 0), dxil_operand(reader, 1)),
                      dxil_operand(reader, 2));
    case DXOP_SIGNED_BIT_FIELD:
    case DXOP_UNSIGNED_BIT_FIELD:
    case DXOP_INSERT_BIT_FIELD: return bit_field(reader, op);
    case DXOP_DOT2:
    case DXOP_DOT3:
    case DXOP_DOT4: {
        unsigned count = op - DXOP_DOT2 + 2;
        return build_op(module, OP_DOT, type, vector_operand(reader, 0, count),
                        vector_operand(reader, count, count));
    }
    case DXOP_DOT2_ADD:
        return build_op(module, OP_DOT2_ADD, type, vector_operand(reader, 1, 2), vector_operand(reader, 3, 2),
                        dxil_operand(reader, 0));
    case DXOP_DOT4_ADD_I8:
    case DXOP_DOT4_ADD_U8:
        return build_op(module, op == DXOP_DOT4_ADD_I8 ? OP_DOT4_ADD_I8 : OP_DOT4_ADD_U8, type,
                        dxil_operand(reader, 1), dxil_operand(reader, 2), dxil_operand(reader, 0));
    case DXOP_MAKE_DOUBLE: return LLVMBuildBitCast(module->builder, vector_operand(reader, 0, 2), type, "");
    case DXOP_PACK: return pack(reader);
    default: return NULL;
    }
}

bool upgrade_math_op(DxilReader *reader, DxOp op) {
    Module *module = reader->module;
    switch (op) {
    case DXOP_UNPACK: replace_members(reader, 0, unpack(reader)); return true;
    case DXOP_SPLIT_DOUBLE:
        replace_members(
            reader, 0,
            LLVMBuildBitCast(module->builder, dxil_operand(reader, 0), vector_of(module->i32, 2), ""));
        return true;
    case DXOP_ADD_WITH_CARRY: {
        LLVMValueRef sum = BINARY(Add, dxil_operand(reader, 0), dxil_operand(reader, 1));
        replace_members(reader, 0, sum);
        replace_members(reader, 1,
                        LLVMBuildICmp(module->builder, LLVMIntULT, sum, dxil_operand(reader, 0), ""));
        return true;
    }
    default: {
        LLVMValueRef result = build_scalar(reader, op);
        return result && replace_call(reader, result);
    }
    }
}
