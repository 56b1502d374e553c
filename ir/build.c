#include "ir/build.h"

#include "ir/llvm_shim.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { MOST_COMPONENTS = 64 };

static const char BRANCH_HINT_KIND[] = "kiln.branch", LOOP_KIND[] = "llvm.loop";
static const char *const LOOP_HINT_NAMES[] = {[LOOP_HINT_LOOP] = "llvm.loop.unroll.disable",
                                              [LOOP_HINT_UNROLL] = "llvm.loop.unroll.full"};

const char *name_of(LLVMValueRef value) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

const char *derived_name(Arena *arena, LLVMValueRef value) {
    return *name_of(value) ? arena_printf(arena, "%s.", name_of(value)) : "";
}

LLVMValueRef called_function(LLVMValueRef value) {
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

const char *intrinsic_name(LLVMValueRef value) {
    LLVMValueRef function = called_function(value);
    unsigned id = function ? LLVMGetIntrinsicID(function) : 0;
    return id ? llvm_intrinsic_base_name(id) + strlen("llvm.") : NULL;
}

LLVMValueRef function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMValueRef first_after_allocas(LLVMValueRef function) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef predecessor) {
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != predecessor)
        index++;
    return LLVMGetIncomingValue(phi, index);
}

LLVMValueRef prepend_phi(Module *module, LLVMBasicBlockRef block, LLVMTypeRef type, const char *name) {
    LLVMPositionBuilderBeforeInstrAndDbgRecords(module->builder, LLVMGetFirstInstruction(block));
    LLVMSetCurrentDebugLocation2(module->builder, NULL);
    return LLVMBuildPhi(module->builder, type, name);
}

bool is_vector_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

bool is_float_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(component_type(type));
    return kind == LLVMFloatTypeKind || kind == LLVMHalfTypeKind || kind == LLVMDoubleTypeKind;
}

unsigned component_count(LLVMTypeRef type) {
    return is_vector_type(type) ? LLVMGetVectorSize(type) : 1;
}

LLVMTypeRef component_type(LLVMTypeRef type) {
    return is_vector_type(type) ? LLVMGetElementType(type) : type;
}

unsigned component_bits(LLVMTypeRef type) {
    type = component_type(type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind: return 64;
    default: return 0;
    }
}

LLVMTypeRef vector_of(LLVMTypeRef component, unsigned count) {
    return count == 1 ? component : LLVMVectorType(component, count);
}

LLVMTypeRef same_shape(LLVMTypeRef shape, LLVMTypeRef component) {
    return is_vector_type(shape) ? LLVMVectorType(component, LLVMGetVectorSize(shape)) : component;
}

uint64_t type_size(Module *module, LLVMTypeRef type) {
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(module->llvm), type);
}

LLVMTypeRef scalar_llvm_type(Module *module, Scalar scalar) {
    uint32_t size = scalar_size(scalar);
    if (scalar == SCALAR_HANDLE)
        return module->handle_type;
    if (scalar_is_float(scalar))
        return size == 2 ? module->f16 : size == 4 ? module->f32 : module->f64;
    return size ? LLVMIntTypeInContext(module->context, size * 8) : module->void_type;
}

LLVMTypeRef data_llvm_type(Module *module, const DataType *type) {
    if (type->kind == DATA_ARRAY)
        return LLVMArrayType2(data_llvm_type(module, type->element), type->length);
    if (type->kind == DATA_STRUCT) {
        LLVMTypeRef *members = arena_array(module->arena, LLVMTypeRef, type->members.count);
        for (uint32_t i = 0; i < type->members.count; i++)
            members[i] = data_llvm_type(module, type->members.items[i].type);
        return LLVMStructTypeInContext(module->context, members, type->members.count, false);
    }
    LLVMTypeRef row = vector_of(scalar_llvm_type(module, type->scalar), type->columns);
    return type->kind == DATA_MATRIX ? LLVMArrayType2(row, type->rows) : row;
}

LLVMValueRef const_i32(Module *module, uint32_t value) {
    return LLVMConstInt(module->i32, value, false);
}

static LLVMValueRef const_splat(LLVMValueRef scalar, unsigned count) {
    LLVMValueRef components[MOST_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        components[i] = scalar;
    return LLVMConstVector(components, count);
}

LLVMValueRef const_int(LLVMTypeRef type, uint64_t value) {
    unsigned bits = component_bits(type);
    LLVMValueRef scalar =
        LLVMConstInt(component_type(type), bits < 64 ? value & ((1ULL << bits) - 1) : value, false);
    return is_vector_type(type) ? const_splat(scalar, component_count(type)) : scalar;
}

LLVMValueRef const_float(LLVMTypeRef type, double value) {
    LLVMValueRef scalar = LLVMConstReal(component_type(type), value);
    return is_vector_type(type) ? const_splat(scalar, component_count(type)) : scalar;
}

void position_before(Module *module, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(module->builder, instruction);
    LLVMSetCurrentDebugLocation2(module->builder, LLVMInstructionGetDebugLoc(instruction));
    module->fast_math = LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement) {
    if (replacement)
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMBasicBlockRef split_block_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(instruction), tail = llvm_split_block(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    return tail;
}

LLVMValueRef with_fast_math(Module *module, LLVMValueRef value) {
    if (module->fast_math && LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, module->fast_math);
    return value;
}

LLVMValueRef build_binary(Module *module, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right) {
    return with_fast_math(module, LLVMBuildBinOp(module->builder, opcode, left, right, ""));
}

LLVMValueRef build_component(Module *module, LLVMValueRef value, unsigned index) {
    if (!is_vector_type(LLVMTypeOf(value)))
        return value;
    LLVMValueRef known = llvm_known_component(value, index);
    return known ? known : LLVMBuildExtractElement(module->builder, value, const_i32(module, index), "");
}

LLVMValueRef build_vector(Module *module, const LLVMValueRef *components, unsigned count) {
    if (count == 1)
        return components[0];
    unsigned constants = 0;
    while (constants < count && LLVMIsConstant(components[constants]))
        constants++;
    if (constants == count) // folding the insertions would make a constant of each step
        return LLVMConstVector((LLVMValueRef *)components, count);
    LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(components[0]), count));
    for (unsigned i = 0; i < count; i++)
        vector = LLVMBuildInsertElement(module->builder, vector, components[i], const_i32(module, i), "");
    return vector;
}

