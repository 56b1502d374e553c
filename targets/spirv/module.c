// Writes the module as a whole, and then judges the binary.
//
// write_spirv
//     before:  %y = fmul float %x, 3.0
//     after:   %y = OpFMul %float %x %float_3
//
// list_vulkan_requirements
//     before:  OpCapability Float64
//     after:   the module requires shaderFloat64
//
// validate_for_vulkan
//     before:  OpCompositeExtract %float %pair 2
//     after:   an error
#include "ir/inline_spirv.h"
#include "ir/passes/memory/lower_buffer_paths.h"
#include "ir/spirv_output.h"
#include "targets/spirv/debug.h"
#include "targets/spirv/helper_lanes.h"
#include "targets/spirv/implied.h"
#include "targets/spirv/interface/requirements.h"
#include "targets/spirv/passes.h"
#include "targets/spirv/writer.h"

#include <string.h>

typedef struct Versions {
    uint32_t vulkan, spirv;
    const char *reason;
} Versions;

// As in dxc, inline SPIR-V that names the capability gets the model too. Only it can order a node's records.
static bool has_memory_model(const Module *module) {
    return module->options->vulkan_memory_model || has_nodes(module) ||
           has_spirv_capability(&module->interface, SpvCapabilityVulkanMemoryModel);
}

static Versions least_versions(Module *module) {
    if (group_sizes_need_ids(&module->interface))
        return (Versions){13, 16, "mixing kernels that require a group size with kernels that do not"};
    if (has_nodes(module))
        return (Versions){13, 16, "a work graph"};
    vec_each(entry, &module->interface.entries)
        if (stage_has(entry->stage, MESH_PIPELINE | (uses_nvidia_rays(module->options) ? 0 : RAY_PIPELINE)))
            return (Versions){11, 14, "this stage"};
    if (module_uses(module, OP_RAY_QUERY))
        return (Versions){11, 14, "a ray query"};
    // Their instructions take the StorageBuffer class, which Kiln gives to buffers from that version on.
    if (has_spirv_capability(&module->interface, LATER_CAPABILITY_COOPERATIVE_MATRIX))
        return (Versions){11, 14, "a cooperative matrix"};
    if (module_uses_any(module, FAMILIES_OF_WAVES) || spells_wave_operation(module))
        return (Versions){11, 13, "a wave operation"};
    vec_each(entry, &module->interface.entries)
        if (entry->stage == STAGE_PIXEL && entry->wave_ops_include_helper_lanes)
            return (Versions){11, 13, "[WaveOpsIncludeHelperLanes]"};
    if (extension_is_named(module->options, "SPV_KHR_float_controls2"))
        return (Versions){11, 13, "SPV_KHR_float_controls2"};
    if (has_memory_model(module))
        return (Versions){11, 13, "the Vulkan memory model"};
    if (module_uses(module, OP_SPIRV_MODE_ID))
        return (Versions){11, 13, "vk::ext_execution_mode_id"};
    return (Versions){10, 10};
}

static Versions choose_versions(Module *module) {
    const Options *options = module->options;
    Versions least = least_versions(module);
    if (!options->spirv_version)
        return least;
    if (options->spirv_version < least.spirv)
        report_error_at(module, NULL, "%s needs -fspv-target-env=vulkan1.%u or later", least.reason,
                        least.spirv == 14 ? 2 : least.vulkan % 10);
    return (Versions){options->vulkan_version, options->spirv_version};
}

// A buffer has one type, so if any access needs its words, all go by address. Atomics on floats do.
static void classify_resources(Writer *writer) {
    Module *module = writer->module;
    vec_each(resource, &module->interface.resources)
        resource_state(writer, resource)->is_raw = resource->kind == RESOURCE_RAW_BUFFER;
    each_function(function, module->llvm) {
        Op op = op_of_function(module, function);
        bool needs_words =
            op_is(op, FAMILY_RAW) ||
            (op == OP_BUFFER_ATOMIC && is_float_type(LLVMGetReturnType(LLVMGlobalGetValueType(function))));
        if (!needs_words && op != OP_TEXTURE_ATOMIC)
            continue;
        each_use(use, function) {
            const Resource *resource = handle_resource(module, op_operand(LLVMGetUser(use), ACCESSED_HANDLE));
            ResourceState *state = resource_state(writer, resource);
            state->is_raw |= needs_words && resource_is_buffer(resource);
            writer->stores_bytes |=
                op == OP_RAW_STORE_PART && op_constant(LLVMGetUser(use), RAW_STORE_PART_BITS) == 8;
            state->has_atomics |= op == OP_TEXTURE_ATOMIC;
        }
    }
}

static bool is_raw(void *writer, const Resource *resource) {
    return resource_state(writer, resource)->is_raw;
}

