// Saved IR, as text.
//
// save_ir
//     before:  the module, and its interface in C structs
//     after:   define void @main() ...     !kiln.interface = !{...}
#include "targets/llvm/target.h"

#include "ir/interface_text.h"
#include "ir/passes/passes.h"
#include "ir/readings.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <string.h>

static void print_module(Arena *arena, LLVMModuleRef llvm, Bytes *output) {
    LLVMSetModuleIdentifier(llvm, "", 0);
    LLVMSetSourceFileName(llvm, "", 0);
    char *text = LLVMPrintModuleToString(llvm);
    bytes_append_text(arena, output, text);
    LLVMDisposeMessage(text);
}

static void save_ir(Module *module) {
    if (!module->options->debug_info)
        LLVMStripModuleDebugInfo(module->llvm);
    vec_each(entry, &module->interface.entries)
        entry->denormals = denormal_mode(module, entry);
    module->interface.ieee_strict = module->options->ieee_strict;
    module->interface.opencl_flags = module->options->opencl_flags;
    interface_to_metadata(module);
    print_module(module->arena, module->llvm, &module->output);
}

const Pass save_ir_pass = {"save_ir", save_ir, .is_chained = true};

// -O0 shows what the front end made.
static const PassStep PIPELINE[] = {
    {&inline_all_pass, OPT_DEBUG}, {&optimize_pass, OPT_DEBUG}, {&save_ir_pass}, {0}};

// NULL for no text.
static LLVMModuleRef read_back(Module *module, LLVMContextRef context, Bytes text) {
    LLVMModuleRef llvm = NULL;
    char *problem = NULL;
    if (text.count &&
        LLVMParseIRInContext(context, LLVMCreateMemoryBufferWithMemoryRangeCopy(text.items, text.count, ""),
                             &llvm, &problem))
        report_fault(module->diagnostics, "the saved IR does not read back: %s", problem);
    LLVMDisposeMessage(problem);
    return llvm;
}

static Bytes join_texts(Module *module, Bytes plain, Bytes for_vulkan) {
    if (plain.count == for_vulkan.count && memcmp(plain.items, for_vulkan.items, plain.count) == 0)
        return plain;
    Bytes output = {0};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef first = read_back(module, context, plain), second = read_back(module, context, for_vulkan);
    if (!module->diagnostics->error_count)
        print_module(module->arena, join_readings(module->arena, first, second), &output);
    LLVMContextDispose(context);
    return output;
}

const Target llvm_target = {{.has_pointers = true, .has_opencl_builtins = true}, PIPELINE, join_texts};
