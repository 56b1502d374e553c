// Validates and lists the output of both targets that write SPIR-V.
//
// disassemble_spirv
//     before:  00020011 00000001
//     after:   OpCapability Shader
#include "ir/spirv_output.h"

#include "formats/spirv/disassemble.h"
#include "formats/spirv/validate.h"
#include "ir/inline_spirv.h"

#include <string.h>

static bool has_tight_layout(const Module *module) {
    vec_each(resource, &module->interface.resources)
        if (needs_scalar_blocks(resource->layout))
            return true;
    return false;
}

static bool has_mesh_shading_rate(const Interface *interface) {
    vec_each(entry, &interface->entries)
        vec_each(element, &entry->elements)
            if (element->direction == DIRECTION_PRIMITIVE && element->system_value == SV_SHADING_RATE)
                return true;
    return false;
}

void validate_spirv(Module *module, uint32_t vulkan_version) {
    // An extension that the source names may be of any age.
    SpirvRules rules = {vulkan_version, has_tight_layout(module),
                        module->interface.spirv_extensions.count || module->interface.spirv_types.count ||
                            has_mesh_shading_rate(&module->interface)};
    vec_each(entry, &module->interface.entries)
        rules.has_no_stand_in |= entry->stage == STAGE_NODE;
    SpirvVerdict verdict = spirv_validate(module->arena, (const uint32_t *)module->output.items,
                                          module->output.count / sizeof(uint32_t), rules);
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

static void disassemble_spirv(Module *module) {
    const char *assembly = spirv_disassemble(module->arena, module->output.items, module->output.count);
    module->output = (Bytes){0};
    if (assembly)
        bytes_append_text(module->arena, &module->output, assembly);
    else
        report_error(module->diagnostics, (Location){0},
                     "-S: the linked SPIRV-Tools predates an extension that the module uses; write the "
                     "binary and use a newer spirv-dis");
}

const Pass disassemble_spirv_pass = {"disassemble_spirv", disassemble_spirv, .is_chained = true};
