// Takes pointers apart into an object and a sum of scaled indices.
#include "ir/addresses.h"

#include "ir/llvm_shim.h"

#include <llvm-c/Target.h>

enum { LARGEST_ALIGNMENT = 256 };

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

static bool is_derived(LLVMValueRef pointer) {
    LLVMOpcode opcode = opcode_of(pointer);
    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze;
}

// The largest power of two that divides both.
static uint32_t common_alignment(uint32_t alignment, uint64_t offset) {
    return 1U << __builtin_ctzll(alignment | offset);
}

static void add_indices(Module *module, Address *address, LLVMValueRef gep) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = LLVMConstIntGetZExtValue(index);
            address->constant += LLVMOffsetOfElement(LLVMGetModuleDataLayout(module->llvm), type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        uint32_t count = i == 1                 ? 0
                         : is_vector_type(type) ? component_count(type)
                                                : (uint32_t)LLVMGetArrayLength2(type);
        type = i > 1 ? LLVMGetElementType(type) : type;
        uint64_t stride = type_size(module, type);
        if (LLVMIsAConstantInt(index))
            address->constant += LLVMConstIntGetSExtValue(index) * stride;
        else if (stride && !LLVMIsUndef(index))
            vec_push(module->arena, &address->terms, (AddressTerm){index, stride, count});
    }
}

Address address_of(Module *module, LLVMValueRef pointer) {
    Address address = {0};
    for (; is_derived(pointer); pointer = LLVMGetOperand(pointer, 0))
        if (opcode_of(pointer) == LLVMGetElementPtr)
            add_indices(module, &address, pointer);
    address.root = pointer;
    address.alignment = common_alignment(LARGEST_ALIGNMENT, address.constant);
    vec_each(term, &address.terms)
        address.alignment = common_alignment(address.alignment, term->stride);
    return address;
}

Address address_plus(Address address, uint64_t bytes) {
    address.constant += bytes;
    address.alignment = common_alignment(address.alignment, bytes);
    return address;
}

static LLVMValueRef index_as_i32(Module *module, LLVMValueRef index) {
    if ((LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)) &&
        LLVMTypeOf(LLVMGetOperand(index, 0)) == module->i32)
        return LLVMGetOperand(index, 0);
    return LLVMBuildIntCast2(module->builder, index, module->i32, true, "");
}

LLVMValueRef build_offset(Module *module, const Address *address, uint32_t unit) {
    uint32_t scale = unit;
    vec_each(term, &address->terms)
        scale = common_alignment(scale, term->stride);
    LLVMValueRef sum = NULL;
    vec_each(term, &address->terms) {
        LLVMValueRef scaled = index_as_i32(module, term->index);
        if (term->stride != scale)
            scaled = LLVMBuildMul(module->builder, scaled, const_i32(module, term->stride / scale), "");
        sum = sum ? LLVMBuildAdd(module->builder, sum, scaled, "") : scaled;
    }
    LLVMValueRef constant = const_i32(module, address->constant >> __builtin_ctz(scale));
    if (!sum || !LLVMIsNull(constant))
        sum = sum ? LLVMBuildAdd(module->builder, sum, constant, "") : constant;
    return scale == unit
               ? sum
               : LLVMBuildLShr(module->builder, sum, const_i32(module, __builtin_ctz(unit / scale)), "");
}

int pointer_operand(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return 0;
    case LLVMStore: return 1;
    default: return -1;
    }
}

bool is_memory_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) != SPACE_HANDLE;
}

// The largest power of two that is known to divide an index.
static uint32_t index_alignment(LLVMValueRef index, unsigned depth) {
    enum { MOST_DEPTH = 6 };
    if (LLVMIsAConstantInt(index))
        return common_alignment(LARGEST_ALIGNMENT, LLVMConstIntGetZExtValue(index));
    LLVMOpcode opcode = depth < MOST_DEPTH ? LLVMGetInstructionOpcode(index) : 0;
    if (opcode == LLVMZExt || opcode == LLVMSExt)
        return index_alignment(LLVMGetOperand(index, 0), depth + 1);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl && opcode != LLVMAnd)
        return 1;
    LLVMValueRef second = LLVMGetOperand(index, 1);
    uint64_t left = index_alignment(LLVMGetOperand(index, 0), depth + 1),
             right = index_alignment(second, depth + 1);
    if (opcode == LLVMShl)
        right = LLVMIsAConstantInt(second) ? (uint64_t)1 << (LLVMConstIntGetZExtValue(second) & 31) : 1;
    return common_alignment(LARGEST_ALIGNMENT, opcode == LLVMAnd ? (left > right ? left : right)
                                               : opcode == LLVMMul || opcode == LLVMShl ? left * right
                                                                                        : left | right);
}

