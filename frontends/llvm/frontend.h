// LLVM IR as input: Kiln's own, or Clang's for the spir and spirv triples, as text or bitcode.
#pragma once

#include "ir/part.h"

extern const Frontend llvm_frontend;

bool is_bitcode(const SourceFile *source);
bool is_dxil_bitcode(const SourceFile *source);
