// What a kernel needs from the HSA runtime and the hardware: arguments, ids, barriers, atomics, printf.
//
// lower_compute_ops
//     before:  %id = kiln.local_id().x
//     after:   %id = llvm.amdgcn.workitem.id.x()
#include "targets/amdgpu/lowering.h"

#include "ir/builtins/printf.h"
#include "ir/guard.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "ir/values.h"

#include <llvm-c/Target.h>
#include <string.h>

// The hidden arguments of code object version 5, by offset.
enum {
    HIDDEN_BLOCK_COUNT = 0,
    HIDDEN_GROUP_SIZE = 12,
    HIDDEN_GLOBAL_OFFSET = 40,
    HIDDEN_GRID_DIMS = 64,
    HIDDEN_PRINTF_BUFFER = 72
};

// A printf buffer starts with the bytes used and the bytes that it has, in all.
enum { PRINTF_CAPACITY = 4, PRINTF_RECORDS = 8 };

static LLVMValueRef bit_field(Module *module, LLVMValueRef word, unsigned first, unsigned count) {
    return build_binary(module, LLVMAnd, build_binary(module, LLVMLShr, word, const_i32(module, first)),
                        const_i32(module, (1U << count) - 1));
}

static LLVMValueRef bits_where(Module *module, LLVMValueRef field, uint32_t equals, uint32_t bits,
                               LLVMValueRef otherwise) {
    return LLVMBuildSelect(module->builder,
                           LLVMBuildICmp(module->builder, LLVMIntEQ, field, const_i32(module, equals), ""),
                           const_i32(module, bits), otherwise, "");
}

// The runtime passes the hardware's sampler descriptor, and the image functions want OpenCL's bits.
static LLVMValueRef decode_sampler(Module *module, LLVMValueRef descriptor) {
    enum {
        CLAMP_WRAP = 0,
        CLAMP_MIRROR = 1,
        CLAMP_LAST_TEXEL = 2,
        UNNORMALIZED_BIT = 15,
        FILTER_WORD = 8,
        MAG_FILTER_BIT = 20
    };
    LLVMValueRef first = build_field_load(module, module->i32, descriptor, 0),
                 clamp = bit_field(module, first, 0, 3);
    LLVMValueRef bits = const_i32(module, SAMPLER_CLAMP_TO_BORDER);
    bits = bits_where(module, clamp, CLAMP_WRAP, SAMPLER_REPEAT, bits);
    bits = bits_where(module, clamp, CLAMP_MIRROR, SAMPLER_MIRROR, bits);
    bits = bits_where(module, clamp, CLAMP_LAST_TEXEL, SAMPLER_CLAMP_TO_EDGE, bits);
    bits = build_binary(module, LLVMOr, bits,
                        bits_where(module, bit_field(module, first, UNNORMALIZED_BIT, 1), 0,
                                   SAMPLER_NORMALIZED, const_i32(module, 0)));
    LLVMValueRef filter =
        bit_field(module, build_field_load(module, module->i32, descriptor, FILTER_WORD), MAG_FILTER_BIT, 1);
    return build_binary(module, LLVMOr, bits,
                        bits_where(module, filter, 0, SAMPLER_NEAREST, const_i32(module, SAMPLER_LINEAR)));
}

static LLVMValueRef copy_struct_argument(Module *module, LLVMValueRef function, unsigned index,
                                         LLVMTypeRef type) {
    unsigned byref = LLVMGetEnumAttributeKindForName("byref", strlen("byref"));
    unsigned alignment = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module->llvm), type);
    LLVMAddAttributeAtIndex(function, index + 1, LLVMCreateTypeAttribute(module->context, byref, type));
    add_parameter_attribute(module, function, index, "align", alignment);
    LLVMValueRef copy = llvm_entry_alloca(function, type, "");
    LLVMBuildMemCpy(module->builder, copy, alignment, LLVMGetParam(function, index), alignment,
                    const_int(module->i64, type_size(module, type)));
    return copy;
}

