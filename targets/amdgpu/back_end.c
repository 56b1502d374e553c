// The steps around LLVM's code generator for AMDGPU.
//
// open_amdgpu_back_end
//     before:  triple "spir64"                define spir_kernel @scale(ptr addrspace(2) %table)
//     after:   triple "amdgcn-amd-amdhsa"     define amdgpu_kernel @scale(ptr addrspace(4) %table)
//
// optimize_for_gpu
//     before:  code that might use any hidden argument
//     after:   LLVM's default pipeline has run, and attributes such as "amdgpu-no-queue-ptr" say what is not
//
// link_code_object
//     before:  a relocatable object
//     after:   a shared object that the HSA runtime loads
#include "ir/back_end/back_end.h"
#include "ir/debug/nodes_shim.h"
#include "ir/kernel_metadata.h"
#include "targets/amdgpu/link.h"
#include "targets/amdgpu/lowering.h"
#include "targets/amdgpu/target.h"

#include <string.h>

enum { CODE_OBJECT_VERSION = 600 };

static const unsigned SPACES[] = {
    [SPACE_PRIVATE] = AMD_PRIVATE, [SPACE_GLOBAL] = AMD_GLOBAL, [SPACE_CONSTANT] = AMD_CONSTANT,
    [SPACE_LOCAL] = AMD_LOCAL,     [SPACE_GENERIC] = AMD_FLAT,
};

// Even without optimization, the back end needs to learn which registers and hidden arguments are unused.
static const char *const PIPELINES[] = {
    [OPT_NONE] = "globaldce,amdgpu-attributor",
    [OPT_DEBUG] = "globaldce,function(sroa,early-cse,simplifycfg),amdgpu-attributor",
    [OPT_1] = "default<O1>",
    [OPT_SIZE] = "default<Os>",
    [OPT_2] = "default<O2>",
    [OPT_3] = "default<O3>",
};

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

static void record_requirements(Module *module, const Gpu *gpu) {
    vec_push(module->arena, &module->baselines, {"processor", gpu->processor->name});
    for (char *rest = arena_strdup(module->arena, gpu->features); rest;) {
        const char *setting = strsep(&rest, ",");
        vec_push(module->arena, &module->required_features,
                 arena_printf(module->arena, "%s%s", *setting == '-' ? "no-" : "", setting + 1));
    }
}

static void open_amdgpu_back_end(Module *module) {
    Gpu gpu = gpu_of(module);
    bool flushes_denormals =
        may_flush_denormals(module, module->interface.entries.items, began_as_shaders(module));
    BackEnd back_end = {is_for_compute(module) ? "amdgcn-amd-amdhsa" : "amdgcn-amd-amdpal",
                        gpu.processor->name, gpu.features, code_generator_level(module->options), SPACES};
    record_requirements(module, &gpu);
    initialize_amdgpu_target();
    open_back_end(module, &back_end, LLVMAMDGPUKERNELCallConv);
    set_module_options(module, &back_end, flushes_denormals);
}

const Pass open_amdgpu_back_end_pass = {"open_amdgpu_back_end", open_amdgpu_back_end, .is_chained = true};

// LLVM 22 crashes on them when it works out where a shader needs whole quads or waves.
static void drop_debug_values(Module *module, LLVMValueRef function) {
    Vec(LLVMDbgRecordRef) values = {0};
    each_instruction_in(instruction, function)
        each_debug_record(record, instruction) if (!record.is_address)
            vec_push(module->arena, &values, record.record);
    vec_each(value, &values)
        llvm_erase_debug_record(*value);
}

static bool needs_whole_waves(LLVMValueRef function) {
    each_instruction_in(call, function) {
        const char *name = intrinsic_name(call);
        if (name && (strstr(name, "wwm") || strstr(name, "wqm") || strstr(name, "set.inactive")))
            return true;
    }
    return false;
}

static void optimize_for_gpu(Module *module) {
    run_llvm_pipeline(module, PIPELINES[module->options->opt_level]);
    each_function(function, module->llvm)
        if (module->options->debug_info && (began_as_shaders(module) || needs_whole_waves(function)))
            drop_debug_values(module, function);
}

const Pass optimize_for_gpu_pass = {"optimize_for_gpu", optimize_for_gpu, .is_chained = true};

static void link_output(Module *module) {
    Bytes object = module->output;
    module->output = (Bytes){0};
    link_code_object(module, &object, &module->output);
}

const Pass link_code_object_pass = {"link_code_object", link_output, .is_chained = true};
