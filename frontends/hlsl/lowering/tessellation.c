// Lowers the Process*TessFactors functions.
#include "frontends/hlsl/lowering/lowering.h"

enum { MAX_FACTOR = 64, SMALL_ODD_FACTOR = 3 };

static LLVMValueRef like(LLVMValueRef model, double value) {
    return const_float(LLVMTypeOf(model), value);
}

static LLVMValueRef bound(IntrinsicCall *call, const char *name, LLVMValueRef value, LLVMValueRef limit) {
    return build_intrinsic(call->module, name, LLVMTypeOf(value), value, limit);
}

static Partitioning partitioning_of(const IntrinsicCall *call) {
    return current_entry(call->e)->partitioning;
}

static LLVMValueRef clamp_factors(IntrinsicCall *call, LLVMValueRef factors) {
    Partitioning partitioning = partitioning_of(call);
    factors = bound(call, "llvm.maxnum", factors,
                    like(factors, partitioning == PARTITIONING_FRACTIONAL_EVEN ? 2 : 1));
    return bound(call, "llvm.minnum", factors,
                 like(factors, MAX_FACTOR - (partitioning == PARTITIONING_FRACTIONAL_ODD)));
}

static LLVMValueRef round_factors(IntrinsicCall *call, LLVMValueRef factors) {
    enum { MANTISSA_MASK = 0x7fffff };
    Module *module = call->module;
    LLVMTypeRef type = LLVMTypeOf(factors), words = same_shape(type, module->i32);
    if (partitioning_of(call) != PARTITIONING_POW2)
        return partitioning_of(call) == PARTITIONING_INTEGER
                   ? build_intrinsic(module, "llvm.ceil", type, factors)
                   : factors;
    LLVMValueRef bits = build_binary(module, LLVMAdd, LLVMBuildBitCast(module->builder, factors, words, ""),
                                     const_int(words, MANTISSA_MASK));
    return LLVMBuildBitCast(module->builder,
                            build_binary(module, LLVMAnd, bits, const_int(words, ~MANTISSA_MASK)), type, "");
}

static LLVMValueRef combine_span(IntrinsicCall *call, Combination how, LLVMValueRef edges, unsigned first,
                                 unsigned count) {
    LLVMValueRef result = build_component(call->module, edges, first);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef edge = build_component(call->module, edges, first + i);
        if (how == COMBINE_AVERAGE)
            result = apply(call, TOKEN_PLUS, result, edge);
        else
            result = bound(call, how == COMBINE_MAX ? "llvm.maxnum" : "llvm.minnum", result, edge);
    }
    return how == COMBINE_AVERAGE ? apply(call, TOKEN_STAR, result, like(result, 1.0 / count)) : result;
}

// One factor for each axis.
static LLVMValueRef combine_edges(IntrinsicCall *call, Combination how, LLVMValueRef edges,
                                  unsigned axis_count) {
    unsigned span = component_count(LLVMTypeOf(edges)) / axis_count;
    LLVMValueRef axes[2];
    for (unsigned axis = 0; axis < axis_count; axis++)
        axes[axis] = combine_span(call, how, edges, axis * span, span);
    return build_vector(call->module, axes, axis_count);
}

// With odd partitioning, an inside factor below 3 would leave no ring between the edges and the middle.
static LLVMValueRef raise_small_factors(IntrinsicCall *call, LLVMValueRef factors, LLVMValueRef floor) {
    LLVMValueRef limit = like(factors, SMALL_ODD_FACTOR);
    return LLVMBuildSelect(call->e->builder, apply(call, TOKEN_LESS, factors, limit),
                           bound(call, "llvm.minnum", floor, limit), factors, "");
}

LLVMValueRef lower_factors(IntrinsicCall *call) {
    enum { EDGES, SCALE, ROUNDED_EDGES, ROUNDED_INSIDE, UNROUNDED_INSIDE };
    Module *module = call->module;
    if (current_entry(call->e)->stage != STAGE_HULL)
        return refuse_call(call, "tessellation factors can be processed only in a hull shader");
    LLVMValueRef edges = bound(call, "llvm.maxnum", call->values[EDGES], like(call->values[EDGES], 1)),
                 scale = call->values[SCALE];
    unsigned axis_count = component_count(LLVMTypeOf(scale));
    LLVMValueRef unscaled = combine_edges(call, call->row->constant, edges, axis_count);
    LLVMValueRef inside = clamp_factors(
        call, apply(call, TOKEN_STAR, unscaled, build_op(module, OP_SATURATE, LLVMTypeOf(scale), scale)));
    if (partitioning_of(call) == PARTITIONING_FRACTIONAL_ODD) {
        if (call->row->constant == COMBINE_MIN) // it falls back on the average
            unscaled = combine_edges(call, COMBINE_AVERAGE, edges, axis_count);
        inside = raise_small_factors(call, inside, clamp_factors(call, unscaled));
        LLVMValueRef first = build_component(module, inside, 0);
        LLVMValueRef larger =
            bound(call, "llvm.maxnum", first, build_component(module, inside, axis_count - 1));
        inside = raise_small_factors(call, inside, build_splat(module, larger, axis_count));
    }
    if (component_count(LLVMTypeOf(edges)) / axis_count == MAX_COMPONENTS)
        inside = build_splat(module, inside, 2);
    call->values[ROUNDED_EDGES] = round_factors(call, clamp_factors(call, call->values[EDGES]));
    call->values[ROUNDED_INSIDE] = round_factors(call, inside);
    call->values[UNROUNDED_INSIDE] = inside;
    return NULL;
}

LLVMValueRef lower_isoline_factors(IntrinsicCall *call) {
    if (current_entry(call->e)->stage != STAGE_HULL)
        return refuse_call(call, "tessellation factors can be processed only in a hull shader");
    for (unsigned i = 0; i < 2; i++)
        call->values[2 + i] = round_factors(call, clamp_factors(call, call->values[i]));
    return NULL;
}
