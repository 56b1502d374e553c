// Barriers and atomic operations.
#include "frontends/spirv/stages.h"

enum {
    RESOURCE_MEMORY = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask,
    ORDERS_BOTH = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
    RELEASES = SpvMemorySemanticsReleaseMask | ORDERS_BOTH,
    ACQUIRES = SpvMemorySemanticsAcquireMask | ORDERS_BOTH,
};

static void barrier(Reader *r, bool waits, uint32_t scope, uint32_t semantics) {
    bool has_groups = stage_has(r->entry->stage, THREAD_GROUPS);
    bool is_in_group = has_groups && (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup);
    uint32_t flags = waits && has_groups ? BARRIER_SYNC : 0;
    if (semantics & RESOURCE_MEMORY && scope != SpvScopeInvocation)
        flags |= is_in_group ? BARRIER_DEVICE_MEMORY_IN_GROUP : BARRIER_DEVICE_MEMORY;
    if (semantics & SpvMemorySemanticsWorkgroupMemoryMask && has_groups)
        flags |= BARRIER_GROUP_MEMORY;
    if (flags)
        build_op(r->module, OP_BARRIER, NULL, WORD(flags));
}

static bool control_barrier(Reader *r) {
    if (r->entry->stage == STAGE_HULL) {
        if (r->hull.is_past_barrier || is_in_loop(r))
            refuse_module(r, "a tessellation control shader with more than one barrier is not supported");
        return r->hull.is_past_barrier = true;
    }
    barrier(r, constant_of(r, word(r, 1)) == SpvScopeWorkgroup, constant_of(r, word(r, 2)),
            constant_of(r, word(r, 3)));
    return true;
}

static LLVMValueRef update(Reader *r, Place place, Atomic atomic, LLVMValueRef value, LLVMValueRef compare) {
    Module *module = r->module;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (place.kind == PLACE_TEXEL)
        return build_op(module, OP_TEXTURE_ATOMIC, type, place.base, WORD(atomic), value, compare,
                        place.index);
    if (place.kind == PLACE_BUFFER)
        return build_op(module, OP_RAW_ATOMIC, type, place.base, WORD(atomic), value, compare, WORD(0),
                        buffer_offset(r, place));
    require(r,
            place.kind == PLACE_MEMORY && LLVMGetPointerAddressSpace(LLVMTypeOf(place.base)) == SPACE_LOCAL);
    if (!compare)
        return LLVMBuildAtomicRMW(r->builder, ATOMIC_INSTRUCTIONS[atomic], place.base, value,
                                  LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef outcome =
        LLVMBuildAtomicCmpXchg(r->builder, place.base, compare, value, LLVMAtomicOrderingMonotonic,
                               LLVMAtomicOrderingMonotonic, false);
    return LLVMBuildExtractValue(r->builder, outcome, 0, "");
}

// The pointer is at `position`, and the scope and the semantics follow it. Floats move as their bits.
static LLVMValueRef atomically(Reader *r, uint32_t position, Atomic atomic, LLVMValueRef value,
                               LLVMValueRef compare) {
    Place place = pointer(r, position);
    uint32_t scope = constant_of(r, word(r, position + 1)), semantics = constant_of(r, word(r, position + 2));
    LLVMTypeRef type = LLVMTypeOf(value),
                bits = LLVMIntTypeInContext(r->module->context, component_bits(type));
    note_side_effect(r);
    if (bits == r->module->i64)
        need_model(r, 66, "an atomic operation on 64 bits");
    if (semantics & RELEASES)
        barrier(r, false, scope, semantics);
    LLVMValueRef old = update(r, place, atomic, BITCAST(value, bits), compare);
    if (semantics & ACQUIRES)
        barrier(r, false, scope, semantics);
    return BITCAST(old, type);
}

static bool modify(Reader *r, Atomic atomic, LLVMValueRef value) {
    return give(r, atomically(r, 3, atomic, value, NULL));
}

static bool load_atomically(Reader *r) {
    Place place = pointer(r, 3);
    if (place.kind == PLACE_BUFFER && !resource_behind(r, place.base)->is_writable)
        return give_value(r, load_from(r, place));
    return modify(r, ATOMIC_OR, LLVMConstNull(own_type(r)->llvm));
}

bool read_synchronization(Reader *r) {
    switch (opcode(r)) {
    case SpvOpControlBarrier: return control_barrier(r);
    case SpvOpMemoryBarrier:
        barrier(r, false, constant_of(r, word(r, 1)), constant_of(r, word(r, 2)));
        return true;
    case SpvOpAtomicLoad: return load_atomically(r);
    case SpvOpAtomicStore: return atomically(r, 1, ATOMIC_EXCHANGE, number(r, 4), NULL);
    case SpvOpAtomicExchange: return modify(r, ATOMIC_EXCHANGE, number(r, 6));
    case SpvOpAtomicCompareExchange:
        return give(r, atomically(r, 3, ATOMIC_COMPARE_EXCHANGE, number(r, 7), number(r, 8)));
    case SpvOpAtomicIIncrement: return modify(r, ATOMIC_ADD, const_int(own_type(r)->llvm, 1));
    case SpvOpAtomicIDecrement: return modify(r, ATOMIC_ADD, LLVMConstAllOnes(own_type(r)->llvm));
    case SpvOpAtomicIAdd: return modify(r, ATOMIC_ADD, number(r, 6));
    case SpvOpAtomicISub: return modify(r, ATOMIC_ADD, LLVMBuildNeg(r->builder, number(r, 6), ""));
    case SpvOpAtomicSMin: return modify(r, ATOMIC_SMIN, number(r, 6));
    case SpvOpAtomicUMin: return modify(r, ATOMIC_UMIN, number(r, 6));
    case SpvOpAtomicSMax: return modify(r, ATOMIC_SMAX, number(r, 6));
    case SpvOpAtomicUMax: return modify(r, ATOMIC_UMAX, number(r, 6));
    case SpvOpAtomicAnd: return modify(r, ATOMIC_AND, number(r, 6));
    case SpvOpAtomicOr: return modify(r, ATOMIC_OR, number(r, 6));
    case SpvOpAtomicXor: return modify(r, ATOMIC_XOR, number(r, 6));
    default: return false;
    }
}
