#include "ir/verify/checks.h"

#include "ir/build.h"
#include "ir/ops.h"

#include <llvm-c/Analysis.h>
#include <string.h>

const char *describe_problem(Module *module, LLVMValueRef instruction, const char *problem) {
    char *text = LLVMPrintValueToString(instruction);
    problem = arena_printf(module->arena, "%s: %s", problem, text + strspn(text, " "));
    LLVMDisposeMessage(text);
    return problem;
}

const char *check_with_llvm(Module *module) {
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(module->llvm, LLVMReturnStatusAction, &message);
    const char *problem = is_broken ? arena_strdup(module->arena, message) : NULL;
    LLVMDisposeMessage(message);
    return problem;
}

static const char *check_operation_names(Module *module) {
    each_function(function, module->llvm)
        if (strncmp(name_of(function), "kiln.", strlen("kiln.")) == 0 && LLVMIsDeclaration(function) &&
            op_of_function(module, function) == OP_NONE)
            return arena_printf(module->arena, "'%s' is no operation", name_of(function));
    return NULL;
}

typedef const char *Check(Module *module);

// Each relies on those before it.
static const char *run_checks(Module *module, Check *const *checks) {
    const char *problem = NULL;
    while (*checks && !problem)
        problem = (*checks++)(module);
    return problem;
}

const char *verify_module(Module *module) {
    static Check *const CHECKS[] = {check_with_llvm, check_interface, check_operation_names,
                                    verify_operations, NULL};
    return run_checks(module, CHECKS);
}

const char *verify_input(Module *module) {
    static Check *const CHECKS[] = {check_with_llvm,
                                    check_input_code,
                                    check_interface,
                                    check_input_interface,
                                    check_operation_names,
                                    verify_operations,
                                    NULL};
    module->is_from_ir = true;
    return run_checks(module, CHECKS);
}
