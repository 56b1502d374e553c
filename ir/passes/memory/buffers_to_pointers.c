// Turns shaders into kernels, for the targets that have pointers and no bindings.
//
//     before:  define @main() { %x = kiln.raw_load(kiln.handle(0), %i, 0) }
//     after:   define @main(ptr %data, i32 %size) { %x = %i < %size / 4 ? load %data[%i] : 0 }
#include "ir/passes/memory/buffers_to_pointers.h"

#include "ir/descriptors.h"
#include "ir/guard.h"
#include "ir/kernel_signature.h"

enum { CONSTANT_ROW = 16, MAX_COMPONENTS = 4 };

typedef Vec(LLVMTypeRef) TypeVec;

// A buffer as one operation sees it.
typedef struct Buffer {
    const Resource *resource;
    LLVMValueRef data, size; // the size is an i64
    uint32_t stride;
    LLVMValueRef index, member; // of an access to a structured buffer whose offset is a constant; or NULL
} Buffer;

static bool has_declared_size(const Resource *resource) {
    return resource->kind == RESOURCE_CONSTANT_BUFFER || resource->kind == RESOURCE_TEXTURE_BUFFER;
}

static KernelArgument *add_argument(Module *module, EntryPoint *entry, TypeVec *types, uint32_t resource,
                                    const char *suffix, ArgumentKind kind) {
    const Resource *source = &module->interface.resources.items[resource];
    KernelArgument *argument = interface_add_argument(
        module->arena, entry, arena_printf(module->arena, "%s%s", source->name, suffix), kind);
    argument->resource = resource;
    argument->location = source->location;
    argument->type = data_vector(module->arena, *suffix ? SCALAR_U32 : SCALAR_U8, 1);
    vec_push(module->arena, types,
             kind == ARGUMENT_VALUE
                 ? module->i32
                 : LLVMPointerTypeInContext(module->context,
                                            kind == ARGUMENT_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL));
    return argument;
}

static void add_resource_arguments(Module *module, EntryPoint *entry, TypeVec *types, uint32_t index) {
    const Resource *resource = &module->interface.resources.items[index];
    bool is_array = resource->array_length != 0;
    ArgumentKind kind = has_declared_size(resource) && !is_array ? ARGUMENT_CONSTANT : ARGUMENT_GLOBAL;
    add_argument(module, entry, types, index, "", kind)->is_const = !resource->is_writable;
    if (is_array || (resource_is_buffer(resource) && !has_declared_size(resource)))
        add_argument(module, entry, types, index, is_array ? "_count" : "_size", ARGUMENT_VALUE)
            ->launch_value = LAUNCH_BYTE_SIZE;
    if (resource->has_counter && !is_array)
        add_argument(module, entry, types, index, "_counter", ARGUMENT_GLOBAL)->launch_value = LAUNCH_COUNTER;
}

static void make_kernel(Module *module, EntryPoint *entry) {
    TypeVec types = {0};
    for (uint32_t i = 0; i < module->interface.resources.count; i++) {
        const Resource *resource = &module->interface.resources.items[i];
        if (resource_is_bound(resource) && (resource->is_used || module->options->keep_unused))
            add_resource_arguments(module, entry, &types, i);
    }
    LLVMDeleteFunction(change_kernel_parameters(module, entry, types.items));
    LLVMSetFunctionCallConv(entry->function, LLVMSPIRKERNELCallConv);
    entry->is_kernel = true;
    // Direct3D lets nothing write what a shader reads through a read-only view.
    for (uint32_t i = 0; i < entry->arguments.count; i++)
        if (entry->arguments.items[i].is_const) {
            add_parameter_attribute(module, entry->function, i, "noalias", 0);
            add_parameter_attribute(module, entry->function, i, "readonly", 0);
        }
}

static void pass_images_as_pointers(Module *module, EntryPoint *kernel) {
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, kernel->arguments.count);
    bool has_images = false;
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        bool is_image = kernel->arguments.items[i].kind == ARGUMENT_IMAGE;
        types[i] = is_image ? LLVMPointerTypeInContext(module->context, SPACE_GLOBAL)
                            : LLVMTypeOf(LLVMGetParam(kernel->function, i));
        has_images |= is_image;
    }
    if (has_images)
        LLVMDeleteFunction(change_kernel_parameters(module, kernel, types));
}

