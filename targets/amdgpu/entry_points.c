// Checks the entry points, and describes kernels as the HSA runtime expects them.
//
// check_gpu_stages
//     before:  a pixel shader, with -mcpu=gfx90a
//     after:   error: gfx90a has no graphics pipeline
//
// adopt_hsa_convention
//     before:  define @scale(...), with a group of 64
//     after:   define protected @scale(...) "amdgpu-flat-work-group-size"="64,64"
#include "ir/back_end/back_end.h"
#include "ir/kernel_metadata.h"
#include "targets/amdgpu/lowering.h"

#include <string.h>

enum { DEFAULT_LARGEST_GROUP = 256 };

bool is_for_compute(const Module *module) {
    return !module->interface.entries.count || module->interface.entries.items[0].stage == STAGE_COMPUTE;
}

static void check_gpu_stages(Module *module) {
    Gpu gpu;
    if (!module->interface.entries.count) {
        report_error_at(module, NULL, "the AMDGPU target needs an entry point, and the input has none");
        return;
    }
    if (!choose_gpu(module, &gpu))
        return;
    vec_each(entry, &module->interface.entries) {
        vec_each(element, &entry->elements)
            if (scalar_size(element->scalar) > sizeof(uint32_t))
                report_error(module->diagnostics, element->location, "the input or output '%s' has 64 bits",
                             element->name);
        bool is_graphics = entry->stage == STAGE_VERTEX || entry->stage == STAGE_PIXEL;
        if (entry->stage != STAGE_COMPUTE && (!is_graphics || module->interface.entries.count > 1))
            report_error(module->diagnostics, entry->location,
                         "the AMDGPU target takes compute shaders and kernels, or one vertex or pixel "
                         "shader, and '%s' is a %s entry point",
                         entry->name, stage_name(entry->stage));
        else if (is_graphics && gpu.processor->features & LACKS_GRAPHICS)
            report_error(module->diagnostics, entry->location, "%s has no graphics pipeline",
                         gpu.processor->name);
    }
}

const Pass check_gpu_stages_pass = {"check_gpu_stages", check_gpu_stages};

static void describe_kernel(Module *module, EntryPoint *kernel) {
    if (!kernel->group_size[0])
        memcpy(kernel->group_size, module->options->local_size, sizeof kernel->group_size);
    uint32_t items = kernel->group_size[0] * kernel->group_size[1] * kernel->group_size[2];
    adopt_hsa_arguments(module, kernel);
    write_kernel_metadata(module, kernel);
    set_function_option(
        module, kernel->function, "amdgpu-flat-work-group-size",
        arena_printf(module->arena, "%u,%u", items ? items : 1, items ? items : DEFAULT_LARGEST_GROUP));
    set_function_option(module, kernel->function, "uniform-work-group-size", "true");
    LLVMSetVisibility(kernel->function, LLVMProtectedVisibility);
}

static void adopt_hsa_convention(Module *module) {
    vec_each(entry, &module->interface.entries)
        if (entry->stage == STAGE_COMPUTE)
            describe_kernel(module, entry);
}

const Pass adopt_hsa_convention_pass = {"adopt_hsa_convention", adopt_hsa_convention, .is_chained = true};
