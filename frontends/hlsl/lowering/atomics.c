// Lowers the interlocked functions and methods.
#include "frontends/hlsl/lowering/lowering.h"

static LLVMValueRef update_shared(IntrinsicCall *call, LLVMValueRef address, Atomic atomic,
                                  LLVMValueRef value, LLVMValueRef compare) {
    LLVMBuilderRef builder = call->e->builder;
    if (!compare)
        return LLVMBuildAtomicRMW(builder, ATOMIC_INSTRUCTIONS[atomic], address, value,
                                  LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef outcome = LLVMBuildAtomicCmpXchg(
        builder, address, compare, value, LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, false);
    return LLVMBuildExtractValue(builder, outcome, 0, "");
}

// NULL if the place takes no atomic operation.
static LLVMValueRef update_place(IntrinsicCall *call, Place place, Atomic atomic, LLVMValueRef value,
                                 LLVMValueRef compare) {
    Module *module = call->module;
    LLVMValueRef kind = const_i32(module, atomic);
    if (place.is_read_only || place.bit_field || components_of(place.type) != 1)
        return NULL;
    if (place.kind == PLACE_TEXEL && components_of(whole_place(place).type) == 1)
        return build_op(module, OP_TEXTURE_ATOMIC, LLVMTypeOf(value), place.base, kind, value, compare,
                        place.index);
    if (place.kind != PLACE_BUFFER && !is_shared_memory(&place))
        return NULL;
    place = component_address(call->e, place, 0);
    if (place.kind == PLACE_MEMORY)
        return update_shared(call, place.base, atomic, value, compare);
    return build_path_op(call->e, OP_BUFFER_ATOMIC, LLVMTypeOf(value), &place,
                         VALUE_LIST(place.base, kind, value, compare));
}

// The parameters are the place or offset, the value to compare with if any, the value, and the old value.
LLVMValueRef lower_atomic(IntrinsicCall *call) {
    Module *module = call->module;
    Atomic atomic = call->row->constant;
    uint32_t last = atomic == ATOMIC_COMPARE_EXCHANGE ? 2 : 1;
    const Type *compared = argument_type(call, call->handle ? last : 0);
    if ((atomic == ATOMIC_SMIN || atomic == ATOMIC_SMAX) && !has_signed_base(compared))
        atomic = atomic == ATOMIC_SMIN ? ATOMIC_UMIN : ATOMIC_UMAX;
    LLVMValueRef value = call->values[last], compare = last == 2 ? call->values[1] : NULL, old;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_float_type(type) && (compare || call->handle)) {
        value = LLVMBuildBitCast(module->builder, value, module->i32, "");
        compare = compare ? LLVMBuildBitCast(module->builder, compare, module->i32, "") : NULL;
    }
    if (call->handle)
        old = build_op(module, OP_RAW_ATOMIC, LLVMTypeOf(value), call->handle, const_i32(module, atomic),
                       value, compare, const_i32(module, 0), call->values[0]);
    else
        old = component_bits(type) < 32 ? NULL : update_place(call, call->places[0], atomic, value, compare);
    if (!old)
        return refuse_call(call, "an atomic operation needs a scalar of 32 or 64 bits, in groupshared memory "
                                 "or a writable resource");
    call->values[last + 1] = LLVMBuildBitCast(module->builder, old, type, "");
    return NULL;
}
