// Leaves a library only its shaders and exported functions, with no calls between them, no constructors, and
// handles in place of the variables that stand for resources.
#include "ir/link/bodies_shim.h"
#include "ir/normalize/library.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/storage.h"

enum { MOST_CALL_DEPTH = 1024, MOST_INSTRUCTIONS = 4 * 1000 * 1000, MOST_COPIED_HANDLES = 4096 };

typedef struct Flattener {
    DxilReader *reader;
    Map sizes; // one more than each
} Flattener;

// Returns the function's size afterwards.
static uint64_t inline_calls(Flattener *flattener, LLVMValueRef function, uint32_t depth) {
    Module *module = flattener->reader->module;
    uint64_t size = map_get_number(&flattener->sizes, function);
    if (size)
        return size - 1;
    ValueVec calls = {0};
    each_instruction_in(instruction, function) {
        size++;
        if (called_function(instruction) && !LLVMIsDeclaration(called_function(instruction)))
            vec_push(module->arena, &calls, instruction);
    }
    while (calls.count && !flattener->reader->has_failed) {
        LLVMValueRef call = vec_pop(&calls);
        if (depth == MOST_CALL_DEPTH)
            reject_dxil(flattener->reader, "calls nest more than %d deep; GPU code cannot recurse",
                        MOST_CALL_DEPTH);
        else
            size += inline_calls(flattener, called_function(call), depth + 1);
        if (size > MOST_INSTRUCTIONS || (!flattener->reader->has_failed && !llvm_inline_call(call)))
            reject_dxil(flattener->reader, "the library's calls cannot be inlined");
    }
    map_put_number(module->arena, &flattener->sizes, function, size + 1);
    return size;
}

static ValueVec take_constructors(Module *module) {
    LLVMValueRef list = LLVMGetNamedGlobal(module->llvm, "llvm.global_ctors"), item;
    ValueVec constructors = {0};
    for (unsigned i = 0;
         list && LLVMGetInitializer(list) && (item = LLVMGetAggregateElement(LLVMGetInitializer(list), i));
         i++) {
        LLVMValueRef function = LLVMIsAFunction(LLVMGetAggregateElement(item, 1));
        if (function &&
            LLVMGlobalGetValueType(function) == LLVMFunctionType(module->void_type, NULL, 0, false))
            vec_push(module->arena, &constructors, function);
    }
    if (list)
        LLVMDeleteGlobal(list);
    return constructors;
}

// A shader of the library has the constructors' code already. For a shader of another, they run as the first
// exported function starts.
static void call_constructors(Module *module) {
    ValueVec constructors = take_constructors(module);
    if (!constructors.count)
        return;
    LLVMValueRef flag = LLVMAddGlobalInAddressSpace(module->llvm, module->i32, "constructed", SPACE_PRIVATE);
    LLVMSetInitializer(flag, const_i32(module, 0));
    vec_each(entry, &module->interface.entries) {
        LLVMValueRef first = first_after_allocas(entry->function);
        position_before(module, first);
        if (entry->stage != STAGE_LIBRARY) {
            LLVMBuildStore(module->builder, const_i32(module, 1), flag);
            continue;
        }
        LLVMBasicBlockRef head = LLVMGetInstructionParent(first), rest = split_block_before(first),
                          start = LLVMInsertBasicBlockInContext(module->context, rest, "construct");
        LLVMPositionBuilderAtEnd(module->builder, head);
        LLVMValueRef done = LLVMBuildLoad2(module->builder, module->i32, flag, "");
        LLVMBuildCondBr(module->builder, LLVMBuildIsNull(module->builder, done, ""), start, rest);
        LLVMPositionBuilderAtEnd(module->builder, start);
        LLVMBuildStore(module->builder, const_i32(module, 1), flag);
        vec_each(constructor, &constructors)
            LLVMBuildCall2(module->builder, LLVMGlobalGetValueType(*constructor), *constructor, NULL, 0, "");
        LLVMBuildBr(module->builder, rest);
    }
}

static void hoist_variables(Module *module, LLVMValueRef function) {
    LLVMValueRef first = first_after_allocas(function);
    bool is_late = false;
    position_before(module, first);
    each_instruction_in(instruction, function) {
        is_late |= instruction == first;
        if (is_late && LLVMIsAAllocaInst(instruction) && LLVMIsConstant(LLVMGetOperand(instruction, 0))) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(module->builder, instruction);
        }
    }
}

