#include "ir/passes/memory/launch_sizes.h"

#include "ir/ops.h"
#include "ir/passes/memory/flatten_memory.h"

#include <string.h>

enum { WORD_SIZE = 4, DEFAULT_GROUP_WIDTH = 64 };
enum { FIRST_LENGTH_ID = 3 }; // the specialization constants before it give the group size
// The least maxComputeSharedMemorySize, and the most that a driver may align an array to.
enum { GUARANTEED_LOCAL_BYTES = 16384, LARGEST_ALIGNMENT = 32 };

// Returns the index of the constant with this id. Kernels share the ones for the group size.
static uint32_t spec_constant(Module *module, const char *name, uint32_t id) {
    Interface *interface = &module->interface;
    vec_each(constant, &interface->spec_constants)
        if (constant->id == id)
            return constant - interface->spec_constants.items;
    vec_push(module->arena, &interface->spec_constants, (SpecConstant){name, id, SCALAR_U32, 1});
    return interface->spec_constants.count - 1;
}

static uint32_t next_length_id(const Interface *interface) {
    uint32_t id = FIRST_LENGTH_ID;
    vec_each(constant, &interface->spec_constants)
        id = constant->id >= id ? constant->id + 1 : id;
    return id;
}

// The variable in local memory that an instruction accesses, or NULL.
static LLVMValueRef local_variable_of(Module *module, LLVMValueRef instruction) {
    int pointer = pointer_operand(instruction);
    LLVMValueRef root = pointer < 0 ? NULL : address_of(module, LLVMGetOperand(instruction, pointer)).root;
    return root && LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == SPACE_LOCAL ? root : NULL;
}

static bool is_axis_of(Module *module, LLVMValueRef value, Op op, LLVMValueRef axis) {
    return LLVMIsAExtractElementInst(value) && op_of(module, LLVMGetOperand(value, 0)) == op &&
           LLVMGetOperand(value, 1) == axis;
}

// The global size is the product of the groups' size and count, and does not show either.
static bool only_gives_global_size(Module *module, LLVMValueRef factors, Op partner) {
    each_use(use, factors) {
        LLVMValueRef factor = LLVMGetUser(use);
        if (!LLVMIsAExtractElementInst(factor))
            return false;
        each_use(factor_use, factor) {
            LLVMValueRef product = LLVMGetUser(factor_use);
            if (LLVMGetInstructionOpcode(product) != LLVMMul ||
                !is_axis_of(module, LLVMGetOperand(product, LLVMGetOperand(product, 0) == factor), partner,
                            LLVMGetOperand(factor, 1)))
                return false;
        }
    }
    return true;
}

static bool shows_groups(Module *module, LLVMValueRef instruction) {
    switch (op_of(module, instruction)) {
    case OP_LOCAL_ID:
    case OP_LOCAL_INDEX:
    case OP_GROUP_ID: return LLVMGetFirstUse(instruction) != NULL;
    case OP_GROUP_SIZE: return !only_gives_global_size(module, instruction, OP_GROUP_COUNT);
    case OP_GROUP_COUNT: return !only_gives_global_size(module, instruction, OP_GROUP_SIZE);
    case OP_BARRIER: return op_constant(instruction, BARRIER_FLAGS) & BARRIER_SYNC;
    default:
        return op_is(op_of(module, instruction), FAMILIES_OF_WAVES) || local_variable_of(module, instruction);
    }
}

static bool depends_on_group_size(Module *module, const EntryPoint *kernel) {
    each_instruction_in(instruction, kernel->function)
        if (shows_groups(module, instruction))
            return true;
    return false;
}

void settle_group_size(Module *module, EntryPoint *kernel) {
    static const char ADVICE[] = "give their size with --local X,Y,Z or reqd_work_group_size";
    for (uint32_t axis = 0; axis < 3 && !kernel->group_size[2] && module->options->local_size[0]; axis++)
        kernel->group_size[axis] = module->options->local_size[axis] ? module->options->local_size[axis] : 1;
    if (kernel->group_size[0])
        return;
    if (module->target->has_spec_constants) {
        for (uint32_t axis = 0; axis < 3; axis++)
            kernel->group_size_constants[axis] =
                spec_constant(module, arena_printf(module->arena, "local_size_%c", "xyz"[axis]), axis);
        return;
    }
    memcpy(kernel->group_size, (uint32_t[]){DEFAULT_GROUP_WIDTH, 1, 1}, sizeof kernel->group_size);
    if (depends_on_group_size(module, kernel))
        report_error(module->diagnostics, kernel->location,
                     "what '%s' computes depends on its groups, which this target fixes in the code; %s",
                     kernel->name, ADVICE);
    else
        report_warning(module->diagnostics, kernel->location, "default-local-size",
                       "'%s' gets groups of %d by 1 by 1; %s", kernel->name, DEFAULT_GROUP_WIDTH, ADVICE);
}

