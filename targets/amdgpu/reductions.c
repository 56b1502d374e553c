#include "targets/amdgpu/reductions.h"

// From then on, a data-parallel primitive cannot cross rows.
enum { FIRST_ROW_BOUND_GENERATION = 10 };

LLVMValueRef build_reduction_step(Module *module, Reduction reduction, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    bool is_float = is_float_type(type);
    switch (reduction) {
    case REDUCE_SUM: return build_binary(module, is_float ? LLVMFAdd : LLVMAdd, a, b);
    case REDUCE_PRODUCT: return build_binary(module, is_float ? LLVMFMul : LLVMMul, a, b);
    case REDUCE_MIN: return build_intrinsic(module, is_float ? "llvm.minnum" : "llvm.smin", type, a, b);
    case REDUCE_MAX: return build_intrinsic(module, is_float ? "llvm.maxnum" : "llvm.smax", type, a, b);
    case REDUCE_UMIN: return build_intrinsic(module, "llvm.umin", type, a, b);
    case REDUCE_UMAX: return build_intrinsic(module, "llvm.umax", type, a, b);
    case REDUCE_AND: return build_binary(module, LLVMAnd, a, b);
    case REDUCE_OR: return build_binary(module, LLVMOr, a, b);
    default: return build_binary(module, LLVMXor, a, b);
    }
}

// From here on, code runs in all lanes, and the inactive ones hold the identity.

// Data-parallel primitives move words within rows of 16 lanes. A lane with no source keeps the identity.
enum {
    ROW_LANES = 16,
    SHIFT_ROW_UP = 0x110,
    SHIFT_WAVE_UP = 0x138,
    SPREAD_LANE_15 = 0x142,
    SPREAD_LANE_31 = 0x143
};
enum {
    ALL_ROWS = 0xf,
    ODD_ROWS = 0xa,
    UPPER_ROWS = 0xc,
    ALL_BANKS = 0xf,
    KEEP_PLACES = QUAD_PATTERN(0, 1, 2, 3)
};

static LLVMValueRef move_in_rows(Module *module, LLVMValueRef identity, LLVMValueRef value, uint32_t control,
                                 uint32_t rows) {
    return build_amd(module, "update.dpp", LLVMTypeOf(value), identity, value, const_i32(module, control),
                     const_i32(module, rows), const_i32(module, ALL_BANKS), const_int(module->i1, 0));
}

static LLVMValueRef read_lane(Module *module, LLVMValueRef value, uint32_t lane) {
    return build_amd(module, "readlane", LLVMTypeOf(value), value, const_i32(module, lane));
}

static LLVMValueRef scan_inclusively(Module *module, Reduction reduction, LLVMValueRef identity,
                                     LLVMValueRef value) {
    Gpu gpu = gpu_of(module);
    for (uint32_t distance = 1; distance < ROW_LANES; distance *= 2)
        value =
            build_reduction_step(module, reduction, value,
                                 move_in_rows(module, identity, value, SHIFT_ROW_UP + distance, ALL_ROWS));
    if (gpu.processor->generation < FIRST_ROW_BOUND_GENERATION) {
        value = build_reduction_step(module, reduction, value,
                                     move_in_rows(module, identity, value, SPREAD_LANE_15, ODD_ROWS));
        return build_reduction_step(module, reduction, value,
                                    move_in_rows(module, identity, value, SPREAD_LANE_31, UPPER_ROWS));
    }
    LLVMValueRef last = const_i32(module, UINT32_MAX), no = const_int(module->i1, 0);
    LLVMValueRef other_row =
        build_amd(module, "permlanex16", LLVMTypeOf(value), value, value, last, last, no, no);
    value = build_reduction_step(module, reduction, value,
                                 move_in_rows(module, identity, other_row, KEEP_PLACES, ODD_ROWS));
    if (gpu.wave_size == 32)
        return value;
    return build_reduction_step(
        module, reduction, value,
        move_in_rows(module, identity, read_lane(module, value, 31), KEEP_PLACES, UPPER_ROWS));
}

static LLVMValueRef shift_up(Module *module, LLVMValueRef identity, LLVMValueRef value) {
    Gpu gpu = gpu_of(module);
    if (gpu.processor->generation < FIRST_ROW_BOUND_GENERATION)
        return move_in_rows(module, identity, value, SHIFT_WAVE_UP, ALL_ROWS);
    LLVMValueRef shifted = move_in_rows(module, identity, value, SHIFT_ROW_UP + 1, ALL_ROWS);
    for (uint32_t lane = ROW_LANES; lane < gpu.wave_size; lane += ROW_LANES)
        shifted = build_amd(module, "writelane", LLVMTypeOf(value), read_lane(module, value, lane - 1),
                            const_i32(module, lane), shifted);
    return shifted;
}

LLVMValueRef reduce_in_steps(Module *module, LLVMValueRef call, Reduction reduction) {
    LLVMTypeRef type = component_type(LLVMTypeOf(call));
    LLVMValueRef identity = reduction_identity(reduction, type), components[MAX_COMPONENTS];
    for (unsigned i = 0; i < component_count(LLVMTypeOf(call)); i++) {
        LLVMValueRef value = build_amd(module, "set.inactive", type,
                                       build_component(module, op_operand(call, WAVE_VALUE), i), identity);
        value = scan_inclusively(module, reduction, identity, value);
        value = op_of(module, call) == OP_WAVE_PREFIX
                    ? shift_up(module, identity, value)
                    : read_lane(module, value, gpu_of(module).wave_size - 1);
        components[i] = build_amd(module, "strict.wwm", type, value);
    }
    return build_vector(module, components, component_count(LLVMTypeOf(call)));
}
