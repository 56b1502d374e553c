// Under --hardware-samplers, linear filtering is the texture unit's. Its coordinates are always normalized,
// so that one kind of sampler serves every image.
#include "ir/builtins/lowering.h"

static uint32_t add_sampler(Module *module, const EntryPoint *kernel, const char *name, uint32_t argument,
                            uint32_t state) {
    Resource *sampler = interface_add_resource(module->arena, &module->interface, name, RESOURCE_SAMPLER);
    sampler->location = kernel->location;
    sampler->kernel = (uint32_t)(kernel - module->interface.entries.items);
    sampler->argument = argument;
    sampler->sampler_state = state;
    return module->interface.resources.count - 1;
}

static bool has_hardware_samplers(const Module *module) {
    return module->options->hardware_samplers && !module->target->has_pointers;
}

void add_sampler_resources(Module *module, const EntryPoint *kernel) {
    for (uint32_t i = 0; has_hardware_samplers(module) && i < kernel->arguments.count; i++)
        if (kernel->arguments.items[i].kind == ARGUMENT_SAMPLER)
            add_sampler(module, kernel,
                        arena_printf(module->arena, "%s_sampler", kernel->arguments.items[i].name), i, 0);
}

// Constants that address alike share one.
static uint32_t fixed_state(LLVMValueRef bits) {
    uint32_t given = (uint32_t)LLVMConstIntGetZExtValue(bits), address = given & SAMPLER_ADDRESS_MASK;
    if (!(given & SAMPLER_LINEAR))
        return 0;
    return SAMPLER_LINEAR | SAMPLER_NORMALIZED |
           (address && address <= SAMPLER_MIRROR ? address : SAMPLER_CLAMP_TO_EDGE);
}

LLVMValueRef hardware_sampler_for(Module *module, const EntryPoint *kernel, LLVMValueRef bits) {
    if (!has_hardware_samplers(module))
        return NULL;
    uint32_t state = LLVMIsAConstantInt(bits) ? fixed_state(bits) : 0;
    for (uint32_t i = 0; i < module->interface.resources.count; i++) {
        const Resource *sampler = &module->interface.resources.items[i];
        if (sampler->kind == RESOURCE_SAMPLER &&
            sampler->kernel == kernel - module->interface.entries.items &&
            (sampler->argument == UNSET ? sampler->sampler_state == state
                                        : LLVMGetParam(kernel->function, sampler->argument) == bits))
            return build_handle(module, i, NULL);
    }
    if (!state)
        return NULL;
    const char *name = arena_printf(module->arena, "%s_sampler", sampler_addressing_name(state));
    return build_handle(module, add_sampler(module, kernel, name, UNSET, state), NULL);
}

LLVMValueRef sample_in_hardware(BuiltinCall *call, LLVMValueRef image, LLVMValueRef sampler,
                                LLVMValueRef size, unsigned axes) {
    Module *module = call->module;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef place[MAX_WIDTH],
        is_normalized = LLVMBuildIsNotNull(
            builder,
            build_binary(module, LLVMAnd, call->arguments.items[1], const_i32(module, SAMPLER_NORMALIZED)),
            "");
    unsigned count = component_count(LLVMTypeOf(size));
    for (unsigned axis = 0; axis < count; axis++) {
        place[axis] = build_component(module, call->arguments.items[2], axis);
        if (axis == axes) // the layer
            continue;
        LLVMValueRef extent = LLVMBuildUIToFP(builder, build_component(module, size, axis), module->f32, "");
        place[axis] = LLVMBuildSelect(builder, is_normalized, place[axis],
                                      build_binary(module, LLVMFDiv, place[axis], extent), "");
    }
    return build_op(module, OP_SAMPLE_LEVEL, vector_of(module->f32, 4), image, sampler,
                    build_vector(module, place, count), NULL, NULL, const_float(module->f32, 0));
}
