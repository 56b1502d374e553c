// Leads each load, store, atomic operation and copy through the checker.
#include "targets/cpu/check/instrument.h"

#include "ir/values.h"

#include <llvm-c/Target.h>

static bool is_derived(LLVMValueRef pointer) {
    LLVMOpcode opcode = opcode_of(pointer);
    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze;
}

// The one object that the pointer leads into, or UNKNOWN_OBJECT.
static uint32_t object_behind(Instrumenter *instrumenter, LLVMValueRef pointer) {
    Arena scratch = {0};
    ValueVec waiting = {0};
    Map seen = {0};
    LLVMValueRef root = NULL;
    bool is_only = true;
    for (; pointer; pointer = waiting.count && is_only ? vec_pop(&waiting) : NULL) {
        while (is_derived(pointer))
            pointer = LLVMGetOperand(pointer, 0);
        if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer)) {
            is_only = !root || root == pointer;
            root = pointer;
        } else if (!map_get(&seen, pointer)) {
            map_put(&scratch, &seen, pointer, pointer);
            for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
                vec_push(&scratch, &waiting, LLVMGetOperand(pointer, (unsigned)i));
        }
    }
    arena_free(&scratch);
    return root && is_only ? (uint32_t)map_get_number(&instrumenter->objects, root) : UNKNOWN_OBJECT;
}

// The pointer from which this one was computed, as an i64 that is built before `anchor`.
static LLVMValueRef base_of(Instrumenter *instrumenter, LLVMValueRef pointer, LLVMValueRef anchor) {
    Module *module = instrumenter->module;
    while (is_derived(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    LLVMValueRef base = map_get(&instrumenter->bases, pointer);
    if (!base && LLVMIsAPHINode(pointer)) {
        base = prepend_phi(module, LLVMGetInstructionParent(pointer), module->i64, "");
        map_put(module->arena, &instrumenter->bases, pointer, base);
        for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(pointer, i);
            LLVMValueRef incoming = NULL; // the same for a block that is named twice
            for (unsigned k = 0; k < i; k++)
                incoming = LLVMGetIncomingBlock(base, k) == from ? LLVMGetIncomingValue(base, k) : incoming;
            if (!incoming)
                incoming = base_of(instrumenter, LLVMGetIncomingValue(pointer, i),
                                   LLVMGetBasicBlockTerminator(from));
            LLVMAddIncoming(base, &incoming, &from, 1);
        }
    } else if (!base && LLVMIsASelectInst(pointer)) {
        LLVMValueRef if_true = base_of(instrumenter, LLVMGetOperand(pointer, 1), pointer),
                     if_false = base_of(instrumenter, LLVMGetOperand(pointer, 2), pointer);
        base = LLVMBuildSelect(module->builder, LLVMGetOperand(pointer, 0), if_true, if_false, "");
        map_put(module->arena, &instrumenter->bases, pointer, base);
    }
    position_before(module, anchor);
    return base ? base : LLVMBuildPtrToInt(module->builder, pointer, module->i64, "");
}

// An index can leave its array and still be inside the object. An array of one may be meant to be longer.
static void check_inner_indices(Instrumenter *instrumenter, LLVMValueRef access, uint32_t object,
                                LLVMValueRef gep) {
    for (; opcode_of(gep) == LLVMGetElementPtr; gep = LLVMGetOperand(gep, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
        bool is_whole =
            object != UNKNOWN_OBJECT && type_size(instrumenter->module, type) ==
                                            instrumenter->module->check_plan->objects.items[object].size;
        for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(gep); i++) {
            LLVMValueRef index = LLVMGetOperand(gep, i);
            if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
                type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index));
                continue;
            }
            uint64_t length = is_vector_type(type) ? component_count(type) : LLVMGetArrayLength2(type);
            if (length > 1 && (i > 2 || !is_whole))
                check_index(instrumenter->module, access, (Site){.object = object}, index, length);
            type = LLVMGetElementType(type);
        }
        if (LLVMGetNumOperands(gep) < 2 || !LLVMIsNull(LLVMGetOperand(gep, 1)))
            return;
    }
}

// The access goes on at the address that the checker gives, which is a harmless one if its own is not.
static void redirect(Instrumenter *instrumenter, LLVMValueRef access, unsigned operand, Site site,
                     LLVMValueRef size, LLVMValueRef origins) {
    Module *module = instrumenter->module;
    LLVMValueRef pointer = LLVMGetOperand(access, operand);
    check_use(instrumenter, access, pointer, "is part of an address");
    site.object = object_behind(instrumenter, pointer);
    LLVMValueRef base = site.object == UNKNOWN_OBJECT ? base_of(instrumenter, pointer, access) : NULL;
    position_before(module, access);
    LLVMValueRef address =
        call_hook(module, HOOK_ACCESS, add_site(module, access, site), pointer, base, size, origins);
    check_inner_indices(instrumenter, access, site.object, pointer);
    LLVMSetOperand(access, operand, LLVMBuildIntToPtr(module->builder, address, LLVMTypeOf(pointer), ""));
}

// Origins pass to and from the checker in memory.
static LLVMValueRef origins_buffer(Instrumenter *instrumenter, uint32_t count) {
    enum { LEAST_ROOM = 16 };
    if (!instrumenter->buffer || LLVMGetArrayLength2(LLVMGetAllocatedType(instrumenter->buffer)) < count)
        instrumenter->buffer = llvm_entry_alloca(
            instrumenter->function, LLVMArrayType2(instrumenter->module->i32, align_up(count, LEAST_ROOM)),
            "origins");
    return instrumenter->buffer;
}

