// LLVM's parser, with the place of its error, which the C API gives only as text.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef void ParseErrorHandler(void *user, unsigned line, unsigned column, const char *message);

// `data` is text or bitcode, followed by a NUL. Returns NULL after calling `on_error`.
LLVMModuleRef llvm_parse(LLVMContextRef context, const char *data, size_t size, ParseErrorHandler *on_error,
                         void *user);

bool llvm_bitcode_triple_starts_with(const char *data, size_t size, const char *prefix);

LLVM_C_EXTERN_C_END
