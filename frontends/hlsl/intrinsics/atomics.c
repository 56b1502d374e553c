// The interlocked functions, and the interlocked methods of raw buffers.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#define FUNCTION(name, signature, elements, atomic) \
    {"Interlocked" name,         signature, LOWER_ATOMIC, elements, .op = OP_BUFFER_ATOMIC, \
     .constant = ATOMIC_##atomic}

const Intrinsic atomic_intrinsics[] = {
    FUNCTION("Add", "void: *S unsigned | &S", ELEMENTS_INTEGERS, ADD),
    FUNCTION("And", "void: *S unsigned | &S", ELEMENTS_INTEGERS, AND),
    FUNCTION("Or", "void: *S unsigned | &S", ELEMENTS_INTEGERS, OR),
    FUNCTION("Xor", "void: *S unsigned | &S", ELEMENTS_INTEGERS, XOR),
    FUNCTION("Min", "void: *S signed | &S", ELEMENTS_INTEGERS, SMIN),
    FUNCTION("Max", "void: *S signed | &S", ELEMENTS_INTEGERS, SMAX),
    FUNCTION("Exchange", "void: *S unsigned &S", ELEMENTS_INTEGERS, EXCHANGE),
    FUNCTION("Exchange", "void: *S S &S", ELEMENTS_FLOATS, EXCHANGE),
    FUNCTION("CompareStore", "void: *S unsigned unsigned", ELEMENTS_INTEGERS, COMPARE_EXCHANGE),
    FUNCTION("CompareExchange", "void: *S unsigned unsigned &S", ELEMENTS_INTEGERS, COMPARE_EXCHANGE),
    FUNCTION("CompareStoreFloatBitwise", "void: *S S S", ELEMENTS_FLOATS, COMPARE_EXCHANGE),
    FUNCTION("CompareExchangeFloatBitwise", "void: *S S S &S", ELEMENTS_FLOATS, COMPARE_EXCHANGE),
    {0},
};

#define METHOD(name, signature, elements, atomic) \
    {"Interlocked" name, \
     signature, \
     LOWER_ATOMIC, \
     elements, \
     .op = OP_RAW_ATOMIC, \
     .constant = ATOMIC_##atomic, \
     .objects = OBJECT_BIT(RAW_BUFFER), \
     .needed_flags = OBJECT_WRITABLE}
#define BOTH_WIDTHS(name, narrow, wide, atomic) \
    METHOD(name, narrow, ELEMENTS_INT32, atomic), METHOD(name "64", wide, ELEMENTS_INT64, atomic)

const Intrinsic atomic_methods[] = {
    BOTH_WIDTHS("Add", "void: uint uint | &uint", "void: uint uint64_t | &S", ADD),
    BOTH_WIDTHS("And", "void: uint uint | &uint", "void: uint uint64_t | &S", AND),
    BOTH_WIDTHS("Or", "void: uint uint | &uint", "void: uint uint64_t | &S", OR),
    BOTH_WIDTHS("Xor", "void: uint uint | &uint", "void: uint uint64_t | &S", XOR),
    BOTH_WIDTHS("Min", "void: uint S | &uint", "void: uint S | &S", SMIN),
    BOTH_WIDTHS("Max", "void: uint S | &uint", "void: uint S | &S", SMAX),
    BOTH_WIDTHS("Exchange", "void: uint uint &uint", "void: uint S &S", EXCHANGE),
    BOTH_WIDTHS("CompareStore", "void: uint uint uint", "void: uint uint64_t uint64_t", COMPARE_EXCHANGE),
    BOTH_WIDTHS("CompareExchange", "void: uint uint uint &uint", "void: uint uint64_t uint64_t &S",
                COMPARE_EXCHANGE),
    METHOD("ExchangeFloat", "void: uint float &float", ELEMENTS_ANY, EXCHANGE),
    METHOD("CompareStoreFloatBitwise", "void: uint float float", ELEMENTS_ANY, COMPARE_EXCHANGE),
    METHOD("CompareExchangeFloatBitwise", "void: uint float float &float", ELEMENTS_ANY, COMPARE_EXCHANGE),
    {0},
};
