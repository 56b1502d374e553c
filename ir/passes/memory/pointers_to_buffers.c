// Turns a kernel into a shader: pointers become raw buffers, and values lie in one constant buffer.
//
//     before:  define @scale(ptr addrspace(1) %data) { %x = load %data[%i] }
//     after:   define @scale() { %x = kiln.raw_load(kiln.handle(data), 0, %i * 4) }
#include "ir/passes/memory/pointers_to_buffers.h"

#include "ir/kernel_signature.h"
#include "ir/passes/memory/device_addresses.h"
#include "ir/passes/memory/group_accesses.h"
#include "ir/passes/memory/launch_sizes.h"
#include "ir/passes/memory/pointer_identities.h"
#include "ir/storage.h"

enum { WORD_SIZE = 4, ROW_SIZE = 16, MOST_COMPONENTS = 4 };
enum { MOST_ROOT_CONSTANT_BYTES = 240 }; // of a root signature's 256, the rest is for its tables

typedef struct Buffer {
    Storage storage;
    LLVMValueRef handle;
    uint32_t start;           // of a value in the constant buffer
    uint32_t narrowest_store; // in bits
} Buffer;

typedef struct Converter {
    Module *module;
    EntryPoint *kernel;
    LLVMValueRef old;   // the function that still has the parameters
    Map groups;         // by root
    uint32_t constants; // the resource
    DataType *constants_type;
    uint32_t next_binding, next_registers[REGISTER_CLASS_COUNT];
    bool has_device_fence, has_halves;
} Converter;

// Byte offsets are rounded down to a word, as Storage expects.
static LLVMValueRef word_offset(Module *module, const Address *address) {
    if (address->alignment >= WORD_SIZE)
        return build_offset(module, address, 1);
    return LLVMBuildShl(module->builder, build_offset(module, address, WORD_SIZE), const_i32(module, 2), "");
}

static uint32_t chunk_length(uint32_t left) {
    return left < MOST_COMPONENTS ? left : MOST_COMPONENTS;
}

static LLVMValueRef load_raw(Module *module, const Storage *storage, const Address *address,
                             LLVMTypeRef type) {
    uint32_t count = component_count(type);
    LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, count);
    for (uint32_t first = 0; first < count; first += MOST_COMPONENTS) {
        Address at = address_plus(*address, first * component_bits(type) / 8);
        uint32_t length = chunk_length(count - first);
        LLVMValueRef chunk =
            build_op(module, OP_RAW_LOAD, vector_of(component_type(type), length),
                     ((const Buffer *)storage)->handle, const_i32(module, 0), word_offset(module, &at));
        if (length == count)
            return chunk;
        for (uint32_t i = 0; i < length; i++)
            components[first + i] = build_component(module, chunk, i);
    }
    return build_vector(module, components, count);
}

static void store_raw(Module *module, const Storage *storage, const Address *address, LLVMValueRef value) {
    uint32_t count = component_count(LLVMTypeOf(value));
    for (uint32_t first = 0; first < count; first += MOST_COMPONENTS) {
        Address at = address_plus(*address, first * component_bits(LLVMTypeOf(value)) / 8);
        build_op(module, OP_RAW_STORE, NULL, ((const Buffer *)storage)->handle,
                 build_slice(module, value, first, chunk_length(count - first)), const_i32(module, 0),
                 word_offset(module, &at));
    }
}

static bool store_raw_part(Module *module, const Storage *storage, const Address *address,
                           LLVMValueRef value) {
    const Buffer *buffer = (const Buffer *)storage;
    uint32_t bits = component_bits(LLVMTypeOf(value));
    if (bits < buffer->narrowest_store || (bits == 8 && !module->target->has_byte_stores))
        return false;
    LLVMValueRef offset = build_offset(module, address, 1), zero = const_i32(module, 0);
    if (module->target->has_byte_stores) {
        handle_resource(module, buffer->handle)->may_alias = true; // with itself, under another type
        build_op(module, OP_RAW_STORE_PART, NULL, buffer->handle,
                 LLVMBuildZExt(module->builder, value, module->i32, ""), const_i32(module, bits), zero,
                 offset);
    } else {
        module->interface.native_16bit_types = true;
        build_op(module, OP_RAW_STORE, NULL, buffer->handle, value, zero, offset);
    }
    return true;
}