void adopt_hsa_arguments(Module *module, EntryPoint *kernel) {
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, kernel->arguments.count);
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        KernelArgument *argument = &kernel->arguments.items[i];
        if (argument->type_name && strcmp(argument->type_name, "sampler_t") == 0)
            argument->kind = ARGUMENT_SAMPLER;
        bool by_reference = argument->kind == ARGUMENT_SAMPLER || byval_type(kernel->function, i);
        types[i] = by_reference ? LLVMPointerTypeInContext(module->context, SPACE_CONSTANT)
                                : LLVMTypeOf(LLVMGetParam(kernel->function, i));
    }
    LLVMValueRef old = change_kernel_parameters(module, kernel, types);
    position_at_start(module, kernel->function);
    for (uint32_t i = 0; i < kernel->arguments.count; i++)
        if (byval_type(old, i))
            LLVMReplaceAllUsesWith(LLVMGetParam(old, i),
                                   copy_struct_argument(module, kernel->function, i, byval_type(old, i)));
        else if (kernel->arguments.items[i].kind == ARGUMENT_SAMPLER)
            LLVMReplaceAllUsesWith(LLVMGetParam(old, i),
                                   decode_sampler(module, LLVMGetParam(kernel->function, i)));
    LLVMDeleteFunction(old);
}

static LLVMValueRef load_hidden(Module *module, LLVMTypeRef type, uint64_t offset) {
    LLVMValueRef hidden =
        build_intrinsic_array(module, "llvm.amdgcn.implicitarg.ptr",
                              LLVMPointerTypeInContext(module->context, AMD_CONSTANT), NULL, 0);
    LLVMValueRef value = build_field_load(module, type, hidden, offset);
    set_metadata_list(module, value, "invariant.load", NULL, 0);
    return value;
}

static LLVMValueRef hardware_id(Module *module, const char *kind, unsigned axis) {
    return build_intrinsic_array(
        module, arena_printf(module->arena, "llvm.amdgcn.%s.id.%c", kind, "xyz"[axis]), module->i32, NULL, 0);
}

static LLVMValueRef query_axis(Module *module, const EntryPoint *entry, Op op, unsigned axis) {
    bool is_fixed = entry && entry->group_size[0];
    switch (op) {
    case OP_LOCAL_ID:
        return is_fixed && entry->group_size[axis] == 1 ? const_i32(module, 0)
                                                        : hardware_id(module, "workitem", axis);
    case OP_GROUP_ID: return hardware_id(module, "workgroup", axis);
    case OP_GROUP_COUNT:
        return load_hidden(module, module->i32, HIDDEN_BLOCK_COUNT + axis * sizeof(uint32_t));
    case OP_GLOBAL_OFFSET:
        return load_hidden(module, module->i32, HIDDEN_GLOBAL_OFFSET + axis * sizeof(uint64_t));
    default:
        return is_fixed ? const_i32(module, entry->group_size[axis])
                        : LLVMBuildZExt(
                              module->builder,
                              load_hidden(module, module->i16, HIDDEN_GROUP_SIZE + axis * sizeof(uint16_t)),
                              module->i32, "");
    }
}

static bool uses_quads(Module *module) {
    return module_uses_any(module, FAMILY_DERIVATIVE | FAMILY_QUAD) || module_uses(module, OP_SAMPLE) ||
           module_uses(module, OP_TEXTURE_LOD);
}

// Direct3D's quads are two by two threads, and the hardware's are four lanes in a row.
static void arrange_in_quads(Module *module, const EntryPoint *entry, LLVMValueRef *ids) {
    LLVMValueRef width = const_i32(module, entry->group_size[0]), one = const_i32(module, 1);
    LLVMValueRef lane = build_binary(module, LLVMAdd, build_binary(module, LLVMMul, ids[1], width), ids[0]);
    LLVMValueRef column =
        build_binary(module, LLVMShl, build_binary(module, LLVMLShr, lane, const_i32(module, 2)), one);
    ids[0] = build_binary(module, LLVMAdd, build_binary(module, LLVMURem, column, width),
                          bit_field(module, lane, 0, 1));
    ids[1] = build_binary(module, LLVMAdd,
                          build_binary(module, LLVMShl, build_binary(module, LLVMUDiv, column, width), one),
                          bit_field(module, lane, 1, 1));
}

