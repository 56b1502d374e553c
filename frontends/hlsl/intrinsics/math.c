// The intrinsics of arithmetic, geometry and logic.
#include "frontends/hlsl/intrinsics/intrinsic.h"
#include "support/host_math.h"

#include <math.h>

#define FOLD(name, formula) \
    static double fold_##name(double x, double y) { \
        (void)y; \
        return formula; \
    }
FOLD(abs, fabs(x))
FOLD(acos, acos(x))
FOLD(asin, asin(x))
FOLD(atan, atan(x))
FOLD(ceil, ceil(x))
FOLD(cos, cos(x))
FOLD(degrees, x * (180 / M_PI))
FOLD(exp, exp(x))
FOLD(exp2, exp2(x))
FOLD(floor, floor(x))
FOLD(frac, x - floor(x))
FOLD(log, log(x))
FOLD(log10, log10(x))
FOLD(log2, log2(x))
FOLD(radians, x *(M_PI / 180))
FOLD(rcp, 1 / x)
FOLD(round, nearbyint(x))
FOLD(rsqrt, 1 / sqrt(x))
FOLD(saturate, fmin(fmax(x, 0), 1))
FOLD(sin, sin(x))
FOLD(sqrt, sqrt(x))
FOLD(tan, tan(x))
FOLD(trunc, trunc(x))

#define LLVM_UNARY(name, llvm, folding) \
    {name, "T: T", LOWER_LLVM, ELEMENTS_FLOATS, .llvm_name = "llvm." llvm, .fold = folding}