static LLVMValueRef update_raw(Module *module, const Storage *storage, const Address *address, Atomic atomic,
                               LLVMValueRef value, LLVMValueRef compare) {
    return build_op(module, OP_RAW_ATOMIC, LLVMTypeOf(value), ((const Buffer *)storage)->handle,
                    const_i32(module, atomic), value, compare, const_i32(module, 0),
                    word_offset(module, address));
}

static LLVMValueRef load_constants(Module *module, const Storage *storage, const Address *address,
                                   LLVMTypeRef type) {
    const Buffer *buffer = (const Buffer *)storage;
    LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, component_count(type));
    for (uint32_t i = 0; i < component_count(type); i++) {
        Address at = address_plus(*address, buffer->start + i * component_bits(type) / 8);
        LLVMValueRef within =
            LLVMBuildAnd(module->builder, word_offset(module, &at), const_i32(module, ROW_SIZE - 1), "");
        components[i] = build_op(module, OP_RAW_LOAD, component_type(type), buffer->handle,
                                 build_offset(module, &at, ROW_SIZE), within);
    }
    return build_vector(module, components, component_count(type));
}

static LLVMValueRef read_value(Converter *converter, uint32_t offset, LLVMTypeRef type) {
    Module *module = converter->module;
    Buffer buffer = {{WORD_SIZE, .load = load_constants}, build_handle(module, converter->constants, NULL)};
    return load_from_storage(module, &buffer.storage, address_plus((Address){.alignment = ROW_SIZE}, offset),
                             type);
}

static void bind(Converter *converter, Resource *resource) {
    resource->register_number = converter->next_registers[resource_register_class(resource)]++;
    resource->register_space = resource->vulkan_set = 0;
    resource->vulkan_binding = converter->next_binding++;
    resource->kernel = converter->kernel - converter->module->interface.entries.items;
}

static Resource *add_resource(Converter *converter, const char *name, ResourceKind kind,
                              const DataType *type) {
    Resource *resource =
        interface_add_resource(converter->module->arena, &converter->module->interface, name, kind);
    resource->location = converter->kernel->location;
    resource->type = type;
    resource->layout = LAYOUT_OPENCL;
    resource->has_fixed_layout = true;
    return resource;
}

static bool writes(const AccessGroup *group) {
    vec_each(access, &group->accesses)
        if (!LLVMIsALoadInst(access->instruction))
            return true;
    return false;
}

static bool needs_coherence(const AccessGroup *group) {
    vec_each(access, &group->accesses) {
        LLVMValueRef instruction = access->instruction;
        if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
            (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic))
            return true;
    }
    return false;
}

static void convert_pointer(Converter *converter, KernelArgument *argument, const AccessGroup *group) {
    Module *module = converter->module;
    Resource *resource = add_resource(converter, argument->name, RESOURCE_RAW_BUFFER, argument->type);
    resource->is_writable = argument->kind == ARGUMENT_GLOBAL;
    resource->may_alias = resource->is_writable && !argument->is_restrict;
    resource->is_coherent = resource->is_writable && (converter->has_device_fence || needs_coherence(group));
    resource->argument = argument - converter->kernel->arguments.items;
    bind(converter, resource);
    argument->resource = module->interface.resources.count - 1;
    Buffer buffer = {{WORD_SIZE, true, load_raw, store_raw, update_raw, store_raw_part},
                     build_handle(module, argument->resource, NULL),
                     .narrowest_store = module->options->narrowest_store};
    if (!buffer.narrowest_store) // halves need a device with 16-bit types anyway
        buffer.narrowest_store = converter->has_halves ? 16 : 32;
    lower_accesses(module, &buffer.storage, group);
}

// What the constant buffer holds of an argument. Of a pointer, that is its device address.
static const DataType *constant_type(Module *module, const KernelArgument *argument) {
    return argument->kind == ARGUMENT_GLOBAL ? data_vector(module->arena, SCALAR_U64, 1) : argument->type;
}

static void add_constant(Converter *converter, KernelArgument *argument, uint32_t offset) {
    Module *module = converter->module;
    const DataType *type = constant_type(module, argument);
    argument->resource = converter->constants;
    argument->offset = offset;
    data_add_member(module->arena, converter->constants_type, argument->name, type)->offset = offset;
    uint32_t end = align_up(offset + layout_of(&module->layouts, type, LAYOUT_OPENCL)->size, ROW_SIZE);
    converter->constants_type->size =
        end > converter->constants_type->size ? end : converter->constants_type->size;
}

