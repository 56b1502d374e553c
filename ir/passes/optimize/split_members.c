// Gives each member of a variable a variable of its own.
//
//     before:  %pair = alloca {float, i32}     store %x, %pair.1
//     after:   %first = alloca float     %second = alloca i32     store %x, %second
#include "ir/passes/optimize/split_members.h"

#include "ir/build.h"
#include "ir/passes/optimize/promote_slots.h"

#include <llvm-c/Target.h>

typedef struct MemberAccess {
    LLVMValueRef instruction;
    LLVMTypeRef type;
    uint64_t offset;
} MemberAccess;

typedef struct Splitter {
    Module *module;
    Vec(MemberAccess) accesses;
    ValueVec pointers; // each before the one that it derives from
} Splitter;

static bool is_aggregate(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

// Returns NULL unless there is such a member.
static LLVMTypeRef enter_member(Module *module, LLVMTypeRef type, LLVMValueRef index, uint64_t *offset) {
    if (!is_aggregate(type) || !LLVMIsAConstantInt(index))
        return NULL;
    uint64_t position = (uint64_t)LLVMConstIntGetSExtValue(index);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        if (position >= LLVMCountStructElementTypes(type))
            return NULL;
        *offset += LLVMOffsetOfElement(LLVMGetModuleDataLayout(module->llvm), type, (unsigned)position);
        return LLVMStructGetTypeAtIndex(type, (unsigned)position);
    }
    *offset += position * type_size(module, LLVMGetElementType(type));
    return position < LLVMGetArrayLength2(type) ? LLVMGetElementType(type) : NULL;
}

// LLVM drops a path of zeros, so a pointer stands for its first members too. Returns NULL if there is none.
static LLVMTypeRef first_member(Module *module, LLVMTypeRef type, LLVMTypeRef wanted) {
    uint64_t offset = 0;
    while (type && type != wanted && is_aggregate(type))
        type = enter_member(module, type, const_i32(module, 0), &offset);
    return type;
}

static bool find_accesses(Splitter *splitter, LLVMValueRef pointer, LLVMTypeRef type, uint64_t offset);

static bool follow_path(Splitter *splitter, LLVMValueRef path, LLVMTypeRef type, uint64_t offset) {
    unsigned count = (unsigned)LLVMGetNumOperands(path);
    type = first_member(splitter->module, type, LLVMGetGEPSourceElementType(path));
    if (LLVMGetGEPSourceElementType(path) != type || count < 3 || !LLVMIsNull(LLVMGetOperand(path, 1)))
        return false;
    for (unsigned i = 2; type && i < count; i++)
        type = enter_member(splitter->module, type, LLVMGetOperand(path, i), &offset);
    return type && find_accesses(splitter, path, type, offset);
}

static bool find_accesses(Splitter *splitter, LLVMValueRef pointer, LLVMTypeRef type, uint64_t offset) {
    Arena *arena = splitter->module->arena;
    LLVMTypeRef leaf = first_member(splitter->module, type, NULL);
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user)) {
            if (!follow_path(splitter, user, type, offset))
                return false;
        } else if (leaf && moves_whole_value(user, pointer, leaf)) {
            vec_push(arena, &splitter->accesses, {user, leaf, offset});
        } else {
            return false;
        }
    }
    vec_push(arena, &splitter->pointers, pointer);
    return true;
}

bool split_into_members(Module *module, LLVMValueRef variable, ValueVec *members) {
    Splitter splitter = {module};
    if (LLVMGetOperand(variable, 0) != const_i32(module, 1) ||
        !find_accesses(&splitter, variable, LLVMGetAllocatedType(variable), 0))
        return false;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(variable));
    const char *name = derived_name(module->arena, variable);
    Map by_offset = {0};
    vec_each(access, &splitter.accesses) {
        const void *key = (void *)(uintptr_t)(access->offset + 1);
        LLVMValueRef member = map_get(&by_offset, key);
        if (!member) {
            member = llvm_entry_alloca(function, access->type, name);
            map_put(module->arena, &by_offset, key, member);
            vec_push(module->arena, members, member);
        }
        LLVMSetOperand(access->instruction, LLVMIsAStoreInst(access->instruction) != NULL, member);
    }
    vec_each(pointer, &splitter.pointers)
        LLVMInstructionEraseFromParent(*pointer);
    return true;
}
