// Checks that IR from outside keeps to the part of LLVM's language that the passes and targets know.
#include "ir/build.h"
#include "ir/kernel_signature.h"
#include "ir/ops.h"
#include "ir/verify/checks.h"

#include <string.h>

enum { MOST_LEVELS = 2048, MOST_PARTS = 1 << 20, MOST_BITS = 1024, MOST_COMPONENTS = 1024 };

static const uint64_t MOST_LEAVES = (uint64_t)1 << 40;

// A type may name another many times, so it can be far larger than its text.
typedef struct Measure {
    uint64_t levels, parts, leaves; // no levels: the type is refused
} Measure;

typedef struct Checker {
    Module *module;
    Map measures, seen_constants;
    uint32_t depth;
} Checker;

static bool is_known_space(unsigned space) {
    return space <= SPACE_GENERIC || space == SPACE_HANDLE;
}

static bool is_known_leaf(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type) <= MOST_BITS;
    case LLVMPointerTypeKind: return is_known_space(LLVMGetPointerAddressSpace(type));
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type) <= MOST_COMPONENTS && is_known_leaf(LLVMGetElementType(type));
    case LLVMTargetExtTypeKind:
        return strncmp(LLVMGetTargetExtTypeName(type), "spirv.", strlen("spirv.")) == 0;
    case LLVMVoidTypeKind:
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind: return true;
    default: return false;
    }
}

static Measure measure(Checker *checker, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind)
        return (Measure){is_known_leaf(type), 1, 1};
    const Measure *known = map_get(&checker->measures, type);
    if (known || checker->depth == MOST_LEVELS)
        return known ? *known : (Measure){0};
    bool is_array = kind == LLVMArrayTypeKind, is_whole = is_array || !LLVMIsOpaqueStruct(type);
    Measure sum = {1, 1, 0};
    checker->depth++;
    for (unsigned i = 0; is_whole && i < (is_array ? 1 : LLVMCountStructElementTypes(type)); i++) {
        Measure inner =
            measure(checker, is_array ? LLVMGetElementType(type) : LLVMStructGetTypeAtIndex(type, i));
        uint64_t copies = is_array ? LLVMGetArrayLength2(type) : 1;
        sum = (Measure){sum.levels > inner.levels ? sum.levels : inner.levels + 1, sum.parts + inner.parts,
                        sum.leaves + copies * inner.leaves};
        is_whole = inner.levels && sum.levels <= MOST_LEVELS && sum.parts <= MOST_PARTS &&
                   copies <= UINT32_MAX && (!copies || inner.leaves <= MOST_LEAVES / copies);
    }
    checker->depth--;
    sum.levels = is_whole ? sum.levels : 0;
    map_put(checker->module->arena, &checker->measures, type,
            arena_copy(checker->module->arena, &sum, sizeof sum));
    return sum;
}

static bool is_known_type(Checker *checker, LLVMTypeRef type) {
    return measure(checker, type).levels;
}

// Nothing may hold the address of a function or a block.
static bool is_known_operand(Checker *checker, LLVMValueRef value) {
    if (LLVMIsAFunction(value) || LLVMIsABlockAddress(value) || !is_known_type(checker, LLVMTypeOf(value)))
        return false;
    if (!LLVMIsAConstant(value) || LLVMIsAGlobalVariable(value) || LLVMGetNumOperands(value) <= 0 ||
        map_get(&checker->seen_constants, value))
        return true;
    map_put(checker->module->arena, &checker->seen_constants, value, value);
    if (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr &&
        !is_known_type(checker, LLVMGetGEPSourceElementType(value)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_known_operand(checker, LLVMGetOperand(value, i)))
            return false;
    return true;
}

static const char *check_call(LLVMValueRef call) {
    LLVMValueRef callee = called_function(call);
    if (!callee)
        return "only a function can be called";
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee) || LLVMGetNumOperandBundles(call))
        return "the call does not fit the function";
    return LLVMGetIntrinsicID(callee) && llvm_is_target_intrinsic(callee)
               ? "the intrinsic belongs to one processor"
               : NULL;
}

