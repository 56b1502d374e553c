// The bitcode libraries inside Kiln. Each is read on first use, and only as far as it is needed.
#pragma once

#include "ir/build.h"

typedef enum LibraryId {
    LIBRARY_SUPPLEMENT, // the built-ins that libclc lacks
    LIBRARY_LIBCLC,
    LIBRARY_EXACT_MATH,
    LIBRARY_TEXTURES,
    LIBRARY_LANES,
} LibraryId;

// Zero-initialize all but the id.
typedef struct Library {
    LibraryId id;
    LLVMModuleRef contents;
    StringVec wanted;
} Library;

// Declares the library's function in the module, or returns NULL if the library has none so named.
LLVMValueRef library_declare(Module *module, Library *library, const char *symbol);

// Calls a function that the library is known to have.
LLVMValueRef library_call_array(Module *module, Library *library, const char *symbol,
                                const LLVMValueRef *operands, unsigned count);
#define library_call(module, library, symbol, ...) \
    library_call_array(module, library, symbol, VALUE_LIST(__VA_ARGS__))

// Brings in what was declared, as internal functions, and closes the library until its next use.
// Returns whether there was anything to bring.
bool library_link(Module *module, Library *library);

// A call in the callee's own calling convention.
LLVMValueRef build_direct_call(Module *module, LLVMValueRef callee, const LLVMValueRef *operands,
                               unsigned count);