static LLVMValueRef resource_parameter(Module *module, LLVMValueRef handle, LaunchValue which) {
    const EntryPoint *kernel = entry_around(module, handle);
    for (uint32_t i = 0; i < kernel->arguments.count; i++)
        if (kernel->arguments.items[i].resource == op_constant(handle, HANDLE_RESOURCE) &&
            kernel->arguments.items[i].launch_value == which)
            return LLVMGetParam(kernel->function, i);
    return NULL;
}

static LLVMValueRef to_i64(Module *module, LLVMValueRef value) {
    return LLVMBuildZExtOrBitCast(module->builder, value, module->i64, "");
}

LLVMValueRef build_descriptor_address(Module *module, LLVMValueRef handle, uint32_t descriptor_size) {
    LLVMValueRef first = resource_parameter(module, handle, LAUNCH_NONE);
    if (!handle_resource(module, handle)->array_length)
        return first;
    LLVMValueRef last = build_binary(module, LLVMSub, resource_parameter(module, handle, LAUNCH_BYTE_SIZE),
                                     const_i32(module, 1));
    LLVMValueRef index =
        build_intrinsic(module, "llvm.umin", module->i32, op_operand(handle, HANDLE_INDEX), last);
    return build_byte_offset(
        module, first,
        build_binary(module, LLVMMul, to_i64(module, index), const_int(module->i64, descriptor_size)));
}

// The pointer that `which` names: a parameter, or for an array the descriptor's field at `field`.
static LLVMValueRef buffer_pointer(Module *module, LLVMValueRef handle, LaunchValue which, size_t field) {
    if (!handle_resource(module, handle)->array_length)
        return resource_parameter(module, handle, which);
    LLVMValueRef descriptor = build_descriptor_address(module, handle, sizeof(KilnBufferDescriptor));
    return build_byte_offset(module, descriptor, build_field_load(module, module->i64, descriptor, field));
}

static Buffer open_buffer(Module *module, LLVMValueRef call) {
    LLVMValueRef handle = op_operand(call, ACCESSED_HANDLE);
    const Resource *resource = handle_resource(module, handle);
    Buffer buffer = {
        resource, buffer_pointer(module, handle, LAUNCH_NONE, offsetof(KilnBufferDescriptor, data_offset))};
    if (has_declared_size(resource)) {
        buffer.stride = CONSTANT_ROW;
        buffer.size = const_int(
            module->i64,
            align_up(layout_of(&module->layouts, resource->type, resource->layout)->size, CONSTANT_ROW));
        return buffer;
    }
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER)
        buffer.stride = layout_element_stride(&module->layouts, resource->type, resource->layout);
    buffer.size = to_i64(
        module, resource->array_length
                    ? build_field_load(module, module->i32,
                                       build_descriptor_address(module, handle, sizeof(KilnBufferDescriptor)),
                                       offsetof(KilnBufferDescriptor, size))
                    : resource_parameter(module, handle, LAUNCH_BYTE_SIZE));
    if (buffer.stride && op_of(module, call) != OP_BUFFER_SIZE &&
        LLVMIsAConstantInt(op_operand(call, op_operand_count(call) - 1))) {
        buffer.index = op_operand(call, op_operand_count(call) - 2);
        buffer.member = op_operand(call, op_operand_count(call) - 1);
    }
    return buffer;
}

static LLVMValueRef add_bytes(Module *module, LLVMValueRef offset, uint64_t bytes) {
    return bytes ? LLVMBuildNUWAdd(module->builder, offset, const_int(module->i64, bytes), "") : offset;
}

// In 64 bits, so that no index wraps back into the buffer.
static LLVMValueRef byte_offset(Module *module, const Buffer *buffer, LLVMValueRef call) {
    unsigned count = op_operand_count(call);
    LLVMValueRef index = to_i64(module, op_operand(call, count - 2));
    return LLVMBuildNUWAdd(
        module->builder, LLVMBuildNUWMul(module->builder, index, const_int(module->i64, buffer->stride), ""),
        to_i64(module, op_operand(call, count - 1)), "");
}

// Elements, or the bytes of a raw buffer.
static LLVMValueRef length_of(Module *module, const Buffer *buffer) {
    LLVMValueRef bytes = LLVMBuildTrunc(module->builder, buffer->size, module->i32, "");
    return buffer->stride ? build_binary(module, LLVMUDiv, bytes, const_i32(module, buffer->stride)) : bytes;
}