static const char *check_instruction(Checker *checker, LLVMValueRef instruction) {
    static const char UNKNOWN_TYPE[] = "a type or an operand is not supported";
    const char *problem = NULL;
    int count = LLVMGetNumOperands(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
        problem = check_call(instruction);
        count--;
        break;
    case LLVMAlloca:
        if (!LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(instruction)))
            return "a variable must be private, and of a constant size";
        problem = is_known_type(checker, LLVMGetAllocatedType(instruction)) ? NULL : UNKNOWN_TYPE;
        break;
    case LLVMGetElementPtr:
        problem = is_known_type(checker, LLVMGetGEPSourceElementType(instruction)) ? NULL : UNKNOWN_TYPE;
        break;
    case LLVMIndirectBr:
    case LLVMInvoke:
    case LLVMCallBr:
    case LLVMVAArg:
    case LLVMResume:
    case LLVMLandingPad:
    case LLVMCleanupRet:
    case LLVMCatchRet:
    case LLVMCatchPad:
    case LLVMCleanupPad:
    case LLVMCatchSwitch: return "the instruction is not supported";
    default: break;
    }
    for (int i = 0; i < count && !problem; i++)
        problem = is_known_operand(checker, LLVMGetOperand(instruction, i)) ? NULL : UNKNOWN_TYPE;
    return problem || is_known_type(checker, LLVMTypeOf(instruction)) ? problem : UNKNOWN_TYPE;
}

static bool is_known_function(Checker *checker, LLVMValueRef function) {
    Module *module = checker->module;
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMCallConv convention = LLVMGetFunctionCallConv(function);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (!is_known_type(checker, LLVMTypeOf(LLVMGetParam(function, i))) ||
            (byval_type(function, i) && !is_known_type(checker, byval_type(function, i))))
            return false;
    if (op_of_function(module, function) != OP_NONE &&
        (!LLVMIsDeclaration(function) || LLVMCountParams(function) || !LLVMIsFunctionVarArg(type)))
        return false;
    return is_known_type(checker, LLVMGetReturnType(type)) && !LLVMGetGC(function) &&
           !LLVMGetNumOperands(function) && (LLVMIsDeclaration(function) || !LLVMIsFunctionVarArg(type)) &&
           (convention == LLVMCCallConv || convention == LLVMFastCallConv ||
            convention == LLVMSPIRFUNCCallConv || convention == LLVMSPIRKERNELCallConv);
}

static bool is_known_variable(Checker *checker, LLVMValueRef global) {
    bool is_llvms_own = strncmp(name_of(global), "llvm.", strlen("llvm.")) == 0; // lists of functions
    return is_llvms_own ||
           (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) <= SPACE_LOCAL && !LLVMIsThreadLocal(global) &&
            is_known_type(checker, LLVMGlobalGetValueType(global)) &&
            (!LLVMGetInitializer(global) || is_known_operand(checker, LLVMGetInitializer(global))));
}

const char *check_input_code(Module *module) {
    Checker checker = {module};
    size_t assembly_length = 0;
    LLVMGetModuleInlineAsm(module->llvm, &assembly_length);
    if (assembly_length || LLVMGetFirstGlobalAlias(module->llvm) || LLVMGetFirstGlobalIFunc(module->llvm))
        return "assembly and aliases are not supported";
    each_global(global, module->llvm)
        if (!is_known_variable(&checker, global))
            return arena_printf(module->arena, "the variable '%s' is of a kind that is not supported",
                                name_of(global));
    each_function(function, module->llvm) {
        if (!is_known_function(&checker, function))
            return arena_printf(module->arena, "the function '%s' is of a kind that is not supported",
                                name_of(function));
        each_instruction_in(instruction, function) {
            const char *problem = check_instruction(&checker, instruction);
            if (problem)
                return describe_problem(module, instruction, problem);
        }
    }
    return NULL;
}
