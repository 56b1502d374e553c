#include "targets/llvm/target.h"

#include "ir/interface_text.h"
#include "ir/passes/passes.h"

#include <llvm-c/DebugInfo.h>

// -O0 shows what the front end made.
static const PassStep PIPELINE[] = {{&inline_all_pass, OPT_DEBUG}, {&optimize_pass, OPT_DEBUG}};

static void write_text(Module *module, Bytes *output) {
    if (!run_passes(module, PIPELINE, COUNT_OF(PIPELINE)))
        return;
    if (!module->options->debug_info)
        LLVMStripModuleDebugInfo(module->llvm);
    interface_to_metadata(module);
    LLVMSetModuleIdentifier(module->llvm, "", 0);
    LLVMSetSourceFileName(module->llvm, "", 0);
    char *text = LLVMPrintModuleToString(module->llvm);
    bytes_append_text(module->arena, output, text);
    LLVMDisposeMessage(text);
}

const Target llvm_target = {{.has_pointers = true, .has_opencl_builtins = true}, write_text};
