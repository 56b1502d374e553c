// Vulkan has no linking, so a library's exported functions have a place only under
// -fspv-target-env=universal1.5.
//
//     before:  the entry points main and `export thrice`
//     after:   main alone, so inline_all drops thrice
#include "targets/spirv/passes.h"

static bool holds_resources(const DataType *type) {
    vec_each(member, &type->members)
        if (holds_resources(member->type))
            return true;
    return type->kind == DATA_ARRAY ? holds_resources(type->element) : type->scalar == SCALAR_HANDLE;
}

static void check_export(Module *module, const EntryPoint *entry) {
    vec_each(argument, &entry->arguments)
        if (holds_resources(argument->type))
            report_error(module->diagnostics, argument->location,
                         "in SPIR-V, an exported function cannot take or return resources");
}

static void drop_exports(Module *module) {
    Interface *interface = &module->interface;
    uint32_t kept = 0;
    vec_each(entry, &interface->entries)
        if (entry->stage != STAGE_LIBRARY || module->options->has_linkage)
            interface->entries.items[kept++] = *entry;
    interface->entries.count = kept;
    vec_each(entry, &interface->entries)
        if (entry->stage == STAGE_LIBRARY)
            check_export(module, entry);
    if (!kept && !module->options->has_linkage)
        report_error(module->diagnostics, (Location){.file = module->options->input},
                     "Vulkan SPIR-V needs an entry point, and the input has none; "
                     "-fspv-target-env=universal1.5 keeps exported functions");
}

const Pass drop_exports_pass = {"drop_exports", drop_exports};
