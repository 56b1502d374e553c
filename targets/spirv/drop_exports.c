// Vulkan has no linking, so a library's exported functions have no place in the output. Nor have nodes.
//
//     before:  the entry points main and `export thrice`
//     after:   main alone, so inline_all drops thrice
#include "targets/spirv/passes.h"

static void drop_exports(Module *module) {
    Interface *interface = &module->interface;
    uint32_t kept = 0;
    vec_each(entry, &interface->entries) {
        if (entry->stage == STAGE_NODE)
            report_error(module->diagnostics, entry->location,
                         "'%s' is a node of a work graph, which only DXIL output can hold", entry->name);
        if (entry->stage != STAGE_LIBRARY)
            interface->entries.items[kept++] = *entry;
    }
    interface->entries.count = kept;
    if (!kept)
        report_error(module->diagnostics, (Location){.file = module->options->input},
                     "Vulkan SPIR-V needs an entry point, and the input has none");
}

const Pass drop_exports_pass = {"drop_exports", drop_exports};
