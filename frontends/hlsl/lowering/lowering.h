// What an intrinsic's lowering is given, and the lowerings that many rows share.
#pragma once

#include "frontends/hlsl/emit/emitter.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

typedef struct IntrinsicCall {
    Emitter *e;
    Module *module;
    const Expr *expr;
    const Intrinsic *row;
    const Type *object;  // of a method
    LLVMValueRef handle; // of that object, unless it is a stream
    Base base;           // of the first argument
    LLVMTypeRef result;  // of one row, if the call goes by rows
    uint32_t count;
    // For each parameter: the value going in, or NULL. The lowering sets those of outputs.
    LLVMValueRef *values;
    Place *places;      // of the other arguments, and after them the object's
    Place result_place; // set by a lowering whose result is not a number
} IntrinsicCall;

// The position of the parameter that the signature calls `word`, or UNSET if the call does not give it.
uint32_t find_parameter(const IntrinsicCall *call, const char *word);
LLVMValueRef named_value(const IntrinsicCall *call, const char *word); // or NULL
void set_output(IntrinsicCall *call, const char *word, LLVMValueRef value);
const Type *argument_type(const IntrinsicCall *call, uint32_t index);
LLVMValueRef refuse_call(IntrinsicCall *call, const char *message);
// The operator on two values of the first argument's base.
LLVMValueRef apply(IntrinsicCall *call, TokenKind operation, LLVMValueRef left, LLVMValueRef right);

LLVMValueRef build_dot(IntrinsicCall *call, LLVMValueRef left, LLVMValueRef right);

#define LOWERING(NAME, name) LLVMValueRef lower_##name(IntrinsicCall *call);
#include "frontends/hlsl/intrinsics/lowerings.def"
#undef LOWERING