static bool has_varying_index(const AccessGroup *group) {
    vec_each(access, &group->accesses)
        if (access->address.terms.count)
            return true;
    return false;
}

// A struct that the kernel changes gets a private copy. So does one that it indexes, in push constants.
static void convert_struct(Converter *converter, const KernelArgument *argument, LLVMTypeRef type,
                           const AccessGroup *group) {
    Module *module = converter->module;
    if (!writes(group) && !(module->options->push_constants && has_varying_index(group))) {
        Buffer buffer = {{WORD_SIZE, .load = load_constants},
                         build_handle(module, converter->constants, NULL),
                         argument->offset};
        lower_accesses(module, &buffer.storage, group);
        return;
    }
    LLVMTypeRef words = LLVMArrayType2(module->i32, align_up(type_size(module, type), WORD_SIZE) / WORD_SIZE);
    LLVMValueRef copy = llvm_entry_alloca(converter->kernel->function, words, argument->name);
    LLVMBuildStore(module->builder, read_value(converter, argument->offset, words), copy);
    LLVMReplaceAllUsesWith(group->root, copy);
}

static void convert_arguments(Converter *converter) {
    Module *module = converter->module;
    uint32_t end = FIRST_VALUE_OFFSET;
    for (uint32_t i = 0; i < converter->kernel->arguments.count; i++) {
        KernelArgument *argument = &converter->kernel->arguments.items[i];
        LLVMValueRef parameter = LLVMGetParam(converter->old, i);
        const AccessGroup none = {parameter}, *group = map_get(&converter->groups, parameter);
        group = group ? group : &none;
        position_at_start(module, converter->kernel->function);
        bool is_address = argument->kind == ARGUMENT_GLOBAL && module->options->device_addresses;
        if (is_buffer_argument(argument) && !is_address) {
            convert_pointer(converter, argument, group);
        } else if (argument->kind == ARGUMENT_LOCAL) {
            LLVMReplaceAllUsesWith(parameter,
                                   add_local_array(module, converter->kernel, argument, &group->accesses));
        } else if (argument == find_launch_word(converter->kernel, LAUNCH_OPAQUE_IMAGES, 0)) {
            add_constant(converter, argument, OPAQUE_IMAGES_OFFSET);
            if (LLVMGetFirstUse(parameter))
                LLVMReplaceAllUsesWith(parameter, read_value(converter, argument->offset, module->i32));
        } else if (argument->kind == ARGUMENT_VALUE || is_address) {
            const Layout *layout =
                layout_of(&module->layouts, constant_type(module, argument), LAYOUT_OPENCL);
            add_constant(converter, argument, align_up(align_up(end, WORD_SIZE), layout->alignment));
            end = argument->offset + layout->size;
            if (byval_type(converter->old, i))
                convert_struct(converter, argument, byval_type(converter->old, i), group);
            else
                LLVMReplaceAllUsesWith(parameter,
                                       read_value(converter, argument->offset, LLVMTypeOf(parameter)));
        } else if (argument->resource != UNSET) {
            bind(converter, &module->interface.resources.items[argument->resource]);
        }
        if (LLVMGetFirstUse(parameter) && !module->diagnostics->error_count)
            report_error(module->diagnostics, converter->kernel->location,
                         "this target cannot express how '%s' is used", argument->name);
        LLVMReplaceAllUsesWith(parameter, LLVMGetPoison(LLVMTypeOf(parameter)));
    }
}

static const struct {
    const char *name;
    LaunchValue value;
    Op op;
    uint32_t offset, components;
} launch_values[] = {
    {"group_count", LAUNCH_GROUP_COUNT, OP_GROUP_COUNT, GROUP_COUNT_OFFSET, 3},
    {"work_dim", LAUNCH_WORK_DIM, OP_WORK_DIM, WORK_DIM_OFFSET, 1},
    {"global_offset", LAUNCH_GLOBAL_OFFSET, OP_GLOBAL_OFFSET, GLOBAL_OFFSET_OFFSET, 3},
};

// Returns the arguments that the launcher supplies.
static EntryPoint describe_launch_values(Converter *converter) {
    Module *module = converter->module;
    EntryPoint added = {0};
    for (size_t i = 0; i < COUNT_OF(launch_values); i++) {
        KernelArgument *argument =
            interface_add_argument(module->arena, &added, launch_values[i].name, ARGUMENT_VALUE);
        const DataType *word = data_vector(module->arena, SCALAR_U32, 1);
        argument->type = launch_values[i].components > 1
                             ? data_array(module->arena, word, launch_values[i].components)
                             : word;
        argument->launch_value = launch_values[i].value;
        add_constant(converter, argument, launch_values[i].offset);
    }
    return added;
}

