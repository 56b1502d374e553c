// Connects a kernel to the parameters and symbols of kiln_cpu.h.
//
// adopt_entry_convention
//     before:  define @scale(ptr %data)
//     after:   define @scale(ptr %arguments, ptr %group, ptr %scratch, ptr %fault)
//
// lower_launch_ops
//     before:  %id = kiln.global_id().x
//     after:   %id = %group.id.x * %group.size.x + @cpu.local_id(0)
#include "targets/cpu/group_function.h"

#include "ir/back_end/back_end.h"
#include "ir/back_end/lower_ops.h"
#include "ir/llvm_shim.h"
#include "ir/values.h"
#include "targets/cpu/passes.h"
#include "targets/cpu/target.h"

#include <string.h>

bool calls_function(LLVMValueRef value, const char *name) {
    return called_function(value) && strcmp(name_of(called_function(value)), name) == 0;
}

static LLVMValueRef place_global(GroupFunction *group, LLVMValueRef global) {
    Module *module = group->module;
    LLVMValueRef function = group->entry->function;
    if (strcmp(name_of(global), FAULT_RECORD) == 0)
        return LLVMGetParam(function, PARAMETER_FAULT);
    uint64_t offset = group->info.scratch_bytes;
    group->info.scratch_bytes +=
        align_up(type_size(module, LLVMGlobalGetValueType(global)), KILN_CPU_ALIGNMENT);
    position_at_start(module, function);
    return build_byte_offset(module, LLVMGetParam(function, PARAMETER_SCRATCH),
                             const_int(module->i64, offset));
}

static void localize_global(GroupFunction *group, LLVMValueRef global) {
    Module *module = group->module;
    llvm_expand_constant_users(global);
    ValueVec users = {0};
    each_use(use, global) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) &&
            LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) == group->entry->function)
            vec_push(module->arena, &users, user);
    }
    LLVMValueRef replacement = users.count ? place_global(group, global) : NULL;
    vec_each(user, &users)
        for (int i = 0; i < LLVMGetNumOperands(*user); i++)
            if (LLVMGetOperand(*user, (unsigned)i) == global)
                LLVMSetOperand(*user, (unsigned)i, replacement);
}

static void pass_local_pointers_as_offsets(Module *module, EntryPoint *kernel, LLVMValueRef old) {
    position_at_start(module, kernel->function);
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        if (kernel->arguments.items[i].kind != ARGUMENT_LOCAL)
            continue;
        LLVMValueRef parameter = LLVMGetParam(old, i);
        LLVMValueRef offset = LLVMBuildPtrToInt(module->builder, parameter, module->i64, "");
        LLVMReplaceAllUsesWith(
            parameter, build_byte_offset(module, LLVMGetParam(kernel->function, PARAMETER_SCRATCH), offset));
        LLVMSetOperand(offset, 0, parameter);
    }
}

