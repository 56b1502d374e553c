// A launch's data as the arguments of a kernel, for the devices whose targets have pointers.
#include "tools/run/packed_arguments.h"

#include "ir/descriptors.h"

#include <kiln_cpu.h>
#include <string.h>

enum { CONSTANT_ROW = 16 };

typedef struct Packer {
    const Launch *launch;
    Module *module;
    Map buffers; // blocks by datum
} Packer;

void *allocate_aligned(Arena *arena, size_t size) {
    char *start = arena_alloc(arena, size + KILN_CPU_ALIGNMENT);
    return start + (align_up((uintptr_t)start, KILN_CPU_ALIGNMENT) - (uintptr_t)start);
}

static Block *new_block(Packer *packer, size_t size) {
    Block *block = arena_new(packer->module->arena, Block);
    *block = (Block){allocate_aligned(packer->module->arena, size), size};
    return block;
}

static void place(Packer *packer, Block *block, size_t offset, void *data, size_t size, bool is_result) {
    if (size)
        memcpy(block->bytes + offset, data, size);
    if (size && is_result)
        vec_push(packer->module->arena, &block->results, {data, offset, size});
}

static Block *pack_value(Packer *packer, void *value, size_t size, bool is_result) {
    Block *block = new_block(packer, size);
    place(packer, block, 0, value, size, is_result);
    return block;
}

static Block *pack_number(Packer *packer, const KernelArgument *argument, uint64_t number) {
    uint32_t narrow = (uint32_t)number;
    return argument->type->scalar == SCALAR_U64 ? pack_value(packer, &number, sizeof number, false)
                                                : pack_value(packer, &narrow, sizeof narrow, false);
}

// A raw buffer has whole words, also where a kernel's last char or short does not fill one.
static size_t bound_size(const Resource *resource, const Datum *datum) {
    return resource && resource->kind == RESOURCE_RAW_BUFFER ? align_up(datum->size, sizeof(uint32_t))
                                                             : datum->size;
}

// Code reads a constant buffer up to its declared size without a check.
static size_t room_for(Packer *packer, const Resource *resource, const Datum *datum) {
    if (!resource || !resource_is_buffer_of_rows(resource))
        return bound_size(resource, datum);
    size_t declared =
        align_up(layout_of(&packer->module->layouts, resource->type, resource->layout)->size, CONSTANT_ROW);
    return declared > datum->size ? declared : datum->size;
}

static Block *pack_buffer(Packer *packer, const Resource *resource, Datum *datum) {
    Block *block = map_get(&packer->buffers, datum);
    if (block && block->size >= room_for(packer, resource, datum))
        return block;
    block = new_block(packer, room_for(packer, resource, datum));
    block->datum = datum;
    place(packer, block, 0, datum->bytes, datum->size, !resource || !resource_is_buffer_of_rows(resource));
    map_put(packer->module->arena, &packer->buffers, datum, block);
    return block;
}

static KilnTextureDescriptor describe_texture(const Datum *datum, bool is_typed_buffer) {
    TexelFormat format = datum->format;
    KilnTextureDescriptor descriptor = {0,
                                        datum->width,
                                        datum->height,
                                        datum->depth,
                                        datum->layers,
                                        datum->levels,
                                        format.channels,
                                        scalar_size(format.scalar)};
    bool is_signed = scalar_is_signed(format.scalar);
    descriptor.channel_kind = scalar_is_float(format.scalar) ? KILN_CHANNEL_FLOAT
                              : format.is_normalized ? (is_signed ? KILN_CHANNEL_SNORM : KILN_CHANNEL_UNORM)
                                                     : (is_signed ? KILN_CHANNEL_SINT : KILN_CHANNEL_UINT);
    if (is_typed_buffer && datum->size) {
        descriptor.width = (uint32_t)(datum->size / descriptor.channel_bytes / descriptor.channels);
        descriptor.height = descriptor.depth = descriptor.layers = descriptor.levels = 1;
    }
    if (descriptor.channel_bytes == sizeof(uint64_t)) {
        descriptor.channels *= 2;
        descriptor.channel_bytes /= 2;
    }
    return descriptor;
}

static KilnSamplerDescriptor describe_sampler(const SamplerState *state) {
    // Both pairs of enumerations are numbered alike.
    _Static_assert((int)ADDRESS_MIRROR_ONCE == KILN_ADDRESSING_MIRROR_ONCE &&
                       COMPARE_NOT_EQUAL == (KILN_PASSES_IF_LESS | KILN_PASSES_IF_GREATER),
                   "");
    return (KilnSamplerDescriptor){state->linear_min, state->linear_mag, state->linear_mip, state->address,
                                   state->comparison, state->min_lod,    state->max_lod,    state->lod_bias};
}

static size_t descriptor_size(const Resource *resource) {
    return resource->kind == RESOURCE_SAMPLER   ? sizeof(KilnSamplerDescriptor)
           : resource->kind == RESOURCE_TEXTURE ? sizeof(KilnTextureDescriptor)
                                                : sizeof(KilnBufferDescriptor);
}

