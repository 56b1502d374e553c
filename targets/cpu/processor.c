// Reads -mcpu.
//
// choose_processor
//     before:  -mcpu=haswell
//     after:   the module requires avx2, fma and the like
//
// open_cpu_back_end
//     before:  triple "spir64"
//     after:   triple "x86_64-pc-linux-gnu", with its data layout
#include "targets/cpu/processor.h"

#include "ir/back_end/lower_ops.h"
#include "targets/cpu/cpu_shim.h"
#include "targets/cpu/passes.h"
#include "targets/cpu/target.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static char *take_message(Module *module, char *message) {
    char *copy = arena_strdup(module->arena, message);
    LLVMDisposeMessage(message);
    return copy;
}

// Every feature that a processor of this architecture can report, after a + if this one has it or else a -.
static StringVec reportable_features(Module *module) {
    StringVec features = {0};
    for (char *rest = take_message(module, LLVMGetHostCPUFeatures()); rest && *rest;) {
        const char *feature = strsep(&rest, ",");
        vec_push(module->arena, &features, feature);
    }
    return features;
}

static void record_feature(void *module_pointer, const char *name) {
    Module *module = module_pointer;
    vec_push(module->arena, &module->required_features, arena_strdup(module->arena, name));
}

// LLVM counts its own tuning choices among a processor's features too.
static void record_features(Module *module, const BackEnd *back_end, const char *baseline) {
    StringVec reportable = reportable_features(module), *required = &module->required_features;
    each_feature_beyond(back_end->triple, back_end->processor, back_end->features, baseline, record_feature,
                        module);
    uint32_t kept = 0;
    vec_each(name, required)
        vec_each(feature, &reportable)
            if (strcmp(*feature + 1, *name) == 0)
                required->items[kept++] = *name;
    required->count = kept;
}

static const char *baseline_of(const char *triple) {
    return strncmp(triple, "x86_64", strlen("x86_64")) == 0 ? "x86-64" : "generic";
}

// Reads -mcpu, or reports what is wrong with it.
static bool read_processor(Module *module, BackEnd *back_end) {
    initialize_native_target();
    const char *triple = take_message(module, LLVMGetDefaultTargetTriple()),
               *named = module->options->processor;

    *back_end =
        (BackEnd){triple, named ? named : baseline_of(triple), "", code_generator_level(module->options)};
    if (named && strcmp(named, NATIVE_PROCESSOR) == 0) {
        back_end->processor = take_message(module, LLVMGetHostCPUName());
        back_end->features = take_message(module, LLVMGetHostCPUFeatures());
    } else if (named && !is_known_processor(triple, named)) {
        report_error(module->diagnostics, (Location){0}, "'%s' is not a processor that LLVM knows for %s",
                     named, triple);
        return false;
    }
    return true;
}

static void choose_processor(Module *module) {
    BackEnd back_end;
    if (!read_processor(module, &back_end))
        return;
    vec_push(module->arena, &module->baselines, {"processor", back_end.processor});
    record_features(module, &back_end, baseline_of(back_end.triple));
    require_compute_entries(module, "the CPU target");
}

const Pass choose_processor_pass = {"choose_processor", choose_processor};

static void open_cpu_back_end(Module *module) {
    BackEnd back_end;
    if (module->check_plan) // the checker's tables have all that it needs
        LLVMStripModuleDebugInfo(module->llvm);
    if (read_processor(module, &back_end))
        open_back_end(module, &back_end, LLVMCCallConv);
    each_function(function, module->llvm) // refining an estimate of 1 / sqrt(x) makes NaN of 0 and infinity
        if (!LLVMIsDeclaration(function))
            set_function_option(module, function, "reciprocal-estimates", "none");
}

const Pass open_cpu_back_end_pass = {"open_cpu_back_end", open_cpu_back_end, .is_chained = true};

const char *feature_missing_here(Module *module) {
    StringVec reportable = reportable_features(module);
    vec_each(name, &module->required_features)
        vec_each(feature, &reportable)
            if (**feature == '-' && strcmp(*feature + 1, *name) == 0)
                return *name;
    return NULL;
}