static LLVMValueRef lower_query(Module *module, LLVMValueRef call) {
    const EntryPoint *entry = entry_around(module, call);
    Op op = op_of(module, call);
    LLVMValueRef axes[3];
    for (unsigned axis = 0; axis < 3; axis++)
        axes[axis] = query_axis(module, entry, op, axis);
    if (op == OP_LOCAL_ID && entry && entry->group_size[0] && entry->group_size[0] % 2 == 0 &&
        entry->group_size[1] % 2 == 0 && uses_quads(module))
        arrange_in_quads(module, entry, axes);
    return build_vector(module, axes, 3);
}

static LLVMValueRef lower_work_dim(Module *module, LLVMValueRef call) {
    return LLVMBuildZExt(module->builder, load_hidden(module, module->i16, HIDDEN_GRID_DIMS),
                         LLVMTypeOf(call), "");
}

static unsigned scope_named(Module *module, const char *name) {
    return LLVMGetSyncScopeID(module->context, name, strlen(name));
}

static void build_fence(Module *module, uint32_t flags, LLVMAtomicOrdering ordering) {
    const char *scope = flags & BARRIER_ALL_DEVICES     ? ""
                        : flags & BARRIER_DEVICE_MEMORY ? "agent"
                                                        : "workgroup";
    LLVMValueRef fence = LLVMBuildFenceSyncScope(module->builder, ordering, scope_named(module, scope), "");
    if (flags & (BARRIER_DEVICE_MEMORY | BARRIER_DEVICE_MEMORY_IN_GROUP))
        return;
    LLVMMetadataRef only_local[] = {
        LLVMMDStringInContext2(module->context, "amdgpu-synchronize-as", strlen("amdgpu-synchronize-as")),
        LLVMMDStringInContext2(module->context, "local", strlen("local"))};
    set_metadata_list(module, fence, "mmra", only_local, COUNT_OF(only_local));
}

static LLVMValueRef lower_barrier(Module *module, LLVMValueRef call) {
    uint32_t flags = op_constant(call, BARRIER_FLAGS);
    build_fence(module, flags,
                flags & BARRIER_SYNC ? LLVMAtomicOrderingRelease : LLVMAtomicOrderingAcquireRelease);
    if (flags & BARRIER_SYNC) {
        build_intrinsic_array(module, "llvm.amdgcn.s.barrier", NULL, NULL, 0);
        build_fence(module, flags, LLVMAtomicOrderingAcquire);
    }
    return NULL;
}

// Tells the runtime the format, as "ID:COUNT:SIZE:...:FORMAT", and returns the id.
static uint32_t register_format(Module *module, const FlatPrintf *flat) {
    static const char LIST[] = "llvm.printf.fmts";
    uint32_t id = LLVMGetNamedMetadataNumOperands(module->llvm, LIST) + 1;
    Bytes text = {0};
    bytes_printf(module->arena, &text, "%u:%u:", id, flat->arguments.count);
    vec_each(argument, &flat->arguments)
        bytes_printf(module->arena, &text, "%u:", component_bits(LLVMTypeOf(*argument)) / 8);
    for (const char *at = flat->format; *at; at++)
        if (*at == ':' || *at == '\n')
            bytes_append_text(module->arena, &text, *at == ':' ? "\\72" : "\\n");
        else
            bytes_append(module->arena, &text, at, 1);
    LLVMMetadataRef string = LLVMMDStringInContext2(module->context, text.items, text.count);
    LLVMAddNamedMetadataOperand(
        module->llvm, LIST,
        LLVMMetadataAsValue(module->context, LLVMMDNodeInContext2(module->context, &string, 1)));
    return id;
}