// Checking the index lets all accesses to an element share one branch.
static LLVMValueRef fits(Module *module, const Buffer *buffer, LLVMValueRef offset, LLVMTypeRef type) {
    uint64_t bytes = (uint64_t)component_count(type) * component_bits(type) / 8;
    if (buffer->member && LLVMConstIntGetZExtValue(buffer->member) + bytes <= buffer->stride)
        return LLVMBuildICmp(module->builder, LLVMIntULT, buffer->index, length_of(module, buffer), "");
    return LLVMBuildICmp(module->builder, LLVMIntULE, add_bytes(module, offset, bytes), buffer->size, "");
}

// Loads a `type`, or if there is a `value`, stores it and returns NULL.
static LLVMValueRef move_components(Module *module, const Buffer *buffer, LLVMValueRef offset,
                                    LLVMTypeRef type, LLVMValueRef value) {
    LLVMValueRef components[MAX_COMPONENTS];
    for (unsigned i = 0; i < component_count(type); i++) {
        LLVMValueRef address =
            build_byte_offset(module, buffer->data, add_bytes(module, offset, i * component_bits(type) / 8));
        components[i] = value ? LLVMBuildStore(module->builder, build_component(module, value, i), address)
                              : LLVMBuildLoad2(module->builder, component_type(type), address, "");
        LLVMSetVolatile(components[i], buffer->resource->is_coherent);
    }
    return value ? NULL : build_vector(module, components, component_count(type));
}

// A raw buffer's bounds hold for each component, and a structured buffer's for the whole access.
static LLVMValueRef move_in_bounds(Module *module, LLVMValueRef anchor, const Buffer *buffer,
                                   LLVMValueRef offset, LLVMTypeRef type, LLVMValueRef value) {
    LLVMValueRef is_inside = fits(module, buffer, offset, type);
    if (is_inside == const_int(module->i1, 1))
        return move_components(module, buffer, offset, type, value);
    Guard guard = begin_guard(module, anchor, is_inside);
    LLVMValueRef whole = move_components(module, buffer, offset, type, value);
    if (buffer->resource->kind != RESOURCE_RAW_BUFFER || !is_vector_type(type))
        return end_guard(module, &guard, whole, NULL);

    LLVMValueRef inner_anchor = guard_otherwise(module, &guard), components[MAX_COMPONENTS];
    unsigned last = component_count(type) - 1;
    for (unsigned i = 0; i < last; i++)
        components[i] = move_in_bounds(
            module, inner_anchor, buffer, add_bytes(module, offset, i * component_bits(type) / 8),
            component_type(type), value ? build_component(module, value, i) : NULL);
    components[last] = LLVMConstNull(component_type(type));
    return end_guard(module, &guard, whole, value ? NULL : build_vector(module, components, last + 1));
}

static LLVMValueRef lower_load(Module *module, LLVMValueRef call) {
    Buffer buffer = open_buffer(module, call);
    LLVMTypeRef type = LLVMTypeOf(call);
    bool has_status = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    LLVMValueRef value = move_in_bounds(module, call, &buffer, byte_offset(module, &buffer, call),
                                        has_status ? LLVMStructGetTypeAtIndex(type, 0) : type, NULL);
    return has_status ? LLVMBuildInsertValue(module->builder, LLVMConstNull(type), value, 0, "") : value;
}

static LLVMValueRef lower_store(Module *module, LLVMValueRef call) {
    Buffer buffer = open_buffer(module, call);
    LLVMValueRef value = op_operand(call, STORE_VALUE);
    return move_in_bounds(module, call, &buffer, byte_offset(module, &buffer, call), LLVMTypeOf(value),
                          value);
}

LLVMValueRef with_device_scope(Module *module, LLVMValueRef atomic) {
    LLVMSetAtomicSyncScopeID(atomic,
                             LLVMGetSyncScopeID(module->context, DEVICE_SCOPE, sizeof DEVICE_SCOPE - 1));
    return atomic;
}

