// Clang's OpenCL C compiler, in process, reading through Sources and reporting to Diagnostics.
#pragma once

#include "support/diagnostics.h"

#include <llvm-c/Types.h>

typedef struct ClangJob {
    LLVMContextRef context;
    Diagnostics *diagnostics;
    StringVec arguments;               // as for `clang -cc1`, the input's path among them
    const SourceFile *built_in_header; // visible to Clang, but no part of the user's sources
} ClangJob;

typedef struct ClangResult {
    LLVMModuleRef llvm; // unoptimized, with the metadata of ir/kernel_metadata.h; NULL after errors
    bool names_double;  // the user's source spells out the type somewhere
} ClangResult;

ClangResult clang_compile(const ClangJob *job);

// Appends the preprocessed source to `text`.
bool clang_preprocess(const ClangJob *job, Bytes *text);
