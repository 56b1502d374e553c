// AMD machine code: a linked HSA code object for compute, and an object to study for graphics stages.
#include "targets/amdgpu/target.h"

#include "ir/back_end/back_end.h"
#include "ir/back_end/unroll_hints.h"
#include "ir/builtins/builtins.h"
#include "ir/kernel_metadata.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "targets/amdgpu/link.h"
#include "targets/amdgpu/lowering.h"

#include <pthread.h>
#include <string.h>

enum { CODE_OBJECT_VERSION = 600, DEFAULT_LARGEST_GROUP = 256 };

static const unsigned SPACES[] = {
    [SPACE_PRIVATE] = AMD_PRIVATE, [SPACE_GLOBAL] = AMD_GLOBAL, [SPACE_CONSTANT] = AMD_CONSTANT,
    [SPACE_LOCAL] = AMD_LOCAL,     [SPACE_GENERIC] = AMD_FLAT,
};

static const char *const MISSING_INTRINSICS[] = {"tan",   "asin", "acos", "atan",
                                                 "atan2", "sinh", "cosh", "tanh"};

// Even without optimization, the back end needs to learn which registers and hidden arguments are unused.
static const char *const PIPELINES[] = {
    [OPT_NONE] = "globaldce,amdgpu-attributor",
    [OPT_DEBUG] = "globaldce,function(sroa,early-cse,simplifycfg),amdgpu-attributor",
    [OPT_1] = "default<O1>",
    [OPT_SIZE] = "default<Os>",
    [OPT_2] = "default<O2>",
    [OPT_3] = "default<O3>",
};

static void initialize_once(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser(); // for inline assembly
}

void initialize_amdgpu_target(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_once);
}

static bool check_stages(Module *module, const Gpu *gpu) {
    vec_each(entry, &module->interface.entries) {
        bool is_graphics = entry->stage == STAGE_VERTEX || entry->stage == STAGE_PIXEL;
        if (entry->stage != STAGE_COMPUTE && (!is_graphics || module->interface.entries.count > 1))
            report_error(module->diagnostics, entry->location,
                         "the AMDGPU target takes compute shaders and kernels, or one vertex or pixel "
                         "shader, and '%s' is a %s entry point",
                         entry->name, stage_name(entry->stage));
        else if (is_graphics && gpu->processor->features & LACKS_GRAPHICS)
            report_error(module->diagnostics, entry->location, "%s has no graphics pipeline",
                         gpu->processor->name);
    }
    return module->diagnostics->error_count == 0;
}

static bool is_native(Module *module, Op op, LLVMValueRef call) {
    return (op == OP_RSQRT && LLVMTypeOf(call) == module->f32) || op == OP_F32_TO_F16;
}

static LLVMValueRef lower_rsqrt(Module *module, LLVMValueRef call) {
    return build_amd(module, "rsq", module->f32, op_operand(call, 0));
}

static LLVMValueRef lower_to_half(Module *module, LLVMValueRef call) {
    unsigned count = component_count(LLVMTypeOf(call));
    LLVMValueRef *halves = arena_array(module->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef pair =
            build_amd(module, "cvt.pkrtz", vector_of(module->f16, 2),
                      build_component(module, op_operand(call, 0), i), const_float(module->f32, 0));
        halves[i] = LLVMBuildBitCast(module->builder, pair, module->i32, "");
    }
    return build_vector(module, halves, count);
}

static LLVMValueRef no_helper_lanes(Module *module, LLVMValueRef call) {
    (void)module;
    return const_int(LLVMTypeOf(call), 0);
}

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

static void set_module_options(Module *module, const BackEnd *back_end, bool flushes_denormals) {
    static const char VERSION_FLAG[] = "amdhsa_code_object_version";
    LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorError, VERSION_FLAG, strlen(VERSION_FLAG),
                      LLVMValueAsMetadata(const_i32(module, CODE_OBJECT_VERSION)));
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function))
            continue;
        set_function_option(module, function, "target-cpu", back_end->processor);
        set_function_option(module, function, "target-features", back_end->features);
        set_function_option(module, function, "denormal-fp-math-f32",
                            flushes_denormals ? "preserve-sign,preserve-sign" : "ieee,ieee");
    }
}

static void lower_to_intrinsics(Module *module) {
    static const OpLowering LOWERINGS[] = {
        {OP_RSQRT, lower_rsqrt}, {OP_F32_TO_F16, lower_to_half}, {OP_IS_HELPER_LANE, no_helper_lanes}};
    lower_compute_ops(module);
    lower_wave_ops(module);
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
    if (!module->diagnostics->error_count)
        refuse_remaining_ops(module, OP_NONE, "is not available on the AMDGPU target");
}

static void record_requirements(Module *module, const Gpu *gpu) {
    vec_push(module->arena, &module->baselines, {"processor", gpu->processor->name});
    for (char *rest = arena_strdup(module->arena, gpu->features); rest;) {
        const char *setting = strsep(&rest, ",");
        vec_push(module->arena, &module->required_features,
                 arena_printf(module->arena, "%s%s", *setting == '-' ? "no-" : "", setting + 1));
    }
}

static void write_amdgpu(Module *module, Bytes *output) {
    Gpu gpu;
    if (!choose_gpu(module, &gpu) || !check_stages(module, &gpu))
        return;
    bool flushes_denormals =
        may_flush_denormals(module, module->interface.entries.items, has_shaders(module));
    if (!lower_to_pointers(module, is_native))
        return;
    replace_intrinsics_with_libclc(module, MISSING_INTRINSICS, COUNT_OF(MISSING_INTRINSICS));
    lower_texture_ops(module);
    if (module->diagnostics->error_count)
        return;
    bool is_compute = module->interface.entries.items[0].stage == STAGE_COMPUTE;
    vec_each(entry, &module->interface.entries) {
        if (is_compute)
            describe_kernel(module, entry);
        else
            lower_graphics_stage(module, entry);
    }

    BackEnd back_end = {is_compute ? "amdgcn-amd-amdhsa" : "amdgcn-amd-amdpal", gpu.processor->name,
                        gpu.features, code_generator_level(module->options), SPACES};
    record_requirements(module, &gpu);
    initialize_amdgpu_target();
    bound_unroll_hints(module);
    open_back_end(module, &back_end, LLVMAMDGPUKERNELCallConv);
    set_module_options(module, &back_end, flushes_denormals);
    lower_to_intrinsics(module);
    guard_extreme_reductions(module);
    run_llvm_pipeline(module, &back_end, PIPELINES[module->options->opt_level]);
    make_reducible(module); // the back end's own way to do this can mix up phis
    bool needs_linking = is_compute && !module->options->assembly;
    Bytes object = {0};
    if (generate_code(module, &back_end, module->options->assembly, needs_linking ? &object : output) &&
        needs_linking)
        link_code_object(module, &object, output);
    close_back_end(&back_end);
}

const Target amdgpu_target = {{.has_pointers = true}, write_amdgpu};