LLVMValueRef build_memory_atomic(Module *module, Atomic atomic, LLVMValueRef address, LLVMValueRef value,
                                 LLVMValueRef compare) {
    static const LLVMAtomicRMWBinOp UPDATES[] = {
        [ATOMIC_ADD] = LLVMAtomicRMWBinOpAdd,       [ATOMIC_AND] = LLVMAtomicRMWBinOpAnd,
        [ATOMIC_OR] = LLVMAtomicRMWBinOpOr,         [ATOMIC_XOR] = LLVMAtomicRMWBinOpXor,
        [ATOMIC_SMIN] = LLVMAtomicRMWBinOpMin,      [ATOMIC_SMAX] = LLVMAtomicRMWBinOpMax,
        [ATOMIC_UMIN] = LLVMAtomicRMWBinOpUMin,     [ATOMIC_UMAX] = LLVMAtomicRMWBinOpUMax,
        [ATOMIC_EXCHANGE] = LLVMAtomicRMWBinOpXchg,
    };
    const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef word = LLVMIntTypeInContext(module->context, component_bits(LLVMTypeOf(value)));
    LLVMValueRef bits = LLVMBuildBitCast(builder, value, word, "");
    bool compares = atomic == ATOMIC_COMPARE_EXCHANGE;
    LLVMValueRef old = with_device_scope(
        module, compares
                    ? LLVMBuildAtomicCmpXchg(builder, address, LLVMBuildBitCast(builder, compare, word, ""),
                                             bits, relaxed, relaxed, false)
                    : LLVMBuildAtomicRMW(builder, UPDATES[atomic], address, bits, relaxed, false));
    old = compares ? LLVMBuildExtractValue(builder, old, 0, "") : old;
    return LLVMBuildBitCast(builder, old, LLVMTypeOf(value), "");
}

static LLVMValueRef lower_atomic(Module *module, LLVMValueRef call) {
    Buffer buffer = open_buffer(module, call);
    LLVMValueRef offset = byte_offset(module, &buffer, call);
    Guard guard = begin_guard(module, call, fits(module, &buffer, offset, LLVMTypeOf(call)));
    LLVMValueRef old = build_memory_atomic(
        module, (Atomic)op_constant(call, ATOMIC_OPERATION), build_byte_offset(module, buffer.data, offset),
        op_operand(call, ATOMIC_VALUE), op_operand(call, ATOMIC_COMPARAND));
    return end_guard(module, &guard, old, NULL);
}

static LLVMValueRef lower_size(Module *module, LLVMValueRef call) {
    Buffer buffer = open_buffer(module, call);
    return length_of(module, &buffer);
}

static LLVMValueRef lower_count(Module *module, LLVMValueRef call) {
    LLVMValueRef counter = buffer_pointer(module, op_operand(call, ACCESSED_HANDLE), LAUNCH_COUNTER,
                                          offsetof(KilnBufferDescriptor, counter_offset));
    LLVMValueRef step = op_operand(call, BUFFER_COUNT_STEP),
                 old = build_memory_atomic(module, ATOMIC_ADD, counter, step, NULL);
    return op_constant(call, BUFFER_COUNT_STEP) == 1 ? old : build_binary(module, LLVMAdd, old, step);
}

// No resource is sparse here, and every load leaves its status zero.
static LLVMValueRef lower_is_mapped(Module *module, LLVMValueRef call) {
    return LLVMBuildIsNull(module->builder, op_operand(call, 0), "");
}

static LLVMValueRef lower_marker(Module *module, LLVMValueRef call) {
    (void)module;
    return op_operand(call, 0);
}

static const OpLowering LOWERINGS[] = {
    {OP_RAW_LOAD, lower_load},      {OP_RAW_STORE, lower_store},     {OP_RAW_ATOMIC, lower_atomic},
    {OP_BUFFER_COUNT, lower_count}, {OP_IS_MAPPED, lower_is_mapped}, {OP_NONUNIFORM, lower_marker},
};

static void buffers_to_pointers(Module *module) {
    vec_each(entry, &module->interface.entries) {
        if (entry->is_kernel)
            pass_images_as_pointers(module, entry);
        else
            make_kernel(module, entry);
    }
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
    ValueVec sizes = calls_to(module, OP_BUFFER_SIZE);
    vec_each(call, &sizes) {
        LLVMValueRef handle = op_operand(*call, ACCESSED_HANDLE);
        position_before(module, *call);
        replace_instruction(*call, resource_is_buffer(handle_resource(module, handle))
                                       ? lower_size(module, *call)
                                       : build_op(module, OP_TEXTURE_SIZE, module->i32, handle, NULL));
    }
}

const Pass buffers_to_pointers_pass = {
    "buffers_to_pointers", buffers_to_pointers,
    FORM_DIRECT_HANDLES | FORM_BUFFERS_BY_ADDRESS | FORM_MARKED_RESOURCES | FORM_LINKED_IMAGES, FORM_KERNELS};
