// SPIR-V for OpenCL, through LLVM's back end.
#include "targets/spirv_cl/target.h"

#include "ir/back_end/back_end.h"
#include "ir/build.h"
#include "ir/builtins/builtins.h"
#include "ir/builtins/software_textures.h"
#include "ir/kernel_metadata.h"
#include "ir/passes/memory/buffers_to_pointers.h"
#include "ir/passes/passes.h"
#include "ir/spirv_output.h"
#include "support/escape.h"
#include "targets/spirv_cl/back_end_state.h"
#include "targets/spirv_cl/line_markers.h"
#include "targets/spirv_cl/ops_to_opencl.h"
#include "targets/spirv_cl/requirements.h"
#include "targets/spirv_cl/workarounds.h"

#include <string.h>

static void refuse_undefined_functions(Module *module) {
    each_function(function, module->llvm) {
        const char *name = name_of(function);
        bool is_builtin = name[0] == '_' || strcmp(name, "printf") == 0 || LLVMGetIntrinsicID(function);
        if (LLVMIsDeclaration(function) && !is_builtin && LLVMGetFirstUse(function))
            report_error_at(module, LLVMGetUser(LLVMGetFirstUse(function)), "'%s' is not defined", name);
    }
}

static bool prepare(Module *module) {
    static const PassStep STEPS[] = {
        {&software_textures_pass}, {&inline_all_pass}, {&mistranslated_builtins_pass},
        {&ops_to_opencl_pass},     {&optimize_pass},
    };
    return require_compute_entries(module, "OpenCL") &&
           (!has_shaders(module) || lower_to_pointers(module, is_lowered_for_opencl)) &&
           run_passes(module, STEPS, COUNT_OF(STEPS));
}

static bool run_back_end(Module *module, Bytes *binary) {
    // Its own optimizations would merge a strict operation into a relaxed twin.
    BackEnd back_end = {"spirv64v1.2-unknown-unknown", "", "", LLVMCodeGenLevelNone};
    acquire_spirv_back_end();
    ON_ESCAPE(point) { // other threads must still get their turn
        release_spirv_back_end();
        escape(point.reason);
    }
    open_back_end(module, &back_end, LLVMSPIRKERNELCallConv);
    bool is_generated = generate_code(module, &back_end, false, binary);
    close_back_end(&back_end);
    resume_escape();
    release_spirv_back_end();
    return is_generated;
}

static void write_spirv_cl(Module *module, Bytes *output) {
    if (!prepare(module))
        return;
    refuse_undefined_functions(module);
    settle_image_types(module);

    lower_switch_pass.run(module); // PoCL aborts on some switches inside loops, and not on their branches
    make_reducible(module);        // OpenCL leaves it to each driver whether a loop may have two ways in
    avoid_back_end_faults(module);
    vec_each(entry, &module->interface.entries)
        write_kernel_metadata(module, entry);

    Bytes binary = {0};
    bool has_halves = computes_with_halves(module);
    LineMarkers markers = add_line_markers(module);
    if (!run_back_end(module, &binary))
        return;
    repair_binary(&binary, module->options->strip_debug, has_halves);
    record_opencl_requirements(module, binary);
    if (markers.files.count)
        binary = markers_to_lines(module->arena, &markers, binary);
    spirv_finish(module, binary.items, binary.count, 0, output);
}

const Target spirv_cl_target = {{.has_pointers = true, .has_opencl_builtins = true}, write_spirv_cl};
