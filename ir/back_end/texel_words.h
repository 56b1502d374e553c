// Converts between a shader's texel values and the 32-bit words that texture hardware moves.
#pragma once

#include "ir/build.h"

// What a load or sample of this result type gives, without any status.
LLVMTypeRef texel_type(LLVMTypeRef result);

// A 16-bit channel takes a word, and a 64-bit channel two.
unsigned texel_word_count(LLVMTypeRef texel);

// `words` has at least as many components as the texel needs, of any 32-bit type. `status` may be NULL.
LLVMValueRef texel_from_words(Module *module, LLVMValueRef words, LLVMValueRef status, LLVMTypeRef result);

// Gives <4 x i32>.
LLVMValueRef texel_to_words(Module *module, LLVMValueRef texel, bool is_signed);

// The components of `value`, then zeros. A `value` of NULL gives only zeros.
LLVMValueRef pad_to_four(Module *module, LLVMValueRef value, LLVMTypeRef component);
