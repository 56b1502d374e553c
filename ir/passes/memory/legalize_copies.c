// Rewrites memcpy, memmove and memset to loads and stores, in a loop where there are many.
//
//     before:  memcpy(%to, %from, 8)
//     after:   store (load %from[0]), %to[0]     store (load %from[1]), %to[1]
#include "ir/llvm_shim.h"
#include "ir/passes/memory/group_accesses.h"
#include "ir/values.h"

#include <string.h>

enum { MOST_UNROLLED = 64 };
enum { TARGET, SOURCE, LENGTH };

// The scalar that an array or vector of them is made of, if `pointer` leads into one.
static LLVMTypeRef scalar_at(LLVMValueRef pointer) {
    LLVMValueRef object = llvm_underlying_object(pointer);
    if (!LLVMIsAAllocaInst(object) && !LLVMIsAGlobalVariable(object))
        return NULL;
    LLVMTypeRef type =
        LLVMIsAAllocaInst(object) ? LLVMGetAllocatedType(object) : LLVMGlobalGetValueType(object);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind || is_vector_type(type))
        type = LLVMGetElementType(type);
    return component_bits(type) >= 8 ? type : NULL;
}

static uint32_t alignment_of(Module *module, LLVMValueRef call, unsigned operand) {
    LLVMAttributeRef stated = LLVMGetCallSiteEnumAttribute(
        call, operand + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    uint32_t alignment = stated ? LLVMGetEnumAttributeValue(stated) : 1;
    Address address = address_of(module, LLVMGetOperand(call, operand));
    bool is_object = LLVMIsAAllocaInst(address.root) || LLVMIsAGlobalVariable(address.root) ||
                     LLVMIsAArgument(address.root);
    return is_object && address.alignment > alignment ? address.alignment : alignment;
}

// Copying by the objects' own scalars lets them keep their type.
static LLVMTypeRef choose_unit(Module *module, LLVMValueRef call, bool is_fill) {
    LLVMValueRef length = LLVMGetOperand(call, LENGTH);
    uint64_t multiples = alignment_of(module, call, TARGET) |
                         (is_fill ? 0 : alignment_of(module, call, SOURCE)) |
                         (LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : 1);
    LLVMTypeRef scalar = scalar_at(LLVMGetOperand(call, TARGET));
    if (!scalar && !is_fill)
        scalar = scalar_at(LLVMGetOperand(call, SOURCE));
    if (scalar && multiples % type_size(module, scalar) == 0)
        return scalar;
    return multiples % 4 == 0 ? module->i32 : multiples % 2 == 0 ? module->i16 : module->i8;
}

static LLVMValueRef repeat_byte(Module *module, LLVMValueRef byte, LLVMTypeRef unit) {
    LLVMTypeRef bits = LLVMIntTypeInContext(module->context, component_bits(unit));
    LLVMValueRef repeated = LLVMBuildMul(module->builder, LLVMBuildZExt(module->builder, byte, bits, ""),
                                         const_int(bits, UINT64_MAX / 0xff), "");
    return LLVMBuildBitCast(module->builder, repeated, unit, "");
}

static LLVMValueRef unit_address(Module *module, LLVMValueRef call, unsigned operand, LLVMTypeRef unit,
                                 LLVMValueRef index) {
    return LLVMBuildGEP2(module->builder, unit, LLVMGetOperand(call, operand), &index, 1, "");
}

static LLVMValueRef read_unit(Module *module, LLVMValueRef call, LLVMTypeRef unit, LLVMValueRef index) {
    LLVMValueRef source = LLVMGetOperand(call, SOURCE);
    if (LLVMTypeOf(source) == module->i8)
        return repeat_byte(module, source, unit);
    return LLVMBuildLoad2(module->builder, unit, unit_address(module, call, SOURCE, unit, index), "");
}

static void copy_unrolled(Module *module, LLVMValueRef call, LLVMTypeRef unit, uint32_t count) {
    LLVMValueRef values[MOST_UNROLLED];
    for (uint32_t i = 0; i < count; i++)
        values[i] = read_unit(module, call, unit, const_i32(module, i));
    for (uint32_t i = 0; i < count; i++)
        LLVMBuildStore(module->builder, values[i],
                       unit_address(module, call, TARGET, unit, const_i32(module, i)));
}

static LLVMValueRef must_copy_backwards(Module *module, LLVMValueRef call) {
    LLVMValueRef target = LLVMBuildPtrToInt(module->builder, LLVMGetOperand(call, TARGET), module->i64, "");
    LLVMValueRef source = LLVMBuildPtrToInt(module->builder, LLVMGetOperand(call, SOURCE), module->i64, "");
    return LLVMBuildICmp(module->builder, LLVMIntUGT, target, source, "");
}

static void copy_in_loop(Module *module, LLVMValueRef call, LLVMTypeRef unit, LLVMValueRef count,
                         bool may_overlap) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef is_backwards = may_overlap ? must_copy_backwards(module, call) : NULL;
    LLVMBasicBlockRef before = LLVMGetInstructionParent(call), after = split_block_before(call);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(module->context, after, "");
    LLVMBasicBlockRef body = LLVMInsertBasicBlockInContext(module->context, after, "");
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildBr(builder, head);
    LLVMPositionBuilderAtEnd(builder, head);
    LLVMValueRef done = LLVMBuildPhi(builder, module->i32, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, done, count, ""), body, after);
    LLVMPositionBuilderAtEnd(builder, body);
    LLVMValueRef next = LLVMBuildAdd(builder, done, const_i32(module, 1), "");
    LLVMValueRef index = is_backwards ? LLVMBuildSelect(builder, is_backwards,
                                                        LLVMBuildSub(builder, count, next, ""), done, "")
                                      : done;
    LLVMValueRef value = read_unit(module, call, unit, index);
    LLVMBuildStore(builder, value, unit_address(module, call, TARGET, unit, index));
    LLVMBuildBr(builder, head);
    LLVMAddIncoming(done, (LLVMValueRef[]){const_i32(module, 0), next}, (LLVMBasicBlockRef[]){before, body},
                    2);
}

static void legalize_copy(Module *module, LLVMValueRef call, const char *name) {
    position_before(module, call);
    LLVMTypeRef unit = choose_unit(module, call, strncmp(name, "memset", strlen("memset")) == 0);
    LLVMValueRef count =
        LLVMBuildIntCast2(module->builder, LLVMGetOperand(call, LENGTH), module->i32, false, "");
    count = LLVMBuildUDiv(module->builder, count, const_i32(module, type_size(module, unit)), "");
    if (LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) <= MOST_UNROLLED)
        copy_unrolled(module, call, unit, LLVMConstIntGetZExtValue(count));
    else
        copy_in_loop(module, call, unit, count, strcmp(name, "memmove") == 0);
}

void legalize_copies(Module *module) {
    each_function(function, module->llvm) {
        LLVMUseRef use = LLVMGetFirstUse(function);
        const char *name = use ? intrinsic_name(LLVMGetUser(use)) : NULL;
        bool is_copy = name && strncmp(name, "mem", strlen("mem")) == 0;
        if (!is_copy && !(use && marks_lifetime(LLVMGetUser(use))))
            continue;
        while ((use = LLVMGetFirstUse(function))) {
            LLVMValueRef call = LLVMGetUser(use);
            if (is_copy)
                legalize_copy(module, call, name);
            LLVMInstructionEraseFromParent(call);
        }
    }
}