static void flatten_functions(DxilReader *reader) {
    Module *module = reader->module;
    Flattener flattener = {reader};
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            hoist_variables(module, function);
    call_constructors(module);
    vec_each(entry, &module->interface.entries) {
        inline_calls(&flattener, entry->function, 0);
        if (entry->patch_function)
            inline_calls(&flattener, entry->patch_function, 0);
        if (entry->patch_function && entry_of(module, entry->patch_function) != entry)
            entry->patch_function = llvm_clone_function(entry->patch_function);
    }
    each_function(function, module->llvm) {
        if (entry_of(module, function))
            run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
        else if (!LLVMIsDeclaration(function))
            llvm_delete_body(function);
    }
}

static uint32_t elements_in(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind
               ? (member_count(type) ? member_count(type) : 1) * elements_in(LLVMGetElementType(type))
               : 1;
}

// A part of a resource's variable.
typedef struct Range {
    uint32_t resource, count;
    LLVMValueRef first; // index
} Range;

static Range range_of_element(Module *module, Range range, LLVMValueRef gep) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep) && (i == 1 || LLVMGetTypeKind(type) == LLVMArrayTypeKind);
         i++) {
        type = i == 1 ? type : LLVMGetElementType(type);
        range.count = elements_in(type);
        LLVMValueRef step =
            LLVMBuildIntCast2(module->builder, LLVMGetOperand(gep, i), module->i32, false, "");
        if (range.count > 1)
            step = LLVMBuildMul(module->builder, step, const_i32(module, range.count), "");
        range.first = LLVMIsConstant(range.first) && LLVMIsNull(range.first)
                          ? step
                          : LLVMBuildAdd(module->builder, range.first, step, "");
    }
    if (dxil_attachment(module, gep, "dx.nonuniform"))
        range.first = build_op(module, OP_NONUNIFORM, module->i32, range.first);
    return range;
}

// For code that passes the variable's address on.
static LLVMValueRef copy_handles(DxilReader *reader, Range range, LLVMValueRef function) {
    Module *module = reader->module;
    if (range.count > MOST_COPIED_HANDLES)
        reject_dxil(reader, "an array of more than %d resources is passed on", MOST_COPIED_HANDLES);
    LLVMValueRef copy = llvm_entry_alloca(function, LLVMArrayType2(module->handle_type, range.count), "");
    for (uint32_t i = 0; i < range.count && !reader->has_failed; i++) {
        LLVMValueRef index = LLVMBuildAdd(module->builder, range.first, const_i32(module, i), "");
        LLVMValueRef handle = build_handle(module, range.resource, index);
        LLVMBuildStore(
            module->builder, handle,
            LLVMBuildGEP2(module->builder, module->handle_type, copy, VALUE_LIST(const_i32(module, i)), ""));
    }
    return copy;
}

static void replace_resource_address(DxilReader *reader, LLVMValueRef pointer, Range range) {
    Module *module = reader->module;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(pointer)) && !reader->has_failed;) {
        LLVMValueRef user = LLVMGetUser(use), other = LLVMGetPoison(LLVMTypeOf(pointer));
        if (!LLVMIsAInstruction(user)) {
            reject_dxil(reader, "the DXIL is malformed: a constant holds a resource");
            return;
        }
        unsigned slot = 0;
        while (LLVMGetOperandUse(user, slot) != use)
            slot++;
        position_before(module, LLVMIsAPHINode(user)
                                    ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, slot))
                                    : user);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)) {
            replace_resource_address(
                reader, user, LLVMIsABitCastInst(user) ? range : range_of_element(module, range, user));
            replace_instruction(user, other);
            continue;
        }
        if (LLVMIsALoadInst(user) && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMStructTypeKind) {
            LLVMValueRef handle = build_handle(module, range.resource, range.first);
            LLVMValueRef stand_in = LLVMBuildFreeze(module->builder, LLVMGetUndef(LLVMTypeOf(user)), "");
            map_put(module->arena, &reader->handles, stand_in, handle);
            replace_instruction(user, stand_in);
            continue;
        }
        LLVMSetOperand(user, slot,
                       copy_handles(reader, range, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user))));
    }
}

static void upgrade_resource_variables(DxilReader *reader) {
    Module *module = reader->module;
    each_global(global, module->llvm) {
        uint32_t number = (uint32_t)map_get_number(&reader->resource_variables, global);
        if (!number)
            continue;
        llvm_remove_dead_constant_users(global);
        llvm_expand_constant_users(global);
        replace_resource_address(
            reader, global,
            (Range){number - 1, elements_in(LLVMGlobalGetValueType(global)), const_i32(module, 0)});
    }
}

void upgrade_library(DxilReader *reader) {
    flatten_functions(reader);
    if (!reader->has_failed)
        upgrade_resource_variables(reader);
    if (reader->has_failed)
        return;
    unpack_memory(reader->module);
    upgrade_signatures(reader);
}