// A long text goes on in further instructions, split between characters.
static void embed_source(Binary *binary, const SourceFile *file) {
    uint32_t model = binary->module->interface.shader_model;
    enum { MOST_BYTES = 200 * 1000 };
    Id name = string_id(binary, file->path);
    for (const char *rest = file->data; rest == file->data || *rest;) {
        size_t length = strnlen(rest, MOST_BYTES);
        while (length > 1 && (rest[length] & 0xc0) == 0x80)
            length--;
        const char *part = arena_strndup(binary->module->arena, rest, length);
        if (rest == file->data)
            write_with_text(binary, SECTION_SOURCES, SpvOpSource,
                            WORDS(model ? SpvSourceLanguageHLSL : SpvSourceLanguageUnknown, model * 10, name),
                            part, NO_WORDS);
        else
            write_with_text(binary, SECTION_SOURCES, SpvOpSourceContinued, NO_WORDS, part, NO_WORDS);
        if (!length)
            break;
        rest += length;
    }
}

static void write_module_wide(Writer *writer) {
    Module *module = writer->module;
    Binary *binary = &writer->binary;
    vec_each(extension, &module->interface.spirv_extensions)
        declare_extension(binary, *extension);
    vec_each(capability, &module->interface.spirv_capabilities) {
        need_capability(binary, *capability);
        if (*capability == SpvCapabilityShaderClockKHR) // vk::ReadClock names no extension
            need_extension(binary, "SPV_KHR_shader_clock", 0);
    }
    writer->uses_addresses |=
        has_spirv_capability(&module->interface, SpvCapabilityPhysicalStorageBufferAddresses);
    if (writer->uses_addresses) {
        need_capability(binary, SpvCapabilityPhysicalStorageBufferAddresses);
        need_extension(binary, "SPV_KHR_physical_storage_buffer", 15);
    }
    if (writer->has_memory_model) {
        need_capability(binary, SpvCapabilityVulkanMemoryModel);
        need_extension(binary, "SPV_KHR_vulkan_memory_model", 15);
    }
    if (writer->has_float_controls) {
        need_capability(binary, LATER_CAPABILITY_FLOAT_CONTROLS_2);
        need_extension(binary, "SPV_KHR_float_controls2", 0);
    }
    bool has_sources = module->options->debug_info && !module->options->strip_debug && !writer->debug;
    if (has_sources)
        vec_each(file, &module->sources->files)
            if (strlen((*file)->data) == (*file)->size)
                embed_source(binary, *file);
    // Reflection tools name a buffer after its variable, not its type, only where they see this.
    if (module->interface.shader_model && !has_sources && has_names(binary))
        write_instruction(binary, SECTION_SOURCES, SpvOpSource, SpvSourceLanguageHLSL,
                          module->interface.shader_model * 10);
    write_instruction(binary, SECTION_MEMORY_MODEL, SpvOpMemoryModel,
                      writer->uses_addresses ? SpvAddressingModelPhysicalStorageBuffer64
                                             : SpvAddressingModelLogical,
                      writer->has_memory_model ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450);
}

// A module without an entry point must say so too.
static bool links(const Module *module) {
    vec_each(entry, &module->interface.entries)
        if (entry->stage == STAGE_LIBRARY)
            return true;
    return !module->interface.entries.count;
}

static void write_spirv(Module *module) {
    Versions versions = choose_versions(module);
    module->target_state = arena_copy(module->arena, &versions, sizeof versions);
    Writer writer = {
        .binary = {module, versions.spirv},
        .module = module,
        .resources = arena_array(module->arena, ResourceState, module->interface.resources.count),
        .spec_constants = arena_array(module->arena, Id, module->interface.spec_constants.count),
        .has_float_controls = extension_is_named(module->options, "SPV_KHR_float_controls2"),
        .has_memory_model = has_memory_model(module),
        .demotes = discard_demotes(module),
    };
    classify_resources(&writer);
    lower_paths_of(module, is_raw, &writer);
    need_capability(&writer.binary, SpvCapabilityShader);
    if (links(module))
        need_capability(&writer.binary, SpvCapabilityLinkage);
    if (describes_source(module))
        open_debug_writer(&writer);
    vec_each(entry, &module->interface.entries) {
        write_entry_point(&writer, entry);
        if (writer.debug)
            describe_entry_point(&writer);
    }
    write_module_wide(&writer);
    module->output = finish_binary(&writer.binary);
}

const Pass write_spirv_pass = {"write_spirv", write_spirv,
                               FORM_INLINED | FORM_DIRECT_HANDLES | FORM_SHADERS | FORM_FLAT_MEMORY |
                                   FORM_LEGAL_TYPES | FORM_MARKED_RESOURCES,
                               .is_chained = true};

static void list_requirements(Module *module) {
    const Versions *versions = module->target_state;
    record_vulkan_requirements(module, module->output, versions->vulkan);
}

const Pass list_vulkan_requirements_pass = {"list_vulkan_requirements", list_requirements,
                                            .is_chained = true};

static void validate(Module *module) {
    const Versions *versions = module->target_state;
    validate_spirv(module, module->options->has_linkage ? 0 : versions->vulkan);
}

const Pass validate_for_vulkan_pass = {"validate_for_vulkan", validate, .is_chained = true};
