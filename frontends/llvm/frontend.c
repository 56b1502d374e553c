#include "frontends/llvm/frontend.h"

#include "frontends/llvm/reader_shim.h"
#include "frontends/llvm/strictness.h"
#include "ir/interface_text.h"
#include "ir/kernel_metadata.h"
#include "ir/ops.h"
#include "ir/readings.h"
#include "ir/verify.h"

#include <llvm-c/Target.h>
#include <string.h>

enum { MOST_BRACKETS = 4096 };

typedef struct Input {
    Module *module;
    const SourceFile *source;
} Input;

bool is_bitcode(const SourceFile *source) {
    static const char MAGIC[] = "BC\xc0\xde";
    return strncmp(source->data, MAGIC, strlen(MAGIC)) == 0;
}

bool is_dxil_bitcode(const SourceFile *source) {
    return is_bitcode(source) && llvm_bitcode_triple_starts_with(source->data, source->size, "dxil");
}

static void report_parse_error(void *user, unsigned line, unsigned column, const char *message) {
    const Input *input = user;
    report_error(input->module->diagnostics, (Location){input->source->path, line, column}, "%s", message);
}

// The 32-bit triples lay pointers out differently, so their code would change its meaning here.
static const char *check_triple(Module *module) {
    const char *triple = LLVMGetTarget(module->llvm);
    if (*triple && strncmp(triple, "spir", strlen("spir")) != 0)
        return arena_printf(module->arena,
                            "the module is for '%s'; Kiln reads LLVM IR for the spir and spirv triples",
                            triple);
    return NULL;
}

static void restore_options(Module *module) {
    Options *options = arena_copy(module->arena, module->options, sizeof *options);
    options->ieee_strict |= module->interface.ieee_strict;
    options->opencl_flags = module->interface.opencl_flags;
    vec_each(flag, &module->options->opencl_flags)
        vec_push(module->arena, &options->opencl_flags, *flag);
    module->options = options;
}

static const char *take_interface(Module *module) {
    const char *problem = check_triple(module);
    if (!problem)
        problem = choose_reading(module);
    if (!problem && has_interface_metadata(module))
        problem = interface_from_metadata(module);
    if (problem || (problem = verify_input(module)))
        return problem;
    apply_strict_options(module);
    restore_options(module);
    each_function(function, module->llvm)
        if (op_of_function(module, function) != OP_NONE)
            set_op_attributes(function, op_of_function(module, function));
    if (!module->interface.entries.count && !module->interface.is_library) {
        normalize_kernel_metadata(module);
        problem = module->diagnostics->error_count ? NULL : verify_input(module);
    }
    LLVMSetTarget(module->llvm, SHARED_TRIPLE);
    LLVMSetDataLayout(module->llvm, SHARED_DATA_LAYOUT);
    return problem;
}

// LLVM's parser recurses at each bracket. Returns the line where they nest too deeply, or 0.
static uint32_t find_deep_line(const SourceFile *source) {
    uint32_t line = 1, depth = 0;
    char closer = 0; // of a string or a comment
    for (const char *at = source->data; at < source->data + source->size; at++) {
        line += *at == '\n';
        if (closer)
            closer = *at == closer || (closer == '\n' && *at == '\r') ? 0 : closer;
        else if (*at == '"' || *at == ';')
            closer = *at == ';' ? '\n' : '"';
        else if (*at && strchr(")]}>", *at))
            depth -= depth > 0;
        else if (*at && strchr("([{<", *at) && ++depth > MOST_BRACKETS)
            return line;
    }
    return 0;
}

static void read_llvm(Module *module, const SourceFile *source) {
    uint32_t deep_line = is_bitcode(source) ? 0 : find_deep_line(source);
    if (deep_line) {
        report_error(module->diagnostics, (Location){source->path, deep_line},
                     "brackets nest more than %d levels deep", MOST_BRACKETS);
        return;
    }
    LLVMModuleRef parsed =
        llvm_parse(module->context, source->data, source->size, report_parse_error, &(Input){module, source});
    if (!parsed)
        return;
    module_adopt(module, parsed);
    const char *problem = take_interface(module);
    if (problem)
        report_error(module->diagnostics, (Location){.file = source->path}, "%s", problem);
}

const Frontend llvm_frontend = {read_llvm, .may_call_builtins = true, .asks_for_vulkan = true};
