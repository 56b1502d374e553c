// The bitcode libraries inside Kiln. Each is read on first use, and only as far as it is needed.
#include "ir/builtins/library.h"

#include "ir/back_end/retarget_shim.h"
#include "support/embed.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

EMBED_FILE(libclc, KILN_LIBCLC);
EMBED_FILE(supplement, KILN_LIBRARY_FOLDER "/supplement.bc");
EMBED_FILE(exact_math, KILN_LIBRARY_FOLDER "/exact_math.bc");
EMBED_FILE(textures, KILN_LIBRARY_FOLDER "/textures.bc");
EMBED_FILE(lanes, KILN_LIBRARY_FOLDER "/lanes.bc");

static const struct {
    const char *start, *end;
} BITCODE[] = {
    [LIBRARY_SUPPLEMENT] = {supplement_start, supplement_end},
    [LIBRARY_LIBCLC] = {libclc_start, libclc_end},
    [LIBRARY_EXACT_MATH] = {exact_math_start, exact_math_end},
    [LIBRARY_TEXTURES] = {textures_start, textures_end},
    [LIBRARY_LANES] = {lanes_start, lanes_end},
};

// Kiln takes libclc's build for NVPTX, which is portable but keeps its tables in space 4.
static const unsigned LIBCLC_SPACES[] = {SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL,
                                         SPACE_CONSTANT};

static const char *const FOREIGN_ATTRIBUTES[] = {"target-features", "frame-pointer"};

static void match_module(Module *module, LLVMModuleRef other) {
    LLVMSetTarget(other, LLVMGetTarget(module->llvm));
    LLVMSetDataLayout(other, LLVMGetDataLayoutStr(module->llvm));
}

static void open_library(Module *module, Library *library) {
    const char *start = BITCODE[library->id].start;
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        start, (size_t)(BITCODE[library->id].end - start), "built-in library", false);
    if (LLVMGetBitcodeModuleInContext2(module->context, bitcode, &library->contents)) {
        report_fault(module->diagnostics, "the built-in library cannot be read");
        library->contents = LLVMModuleCreateWithNameInContext("", module->context);
    }
    match_module(module, library->contents);
}

LLVMValueRef library_declare(Module *module, Library *library, const char *symbol) {
    if (!library->contents)
        open_library(module, library);
    LLVMValueRef original = LLVMGetNamedFunction(library->contents, symbol);
    if (!original || LLVMIsDeclaration(original))
        return NULL;
    LLVMValueRef function = LLVMGetNamedFunction(module->llvm, symbol);
    if (function && !LLVMIsDeclaration(function))
        return function;
    if (!function)
        function = LLVMAddFunction(module->llvm, symbol, LLVMGlobalGetValueType(original));
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(original));
    vec_push(module->arena, &library->wanted, arena_strdup(module->arena, symbol));
    return function;
}

LLVMValueRef build_direct_call(Module *module, LLVMValueRef callee, const LLVMValueRef *operands,
                               unsigned count) {
    LLVMValueRef call = LLVMBuildCall2(module->builder, LLVMGlobalGetValueType(callee), callee,
                                       (LLVMValueRef *)operands, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
    return call;
}

LLVMValueRef library_call_array(Module *module, Library *library, const char *symbol,
                                const LLVMValueRef *operands, unsigned count) {
    return build_direct_call(module, library_declare(module, library, symbol), operands, count);
}

// Returns a module with just the wanted functions and what they use. Consumes the library's contents.
static LLVMModuleRef extract_wanted(Module *module, Library *library) {
    LLVMModuleRef part = LLVMModuleCreateWithNameInContext("", module->context);
    match_module(module, part);
    // The linker reads and copies a linkonce definition only where something refers to it.
    each_function(function, library->contents)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMInternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    each_global(global, library->contents)
        LLVMSetLinkage(global, LLVMInternalLinkage);
    vec_each(symbol, &library->wanted)
        LLVMSetLinkage(LLVMGetNamedFunction(library->contents, *symbol), LLVMExternalLinkage);
    if (LLVMLinkModules2(part, library->contents))
        report_fault(module->diagnostics, "the built-in library cannot be linked");
    return part;
}

// libclc makes table indices from doubles of any size, and counts on a GPU's conversion, which saturates.
static void saturate_conversions(Module *module, LLVMModuleRef part) {
    each_function(function, part)
        each_instruction_in(conversion, function) {
            if (!LLVMIsAFPToSIInst(conversion) ||
                component_bits(LLVMTypeOf(LLVMGetOperand(conversion, 0))) != 64)
                continue;
            position_before(module, conversion);
            replace_instruction(conversion, build_intrinsic(module, "llvm.fptosi.sat", LLVMTypeOf(conversion),
                                                            LLVMGetOperand(conversion, 0)));
        }
}

static void adapt_part(Module *module, Library *library, LLVMModuleRef part) {
    if (library->id == LIBRARY_LIBCLC) {
        saturate_conversions(module, part);
        remap_address_spaces(part, LIBCLC_SPACES, COUNT_OF(LIBCLC_SPACES));
    }
    each_function(function, part) {
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
        for (size_t i = 0; i < COUNT_OF(FOREIGN_ATTRIBUTES); i++)
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, FOREIGN_ATTRIBUTES[i],
                                             (unsigned)strlen(FOREIGN_ATTRIBUTES[i]));
    }
}

bool library_link(Module *module, Library *library) {
    bool is_wanted = library->wanted.count > 0;
    if (is_wanted) {
        LLVMModuleRef part = extract_wanted(module, library);
        adapt_part(module, library, part);
        if (LLVMLinkModules2(module->llvm, part))
            report_fault(module->diagnostics, "the built-in library cannot be linked");
        vec_each(symbol, &library->wanted)
            LLVMSetLinkage(LLVMGetNamedFunction(module->llvm, *symbol), LLVMInternalLinkage);
    } else if (library->contents) {
        LLVMDisposeModule(library->contents);
    }
    *library = (Library){.id = library->id};
    return is_wanted;
}