// Gives the kernel the parameters of KilnCpuKernel and moves its local memory into the scratch memory.
static void adopt_in_kernel(GroupFunction *group) {
    static const unsigned SPACES[PARAMETER_COUNT] = {SPACE_CONSTANT, SPACE_CONSTANT, SPACE_LOCAL,
                                                     SPACE_GLOBAL};
    Module *module = group->module;
    EntryPoint *kernel = group->entry;
    LLVMTypeRef types[PARAMETER_COUNT];
    for (unsigned i = 0; i < PARAMETER_COUNT; i++)
        types[i] = LLVMPointerTypeInContext(module->context, SPACES[i]);
    LLVMValueRef old = move_entry_body(module, kernel, types, PARAMETER_COUNT), function = kernel->function;
    pass_local_pointers_as_offsets(module, kernel, old);
    group->info.argument_bytes =
        load_arguments_from_block(module, kernel, old, LLVMGetParam(function, PARAMETER_ARGUMENTS));
    add_parameter_attribute(module, function, PARAMETER_ARGUMENTS, "noalias", 0);
    add_parameter_attribute(module, function, PARAMETER_ARGUMENTS, "align", KILN_CPU_ALIGNMENT);
    if (group->info.argument_bytes)
        add_parameter_attribute(module, function, PARAMETER_ARGUMENTS, "dereferenceable",
                                group->info.argument_bytes);
    add_parameter_attribute(module, function, PARAMETER_GROUP, "noalias", 0);
    add_parameter_attribute(module, function, PARAMETER_GROUP, "align", _Alignof(KilnCpuGroup));
    add_parameter_attribute(module, function, PARAMETER_GROUP, "dereferenceable", sizeof(KilnCpuGroup));
    add_parameter_attribute(module, function, PARAMETER_SCRATCH, "align", KILN_CPU_ALIGNMENT);

    each_global(global, module->llvm)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL ||
            strcmp(name_of(global), FAULT_RECORD) == 0)
            localize_global(group, global);
    if (group->info.scratch_bytes) // so that loads of local memory need no mask
        add_parameter_attribute(module, function, PARAMETER_SCRATCH, "dereferenceable",
                                group->info.scratch_bytes);
    if (!kernel->group_size[0])
        memcpy(kernel->group_size, module->options->local_size, sizeof kernel->group_size);
    memcpy(group->info.group_size, kernel->group_size, sizeof kernel->group_size);
    // Loops over work-items copy the code that follows several barriers, and gdb would break in one copy
    // only.
    if (is_for_debugger(module) && module_uses(module, OP_BARRIER)) {
        group->has_lanes = true;
        group->wave_size = default_cpu_wave_size(kernel);
    }
}

// The range lets the optimizer see that indices made from the field do not wrap.
static LLVMValueRef load_group_field(Module *module, const EntryPoint *entry, size_t field, unsigned axis) {
    LLVMValueRef load = build_field_load(module, module->i32, LLVMGetParam(entry->function, PARAMETER_GROUP),
                                         field + axis * sizeof(uint32_t));
    LLVMMetadataRef range[] = {LLVMValueAsMetadata(const_i32(module, 0)),
                               LLVMValueAsMetadata(const_i32(module, INT32_MAX))};
    set_metadata_list(module, load, "range", range, COUNT_OF(range));
    return load;
}

LLVMValueRef build_group_size(Module *module, const EntryPoint *entry, unsigned axis) {
    return entry->group_size[0] ? const_i32(module, entry->group_size[axis])
                                : load_group_field(module, entry, offsetof(KilnCpuGroup, size), axis);
}

static LLVMValueRef build_local_id(Module *module, const EntryPoint *entry, unsigned axis) {
    if (entry->group_size[axis] == 1)
        return const_i32(module, 0);
    LLVMTypeRef type = LLVMFunctionType(module->i32, &module->i32, 1, false);
    LLVMValueRef callee = LLVMGetNamedFunction(module->llvm, LOCAL_ID_FUNCTION),
                 operand = const_i32(module, axis);
    if (!callee) {
        callee = LLVMAddFunction(module->llvm, LOCAL_ID_FUNCTION, type);
        LLVMAddAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                llvm_memory_attribute(module->context, HIDDEN_NONE));
        add_function_attribute(module, callee, "speculatable");
        add_function_attribute(module, callee, "willreturn");
        add_function_attribute(module, callee, "nounwind");
    }
    LLVMValueRef id = LLVMBuildCall2(module->builder, type, callee, &operand, 1, "");
    LLVMMetadataRef range[] = {
        LLVMValueAsMetadata(const_i32(module, 0)),
        LLVMValueAsMetadata(const_i32(module, entry->group_size[0] ? entry->group_size[axis] : INT32_MAX))};
    set_metadata_list(module, id, "range", range, COUNT_OF(range));
    return id;
}

