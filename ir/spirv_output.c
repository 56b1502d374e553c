#include "ir/spirv_output.h"

#include "formats/spirv/disassemble.h"
#include "formats/spirv/validate.h"
#include "ir/ops.h"

#include <string.h>

static bool has_tight_layout(const Module *module) {
    vec_each(resource, &module->interface.resources)
        if (needs_scalar_blocks(resource->layout))
            return true;
    return false;
}

// The source then answers for what it has asked for.
static bool has_inline_spirv(Module *module) {
    const Interface *interface = &module->interface;
    vec_each(entry, &interface->entries)
        vec_each(element, &entry->elements)
            if (element->vulkan_builtin_id != UNSET)
                return true;
    return interface->spirv_capabilities.count || interface->spirv_extensions.count ||
           module_uses(module, OP_SPIRV_INSTRUCTION) || module_uses(module, OP_SPIRV_MODE);
}

static bool has_mesh_shading_rate(const Interface *interface) {
    vec_each(entry, &interface->entries)
        vec_each(element, &entry->elements)
            if (element->direction == DIRECTION_PRIMITIVE && element->system_value == SV_SHADING_RATE)
                return true;
    return false;
}

static void validate(Module *module, const uint32_t *words, size_t count, uint32_t vulkan_version) {
    // An extension that the source names may be of any age.
    SpirvRules rules = {vulkan_version, has_tight_layout(module),
                        module->interface.spirv_extensions.count ||
                            has_mesh_shading_rate(&module->interface)};
    SpirvVerdict verdict = spirv_validate(module->arena, words, count, rules);
    if (verdict.is_past_limit)
        report_error_at(module, NULL, "the code is past a limit of SPIR-V: %.*s",
                        (int)strcspn(verdict.problem, "\n"), verdict.problem);
    else if (verdict.problem && has_inline_spirv(module))
        report_error_at(module, NULL, "with what the source spells in vk::, the SPIR-V is invalid: %s",
                        verdict.problem);
    else if (verdict.problem && module->is_from_ir) // the verifier does not know all of Vulkan's rules
        report_error_at(module, NULL, "this IR gives invalid SPIR-V: %s", verdict.problem);
    else if (verdict.problem)
        report_fault(module->diagnostics, "the SPIR-V is invalid: %s", verdict.problem);
}

void spirv_finish(Module *module, const void *binary, size_t size, uint32_t vulkan_version, Bytes *output) {
    if (!module->options->skip_validation)
        validate(module, binary, size / sizeof(uint32_t), vulkan_version);
    if (!module->options->assembly) {
        bytes_append(module->arena, output, binary, size);
        return;
    }
    const char *assembly = spirv_disassemble(module->arena, binary, size);
    if (assembly)
        bytes_append_text(module->arena, output, assembly);
    else
        report_error(module->diagnostics, (Location){0},
                     "-S: the linked SPIRV-Tools predates an extension that the module uses; write the "
                     "binary and use a newer spirv-dis");
}