static uint32_t given_local_size(const Options *options, const char *name) {
    uint32_t bytes = 0;
    vec_each(given, &options->local_argument_sizes)
        if (strcmp(given->name, name) == 0)
            bytes = given->bytes;
    return bytes;
}

static bool is_local_pointer(const Interface *interface, const char *name) {
    vec_each(kernel, &interface->entries)
        vec_each(argument, &kernel->arguments)
            if (argument->kind == ARGUMENT_LOCAL && strcmp(argument->name, name) == 0)
                return true;
    return false;
}

// Names the sizes that nothing takes, or is empty. They are no error: they may be for a kernel that -E left
// out.
static const char *describe_stray_sizes(Module *module) {
    Bytes names = {0};
    vec_each(given, &module->options->local_argument_sizes)
        if (!is_local_pointer(&module->interface, given->name))
            bytes_printf(module->arena, &names, "%s'%s'", names.count ? " or " : "", given->name);
    return names.count ? arena_printf(module->arena, "; no local pointer is called %s", names.items) : "";
}

// The bytes that the accesses reach, or 0 if only the run can tell.
static uint32_t reached_size(Module *module, const AccessVec *accesses) {
    uint64_t end = WORD_SIZE;
    vec_each(access, accesses) {
        if (access->address.terms.count || (uint64_t)access->address.constant > INT32_MAX)
            return 0;
        uint64_t own = (uint64_t)access->address.constant + type_size(module, access->type);
        end = own > end ? own : end;
    }
    return (uint32_t)end;
}

LLVMValueRef add_local_array(Module *module, const EntryPoint *kernel, KernelArgument *argument,
                             const AccessVec *accesses) {
    uint32_t bytes = given_local_size(module->options, argument->name);
    const char *strays = bytes ? "" : describe_stray_sizes(module);
    if (!bytes && !module->target->has_spec_constants && !(bytes = reached_size(module, accesses)))
        report_error(module->diagnostics, kernel->location,
                     "this target fixes the size behind the local pointer '%s' in the code; give it with "
                     "--local-arg %s=BYTES%s",
                     argument->name, argument->name, strays);
    else if (*strays)
        report_note(module->diagnostics, kernel->location, "no size is given for '%s'%s", argument->name,
                    strays);
    LLVMTypeRef type = LLVMArrayType2(module->i8, bytes ? bytes : GUARANTEED_LOCAL_BYTES);
    LLVMValueRef array = LLVMAddGlobalInAddressSpace(module->llvm, type, argument->name, SPACE_LOCAL);
    LLVMSetLinkage(array, LLVMInternalLinkage);
    LLVMSetInitializer(array, LLVMGetUndef(type));
    argument->local_bytes = bytes;
    if (!bytes && module->target->has_spec_constants) {
        argument->spec_constant =
            spec_constant(module, arena_printf(module->arena, "%s.length", argument->name),
                          next_length_id(&module->interface));
        argument->local_stride = WORD_SIZE;
        set_launch_length(module, array, argument->spec_constant);
    }
    return array;
}

// What is left when the kernel's own variables have theirs, for each array that it sizes at launch.
static uint64_t local_share(Module *module, const EntryPoint *kernel) {
    Map seen = {0};
    uint64_t fixed = 0, open_count = 0;
    each_instruction_in(instruction, kernel->function) {
        LLVMValueRef variable = local_variable_of(module, instruction);
        if (!LLVMIsAGlobalVariable(variable) || map_get(&seen, variable))
            continue;
        map_put(module->arena, &seen, variable, variable);
        if (launch_length_of(module, variable) != UNSET)
            open_count++;
        else
            fixed += align_up(type_size(module, LLVMGlobalGetValueType(variable)), LARGEST_ALIGNMENT);
    }
    if (!open_count || fixed >= GUARANTEED_LOCAL_BYTES)
        return 0;
    return (GUARANTEED_LOCAL_BYTES - fixed) / open_count / LARGEST_ALIGNMENT * LARGEST_ALIGNMENT;
}

void share_local_memory(Module *module) {
    vec_each(kernel, &module->interface.entries)
        vec_each(argument, &kernel->arguments) {
            if (argument->spec_constant == UNSET)
                continue;
            uint64_t length = local_share(module, kernel) / argument->local_stride;
            module->interface.spec_constants.items[argument->spec_constant].default_bits =
                length ? length : 1;
        }
}