// A record is the format's id, then the arguments. One that does not fit gives its room back.
static LLVMValueRef lower_printf(Module *module, LLVMValueRef call) {
    LLVMBuilderRef builder = module->builder;
    FlatPrintf flat = promoted_printf_op(module, call);
    uint32_t size = sizeof(uint32_t);
    vec_each(argument, &flat.arguments)
        size += component_bits(LLVMTypeOf(*argument)) / 8;
    LLVMValueRef buffer =
        load_hidden(module, LLVMPointerTypeInContext(module->context, AMD_GLOBAL), HIDDEN_PRINTF_BUFFER);
    LLVMValueRef used = LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, buffer, const_i32(module, size),
                                           LLVMAtomicOrderingMonotonic, false);
    with_device_scope(module, used);
    LLVMValueRef end = build_binary(module, LLVMAdd, used, const_i32(module, PRINTF_RECORDS + size));
    Guard guard =
        begin_guard(module, call,
                    LLVMBuildICmp(builder, LLVMIntULE, end,
                                  build_field_load(module, module->i32, buffer, PRINTF_CAPACITY), ""));
    LLVMValueRef place = build_byte_offset(
        module, buffer, build_binary(module, LLVMAdd, used, const_i32(module, PRINTF_RECORDS)));
    LLVMValueRef value = const_i32(module, register_format(module, &flat));
    for (uint32_t i = 0; value; value = i < flat.arguments.count ? flat.arguments.items[i++] : NULL) {
        LLVMSetAlignment(LLVMBuildStore(builder, value, place), sizeof(uint32_t));
        place = build_byte_offset(module, place, const_i32(module, component_bits(LLVMTypeOf(value)) / 8));
    }
    guard_otherwise(module, &guard);
    with_device_scope(module,
                      LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpSub, buffer, const_i32(module, size),
                                         LLVMAtomicOrderingMonotonic, false));
    return end_guard(module, &guard, NULL, NULL);
}

// An atomic that stays on the device needs no loop that also works across the PCIe bus.
static void settle_atomic_scopes(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(atomic, function) {
            if (!LLVMIsAtomic(atomic))
                continue;
            bool updates = LLVMIsAAtomicRMWInst(atomic) || LLVMIsAAtomicCmpXchgInst(atomic);
            if (updates && LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(atomic, 0))) == AMD_LOCAL)
                LLVMSetAtomicSyncScopeID(atomic, scope_named(module, "workgroup"));
            else if (LLVMGetAtomicSyncScopeID(atomic) == scope_named(module, DEVICE_SCOPE))
                LLVMSetAtomicSyncScopeID(atomic, scope_named(module, "agent"));
            if (updates && LLVMGetAtomicSyncScopeID(atomic) != scope_named(module, "")) {
                set_metadata_list(module, atomic, "amdgpu.no.remote.memory", NULL, 0);
                set_metadata_list(module, atomic, "amdgpu.no.fine.grained.memory", NULL, 0);
            }
        }
}

static void lower_compute_ops(Module *module) {
    static const OpLowering LOWERINGS[] = {
        {OP_GLOBAL_ID, derive_global_id}, {OP_LOCAL_INDEX, derive_local_index}, {OP_GROUP_ID, lower_query},
        {OP_LOCAL_ID, lower_query},       {OP_GROUP_SIZE, lower_query},         {OP_GROUP_COUNT, lower_query},
        {OP_GLOBAL_OFFSET, lower_query},  {OP_WORK_DIM, lower_work_dim},        {OP_BARRIER, lower_barrier},
    };
    static const OpLowering PRINTF = {OP_PRINTF, lower_printf};
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
    if (module->interface.entries.items[0].stage == STAGE_COMPUTE)
        lower_ops(module, &PRINTF, 1);
    settle_atomic_scopes(module);
}

const Pass lower_compute_ops_pass = {"lower_compute_ops", lower_compute_ops, .is_chained = true};