static void replace_launch_values(Converter *converter) {
    Module *module = converter->module;
    const uint32_t *size = converter->kernel->group_size;
    each_instruction_in(call, converter->kernel->function) {
        Op op = op_of(module, call);
        if (op == OP_GROUP_SIZE && size[0])
            replace_instruction(
                call, LLVMConstVector(VALUE_LIST(const_i32(module, size[0]), const_i32(module, size[1]),
                                                 const_i32(module, size[2]))));
        for (size_t i = 0; i < COUNT_OF(launch_values); i++) {
            if (op == launch_values[i].op) {
                position_before(module, call);
                replace_instruction(call, read_value(converter, launch_values[i].offset, LLVMTypeOf(call)));
            }
        }
    }
}

static void survey_code(Converter *converter) {
    Module *module = converter->module;
    each_instruction_in(instruction, converter->kernel->function) {
        converter->has_halves |= component_type(LLVMTypeOf(instruction)) == module->f16;
        module->interface.native_16bit_types |= converter->has_halves;
        if (op_of(module, instruction) == OP_BARRIER &&
            (op_constant(instruction, BARRIER_FLAGS) & BARRIER_DEVICE_MEMORY))
            converter->has_device_fence = true;
    }
}

// They come last, so that the other bindings are the same with and without them.
static void bind_samplers(Converter *converter) {
    Interface *interface = &converter->module->interface;
    vec_each(resource, &interface->resources)
        if (resource->kind == RESOURCE_SAMPLER &&
            resource->kernel == converter->kernel - interface->entries.items)
            bind(converter, resource);
}

static void check_root_constants(const Converter *converter) {
    Module *module = converter->module;
    if (module->options->push_constants && !module->target->has_descriptor_sets &&
        converter->constants_type->size > MOST_ROOT_CONSTANT_BYTES)
        report_error(module->diagnostics, converter->kernel->location,
                     "the arguments take %u bytes, and root constants hold %d; leave out --push-constants",
                     converter->constants_type->size, MOST_ROOT_CONSTANT_BYTES);
}

static void convert_kernel(Converter *converter) {
    Module *module = converter->module;
    EntryPoint *kernel = converter->kernel;
    converter->constants_type = data_struct(module->arena, "Arguments");
    Resource *constants =
        add_resource(converter, "Arguments", RESOURCE_CONSTANT_BUFFER, converter->constants_type);
    constants->is_cbuffer_block = true;
    constants->is_push_constant = module->options->push_constants;
    bind(converter, constants);
    converter->constants = module->interface.resources.count - 1;
    converter->old = move_entry_body(module, kernel, NULL, 0);
    LLVMSetFunctionCallConv(kernel->function, LLVMCCallConv);
    survey_code(converter);
    settle_group_size(module, kernel);
    EntryPoint launch = describe_launch_values(converter);
    convert_arguments(converter);
    bind_samplers(converter);
    check_root_constants(converter);
    replace_launch_values(converter);
    survey_code(converter);
    vec_each(argument, &launch.arguments)
        vec_push(module->arena, &kernel->arguments, *argument);
    LLVMDeleteFunction(converter->old);
    kernel->is_kernel = false;
}

static void pointers_to_buffers(Module *module) {
    bool has_kernels = false;
    vec_each(entry, &module->interface.entries)
        has_kernels |= entry->is_kernel;
    if (!has_kernels)
        return;
    vec_each(entry, &module->interface.entries)
        if (entry->is_kernel && module->options->device_addresses)
            use_device_addresses(module, entry);
    if (module->diagnostics->error_count)
        return;
    vec_each(entry, &module->interface.entries)
        if (entry->is_kernel)
            add_identity_arguments(module, entry);
    AccessGroups groups = group_accesses(module);
    Map by_root = {0};
    vec_each(group, &groups)
        map_put(module->arena, &by_root, group->root, group);
    vec_each(entry, &module->interface.entries)
        if (entry->is_kernel && !module->diagnostics->error_count)
            convert_kernel(&(Converter){.module = module, .kernel = entry, .groups = by_root});
}

const Pass pointers_to_buffers_pass = {"pointers_to_buffers", pointers_to_buffers,
                                       FORM_INLINED | FORM_LINKED_IMAGES, FORM_SHADERS};