// As in `bytes[4 * i]`.
static uint32_t alignment_by_indices(const Address *address) {
    uint32_t alignment = common_alignment(LARGEST_ALIGNMENT, address->constant);
    vec_each(term, &address->terms)
        alignment = common_alignment(alignment, (uint64_t)term->stride * index_alignment(term->index, 0));
    return alignment;
}

// Kernels cast into packed records, as in `*(uint *)&blocks[i].bytes[2]`, since their devices allowed it.
static bool belies_alignment(const Address *address, uint32_t promised) {
    enum { WORD_SIZE = 4 };
    int64_t unit = promised < WORD_SIZE ? promised : WORD_SIZE;
    vec_each(term, &address->terms)
        if (term->stride > unit && term->stride % unit)
            return true;
    return address->constant % unit != 0;
}

Access describe_access(Module *module, LLVMValueRef instruction) {
    int pointer = pointer_operand(instruction);
    Access access = {
        instruction,
        LLVMTypeOf(LLVMIsALoadInst(instruction) ? instruction : LLVMGetOperand(instruction, !pointer)),
        address_of(module, LLVMGetOperand(instruction, pointer))};
    if (!module->began_as_shaders) {
        access.address.alignment = alignment_by_indices(&access.address);
        if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
            belies_alignment(&access.address, LLVMGetAlignment(instruction)))
            return access;
    }
    // Every object starts at offset 0, so what the access promises holds for the offset too.
    if (access.address.terms.count && LLVMGetAlignment(instruction) > access.address.alignment)
        access.address.alignment = LLVMGetAlignment(instruction);
    return access;
}

static bool is_far_from_root(LLVMValueRef pointer) {
    enum { MOST_STEPS = 8 };
    unsigned steps = 0;
    for (; steps <= MOST_STEPS && is_derived(pointer); steps++)
        pointer = LLVMGetOperand(pointer, 0);
    return steps > MOST_STEPS;
}

// The same pointer, in two steps from its root that keep what is known of its alignment.
static LLVMValueRef rebuild_pointer(Module *module, LLVMValueRef pointer) {
    Address address = address_of(module, pointer);
    LLVMValueRef constant = LLVMConstInt(module->i64, (uint64_t)address.constant, true),
                 rebuilt = address.root;
    uint32_t unit = LARGEST_ALIGNMENT;
    vec_each(term, &address.terms)
        unit = common_alignment(unit, term->stride);
    address.constant = 0;
    if (address.terms.count)
        rebuilt = LLVMBuildGEP2(module->builder, LLVMArrayType2(module->i8, unit), rebuilt,
                                VALUE_LIST(build_offset(module, &address, unit)), "");
    rebuilt = LLVMBuildGEP2(module->builder, module->i8, rebuilt, &constant, 1, "");
    return LLVMBuildPointerCast(module->builder, rebuilt, LLVMTypeOf(pointer), "");
}

void shorten_pointer_chains(Module *module, LLVMValueRef function) {
    each_instruction_in(step, function) {
        if (!LLVMIsAGetElementPtrInst(step) || !is_memory_pointer(LLVMTypeOf(step)) ||
            !is_far_from_root(step))
            continue;
        position_before(module, step);
        replace_instruction(step, rebuild_pointer(module, step));
    }
}

void erase_derived_pointers(LLVMValueRef root) {
    each_use(use, root) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_derived(user))
            continue;
        erase_derived_pointers(user);
        if (LLVMIsAInstruction(user) && !LLVMGetFirstUse(user))
            LLVMInstructionEraseFromParent(user);
    }
    if (LLVMIsAGlobalVariable(root))
        llvm_remove_dead_constant_users(root);
}
