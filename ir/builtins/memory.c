// The built-ins that move data: vector loads and stores, asynchronous copies, address space casts.
#include "ir/builtins/lowering.h"
#include "ir/values.h"

#include <string.h>

static LLVMValueRef element_address(Module *module, LLVMTypeRef element, LLVMValueRef base,
                                    LLVMValueRef index) {
    return LLVMBuildInBoundsGEP2(module->builder, element, base, &index, 1, "");
}

// Component `component` of vector number `offset`. The row's number says whether 3 take the room of 4.
static LLVMValueRef component_address(BuiltinCall *call, LLVMTypeRef vector, unsigned component) {
    Module *module = call->module;
    LLVMValueRef base = vec_last(&call->arguments), offset = call->arguments.items[call->arguments.count - 2];
    unsigned width = component_count(vector);
    unsigned stride = width == 3 && call->row->number ? 4 : width;
    LLVMValueRef first = build_binary(module, LLVMMul, offset, const_int(LLVMTypeOf(offset), stride));
    LLVMValueRef index = build_binary(module, LLVMAdd, first, const_int(LLVMTypeOf(offset), component));
    return element_address(module, component_type(vector), base, index);
}

// A target without pointers can then move whole words, where the address shows that they are aligned.
static bool moves_as_one(BuiltinCall *call) {
    unsigned space = original_space(vec_last(&call->arguments));
    return !call->module->target->has_pointers && space != SPACE_PRIVATE && space != SPACE_LOCAL;
}

static LLVMValueRef with_alignment(BuiltinCall *call, LLVMValueRef access, LLVMTypeRef vector) {
    bool is_whole_aligned = call->row->number;
    LLVMSetAlignment(access,
                     (unsigned)type_size(call->module, is_whole_aligned ? vector : component_type(vector)));
    return access;
}

// Otherwise component by component, because the address is aligned for no more. Back ends merge them again.
static LLVMValueRef load_vector(BuiltinCall *call, LLVMTypeRef type) {
    if (moves_as_one(call))
        return with_alignment(
            call, LLVMBuildLoad2(call->module->builder, type, component_address(call, type, 0), ""), type);
    LLVMValueRef components[MAX_WIDTH];
    for (unsigned i = 0; i < component_count(type); i++)
        components[i] =
            LLVMBuildLoad2(call->module->builder, component_type(type), component_address(call, type, i), "");
    return build_vector(call->module, components, component_count(type));
}

static LLVMValueRef store_vector(BuiltinCall *call, LLVMValueRef value) {
    Module *module = call->module;
    if (moves_as_one(call))
        return with_alignment(
            call, LLVMBuildStore(module->builder, value, component_address(call, LLVMTypeOf(value), 0)),
            LLVMTypeOf(value));
    for (unsigned i = 0; i < component_count(LLVMTypeOf(value)); i++)
        LLVMBuildStore(module->builder, build_component(module, value, i),
                       component_address(call, LLVMTypeOf(value), i));
    return value;
}

static LLVMValueRef lower_vload(BuiltinCall *call) {
    return load_vector(call, call->type);
}

static LLVMValueRef lower_vstore(BuiltinCall *call) {
    return store_vector(call, call->arguments.items[0]);
}

static LLVMValueRef lower_vload_half(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef bits = load_vector(call, same_shape(call->type, module->i16));
    LLVMValueRef components[MAX_WIDTH];
    for (unsigned i = 0; i < component_count(call->type); i++) {
        LLVMValueRef word = LLVMBuildZExt(module->builder, build_component(module, bits, i), module->i32, "");
        components[i] = build_op(module, OP_F16_TO_F32, module->f32, word);
    }
    return build_vector(module, components, component_count(call->type));
}

Rounding rounding_named(const char *suffix, Rounding otherwise) {
    static const char *const MODES[] = {
        [ROUND_TO_EVEN] = "_rte", [ROUND_TO_ZERO] = "_rtz", [ROUND_UP] = "_rtp", [ROUND_DOWN] = "_rtn"};
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++)
        if (strstr(suffix, MODES[mode]))
            return (Rounding)mode;
    return otherwise;
}

