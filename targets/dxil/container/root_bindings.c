#include "targets/dxil/container/root_bindings.h"

#include "ir/normalize/dxil_mapping.h"

bool read_root_signature(Module *module, const char *text, Location location, bool is_local,
                         RootSignature *signature) {
    const Options *options = module->options;
    bool is_profile = options->has_profile && options->stage == STAGE_ROOT_SIGNATURE;
    *signature = (RootSignature){.has_range_flags =
                                     (is_profile ? options->shader_model : options->rootsig_version) != 10,
                                 .flags = is_local ? ROOT_IS_LOCAL : 0,
                                 .location = location};
    return parse_root_signature(module->diagnostics, text, signature);
}

void check_root_binding(Module *module, const RootSignature *signature, Stage stage,
                        const Resource *resource) {
    RootRange wanted = {resource_register_class(resource),
                        resource->array_length ? resource->array_length : 1, resource->register_number,
                        resource->register_space};
    bool needs_table = resource->kind == RESOURCE_TEXTURE || resource->kind == RESOURCE_TEXTURE_BUFFER ||
                       resource->has_counter;
    const char *problem = problem_with_binding(module->arena, signature,
                                               visibility_of_kind(shader_kind(stage)), wanted, needs_table);
    if (problem)
        report_error(module->diagnostics, resource->location,
                     "the root signature %s '%s' (register %c%u, space %u)", problem, resource->name,
                     "tubs"[resource_register_class(resource)], resource->register_number,
                     resource->register_space);
}

// A static one for each that the source fixes, and a table for the arguments.
static void add_samplers(Module *module, Bytes *text) {
    static const char *const MODES[] = {[SAMPLER_CLAMP_TO_EDGE] = "CLAMP",
                                        [SAMPLER_CLAMP_TO_BORDER] = "BORDER",
                                        [SAMPLER_REPEAT] = "WRAP",
                                        [SAMPLER_MIRROR] = "MIRROR"};
    uint32_t given = 0;
    vec_each(sampler, &module->interface.resources) {
        given += sampler->kind == RESOURCE_SAMPLER && !sampler->sampler_state;
        uint32_t address = sampler->sampler_state & SAMPLER_ADDRESS_MASK;
        if (address >= COUNT_OF(MODES) || !MODES[address])
            continue;
        bytes_printf(module->arena, text, ", StaticSampler(s%u, filter = FILTER_MIN_MAG_MIP_LINEAR",
                     sampler->register_number);
        for (const char *axis = "UVW"; *axis; axis++)
            bytes_printf(module->arena, text, ", address%c = TEXTURE_ADDRESS_%s", *axis, MODES[address]);
        bytes_append_text(module->arena, text, ", borderColor = STATIC_BORDER_COLOR_TRANSPARENT_BLACK)");
    }
    if (given)
        bytes_printf(module->arena, text, ", DescriptorTable(Sampler(s0, numDescriptors = %u))", given);
}

const char *root_signature_for_kernel(Module *module, const EntryPoint *kernel) {
    static const char *const kinds[] = {"SRV", "UAV"};
    Bytes ranges = {0};
    vec_each(argument, &kernel->arguments) {
        const Resource *resource =
            argument->resource == UNSET ? NULL : &module->interface.resources.items[argument->resource];
        RegisterClass class = resource ? resource_register_class(resource) : REGISTER_B;
        if (class <= REGISTER_U)
            bytes_printf(module->arena, &ranges, "%s%s(%c%u)", ranges.count ? ", " : "", kinds[class],
                         "tu"[class], resource->register_number);
    }
    Bytes text = {0};
    vec_each(resource, &module->interface.resources)
        if (resource->kind == RESOURCE_CONSTANT_BUFFER && resource->is_push_constant)
            bytes_printf(module->arena, &text, "RootConstants(num32BitConstants = %u, b0)",
                         resource->type->size / 4);
    if (!text.count)
        bytes_append_text(module->arena, &text, "CBV(b0)");
    if (ranges.count)
        bytes_printf(module->arena, &text, ", DescriptorTable(%s)", ranges.items);
    vec_each(resource, &module->interface.resources)
        if (resource->is_print_buffer)
            bytes_printf(module->arena, &text, ", UAV(u%u, space = %u)", resource->register_number,
                         resource->register_space);
    add_samplers(module, &text);
    return text.items;
}