static LLVMValueRef lower_query(Module *module, LLVMValueRef call) {
    const EntryPoint *entry = entry_around(module, call);
    LLVMValueRef axes[3];
    for (unsigned axis = 0; axis < 3; axis++)
        switch (op_of(module, call)) {
        case OP_LOCAL_ID: axes[axis] = build_local_id(module, entry, axis); break;
        case OP_GROUP_SIZE: axes[axis] = build_group_size(module, entry, axis); break;
        case OP_GROUP_ID:
            axes[axis] = load_group_field(module, entry, offsetof(KilnCpuGroup, id), axis);
            break;
        case OP_GROUP_COUNT:
            axes[axis] = load_group_field(module, entry, offsetof(KilnCpuGroup, count), axis);
            break;
        default: axes[axis] = load_group_field(module, entry, offsetof(KilnCpuGroup, global_offset), axis);
        }
    return build_vector(module, axes, 3);
}

static LLVMValueRef lower_work_dim(Module *module, LLVMValueRef call) {
    return load_group_field(module, entry_around(module, call), offsetof(KilnCpuGroup, work_dim), 0);
}

// A group runs on one thread, so only memory that other groups see needs a fence.
static LLVMValueRef lower_fence(Module *module, LLVMValueRef call) {
    uint32_t flags = op_constant(call, BARRIER_FLAGS);
    if (flags & BARRIER_DEVICE_MEMORY)
        LLVMBuildFence(module->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    return flags & BARRIER_SYNC ? build_op(module, OP_BARRIER, NULL, const_i32(module, BARRIER_SYNC)) : NULL;
}

// Barriers that synchronize remain.
static void lower_launch_ops(Module *module) {
    static const OpLowering LOWERINGS[] = {
        {OP_GLOBAL_ID, derive_global_id}, {OP_LOCAL_INDEX, derive_local_index}, {OP_GROUP_ID, lower_query},
        {OP_LOCAL_ID, lower_query},       {OP_GROUP_SIZE, lower_query},         {OP_GROUP_COUNT, lower_query},
        {OP_GLOBAL_OFFSET, lower_query},  {OP_WORK_DIM, lower_work_dim},        {OP_BARRIER, lower_fence},
        {OP_LOOP_PIN, drop_loop_pin},
    };
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
    refuse_remaining_ops(module, OP_BARRIER, "is not available on the CPU; use --on vulkan");
}

void export_group_function(GroupFunction *group) {
    Module *module = group->module;
    const char *symbol = arena_printf(module->arena, CPU_SYMBOL_PREFIX "%s", group->entry->name);
    LLVMSetValueName2(group->entry->function, symbol, strlen(symbol));
    // Not earlier: LLVM would take it to mean that a barrier cannot change local memory.
    add_parameter_attribute(module, group->entry->function, PARAMETER_SCRATCH, "noalias", 0);

    const KilnCpuInfo *info = &group->info;
    LLVMValueRef content = LLVMConstStructInContext(
        module->context,
        VALUE_LIST(const_int(module->i64, info->argument_bytes), const_int(module->i64, info->scratch_bytes),
                   const_int(module->i64, info->scratch_bytes_per_item),
                   const_i32(module, info->group_size[0]), const_i32(module, info->group_size[1]),
                   const_i32(module, info->group_size[2])),
        false);
    LLVMValueRef global =
        LLVMAddGlobal(module->llvm, LLVMTypeOf(content), arena_printf(module->arena, "%s_info", symbol));
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, true);
}

static void adopt_entry_convention(Module *module) {
    GroupFunctions *groups = module->target_state = arena_new(module->arena, GroupFunctions);
    vec_each(entry, &module->interface.entries) {
        vec_push(module->arena, groups,
                 {module, entry, .flushes_denormals = wants_flushed_denormals(module, entry),
                  .wave_size = DEFAULT_WAVE_SIZE, .has_lanes = module->options->checks});
        if (vec_last(groups).flushes_denormals)
            flush_library_operands(module, entry->function);
        adopt_in_kernel(&vec_last(groups));
        set_function_option(module, entry->function, "prefer-vector-width", "512");
    }
}

const Pass adopt_entry_convention_pass = {"adopt_entry_convention", adopt_entry_convention, FORM_KERNELS,
                                          .is_chained = true};
const Pass lower_launch_ops_pass = {"lower_launch_ops", lower_launch_ops, .is_chained = true};
