// A library keeps vectors in memory, and reads a matrix as one long vector. That holds only where a vector of
// three has no padding, so memory gets arrays, and each access moves one scalar.
//
//     before:  %m = alloca { [2 x <3 x float>] }      %v = load <6 x float>, %m
//     after:   %m = alloca { [2 x [3 x float]] }      %v = six loads of a float, put together
#include "ir/normalize/library.h"
#include "ir/normalize/retype_shim.h"
#include "ir/storage.h"

static uint32_t part_count(LLVMTypeRef type) {
    return is_vector_type(type) ? component_count(type) : member_count(type);
}

static LLVMTypeRef part_type(LLVMTypeRef type, uint32_t index) {
    return is_vector_type(type) ? component_type(type) : member_type(type, index);
}

static bool has_parts(LLVMTypeRef type) {
    return is_vector_type(type) || is_aggregate_type(type);
}

LLVMTypeRef unpacked_type(Module *module, LLVMTypeRef type) {
    if (is_dxil_handle(type))
        return module->handle_type;
    if (!has_parts(type))
        return type == module->i1 ? module->i32 : type;
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return LLVMArrayType2(unpacked_type(module, part_type(type, 0)), part_count(type));
    LLVMTypeRef *members = arena_array(module->arena, LLVMTypeRef, part_count(type));
    for (uint32_t i = 0; i < part_count(type); i++)
        members[i] = unpacked_type(module, part_type(type, i));
    return LLVMStructTypeInContext(module->context, members, part_count(type), false);
}

static LLVMValueRef unpacked_constant(Module *module, LLVMValueRef constant) {
    LLVMTypeRef type = unpacked_type(module, LLVMTypeOf(constant));
    if (type == LLVMTypeOf(constant))
        return constant;
    if (LLVMIsUndef(constant))
        return LLVMGetUndef(type);
    if (LLVMIsNull(constant) || type == module->handle_type || LLVMIsAConstantExpr(constant))
        return LLVMConstNull(type);
    if (type == module->i32)
        return const_i32(module, 1);
    LLVMValueRef *parts = arena_array(module->arena, LLVMValueRef, member_count(type));
    for (uint32_t i = 0; i < member_count(type); i++)
        parts[i] = unpacked_constant(module, LLVMGetAggregateElement(constant, i));
    return LLVMGetTypeKind(type) == LLVMStructTypeKind
               ? LLVMConstNamedStruct(type, parts, member_count(type))
               : LLVMConstArray2(LLVMGetElementType(type), parts, member_count(type));
}

static LLVMValueRef part_address(Module *module, LLVMTypeRef type, LLVMValueRef pointer, uint32_t index) {
    return LLVMBuildGEP2(module->builder, unpacked_type(module, type), pointer,
                         VALUE_LIST(const_i32(module, 0), const_i32(module, index)), "");
}

LLVMValueRef load_unpacked(Module *module, LLVMTypeRef type, LLVMValueRef pointer) {
    LLVMBuilderRef builder = module->builder;
    if (type == module->i1)
        return LLVMBuildIsNotNull(builder, LLVMBuildLoad2(builder, module->i32, pointer, ""), "");
    if (!has_parts(type) || is_dxil_handle(type))
        return LLVMBuildLoad2(builder, type, pointer, "");
    LLVMValueRef whole = LLVMGetPoison(type);
    for (uint32_t i = 0; i < part_count(type); i++) {
        LLVMValueRef part = load_unpacked(module, part_type(type, i), part_address(module, type, pointer, i));
        whole = is_vector_type(type) ? LLVMBuildInsertElement(builder, whole, part, const_i32(module, i), "")
                                     : LLVMBuildInsertValue(builder, whole, part, i, "");
    }
    return whole;
}

void store_unpacked(Module *module, LLVMValueRef value, LLVMValueRef pointer) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!has_parts(type) || is_dxil_handle(type)) {
        LLVMBuildStore(builder, type == module->i1 ? LLVMBuildZExt(builder, value, module->i32, "") : value,
                       pointer);
        return;
    }
    for (uint32_t i = 0; i < part_count(type); i++) {
        LLVMValueRef part = is_vector_type(type)
                                ? LLVMBuildExtractElement(builder, value, const_i32(module, i), "")
                                : LLVMBuildExtractValue(builder, value, i, "");
        store_unpacked(module, part, part_address(module, type, pointer, i));
    }
}

static bool is_packed(Module *module, LLVMTypeRef type) {
    return !is_dxil_handle(type) && (has_parts(type) || type == module->i1);
}

static void unpack_instruction(Module *module, LLVMValueRef instruction) {
    position_before(module, instruction);
    if (LLVMIsAAllocaInst(instruction)) {
        llvm_set_memory_type(instruction, unpacked_type(module, LLVMGetAllocatedType(instruction)));
    } else if (LLVMIsAGetElementPtrInst(instruction)) {
        llvm_set_memory_type(instruction, unpacked_type(module, LLVMGetGEPSourceElementType(instruction)));
    } else if (LLVMIsALoadInst(instruction) && is_packed(module, LLVMTypeOf(instruction))) {
        replace_instruction(instruction,
                            load_unpacked(module, LLVMTypeOf(instruction), LLVMGetOperand(instruction, 0)));
    } else if (LLVMIsAStoreInst(instruction) &&
               is_packed(module, LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
        store_unpacked(module, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1));
        LLVMInstructionEraseFromParent(instruction);
    }
}

void unpack_memory(Module *module) {
    each_global(global, module->llvm) {
        llvm_expand_constant_users(global);
        LLVMValueRef initializer = LLVMGetInitializer(global);
        llvm_set_initializer_and_type(
            global, unpacked_constant(module, initializer ? initializer
                                                          : LLVMGetUndef(LLVMGlobalGetValueType(global))));
    }
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            unpack_instruction(module, instruction);
}

static void erase_if_unused(LLVMValueRef value) {
    if (!(LLVMIsAInsertValueInst(value) || LLVMIsAInsertElementInst(value)) || LLVMGetFirstUse(value))
        return;
    LLVMValueRef rest = LLVMGetOperand(value, 0), part = LLVMGetOperand(value, 1);
    LLVMInstructionEraseFromParent(value);
    erase_if_unused(part);
    erase_if_unused(rest);
}

// What was put together only to be taken apart again.
void fold_aggregates(LLVMValueRef function) {
    each_instruction_in(instruction, function) {
        bool takes_part = LLVMIsAExtractValueInst(instruction) || LLVMIsAExtractElementInst(instruction);
        LLVMValueRef part = takes_part ? llvm_simplify(instruction) : NULL;
        if (part)
            replace_instruction(instruction, part);
    }
    each_instruction_in(instruction, function)
        erase_if_unused(instruction);
}
