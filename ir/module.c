#include "ir/module.h"

#include "ir/llvm_shim.h"
#include "support/escape.h"

const char SHARED_TRIPLE[] = "spir64-unknown-unknown";
const char SHARED_DATA_LAYOUT[] =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

typedef struct LlvmError {
    Module *module;
    char *description;
} LlvmError;

static void report_llvm_error(void *user) {
    const LlvmError *error = user;
    report_error_at(error->module, NULL, "%s", error->description);
}

// Without a handler, LLVM prints its diagnostics and exits on an error.
static void take_llvm_diagnostic(LLVMDiagnosticInfoRef info, void *module) {
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    LlvmError error = {module, LLVMGetDiagInfoDescription(info)};
    if (!run_callback(report_llvm_error, &error))
        error.module->diagnostics->error_count++;
    LLVMDisposeMessage(error.description);
}

void module_open(Module *module) {
    LLVMContextRef context = module->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, take_llvm_diagnostic, module);
    module->llvm = LLVMModuleCreateWithNameInContext("kiln", context);
    LLVMSetTarget(module->llvm, SHARED_TRIPLE);
    LLVMSetDataLayout(module->llvm, SHARED_DATA_LAYOUT);
    module->builder = LLVMCreateBuilderInContext(context);
    module->layouts.arena = module->arena;
    module->void_type = LLVMVoidTypeInContext(context);
    module->i1 = LLVMInt1TypeInContext(context);
    module->i8 = LLVMInt8TypeInContext(context);
    module->i16 = LLVMInt16TypeInContext(context);
    module->i32 = LLVMInt32TypeInContext(context);
    module->i64 = LLVMInt64TypeInContext(context);
    module->f16 = LLVMHalfTypeInContext(context);
    module->f32 = LLVMFloatTypeInContext(context);
    module->f64 = LLVMDoubleTypeInContext(context);
    module->handle_type = LLVMPointerTypeInContext(context, SPACE_HANDLE);
}

void module_close(Module *module) {
    if (!module->context)
        return;
    if (module->machine)
        module->close_machine(module->machine);
    llvm_passes_free(module->llvm_passes);
    LLVMDisposeBuilder(module->builder);
    LLVMContextDispose(module->context); // and its modules
    module->context = NULL;
}

bool takes_shortcut(Module *module, const InputKey *key) {
    Shortcut *shortcut = module->shortcut;
    return shortcut && !module->diagnostics->error_count &&
           (shortcut->is_taken = shortcut->has_result(shortcut->user, key));
}

void module_adopt(Module *module, LLVMModuleRef llvm) {
    LLVMDisposeModule(module->llvm);
    module->llvm = llvm;
}

Location location_of(Module *module, LLVMValueRef instruction) {
    if (instruction && LLVMIsAInstruction(instruction) && LLVMGetDebugLocLine(instruction)) {
        unsigned length = 0;
        const char *file = LLVMGetDebugLocFilename(instruction, &length);
        return (Location){arena_strndup(module->arena, file, length), LLVMGetDebugLocLine(instruction),
                          LLVMGetDebugLocColumn(instruction)};
    }
    module->lacked_location |= instruction != NULL;
    if (module->interface.entries.count && module->interface.entries.items[0].location.file)
        return module->interface.entries.items[0].location;
    return (Location){.file = module->options->input};
}

void report_error_at(Module *module, LLVMValueRef instruction, const char *format, ...) {
    report_error(module->diagnostics, location_of(module, instruction), "%s",
                 FORMAT_ARGUMENTS(module->arena, format));
}

EntryPoint *entry_of(Module *module, LLVMValueRef function) {
    vec_each(entry, &module->interface.entries)
        if (entry->function == function || entry->patch_function == function)
            return entry;
    return NULL;
}

DenormMode denormal_mode(const Module *module, const EntryPoint *entry) {
    return module->options->denorm ? module->options->denorm : entry->denormals;
}
