// Reports what OpenCL cannot run.
//
// check_opencl_stages
//     before:  a pixel shader
//     after:   error: OpenCL takes only compute shaders and kernels
//
// refuse_undefined_functions
//     before:  declare @missing()     call @missing()
//     after:   error: 'missing' is not defined
#include "ir/back_end/lower_ops.h"
#include "ir/build.h"
#include "targets/spirv_cl/passes.h"

#include <string.h>

static void check_stages(Module *module) {
    require_compute_entries(module, "OpenCL");
}

const Pass check_opencl_stages_pass = {"check_opencl_stages", check_stages};

static void refuse_undefined_functions(Module *module) {
    each_function(function, module->llvm) {
        const char *name = name_of(function);
        bool is_builtin = name[0] == '_' || strcmp(name, "printf") == 0 || LLVMGetIntrinsicID(function);
        if (LLVMIsDeclaration(function) && !is_builtin && LLVMGetFirstUse(function))
            report_error_at(module, LLVMGetUser(LLVMGetFirstUse(function)), "'%s' is not defined", name);
    }
}

const Pass refuse_undefined_functions_pass = {"refuse_undefined_functions", refuse_undefined_functions};
