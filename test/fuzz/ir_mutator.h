// Changes saved IR, or DXIL as text, a word at a time, so that most results get past LLVM's parser.
#pragma once

#include "support/vec.h"

Bytes mutate_ir(Arena *arena, Bytes text, unsigned seed);

// The bitcode of `text`; empty unless LLVM finds that valid.
Bytes assemble_ir(Arena *arena, Bytes text);
