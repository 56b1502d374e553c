// Hands a module to one of LLVM's back ends: retargets it, optimizes it and generates code.
//
// generate_code
//     before:  %y = fmul float %x, 3.0
//     after:   v_mul_f32 v2, 3.0, v2     in an object file, or as assembly
#include "ir/back_end/back_end.h"

#include "ir/back_end/retarget_shim.h"
#include "ir/build.h"
#include "ir/sroa_shim.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

enum { MOST_INITIALIZED_BYTES = 1 << 28 };

LLVMCodeGenOptLevel code_generator_level(const Options *options) {
    return options->opt_level == OPT_NONE ? LLVMCodeGenLevelNone
           : options->opt_level <= OPT_1  ? LLVMCodeGenLevelLess
                                          : LLVMCodeGenLevelDefault;
}

void set_function_option(Module *module, LLVMValueRef function, const char *key, const char *value) {
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(module->context, key, (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
}

static void set_calling_conventions(Module *module, LLVMCallConv kernel_convention) {
    each_function(function, module->llvm) {
        unsigned convention = LLVMGetFunctionCallConv(function);
        if (convention == LLVMSPIRKERNELCallConv)
            LLVMSetFunctionCallConv(function, kernel_convention);
        if (convention != LLVMSPIRFUNCCallConv || kernel_convention == LLVMSPIRKERNELCallConv)
            continue;
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        each_use(use, function)
            if (LLVMIsACallInst(LLVMGetUser(use)))
                LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMCCallConv);
    }
}

void open_back_end(Module *module, const BackEnd *back_end, LLVMCallConv kernel_convention) {
    LLVMTargetRef target = NULL;
    LLVMGetTargetFromTriple(back_end->triple, &target, NULL); // cannot fail for a target that is linked in
    module->machine =
        LLVMCreateTargetMachine(target, back_end->triple, back_end->processor, back_end->features,
                                back_end->level, LLVMRelocPIC, LLVMCodeModelDefault);
    module->close_machine = LLVMDisposeTargetMachine;
    if (!module->options->debug_info) { // so that the output does not depend on where the source lies
        LLVMStripModuleDebugInfo(module->llvm);
        LLVMSetSourceFileName(module->llvm, "", 0);
    }
    if (back_end->spaces) {
        remap_address_spaces(module->llvm, back_end->spaces, SPACE_GENERIC + 1);
        vec_each(entry, &module->interface.entries)
            entry->function = LLVMGetNamedFunction(module->llvm, entry->name);
    }
    each_function(function, module->llvm)
        retarget_debug_records(function);
    set_calling_conventions(module, kernel_convention);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(module->machine);
    LLVMSetModuleDataLayout(module->llvm, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(module->llvm, back_end->triple);
}

void close_back_end(Module *module) {
    LLVMDisposeTargetMachine(module->machine);
    module->machine = NULL;
}

void run_llvm_pipeline(Module *module, const char *pipeline) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    llvm_begin_sroa(true);
    LLVMErrorRef error = LLVMRunPasses(module->llvm, pipeline, module->machine, options);
    llvm_end_sroa();
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        report_fault(module->diagnostics, "%s", message);
        LLVMDisposeErrorMessage(message);
    }
}

// An object file holds every byte of a constant or a nonzero variable, however short its source is.
static void check_initialized_sizes(Module *module) {
    uint64_t total = 0;
    each_global(global, module->llvm) {
        LLVMValueRef value = LLVMGetInitializer(global);
        if (!value || LLVMIsUndef(value) || (LLVMIsNull(value) && !LLVMIsGlobalConstant(global)))
            continue;
        total += type_size(module, LLVMTypeOf(value));
        if (total > MOST_INITIALIZED_BYTES) {
            report_error_at(module, NULL, "with '%s', constants and initial values take more than %d bytes",
                            name_of(global), MOST_INITIALIZED_BYTES);
            return;
        }
    }
}

void generate_code(Module *module, bool as_assembly) {
    check_initialized_sizes(module);
    if (module->diagnostics->error_count)
        return;
    char *message = NULL;
    LLVMMemoryBufferRef code = NULL;
    LLVMSetTargetMachineAsmVerbosity(module->machine, true);
    if (LLVMTargetMachineEmitToMemoryBuffer(module->machine, module->llvm,
                                            as_assembly ? LLVMAssemblyFile : LLVMObjectFile, &message, &code))
        report_fault(module->diagnostics, "%s", message);
    else
        bytes_append(module->arena, &module->output, LLVMGetBufferStart(code), LLVMGetBufferSize(code));
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(code);
}

static void generate_as_asked(Module *module) {
    generate_code(module, module->options->assembly);
}

const Pass generate_code_pass = {"generate_code", generate_as_asked, .is_chained = true};
