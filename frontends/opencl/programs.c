#include "frontends/opencl/programs.h"

#include "ir/build.h"

#include <llvm-c/Linker.h>
#include <string.h>

static bool is_shared(LLVMValueRef symbol) {
    return symbol && LLVMGetLinkage(symbol) != LLVMInternalLinkage &&
           LLVMGetLinkage(symbol) != LLVMPrivateLinkage;
}

static bool is_strong_definition(LLVMValueRef symbol) {
    return !LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage;
}

// A variable's own type may differ, as an array's does when it is declared without its length.
static bool have_one_type(LLVMValueRef a, LLVMValueRef b) {
    if (LLVMIsAFunction(a) || LLVMIsAFunction(b))
        return LLVMGlobalGetValueType(a) == LLVMGlobalGetValueType(b);
    return LLVMTypeOf(a) == LLVMTypeOf(b);
}

static void check_symbol(Module *module, LLVMValueRef added, const char *path) {
    static const char KERNEL_BODY[] = "__clang_ocl_kern_imp_"; // what holds of it is said of its kernel
    const char *name = name_of(added);
    LLVMValueRef known = LLVMGetNamedFunction(module->llvm, name);
    known = known ? known : LLVMGetNamedGlobal(module->llvm, name);
    if (!is_shared(added) || !is_shared(known))
        return;
    bool is_body = strncmp(name, KERNEL_BODY, strlen(KERNEL_BODY)) == 0;
    if (is_strong_definition(added) && is_strong_definition(known)) {
        if (!is_body)
            report_error(module->diagnostics, (Location){path}, "'%s' is defined in an earlier file too",
                         name);
    } else if (!have_one_type(added, known)) {
        report_error(module->diagnostics, (Location){path}, "'%s' has another type in an earlier file",
                     name + (is_body ? strlen(KERNEL_BODY) : 0));
    }
}

void join_program(Module *module, LLVMModuleRef added, const char *path) {
    each_function(function, added)
        check_symbol(module, function, path);
    each_global(global, added)
        check_symbol(module, global, path);
    if (module->diagnostics->error_count)
        LLVMDisposeModule(added);
    else if (LLVMLinkModules2(module->llvm, added) && !module->diagnostics->error_count)
        report_error(module->diagnostics, (Location){path},
                     "this file cannot be linked with the earlier ones");
}