// The descriptors come first. Then, for each, room for a counter and its data.
static Block *pack_descriptors(Packer *packer, const Resource *resource, const Binding *binding) {
    size_t stride = descriptor_size(resource), first = align_up(stride * binding->count, KILN_CPU_ALIGNMENT),
           size = first;
    vec_each(datum, binding)
        size += KILN_CPU_ALIGNMENT + align_up(room_for(packer, resource, *datum), KILN_CPU_ALIGNMENT);
    Block *block = new_block(packer, size);
    for (size_t i = 0, counter = first; i < binding->count; i++) {
        Datum *datum = binding->items[i];
        size_t at = i * stride, data = counter + KILN_CPU_ALIGNMENT;
        place(packer, block, counter, &datum->counter, sizeof datum->counter, resource->has_counter);
        place(packer, block, data, datum->bytes, datum->size, resource->is_writable);
        void *descriptor = block->bytes + at;
        if (resource->kind == RESOURCE_SAMPLER) {
            *(KilnSamplerDescriptor *)descriptor = describe_sampler(&datum->sampler);
        } else if (resource->kind == RESOURCE_TEXTURE) {
            *(KilnTextureDescriptor *)descriptor = describe_texture(datum, resource->shape == SHAPE_BUFFER);
            ((KilnTextureDescriptor *)descriptor)->data_offset = (int64_t)(data - at);
        } else {
            *(KilnBufferDescriptor *)descriptor = (KilnBufferDescriptor){
                (int64_t)(data - at), (int64_t)(counter - at), (uint32_t)bound_size(resource, datum)};
        }
        counter = data + align_up(room_for(packer, resource, datum), KILN_CPU_ALIGNMENT);
    }
    return block;
}

// What was not given is empty, and so reads as zero.
static Binding or_empty(Packer *packer, Binding binding) {
    if (!binding.count)
        vec_push(packer->module->arena, &binding, arena_new(packer->module->arena, Datum));
    return binding;
}

static Block *pack_resource(Packer *packer, const KernelArgument *argument) {
    const Resource *resource = &packer->module->interface.resources.items[argument->resource];
    Binding binding = or_empty(packer, packer->launch->resources[argument->resource]);
    Datum *first = binding.items[0];
    if (argument->launch_value == LAUNCH_BYTE_SIZE)
        return pack_number(packer, argument,
                           resource->array_length ? binding.count : bound_size(resource, first));
    if (argument->launch_value == LAUNCH_COUNTER)
        return pack_value(packer, &first->counter, sizeof first->counter, true);
    if (resource->array_length || !resource_is_buffer(resource))
        return pack_descriptors(packer, resource, &binding);
    return pack_buffer(packer, resource, first);
}

static Block *pack_kernel_argument(Packer *packer, uint32_t index, bool has_images) {
    const KernelArgument *argument = &packer->launch->entry->arguments.items[index];
    Binding binding = or_empty(packer, packer->launch->arguments[index]);
    Datum *datum = binding.items[0];
    if (argument->kind == ARGUMENT_LOCAL || datum->is_null)
        return arena_copy(packer->module->arena, &(Block){.size = datum->is_null ? 0 : datum->size},
                          sizeof(Block));
    if (argument->kind == ARGUMENT_IMAGE && !has_images)
        return pack_descriptors(packer, &packer->module->interface.resources.items[argument->resource],
                                &binding);
    if (argument->kind == ARGUMENT_VALUE || argument->kind == ARGUMENT_SAMPLER) {
        Block *block =
            new_block(packer, layout_element_stride(&packer->module->layouts, argument->type, LAYOUT_OPENCL));
        place(packer, block, 0, datum->bytes, datum->size < block->size ? datum->size : block->size, false);
        return block;
    }
    return pack_buffer(packer, NULL, datum);
}

static bool is_pointer(const KernelArgument *argument) {
    return argument->kind == ARGUMENT_GLOBAL || argument->kind == ARGUMENT_CONSTANT ||
           argument->kind == ARGUMENT_LOCAL;
}

Block **pack_arguments(const Launch *launch, bool has_images) {
    Packer packer = {launch, launch->module};
    const KernelArgument *arguments = launch->entry->arguments.items;
    Block **blocks = arena_array(launch->module->arena, Block *, launch->entry->arguments.count);
    for (uint32_t i = 0, measured = 0; i < launch->entry->arguments.count; i++) {
        if (launch->resources) {
            blocks[i] = pack_resource(&packer, &arguments[i]);
        } else if (arguments[i].launch_value ==
                   LAUNCH_BYTE_SIZE) { // --check-bounds: one for each pointer, in order
            while (!is_pointer(&arguments[measured]))
                measured++;
            blocks[i] = pack_number(&packer, &arguments[i], blocks[measured++]->size);
        } else {
            blocks[i] = pack_kernel_argument(&packer, i, has_images);
        }
    }
    return blocks;
}

void unpack_results(const Launch *launch, Block **blocks) {
    for (uint32_t i = 0; i < launch->entry->arguments.count; i++)
        vec_each(range, &blocks[i]->results)
            memcpy(range->destination, blocks[i]->bytes + range->offset, range->size);
}