const Intrinsic math_intrinsics[] = {
    {"mul", "product: M M", LOWER_MUL, ELEMENTS_NUMBERS, SHAPES_WHOLE, OP_MATRIX_MUL},
    {"dot", "S: T T", LOWER_DOT, ELEMENTS_NUMBERS, SHAPES_VECTORS},
    {"max", "T: T T", LOWER_EXTREME, ELEMENTS_NUMBERS, .constant = true, .fold = settled_max},
    {"min", "T: T T", LOWER_EXTREME, ELEMENTS_NUMBERS, .fold = settled_min},
    {"abs", "T: T", LOWER_ABS, ELEMENTS_NUMBERS, .fold = fold_abs},
    {"clamp", "T: T T T", LOWER_CLAMP, ELEMENTS_NUMBERS, .op = OP_CLAMP},
    {"mad", "T: T T T", LOWER_MAD, ELEMENTS_NUMBERS, .llvm_name = "llvm.fmuladd"},
    {"fma", "T: T T T", LOWER_LLVM, ELEMENTS_DOUBLES, .llvm_name = "llvm.fma"},
    {"sign", "intN: T", LOWER_SIGN, ELEMENTS_NUMBERS},
    {"saturate", "T: T", LOWER_OP, ELEMENTS_REALS, .op = OP_SATURATE, .fold = fold_saturate},
    {"rcp", "T: T", LOWER_RCP, ELEMENTS_REALS, .fold = fold_rcp},
    {"frac", "T: T", LOWER_OP, ELEMENTS_FLOATS, .op = OP_FRAC, .fold = fold_frac},
    {"rsqrt", "T: T", LOWER_OP, ELEMENTS_FLOATS, .op = OP_RSQRT, .fold = fold_rsqrt},
    {"lerp", "T: T T T", LOWER_OP, ELEMENTS_FLOATS, .op = OP_LERP},
    {"smoothstep", "T: T T T", LOWER_OP, ELEMENTS_FLOATS, .op = OP_SMOOTHSTEP},
    {"pow", "T: T T", LOWER_POW, ELEMENTS_FLOATS, .op = OP_POW, .fold = pow},
    {"step", "T: T T", LOWER_STEP, ELEMENTS_FLOATS},
    {"fmod", "T: T T", LOWER_OPERATOR, ELEMENTS_FLOATS, .constant = TOKEN_PERCENT, .fold = fmod},
    {"atan2", "T: T T", LOWER_LLVM, ELEMENTS_FLOATS, .llvm_name = "llvm.atan2", .fold = atan2},
    {"ldexp", "T: T T", LOWER_LDEXP, ELEMENTS_FLOATS},
    {"log10", "T: T", LOWER_LOG10, ELEMENTS_FLOATS, .fold = fold_log10},
    {"degrees", "T: T", LOWER_SCALING, ELEMENTS_FLOATS, .fold = fold_degrees},
    {"radians", "T: T", LOWER_SCALING, ELEMENTS_FLOATS, .fold = fold_radians},
    LLVM_UNARY("acos", "acos", fold_acos),
    LLVM_UNARY("asin", "asin", fold_asin),
    LLVM_UNARY("atan", "atan", fold_atan),
    LLVM_UNARY("ceil", "ceil", fold_ceil),
    LLVM_UNARY("cos", "cos", fold_cos),
    LLVM_UNARY("cosh", "cosh", NULL),
    LLVM_UNARY("exp", "exp", fold_exp),
    LLVM_UNARY("exp2", "exp2", fold_exp2),
    LLVM_UNARY("floor", "floor", fold_floor),
    LLVM_UNARY("log", "log", fold_log),
    LLVM_UNARY("log2", "log2", fold_log2),
    LLVM_UNARY("round", "roundeven", fold_round),
    LLVM_UNARY("sin", "sin", fold_sin),
    LLVM_UNARY("sinh", "sinh", NULL),
    LLVM_UNARY("sqrt", "sqrt", fold_sqrt),
    LLVM_UNARY("tan", "tan", fold_tan),
    LLVM_UNARY("tanh", "tanh", NULL),
    LLVM_UNARY("trunc", "trunc", fold_trunc),
    {"sincos", "void: T &T &T", LOWER_SINCOS, ELEMENTS_FLOATS},
    {"modf", "T: T &T", LOWER_MODF, ELEMENTS_FLOATS},
    {"frexp", "floatN: floatN &floatN", LOWER_FREXP},
    {"isnan", "boolN: T", LOWER_IS_NAN, ELEMENTS_FLOATS},
    {"isinf", "boolN: T", LOWER_COMPARE_WITH_INFINITY, ELEMENTS_FLOATS, .constant = LLVMRealOEQ},
    {"isfinite", "boolN: T", LOWER_COMPARE_WITH_INFINITY, ELEMENTS_FLOATS, .constant = LLVMRealONE},
    {"isnormal", "boolN: T", LOWER_IS_NORMAL, ELEMENTS_FLOATS, .constant = LLVMRealONE},
    {"all", "bool: T", LOWER_REDUCTION, ELEMENTS_ANY, SHAPES_WHOLE, .constant = LLVMAnd},
    {"any", "bool: T", LOWER_REDUCTION, ELEMENTS_ANY, SHAPES_WHOLE, .constant = LLVMOr},
    {"and", "boolN: boolN boolN", LOWER_OPERATOR, .constant = TOKEN_AND},
    {"or", "boolN: boolN boolN", LOWER_OPERATOR, .constant = TOKEN_OR},
    {"select", "T: boolN T T", LOWER_SELECT, ELEMENTS_ANY, SHAPES_WHOLE},
    {"select", "SamplerState: bool SamplerState SamplerState", LOWER_SELECT},
    {"select", "SamplerComparisonState: bool SamplerComparisonState SamplerComparisonState", LOWER_SELECT},
    {"length", "S: T", LOWER_LENGTH, ELEMENTS_FLOATS, SHAPES_VECTORS},
    {"distance", "S: T T", LOWER_LENGTH, ELEMENTS_FLOATS, SHAPES_VECTORS},
    {"normalize", "T: T", LOWER_DIRECTION, ELEMENTS_FLOATS, SHAPES_VECTORS, OP_NORMALIZE},
    {"cross", "T3: T3 T3", LOWER_OP, ELEMENTS_FLOATS, .op = OP_CROSS},
    {"reflect", "T: T T", LOWER_DIRECTION, ELEMENTS_FLOATS, SHAPES_VECTORS, OP_REFLECT},
    {"refract", "T: T T S", LOWER_DIRECTION, ELEMENTS_FLOATS, SHAPES_VECTORS, OP_REFRACT},
    {"faceforward", "T: T T T", LOWER_FACE_FORWARD, ELEMENTS_FLOATS, SHAPES_VECTORS},
    {"transpose", "transposed: T", LOWER_TRANSPOSE, ELEMENTS_ANY, SHAPES_WHOLE, OP_TRANSPOSE},
    {"determinant", "S: T", LOWER_DETERMINANT, ELEMENTS_FLOATS, SHAPES_SQUARE},
    {"dst", "T4: T4 T4", LOWER_DST, ELEMENTS_NUMBERS},
    {"lit", "T4: S S S", LOWER_LIT, ELEMENTS_FLOATS},
    {"D3DCOLORtoUBYTE4", "int4: float4", LOWER_COLOR_TO_BYTES},
    {0},
};