static LLVMValueRef origin_place(Module *module, LLVMValueRef origins, uint32_t index) {
    return LLVMBuildGEP2(module->builder, module->i32, origins, VALUE_LIST(const_i32(module, index)), "");
}

// A declaration in a loop stores undef.
static LLVMValueRef *stored_origins(Instrumenter *instrumenter, LLVMValueRef value, LLVMValueRef pointer) {
    if (!LLVMIsUndef(value) || LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) != SPACE_PRIVATE)
        return map_get(&instrumenter->origins, value);
    unsigned count = scalar_count_of(LLVMTypeOf(value));
    LLVMValueRef *origins = arena_array(instrumenter->module->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        origins[i] = const_i32(instrumenter->module, object_behind(instrumenter, pointer) + 1);
    return origins;
}

// `stored` is NULL unless it is a store.
static void check_value_access(Instrumenter *instrumenter, LLVMValueRef access, Site site, LLVMTypeRef type,
                               LLVMValueRef stored) {
    Module *module = instrumenter->module;
    unsigned operand = stored != NULL;
    LLVMValueRef *given = stored ? stored_origins(instrumenter, stored, LLVMGetOperand(access, 1)) : NULL,
                 origins = NULL;
    if (stored ? given != NULL : may_read_unwritten(LLVMGetOperand(access, operand))) {
        site.scalars = scalar_layout(module, type);
        if (LLVMIsALoadInst(access) && site.scalars.count == 1)
            keep_used_bytes(access, site.scalars.items);
        origins = origins_buffer(instrumenter, site.scalars.count);
    }
    position_before(module, access);
    for (uint32_t i = 0; given && i < site.scalars.count; i++)
        LLVMBuildStore(module->builder, given[i] ? given[i] : const_i32(module, 0),
                       origin_place(module, origins, i));
    site.alignment = LLVMGetAlignment(access);
    if (site.access <= ACCESS_WRITE && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic)
        LLVMSetAlignment(access, 1);
    redirect(instrumenter, access, operand, site,
             const_int(module->i64, LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module->llvm), type)),
             origins);
    if (stored || !origins)
        return;
    unsigned count = scalar_count_of(LLVMTypeOf(access)); // a comparison also gives whether it held
    LLVMValueRef *found = arena_array(module->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        found[i] = LLVMBuildLoad2(module->builder, module->i32,
                                  origin_place(module, origins, i % site.scalars.count), "");
    map_put(module->arena, &instrumenter->origins, access, (const void *)found);
}

static void check_atomic(Instrumenter *instrumenter, LLVMValueRef atomic) {
    LLVMValueRef value = LLVMGetOperand(atomic, 1);
    Site site = {.access = ACCESS_UPDATE, .is_observed = LLVMGetFirstUse(atomic) != NULL};
    if (LLVMIsAAtomicRMWInst(atomic)) {
        LLVMAtomicRMWBinOp update = LLVMGetAtomicRMWBinOp(atomic);
        site.replaces = update == LLVMAtomicRMWBinOpXchg;
        if ((update == LLVMAtomicRMWBinOpAdd || update == LLVMAtomicRMWBinOpOr) && LLVMIsNull(value))
            site.access = ACCESS_ATOMIC_READ;
    }
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(atomic); i++)
        check_use(instrumenter, atomic, LLVMGetOperand(atomic, i), "goes into an atomic operation");
    check_value_access(instrumenter, atomic, site, LLVMTypeOf(value), NULL);
}

static void check_bulk_access(Instrumenter *instrumenter, LLVMValueRef call) {
    static const char ALIGN[] = "align";
    bool is_copy = !LLVMIsAMemSetInst(call);
    if (is_copy)
        redirect(instrumenter, call, 1, (Site){.access = ACCESS_READ}, LLVMGetOperand(call, 2), NULL);
    redirect(instrumenter, call, 0, (Site){.access = ACCESS_WRITE, .is_copy = is_copy},
             LLVMGetOperand(call, 2), NULL);
    for (unsigned parameter = 1; parameter <= 2; parameter++)
        LLVMRemoveCallSiteEnumAttribute(call, parameter,
                                        LLVMGetEnumAttributeKindForName(ALIGN, sizeof ALIGN - 1));
}

bool check_memory_access(Instrumenter *instrumenter, LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction)) {
        Site site = {.is_observed = LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic};
        site.access = site.is_observed || map_get(&instrumenter->guesses, instruction) ? ACCESS_ATOMIC_READ
                                                                                       : ACCESS_READ;
        check_value_access(instrumenter, instruction, site, LLVMTypeOf(instruction), NULL);
    } else if (LLVMIsAStoreInst(instruction)) {
        bool is_atomic = LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
        LLVMValueRef value = LLVMGetOperand(instruction, 0);
        if (is_atomic)
            check_use(instrumenter, instruction, value, "goes into an atomic operation");
        check_value_access(instrumenter, instruction,
                           (Site){.access = is_atomic ? ACCESS_UPDATE : ACCESS_WRITE, .replaces = true},
                           LLVMTypeOf(value), value);
    } else if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) {
        check_atomic(instrumenter, instruction);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        check_bulk_access(instrumenter, instruction);
    } else {
        return false;
    }
    return true;
}