bool is_null_pointer(LLVMValueRef value) {
    while (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMAddrSpaceCast)
        value = LLVMGetOperand(value, 0);
    return LLVMIsAConstantPointerNull(value) != NULL;
}

LLVMValueRef build_pointer_bits(Module *module, LLVMValueRef pointer) {
    return is_null_pointer(pointer) ? const_int(module->i64, 0)
                                    : LLVMBuildPtrToInt(module->builder, pointer, module->i64, "");
}

LLVMValueRef build_splat(Module *module, LLVMValueRef scalar, unsigned count) {
    if (count == 1)
        return scalar;
    LLVMValueRef copies[] = {scalar, scalar, scalar, scalar};
    if (count <= COUNT_OF(copies) && LLVMIsConstant(scalar))
        return LLVMConstVector(copies, count);
    LLVMValueRef nothing = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    LLVMValueRef first = LLVMBuildInsertElement(module->builder, nothing, scalar, const_i32(module, 0), "");
    return LLVMBuildShuffleVector(module->builder, first, nothing,
                                  LLVMConstNull(LLVMVectorType(module->i32, count)), "");
}

LLVMValueRef build_slice(Module *module, LLVMValueRef vector, unsigned first, unsigned count) {
    if (count == 1)
        return build_component(module, vector, first);
    if (count == component_count(LLVMTypeOf(vector)))
        return vector;
    LLVMValueRef mask[MOST_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        mask[i] = const_i32(module, first + i);
    return LLVMBuildShuffleVector(module->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(mask, count), "");
}

LLVMValueRef build_intrinsic_array(Module *module, const char *name, LLVMTypeRef result,
                                   const LLVMValueRef *operands, unsigned count) {
    return with_fast_math(module,
                          llvm_build_intrinsic(module->builder, LLVMLookupIntrinsicID(name, strlen(name)),
                                               result ? result : module->void_type, operands, count));
}

void add_function_attribute(Module *module, LLVMValueRef function, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(module->context, kind, 0));
}

static unsigned metadata_kind(Module *module, const char *name) {
    return LLVMGetMDKindIDInContext(module->context, name, (unsigned)strlen(name));
}

static void attach(Module *module, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node) {
    LLVMSetMetadata(instruction, metadata_kind(module, kind), LLVMMetadataAsValue(module->context, node));
}

void set_branch_hint(Module *module, LLVMValueRef branch, BranchHint hint) {
    LLVMMetadataRef number = LLVMValueAsMetadata(const_i32(module, hint));
    if (hint != BRANCH_HINT_NONE)
        attach(module, branch, BRANCH_HINT_KIND, LLVMMDNodeInContext2(module->context, &number, 1));
}

BranchHint branch_hint(Module *module, LLVMValueRef branch) {
    LLVMValueRef node =
        LLVMHasMetadata(branch) ? LLVMGetMetadata(branch, metadata_kind(module, BRANCH_HINT_KIND)) : NULL;
    LLVMValueRef number = NULL;
    if (node && LLVMGetMDNodeNumOperands(node) == 1)
        LLVMGetMDNodeOperands(node, &number);
    uint64_t hint = number && LLVMIsAConstantInt(number) ? LLVMConstIntGetZExtValue(number) : 0;
    return hint <= BRANCH_HINT_FLATTEN ? (BranchHint)hint : BRANCH_HINT_NONE;
}

void set_loop_hint(Module *module, LLVMValueRef back_branch, LoopHint hint) {
    if (hint != LOOP_HINT_NONE)
        attach(module, back_branch, LOOP_KIND, llvm_loop_metadata(module->context, LOOP_HINT_NAMES[hint]));
}

LoopHint loop_hint(LLVMValueRef back_branch) {
    if (llvm_loop_has_option(back_branch, LOOP_HINT_NAMES[LOOP_HINT_UNROLL]))
        return LOOP_HINT_UNROLL;
    return llvm_loop_has_option(back_branch, LOOP_HINT_NAMES[LOOP_HINT_LOOP]) ? LOOP_HINT_LOOP
                                                                              : LOOP_HINT_NONE;
}

void clear_loop_hint(Module *module, LLVMValueRef back_branch) {
    LLVMSetMetadata(back_branch, metadata_kind(module, LOOP_KIND), NULL);
}
