// The AMD processors, and what Kiln needs to know of each.
#include "targets/amdgpu/processors.h"

#include <string.h>

#define DEFAULT_PROCESSOR "gfx1100"
#define CDNA2 (HAS_XNACK | HAS_SRAMECC | LACKS_SAMPLING | LACKS_GRAPHICS | HAS_UNIFIED_REGISTERS)

enum { FIRST_WAVE32_GENERATION = 10 };

static const Processor PROCESSORS[] = {
    {"gfx700", 7},
    {"gfx701", 7},
    {"gfx702", 7},
    {"gfx703", 7},
    {"gfx704", 7},
    {"gfx705", 7},
    {"gfx801", 8, HAS_XNACK},
    {"gfx802", 8},
    {"gfx803", 8},
    {"gfx805", 8},
    {"gfx810", 8, HAS_XNACK},
    {"gfx900", 9, HAS_XNACK},
    {"gfx902", 9, HAS_XNACK},
    {"gfx904", 9, HAS_XNACK},
    {"gfx906", 9, HAS_XNACK | HAS_SRAMECC},
    {"gfx908", 9, HAS_XNACK | HAS_SRAMECC | LACKS_GRAPHICS},
    {"gfx909", 9, HAS_XNACK},
    {"gfx90a", 9, CDNA2},
    {"gfx90c", 9, HAS_XNACK},
    {"gfx9-generic", 9, HAS_XNACK},
    {"gfx942", 9, CDNA2 | LACKS_IMAGES},
    {"gfx950", 9, CDNA2 | LACKS_IMAGES},
    {"gfx9-4-generic", 9, CDNA2 | LACKS_IMAGES},
    {"gfx1010", 10, HAS_XNACK},
    {"gfx1011", 10, HAS_XNACK},
    {"gfx1012", 10, HAS_XNACK},
    {"gfx1013", 10, HAS_XNACK},
    {"gfx10-1-generic", 10, HAS_XNACK},
    {"gfx1030", 10},
    {"gfx1031", 10},
    {"gfx1032", 10},
    {"gfx1033", 10},
    {"gfx1034", 10},
    {"gfx1035", 10},
    {"gfx1036", 10},
    {"gfx10-3-generic", 10},
    {"gfx1100", 11, HAS_LARGE_REGISTER_FILE},
    {"gfx1101", 11, HAS_LARGE_REGISTER_FILE},
    {"gfx1102", 11},
    {"gfx1103", 11},
    {"gfx1150", 11},
    {"gfx1151", 11, HAS_LARGE_REGISTER_FILE},
    {"gfx1152", 11},
    {"gfx1153", 11},
    {"gfx11-generic", 11},
    {"gfx1200", 12, HAS_LARGE_REGISTER_FILE},
    {"gfx1201", 12, HAS_LARGE_REGISTER_FILE},
    {"gfx12-generic", 12},
};

static const struct {
    const char *name;
    uint32_t feature;
} SETTINGS[] = {{"xnack", HAS_XNACK}, {"sramecc", HAS_SRAMECC}};

const Processor *find_processor(const char *name) {
    for (size_t i = 0; i < COUNT_OF(PROCESSORS); i++)
        if (strcmp(PROCESSORS[i].name, name) == 0)
            return &PROCESSORS[i];
    return NULL;
}

static void report_unknown_processor(Module *module, const char *name) {
    Bytes known = {0};
    for (size_t i = 0; i < COUNT_OF(PROCESSORS); i++)
        bytes_printf(module->arena, &known, "%s%s", i ? ", " : "", PROCESSORS[i].name);
    report_error(module->diagnostics, (Location){0}, "unknown processor '%s'; the known ones are %s", name,
                 known.items);
}

// `setting` is as "xnack+".
static bool add_setting(Module *module, const Processor *processor, const char *setting, Bytes *features) {
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        size_t length = strlen(SETTINGS[i].name);
        if (strncmp(setting, SETTINGS[i].name, length) == 0 && processor->features & SETTINGS[i].feature &&
            (strcmp(setting + length, "+") == 0 || strcmp(setting + length, "-") == 0)) {
            bytes_printf(module->arena, features, ",%s%s", setting + length, SETTINGS[i].name);
            return true;
        }
    }
    report_error(
        module->diagnostics, (Location){0},
        "%s has no setting '%s'; settings are xnack and sramecc, with + or -, where the processor has them",
        processor->name, setting);
    return false;
}

static bool allows_wave_size(const Module *module, const Processor *processor, uint32_t size) {
    if (size != 64 && (size != 32 || processor->generation < FIRST_WAVE32_GENERATION))
        return false;
    vec_each(entry, &module->interface.entries) {
        uint32_t most = entry->wave_size_max ? entry->wave_size_max : entry->wave_size_min;
        if (entry->wave_size_min && (size < entry->wave_size_min || size > most))
            return false;
    }
    return !module->options->wave_size || module->options->wave_size == size;
}

static uint32_t choose_wave_size(Module *module, const Processor *processor) {
    const EntryPoint *entry = module->interface.entries.items;
    const uint32_t candidates[] = {entry->wave_size_preferred, 32, 64};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (allows_wave_size(module, processor, candidates[i]))
            return candidates[i];
    report_error(module->diagnostics, entry->location,
                 "%s has waves of %s lanes, which is not what the options and [WaveSize] or the sub-groups' "
                 "size allow",
                 processor->name, processor->generation < FIRST_WAVE32_GENERATION ? "64" : "32 or 64");
    return 0;
}

bool choose_gpu(Module *module, Gpu *gpu) {
    if (!module->interface.entries.count) {
        report_error(module->diagnostics, (Location){.file = module->options->input},
                     "the AMDGPU target needs an entry point, and the input has none");
        return false;
    }
    char *rest = arena_strdup(module->arena,
                              module->options->processor ? module->options->processor : DEFAULT_PROCESSOR);
    const char *name = strsep(&rest, ":");
    if (!(gpu->processor = find_processor(name))) {
        report_unknown_processor(module, name);
        return false;
    }
    if (!(gpu->wave_size = choose_wave_size(module, gpu->processor)))
        return false;
    Bytes features = {0};
    bytes_printf(module->arena, &features, "+wavefrontsize%u%s", gpu->wave_size,
                 module->options->compute_unit_mode ? ",+cumode" : "");
    while (rest)
        if (!add_setting(module, gpu->processor, strsep(&rest, ":"), &features))
            return false;
    gpu->features = features.items;
    return true;
}

Gpu gpu_of(Module *module) {
    Gpu gpu;
    choose_gpu(module, &gpu);
    return gpu;
}
