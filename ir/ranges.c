// Interval arithmetic, from a value back to its sources: saturate(x) * 255 + 0.5 lies in [0.5, 255.5].
#include "ir/ranges.h"

#include "ir/build.h"
#include "ir/minimum_precision.h"
#include "ir/ops.h"

#include <math.h>
#include <string.h>

enum { MOST_DEPTH = 24, MOST_PHI_INPUTS = 8 };
enum { MOST_THREADS = 1024, MOST_GROUPS = 65535 }; // Direct3D's, of a group and along one side of a dispatch
enum { WIDEST_TARGET = 1 << 20 };                  // in pixels; far past any device's

static const Range ANYTHING = {-INFINITY, INFINITY, true}, NOTHING = {INFINITY, -INFINITY, false};
// Far more than a few roundings can add, and far less than can overflow a float.
static const double SLACK = 0x1p-16, LARGEST = 0x1p100;

typedef struct Search {
    Module *module;
    Map *known;
    bool is_shader;
    unsigned depth;
} Search;

static Range range_of(Search search, LLVMValueRef value);

static Range operand(Search search, LLVMValueRef user, unsigned index) {
    return range_of(search, LLVMGetOperand(user, index));
}

static Range join(Range a, Range b) {
    return (Range){fmin(a.low, b.low), fmax(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

static double magnitude(Range range) {
    return fmax(fabs(range.low), fabs(range.high));
}

static Range negate(Range range) {
    return (Range){-range.high, -range.low, range.may_be_nan};
}

// A NaN gives way to the other operand.
static Range greater(Range a, Range b) {
    Range result = {fmax(a.low, b.low), fmax(a.high, b.high), a.may_be_nan && b.may_be_nan};
    result.low = fmin(result.low, fmin(a.may_be_nan ? b.low : INFINITY, b.may_be_nan ? a.low : INFINITY));
    return result;
}

static Range lesser(Range a, Range b) {
    return negate(greater(negate(a), negate(b)));
}

// `scale` is the size of the terms, to which errors are proportional. Arithmetic in 16 bits overflows early.
static Range rounded(LLVMValueRef instruction, Range exact, double scale) {
    if (!(scale < LARGEST) || component_bits(LLVMTypeOf(instruction)) < 32 || minimum_of(instruction))
        return ANYTHING;
    return (Range){exact.low - scale * SLACK, exact.high + scale * SLACK, exact.may_be_nan};
}

static Range add(LLVMValueRef instruction, Range a, Range b) {
    Range sum = rounded(instruction, (Range){a.low + b.low, a.high + b.high, a.may_be_nan || b.may_be_nan},
                        magnitude(a) + magnitude(b));
    if (a.low >= 0 && b.low >= 0)
        return (Range){fmax(sum.low, 0), sum.high, a.may_be_nan || b.may_be_nan};
    return sum;
}

static Range product_of(Range a, Range b) {
    double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    Range product = {INFINITY, -INFINITY, a.may_be_nan || b.may_be_nan};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        product = join(product, (Range){corners[i], corners[i]});
    return product;
}

static Range multiply(LLVMValueRef instruction, Range a, Range b) {
    Range product = rounded(instruction, product_of(a, b), magnitude(a) * magnitude(b));
    if (a.low >= 0 && b.low >= 0)
        product.low = fmax(product.low, 0);
    return product;
}

static Range divide(LLVMValueRef instruction, Range a, Range b) {
    bool is_tame = (b.low > 1 / LARGEST || b.high < -1 / LARGEST) && magnitude(b) < LARGEST;
    return is_tame ? multiply(instruction, a, (Range){1 / b.high, 1 / b.low, b.may_be_nan}) : ANYTHING;
}

static Range constant_range(LLVMValueRef constant) {
    Range range = NOTHING;
    for (unsigned i = 0; i < component_count(LLVMTypeOf(constant)); i++) {
        LLVMValueRef part =
            is_vector_type(LLVMTypeOf(constant)) ? LLVMGetAggregateElement(constant, i) : constant;
        double number = LLVMIsAConstantFP(part) ? LLVMConstRealGetDouble(part, &(LLVMBool){0}) : NAN;
        if (LLVMIsAConstantInt(part) && component_bits(LLVMTypeOf(part)) <= 32)
            number = (double)LLVMConstIntGetSExtValue(part);
        range = join(range, isnan(number) ? ANYTHING : (Range){number, number});
    }
    return range;
}

// An integer's range holds a number with the same bits. This picks the one that a reader takes it for.
static Range read_as(Search search, LLVMValueRef user, unsigned index, bool is_signed) {
    double count = ldexp(1, (int)component_bits(LLVMTypeOf(LLVMGetOperand(user, index))));
    Range all = is_signed ? (Range){-count / 2, count / 2 - 1} : (Range){0, count - 1},
          range = operand(search, user, index);
    return !range.may_be_nan && range.low >= all.low && range.high <= all.high ? range : all;
}

static Range converted(Search search, LLVMValueRef conversion, bool is_signed) {
    Range exact = read_as(search, conversion, 0, is_signed),
          range = rounded(conversion, exact, magnitude(exact));
    return (Range){exact.low >= 0 ? fmax(range.low, 0) : range.low, range.high};
}

// Beyond this a double is not exact, and a sum that wraps around could pass for one that does not.
static Range if_exact(Range range) {
    return magnitude(range) < 0x1p52 ? range : ANYTHING;
}

static Range integer_product(Range a, Range b) {
    return isinf(magnitude(a)) || isinf(magnitude(b)) ? ANYTHING : if_exact(product_of(a, b));
}

static Range integer_sum(Range a, Range b) {
    return if_exact((Range){a.low + b.low, a.high + b.high, a.may_be_nan || b.may_be_nan});
}

static Range shifted(Search search, LLVMValueRef shift, LLVMOpcode opcode) {
    Range count = read_as(search, shift, 1, false);
    if (count.high >= component_bits(LLVMTypeOf(shift)))
        return ANYTHING;
    if (opcode == LLVMShl)
        return integer_product(operand(search, shift, 0), (Range){exp2(count.low), exp2(count.high)});
    Range range = integer_product(read_as(search, shift, 0, opcode == LLVMAShr),
                                  (Range){exp2(-count.high), exp2(-count.low)});
    return (Range){floor(range.low), floor(range.high), range.may_be_nan};
}

static Range integer_range(Search search, LLVMValueRef value, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMAdd: return integer_sum(operand(search, value, 0), operand(search, value, 1));
    case LLVMSub: return integer_sum(operand(search, value, 0), negate(operand(search, value, 1)));
    case LLVMMul: return integer_product(operand(search, value, 0), operand(search, value, 1));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shifted(search, value, opcode);
    case LLVMAnd:
        return if_exact(
            (Range){0, fmin(read_as(search, value, 0, false).high, read_as(search, value, 1, false).high)});
    case LLVMOr:
    case LLVMXor:
        return if_exact(
            (Range){0, read_as(search, value, 0, false).high + read_as(search, value, 1, false).high});
    case LLVMUDiv: return if_exact((Range){0, read_as(search, value, 0, false).high});
    case LLVMURem: return if_exact((Range){0, read_as(search, value, 1, false).high});
    case LLVMZExt: return if_exact(read_as(search, value, 0, false));
    case LLVMSExt: return if_exact(read_as(search, value, 0, true));
    default: return ANYTHING;
    }
}

static Range truncated(Search search, LLVMValueRef conversion, bool is_signed) {
    double limit = ldexp(1, (int)component_bits(LLVMTypeOf(conversion)) - is_signed);
    Range x = operand(search, conversion, 0);
    x = join(x, x.may_be_nan ? (Range){0, 0} : x);
    x = greater((Range){trunc(x.low), trunc(x.high)},
                (Range){is_signed ? -limit : 0, is_signed ? -limit : 0});
    return if_exact(lesser(x, (Range){limit - 1, limit - 1}));
}

static Range operation_range(Search search, LLVMValueRef call, Op op) {
    switch (op) {
    case OP_LOCAL_ID:
    case OP_LOCAL_INDEX: return search.is_shader ? (Range){0, MOST_THREADS} : ANYTHING;
    case OP_GROUP_ID: return search.is_shader ? (Range){0, MOST_GROUPS} : ANYTHING;
    case OP_GLOBAL_ID: return search.is_shader ? (Range){0, (double)MOST_GROUPS * MOST_THREADS} : ANYTHING;
    case OP_SATURATE: return (Range){0, 1};
    case OP_CLAMP:
        return lesser(greater(operand(search, call, 0), operand(search, call, 1)), operand(search, call, 2));
    case OP_FRAC: {
        Range x = operand(search, call, 0);
        return (Range){0, 1, x.may_be_nan || isinf(magnitude(x))};
    }
    default: return ANYTHING;
    }
}

static Range intrinsic_range(Search search, LLVMValueRef call, const char *name) {
    if (strcmp(name, "maxnum") == 0)
        return greater(operand(search, call, 0), operand(search, call, 1));
    if (strcmp(name, "minnum") == 0)
        return lesser(operand(search, call, 0), operand(search, call, 1));
    bool is_signed = name[0] == 's';
    if (strcmp(name, "smax") == 0 || strcmp(name, "umax") == 0)
        return if_exact(greater(read_as(search, call, 0, is_signed), read_as(search, call, 1, is_signed)));
    if (strcmp(name, "smin") == 0 || strcmp(name, "umin") == 0)
        return if_exact(lesser(read_as(search, call, 0, is_signed), read_as(search, call, 1, is_signed)));
    if (strcmp(name, "fptosi.sat") == 0 || strcmp(name, "fptoui.sat") == 0)
        return truncated(search, call, strcmp(name, "fptosi.sat") == 0);
    if (strcmp(name, "fmuladd") == 0 || strcmp(name, "fma") == 0)
        return add(call, multiply(call, operand(search, call, 0), operand(search, call, 1)),
                   operand(search, call, 2));
    bool is_floor = strcmp(name, "floor") == 0, is_ceiling = strcmp(name, "ceil") == 0;
    if (is_floor || is_ceiling || strcmp(name, "trunc") == 0 || strcmp(name, "roundeven") == 0) {
        Range x = operand(search, call, 0);
        return (Range){floor(x.low), ceil(x.high), x.may_be_nan};
    }
    if (strcmp(name, "fabs") != 0)
        return ANYTHING;
    Range x = operand(search, call, 0);
    return (Range){0, magnitude(x), x.may_be_nan};
}

static bool is_pixel_position(Module *module, LLVMValueRef value) {
    const EntryPoint *entry = op_of(module, value) == OP_INPUT ? entry_of(module, function_of(value)) : NULL;
    return entry && entry->stage == STAGE_PIXEL &&
           entry->elements.items[op_constant(value, STAGE_IO_ELEMENT)].system_value == SV_POSITION;
}

static Range component_range(Search search, LLVMValueRef vector, uint64_t index) {
    if (index >= component_count(LLVMTypeOf(vector)) || search.depth++ >= MOST_DEPTH)
        return ANYTHING;
    LLVMValueRef part = llvm_known_component(vector, (unsigned)index);
    if (part)
        return range_of(search, part);
    if (index < 2 && is_pixel_position(search.module, vector))
        return (Range){0, WIDEST_TARGET};
    if (LLVMIsAInsertElementInst(vector))
        return join(component_range(search, LLVMGetOperand(vector, 0), index), operand(search, vector, 1));
    if (!LLVMIsAShuffleVectorInst(vector))
        return range_of(search, vector);
    unsigned count = component_count(LLVMTypeOf(LLVMGetOperand(vector, 0))),
             source = (unsigned)LLVMGetMaskValue(vector, (unsigned)index);
    return component_range(search, LLVMGetOperand(vector, source >= count), source % count);
}

static Range vector_range(Search search, LLVMValueRef vector) {
    Range range = NOTHING;
    for (unsigned i = 0; i < component_count(LLVMTypeOf(vector)); i++)
        range = join(range, component_range(search, vector, i));
    return range;
}

static Range extracted_range(Search search, LLVMValueRef extraction) {
    LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(extraction, 1));
    return index ? component_range(search, LLVMGetOperand(extraction, 0), LLVMConstIntGetZExtValue(index))
                 : operand(search, extraction, 0);
}

static Range phi_range(Search search, LLVMValueRef phi) {
    Range range = LLVMCountIncoming(phi) > MOST_PHI_INPUTS ? ANYTHING : NOTHING;
    for (unsigned i = 0; i < LLVMCountIncoming(phi) && i < MOST_PHI_INPUTS; i++)
        range = join(range, operand(search, phi, i));
    return range;
}

static Range instruction_range(Search search, LLVMValueRef value) {
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMFAdd: return add(value, operand(search, value, 0), operand(search, value, 1));
    case LLVMFSub: return add(value, operand(search, value, 0), negate(operand(search, value, 1)));
    case LLVMFMul: return multiply(value, operand(search, value, 0), operand(search, value, 1));
    case LLVMFDiv: return divide(value, operand(search, value, 0), operand(search, value, 1));
    case LLVMFNeg: return negate(operand(search, value, 0));
    case LLVMUIToFP: return converted(search, value, false);
    case LLVMSIToFP: return converted(search, value, true);
    case LLVMFPExt: return operand(search, value, 0);
    case LLVMExtractElement: return extracted_range(search, value);
    case LLVMInsertElement:
    case LLVMShuffleVector: return vector_range(search, value);
    case LLVMSelect: return join(operand(search, value, 1), operand(search, value, 2));
    case LLVMPHI: return phi_range(search, value);
    case LLVMCall: {
        const char *name = intrinsic_name(value);
        return name ? intrinsic_range(search, value, name)
                    : operation_range(search, value, op_of(search.module, value));
    }
    default: return integer_range(search, value, LLVMGetInstructionOpcode(value));
    }
}

// Cut to 16 bits, a bound may round outward or overflow.
static Range at_minimum_precision(Range range) {
    enum { LARGEST_HALF = 65504, HALF_STEPS = 512 };
    double error = magnitude(range) / HALF_STEPS;
    return magnitude(range) < LARGEST_HALF
               ? (Range){range.low >= 0 ? 0 : range.low - error, range.high + error, range.may_be_nan}
               : ANYTHING;
}

static Range range_of(Search search, LLVMValueRef value) {
    if (LLVMIsConstant(value))
        return constant_range(value);
    Range *range = map_get(search.known, value);
    if (range || !LLVMIsAInstruction(value) || search.depth++ >= MOST_DEPTH)
        return range ? *range : ANYTHING;
    range = arena_copy(search.module->arena, &ANYTHING, sizeof ANYTHING); // for a loop that leads back here
    map_put(search.module->arena, search.known, value, range);
    Range found = instruction_range(search, value);
    if (minimum_of(value))
        found = is_float_type(LLVMTypeOf(value)) ? at_minimum_precision(found) : ANYTHING;
    return *range = found;
}

Range float_range(Module *module, Map *known, LLVMValueRef value) {
    return range_of((Search){module, known, module->began_as_shaders}, value);
}
