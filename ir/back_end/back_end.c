// Hands a module to one of LLVM's back ends: retargets it, optimizes it and generates code.
#include "ir/back_end/back_end.h"

#include "ir/back_end/retarget_shim.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/sroa_shim.h"

#include <llvm-c/Analysis.h>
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

void open_back_end(Module *module, BackEnd *back_end, LLVMCallConv kernel_convention) {
    LLVMTargetRef target = NULL;
    LLVMGetTargetFromTriple(back_end->triple, &target, NULL); // cannot fail for a target that is linked in
    back_end->machine =
        LLVMCreateTargetMachine(target, back_end->triple, back_end->processor, back_end->features,
                                back_end->level, LLVMRelocPIC, LLVMCodeModelDefault);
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
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(back_end->machine);
    LLVMSetModuleDataLayout(module->llvm, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(module->llvm, back_end->triple);
}

void close_back_end(BackEnd *back_end) {
    LLVMDisposeTargetMachine(back_end->machine);
}

static void check_step(Module *module, const char *step) {
    char *message = NULL;
    if (module->options->print_after_each) {
        message = LLVMPrintModuleToString(module->llvm);
        bytes_printf(module->arena, &module->diagnostics->text, "; after %s\n%s", step, message);
        LLVMDisposeMessage(message);
    }
    if (!module->options->verify_each)
        return;
    if (LLVMVerifyModule(module->llvm, LLVMReturnStatusAction, &message))
        report_fault(module->diagnostics, "the module is invalid after %s: %s", step, message);
    LLVMDisposeMessage(message);
}

void run_llvm_pipeline(Module *module, const BackEnd *back_end, const char *pipeline) {
    check_step(module, "the target's lowering");
    if (module->diagnostics->error_count)
        return;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    llvm_begin_sroa(true);
    LLVMErrorRef error = LLVMRunPasses(module->llvm, pipeline, back_end->machine, options);
    llvm_end_sroa();
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        report_fault(module->diagnostics, "%s", message);
        LLVMDisposeErrorMessage(message);
    }
    check_step(module, pipeline);
}

// LLVM 22 vectorizes a reduction by minnum or maxnum with a way back to the scalar loop, for NaNs. If it
// also masks the last iterations, as in short loops, it takes that loop for a remainder and rounds the
// trip count down. minimumnum and maximumnum ignore NaNs as well, and need no way back.
void guard_extreme_reductions(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(call, function) {
            const char *name = intrinsic_name(call);
            if (!name || (strcmp(name, "minnum") != 0 && strcmp(name, "maxnum") != 0))
                continue;
            LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
            if (!LLVMIsAPHINode(a) && !LLVMIsAPHINode(b))
                continue;
            position_before(module, call);
            replace_instruction(
                call,
                build_intrinsic(module, strcmp(name, "minnum") == 0 ? "llvm.minimumnum" : "llvm.maximumnum",
                                LLVMTypeOf(call), a, b));
        }
}

void make_reducible(Module *module) {
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function) && cfg_build(module->arena, function).is_irreducible) {
            run_llvm_pass(module, LLVM_PASS_LOWER_SWITCH, function);
            run_llvm_pass(module, LLVM_PASS_FIX_IRREDUCIBLE, function);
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

bool generate_code(Module *module, const BackEnd *back_end, bool as_assembly, Bytes *output) {
    check_initialized_sizes(module);
    check_step(module, "all that precedes the code generator");
    if (module->diagnostics->error_count)
        return false;
    char *message = NULL;
    LLVMMemoryBufferRef code = NULL;
    LLVMSetTargetMachineAsmVerbosity(back_end->machine, true);
    if (LLVMTargetMachineEmitToMemoryBuffer(back_end->machine, module->llvm,
                                            as_assembly ? LLVMAssemblyFile : LLVMObjectFile, &message, &code))
        report_fault(module->diagnostics, "%s", message);
    else
        bytes_append(module->arena, output, LLVMGetBufferStart(code), LLVMGetBufferSize(code));
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(code);
    return module->diagnostics->error_count == 0;
}