LLVMValueRef build_half_bits(BuiltinCall *call, LLVMValueRef value, const char *suffix) {
    Module *module = call->module;
    LLVMTypeRef type = LLVMTypeOf(value), bits = same_shape(type, module->i16);
    Rounding rounding = rounding_named(suffix, ROUND_TO_EVEN);
    bool is_double = component_type(type) == module->f64;
    // The graphics APIs leave the rounding of their own conversion open.
    if (rounding == ROUND_TO_EVEN && !is_double && module->target->has_pointers)
        return LLVMBuildBitCast(module->builder,
                                LLVMBuildFPTrunc(module->builder, value, same_shape(type, module->f16), ""),
                                bits, "");
    LLVMValueRef components[MAX_WIDTH];
    for (unsigned i = 0; i < component_count(type); i++)
        components[i] = library_call(module, &call->linker->supplement,
                                     is_double ? "kiln_double_to_half" : "kiln_float_to_half",
                                     build_component(module, value, i), const_i32(module, rounding));
    return LLVMBuildTrunc(module->builder, build_vector(module, components, component_count(type)), bits, "");
}

static LLVMValueRef lower_vstore_half(BuiltinCall *call) {
    return store_vector(call, build_half_bits(call, call->arguments.items[0], call->suffix));
}

static LLVMTypeRef copied_type(Module *module, MangledType type) {
    const char *code = type.scalar;
    LLVMTypeRef scalar = strchr("ach", *code)   ? module->i8
                         : strchr("stD", *code) ? module->i16
                         : strchr("ij", *code)  ? module->i32
                         : *code == 'f'         ? module->f32
                         : *code == 'd'         ? module->f64
                                                : module->i64;
    return vector_of(scalar, type.width == 3 ? 4 : type.width);
}

// The group's work-items copy elements in turn. The stride, if any, is on the global side.
LLVMValueRef lower_async_copy(BuiltinCall *call) {
    Module *module = call->module;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef *arguments = call->arguments.items;
    LLVMTypeRef element = copied_type(module, call->name.parameters[0]);
    LLVMValueRef count = LLVMBuildTrunc(builder, arguments[2], module->i32, "");
    LLVMValueRef stride = call->row->number ? arguments[3] : const_int(module->i64, 1);
    LLVMValueRef first = build_nullary_op(module, OP_LOCAL_INDEX, module->i32),
                 step = build_items_in_group(module);

    LLVMBasicBlockRef before = LLVMGetInstructionParent(call->instruction);
    LLVMBasicBlockRef after = split_block_before(call->instruction);
    LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(module->context, after, "copy");
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, first, count, ""), loop, after);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef index = LLVMBuildPhi(builder, module->i32, "");
    LLVMValueRef dense = LLVMBuildZExt(builder, index, module->i64, "");
    LLVMValueRef strided = build_binary(module, LLVMMul, dense, stride);
    bool to_local = LLVMGetPointerAddressSpace(LLVMTypeOf(arguments[0])) == SPACE_LOCAL;
    LLVMValueRef value = LLVMBuildLoad2(
        builder, element, element_address(module, element, arguments[1], to_local ? strided : dense), "");
    LLVMBuildStore(builder, value,
                   element_address(module, element, arguments[0], to_local ? dense : strided));
    LLVMValueRef next = build_binary(module, LLVMAdd, index, step);
    LLVMAddIncoming(index, (LLVMValueRef[]){first, next}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, count, ""), loop, after);
    return LLVMConstNull(call->type);
}

LLVMValueRef lower_wait(BuiltinCall *call) {
    return build_barrier(call->module, BARRIER_SYNC | BARRIER_GROUP_MEMORY | BARRIER_DEVICE_MEMORY_IN_GROUP);
}

static LLVMValueRef lower_prefetch(BuiltinCall *call) {
    return call->instruction;
}

unsigned original_space(LLVMValueRef pointer) {
    while (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static LLVMValueRef lower_space_query(BuiltinCall *call) {
    LLVMValueRef pointer = call->arguments.items[0];
    unsigned space = original_space(pointer);
    if (space == SPACE_GENERIC)
        return refuse_builtin(call, "needs a pointer whose address space is known when compiling");
    if (call->type == call->module->i32)
        return const_i32(call->module, space == SPACE_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    if (space != LLVMGetPointerAddressSpace(call->type))
        return LLVMConstNull(call->type);
    return LLVMBuildAddrSpaceCast(call->module->builder, pointer, call->type, "");
}

const Builtin MEMORY_BUILTINS[] = {
    {"vload_half*", lower_vload_half, 2},
    {"vloada_half*", lower_vload_half, 2, true},
    {"vload*", lower_vload, 2},
    {"vstore_half*", lower_vstore_half, 3},
    {"vstorea_half*", lower_vstore_half, 3, true},
    {"vstore*", lower_vstore, 3},

    {"prefetch", lower_prefetch},
    {"__to_global", lower_space_query, 1},
    {"__to_local", lower_space_query, 1},
    {"__to_private", lower_space_query, 1},
    {"get_fence", lower_space_query, 1},
    {0},
};
