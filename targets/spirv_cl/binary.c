// The steps around LLVM's SPIR-V back end.
//
// describe_opencl_kernels
//     before:  define @scale(ptr %data)
//     after:   define @scale(ptr %data) !kernel_arg_name !{!"data"} ...
//
// generate_spirv
//     before:  %y = fmul float %x, 3.0
//     after:   %y = OpFMul %float %x %float_3
//
// repair_spirv
//     before:  OpFunctionCall %kiln_line_marker %place
//     after:   OpLine %file 12 5
//
// list_opencl_requirements
//     before:  OpCapability Float64
//     after:   the module requires cl_khr_fp64
//
// validate_for_opencl
//     before:  a kernel with 256 arguments
//     after:   error: the code is past a limit of SPIR-V
#include "formats/spirv/instructions.h"
#include "ir/back_end/back_end.h"
#include "ir/build.h"
#include "ir/builtins/mangling.h"
#include "ir/kernel_metadata.h"
#include "ir/spirv_output.h"
#include "support/escape.h"
#include "targets/spirv_cl/back_end_state.h"
#include "targets/spirv_cl/line_markers.h"
#include "targets/spirv_cl/passes.h"
#include "targets/spirv_cl/requirements.h"
#include "targets/spirv_cl/workarounds.h"

#include <string.h>

// What the binary does not tell of the code that went in.
typedef struct Notes {
    bool has_halves;
    LineMarkers markers;
} Notes;

static void describe_kernels(Module *module) {
    vec_each(entry, &module->interface.entries)
        write_kernel_metadata(module, entry);
    Notes *notes = module->target_state = arena_new(module->arena, Notes);
    notes->has_halves = computes_with_halves(module);
    notes->markers = add_line_markers(module);
}

const Pass describe_opencl_kernels_pass = {"describe_opencl_kernels", describe_kernels, FORM_KERNELS,
                                           .is_chained = true};

// Only the functions of cl_khr_subgroups itself are older than SPIR-V 1.3.
static bool needs_non_uniform_groups(Module *module) {
    static const char *const PARTS[] = {"non_uniform", "elect",     "ballot", "_first",
                                        "shuffle",     "clustered", "_mask"};
    each_function(function, module->llvm)
        for (size_t i = 0; LLVMIsDeclaration(function) && i < COUNT_OF(PARTS); i++)
            if (strstr(name_of(function), "sub_group_") && strstr(name_of(function), PARTS[i]))
                return true;
    return false;
}

static void generate_spirv(Module *module) {
    // Its own optimizations would merge a strict operation into a relaxed twin.
    BackEnd back_end = {needs_non_uniform_groups(module) ? "spirv64v1.3-unknown-unknown"
                                                         : "spirv64v1.2-unknown-unknown",
                        "", "", LLVMCodeGenLevelNone};
    acquire_spirv_back_end();
    ON_ESCAPE(point) { // other threads must still get their turn
        release_spirv_back_end();
        escape(point.reason);
    }
    open_back_end(module, &back_end, LLVMSPIRKERNELCallConv);
    generate_code(module, false);
    close_back_end(module);
    resume_escape();
    release_spirv_back_end();
}

const Pass generate_spirv_pass = {"generate_spirv", generate_spirv, .is_chained = true};

// The back end leaves as an import each built-in that it does not know, and linkers refuse that.
static void refuse_imported_functions(Module *module) {
    enum { DECORATION = 2, NAME };
    const uint32_t *words = (const uint32_t *)module->output.items;
    each_spirv_instruction(at, words, module->output.count / sizeof *words) {
        if (spirv_opcode(words + at) != SpvOpDecorate ||
            words[at + DECORATION] != SpvDecorationLinkageAttributes ||
            words[at + spirv_length(words + at) - 1] != SpvLinkageTypeImport)
            continue;
        const char *name = (const char *)(words + at + NAME);
        LLVMValueRef function = LLVMGetNamedFunction(module->llvm, name);
        if (function)
            report_error_at(module, NULL,
                            "'%s' is not defined, and is no built-in function that this target has",
                            demangle_builtin(module->arena, name).base);
    }
}

static void repair_spirv(Module *module) {
    const Notes *notes = module->target_state;
    repair_binary(&module->output, module->options->strip_debug, notes->has_halves);
    if (notes->markers.files.count)
        module->output = markers_to_lines(module->arena, &notes->markers, module->output);
    refuse_imported_functions(module); // the markers were calls to one
}

const Pass repair_spirv_pass = {"repair_spirv", repair_spirv, .is_chained = true};

static void list_requirements(Module *module) {
    record_opencl_requirements(module, module->output);
}

const Pass list_opencl_requirements_pass = {"list_opencl_requirements", list_requirements,
                                            .is_chained = true};

static void validate(Module *module) {
    validate_spirv(module, 0);
}

const Pass validate_for_opencl_pass = {"validate_for_opencl", validate, .is_chained = true};
