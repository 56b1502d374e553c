// An entry point's execution modes for floats. Without them, Vulkan assumes no NaN, infinity or minus zero.
#include "targets/spirv/writer.h"

#include <math.h>
#include <string.h>

static const char FLOAT_CONTROLS[] = "SPV_KHR_float_controls";
enum { FLOAT_CONTROLS_IN_CORE = 14 };

typedef struct FloatNeeds {
    uint32_t widths; // 16, 32 and 64 are each a bit
    bool is_strict, meets_specials;
} FloatNeeds;

LLVMValueRef known_component(LLVMValueRef value, unsigned index, double magnitude) {
    LLVMValueRef part = is_vector_type(LLVMTypeOf(value)) ? llvm_known_component(value, index) : value;
    return LLVMIsAConstantFP(part) && fabs(LLVMConstRealGetDouble(part, &(LLVMBool){0})) == magnitude ? part
                                                                                                      : NULL;
}

bool has_known_component(LLVMValueRef value, double magnitude) {
    for (unsigned i = 0; i < component_count(LLVMTypeOf(value)); i++)
        if (known_component(value, i, magnitude))
            return true;
    return false;
}

static bool is_constant_with(LLVMValueRef value, double magnitude) {
    return LLVMIsConstant(value) && has_known_component(value, magnitude);
}

// Unoptimized code reads a variable again for each use.
static bool read_one_place(LLVMValueRef left, LLVMValueRef right) {
    if (!LLVMIsALoadInst(left) || !LLVMIsALoadInst(right))
        return false;
    LLVMValueRef first = LLVMGetOperand(left, 0), second = LLVMGetOperand(right, 0);
    return first == second || (LLVMIsAGetElementPtrInst(first) && LLVMIsAGetElementPtrInst(second) &&
                               llvm_computes_same(first, second));
}

bool meets_specials(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    const char *intrinsic = opcode == LLVMCall ? intrinsic_name(instruction) : NULL;
    bool multiplies = opcode == LLVMFMul ||
                      (intrinsic && (strcmp(intrinsic, "fmuladd") == 0 || strcmp(intrinsic, "fma") == 0));
    bool divides = opcode == LLVMFDiv || opcode == LLVMFRem;
    if (!multiplies && !divides && opcode != LLVMFCmp && opcode != LLVMFSub)
        return false;
    if (LLVMGetFastMathFlags(instruction) & LLVMFastMathNoNaNs)
        return false;
    LLVMValueRef left = LLVMGetOperand(instruction, 0), right = LLVMGetOperand(instruction, 1);
    if (multiplies)
        return is_constant_with(left, 0) || is_constant_with(right, 0);
    bool is_same = left == right || read_one_place(left, right);
    if (opcode != LLVMFCmp)
        return is_same || (divides && (has_known_component(left, 0) || has_known_component(right, 0)));
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
    return is_same || predicate == LLVMRealUNO || predicate == LLVMRealORD ||
           is_constant_with(left, INFINITY) || is_constant_with(right, INFINITY);
}

static bool computes(Module *module, LLVMValueRef instruction, LLVMOpcode opcode) {
    if (opcode != LLVMCall)
        return opcode == LLVMFCmp || opcode == LLVMFNeg || LLVMIsABinaryOperator(instruction);
    Op op = op_of(module, instruction);
    return op == OP_NONE || op_is(op, FAMILY_FLOAT_MATH);
}

static uint32_t float_width(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return is_float_type(type) ? component_bits(type) : 0;
}

static void survey(Module *module, LLVMValueRef function, FloatNeeds *needs) {
    const LLVMFastMathFlags NO_NANS = LLVMFastMathNoNaNs | LLVMFastMathNoInfs;
    each_instruction_in(instruction, function) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode == LLVMFPTrunc || opcode == LLVMFPExt)
            needs->widths |= float_width(instruction) | float_width(LLVMGetOperand(instruction, 0));
        if (!LLVMCanValueUseFastMathFlags(instruction) || !computes(module, instruction, opcode))
            continue;
        LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
        bool assumes_finite = (flags & NO_NANS) == NO_NANS;
        bool is_relaxed =
            flags & LLVMFastMathNoSignedZeros && (assumes_finite || flags & LLVMFastMathAllowReassoc);
        bool is_special = meets_specials(instruction);
        needs->widths |= float_width(opcode == LLVMFCmp ? LLVMGetOperand(instruction, 0) : instruction);
        needs->meets_specials |= is_special;
        needs->is_strict |= !is_relaxed && !(is_special && opcode == LLVMFCmp); // isnan never has flags
    }
}

// A build that lists its extensions for dxc, which asks for this one only under -Gis, must go on working.
static void warn_of_lost_specials(Writer *writer) {
    report_lenient_warning(
        writer->module->diagnostics, writer->entry->location, "float-controls",
        "strict arithmetic keeps NaN, infinity and minus zero only with SPV_KHR_float_controls, which no "
        "-fspv-extension allows");
}

static void preserve_specials(Writer *writer) {
    Module *module = writer->module;
    const Options *options = module->options;
    FloatNeeds needs = {options->ieee_strict ? 32 : 0, options->ieee_strict};
    survey(module, writer->entry->function, &needs);
    if (writer->entry->patch_function)
        survey(module, writer->entry->patch_function, &needs);
    if (!needs.is_strict && !needs.meets_specials)
        return;
    if (writer->binary.version < FLOAT_CONTROLS_IN_CORE && !options->ieee_strict &&
        !extension_is_allowed(options, FLOAT_CONTROLS) && !writer->has_float_controls) {
        if (needs.is_strict)
            warn_of_lost_specials(writer);
        return;
    }
    if (writer->has_float_controls && writer->binary.version < FLOAT_CONTROLS_IN_CORE)
        declare_extension(&writer->binary, FLOAT_CONTROLS); // its successor implies it
    need_extension(&writer->binary, FLOAT_CONTROLS, FLOAT_CONTROLS_IN_CORE);
    need_capability(&writer->binary, SpvCapabilitySignedZeroInfNanPreserve);
    for (uint32_t width = 16; width <= 64; width *= 2)
        if (needs.widths & width)
            set_mode(writer, SpvExecutionModeSignedZeroInfNanPreserve, width);
}

void set_float_modes(Writer *writer) {
    preserve_specials(writer);
    DenormMode denormals = denormal_mode(writer->module, writer->entry);
    if (denormals == DENORM_ANY)
        return;
    bool preserves = denormals == DENORM_PRESERVE;
    need_extension(&writer->binary, FLOAT_CONTROLS, FLOAT_CONTROLS_IN_CORE);
    need_capability(&writer->binary,
                    preserves ? SpvCapabilityDenormPreserve : SpvCapabilityDenormFlushToZero);
    set_mode(writer, preserves ? SpvExecutionModeDenormPreserve : SpvExecutionModeDenormFlushToZero, 32);
}
