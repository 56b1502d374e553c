// Brings DXIL's code to the shared IR's dialect, with Direct3D's meaning made explicit.
#include "ir/cfg.h"
#include "ir/llvm_shim.h"
#include "ir/minimum_precision.h"
#include "ir/normalize/library.h"
#include "ir/normalize/retype_shim.h"
#include "ir/passes/optimize/llvm_passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static bool fits_letter(const Module *module, LLVMTypeRef type, char letter) {
    switch (letter) {
    case 'v': return type == module->void_type;
    case '1': return component_type(type) == module->i1;
    case '8': return type == module->i8;
    case 'i': return component_type(type) == module->i32;
    case 'h':
    case 'f': return is_float_type(type);
    case 'o': return component_bits(type) || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    default: return LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type);
    }
}

bool has_dxil_signature(const Module *module, LLVMValueRef call, const char *types) {
    if (LLVMGetNumArgOperands(call) != strlen(types))
        return false;
    for (unsigned i = 0; types[i]; i++)
        if (!fits_letter(module, LLVMTypeOf(i ? LLVMGetOperand(call, i) : call), types[i]))
            return false;
    return true;
}

static bool has_vectors(LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (is_vector_type(LLVMTypeOf(LLVMGetOperand(call, i))))
            return true;
    return is_vector_type(LLVMTypeOf(call));
}

static void upgrade_call(DxilReader *reader, LLVMValueRef call) {
    Module *module = reader->module;
    const char *name = name_of(LLVMGetCalledValue(call));
    uint64_t opcode = LLVMGetNumArgOperands(call) ? number_of_node(LLVMGetOperand(call, 0)) : 0;
    const DxOpInfo *info = dxop_info(opcode);
    const char *types = opcode == DXOP_CREATE_HANDLE_FOR_LIBRARY ? "HH" : info ? info->types : NULL;
    if (info && (!has_dxil_signature(module, call, types) || has_vectors(call))) {
        reject_dxil(reader, "the DXIL is malformed: '%s' is called with the wrong types", name);
        return;
    }
    reader->call = call;
    bool is_strict = module->options->ieee_strict || dxil_attachment(module, call, "dx.precise");
    module->fast_math = is_strict ? LLVMFastMathNone : RELAXED_MATH;
    DxOp op = (DxOp)opcode;
    if (!info || !(upgrade_math_op(reader, op) || upgrade_handle_op(reader, op) ||
                   upgrade_stage_op(reader, op) || upgrade_resource_op(reader, op)))
        refuse_dxil(reader, "Kiln does not read DXIL's operation %llu ('%s')", (unsigned long long)opcode,
                    name);
}

static bool is_safe_divisor(LLVMValueRef divisor) {
    return LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor) && LLVMConstIntGetSExtValue(divisor) != -1;
}

static void mask_shift(Module *module, LLVMValueRef shift) {
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    uint64_t mask = component_bits(LLVMTypeOf(shift)) - 1;
    bool is_masked =
        LLVMGetInstructionOpcode(count) == LLVMAnd && number_of_node(LLVMGetOperand(count, 1)) - 1 < mask;
    if (!is_masked)
        LLVMSetOperand(shift, 1,
                       LLVMBuildAnd(module->builder, count, const_int(LLVMTypeOf(count), mask), ""));
}

// Returns what stands for an instruction whose result LLVM would leave open; or NULL.
static LLVMValueRef define_result(Module *module, LLVMValueRef instruction) {
    static const Op divisions[] = {
        [LLVMUDiv] = OP_UDIV, [LLVMSDiv] = OP_SDIV, [LLVMURem] = OP_UREM, [LLVMSRem] = OP_SREM};
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        return build_intrinsic(module, opcode == LLVMFPToSI ? "llvm.fptosi.sat" : "llvm.fptoui.sat", type,
                               LLVMGetOperand(instruction, 0));
    if (opcode < COUNT_OF(divisions) && divisions[opcode] && !is_safe_divisor(LLVMGetOperand(instruction, 1)))
        return build_op(module, divisions[opcode], type, LLVMGetOperand(instruction, 0),
                        LLVMGetOperand(instruction, 1));
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
        mask_shift(module, instruction);
    return NULL;
}

static void upgrade_attachments(Module *module, LLVMValueRef instruction) {
    BranchHint hint = (BranchHint)number_at(
        node_items(module, dxil_attachment(module, instruction, "dx.controlflow.hints")), 2);
    bool is_loop = LLVMIsABranchInst(instruction) && loop_hint(instruction) == LOOP_HINT_LOOP;
    Scalar minimum = minimum_of(instruction);
    llvm_drop_attachments(instruction);
    set_minimum(instruction, minimum);
    if (hint == BRANCH_HINT_BRANCH || hint == BRANCH_HINT_FLATTEN)
        set_branch_hint(module, instruction, hint);
    if (is_loop)
        set_loop_hint(module, instruction, LOOP_HINT_LOOP);
}

static void upgrade_instruction(Module *module, LLVMValueRef instruction) {
    llvm_drop_poison_flags(instruction);
    if (module->options->ieee_strict && LLVMCanValueUseFastMathFlags(instruction))
        llvm_replace_fast_math(instruction, LLVMFastMathNone);
    if (LLVMHasMetadata(instruction))
        upgrade_attachments(module, instruction);
    if (LLVMIsAAtomicRMWInst(instruction))
        LLVMSetOrdering(instruction, LLVMAtomicOrderingMonotonic);
    if (LLVMIsAAtomicCmpXchgInst(instruction)) {
        LLVMSetCmpXchgSuccessOrdering(instruction, LLVMAtomicOrderingMonotonic);
        LLVMSetCmpXchgFailureOrdering(instruction, LLVMAtomicOrderingMonotonic);
    }
    LLVMValueRef defined = define_result(module, instruction);
    if (defined)
        replace_instruction(instruction, defined);
}

bool is_dxil_call(LLVMValueRef instruction) {
    return called_function(instruction) &&
           strncmp(name_of(called_function(instruction)), "dx.", strlen("dx.")) == 0;
}

// Handles are made before they are used, so blocks go in the order of the flow.
static void upgrade_function(DxilReader *reader, LLVMValueRef function) {
    Module *module = reader->module;
    enter_function(reader, function);
    if (!module->interface.is_library) // whose ends of hits are followed by returns by now
        run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    Cfg cfg = cfg_build(module->arena, function);
    ValueVec code = {0}, replaced = {0};
    vec_each(node, &cfg.nodes)
        each_instruction(instruction, (*node)->block)
            vec_push(module->arena, &code, instruction);
    vec_each(each, &code) {
        LLVMValueRef instruction = *each;
        position_before(module, instruction);
        if (reader->has_failed)
            return;
        if (is_dxil_call(instruction)) {
            MinimumSpan span = begin_minimum(module, minimum_of(instruction));
            upgrade_call(reader, instruction);
            end_minimum(module, span, NULL);
        }
        if (is_dxil_call(instruction) || upgrade_handle_carrier(reader, instruction) ||
            (LLVMIsAExtractValueInst(instruction) && !LLVMGetFirstUse(instruction)))
            vec_push(module->arena, &replaced, instruction);
        else
            upgrade_instruction(module, instruction);
    }
    close_handle_phis(reader);
    while (replaced.count && !LLVMGetFirstUse(vec_last(&replaced)))
        LLVMInstructionEraseFromParent(vec_pop(&replaced));
    if (replaced.count)
        reject_dxil(reader, "the DXIL is malformed: it passes on the whole result of an operation");
}

static void erase_named_metadata(const DxilReader *reader) {
    LLVMModuleRef llvm = reader->module->llvm;
    EACH_LLVM(LLVMNamedMDNodeRef, named, LLVMGetFirstNamedMetadata(llvm), LLVMGetNextNamedMetadata) {
        size_t length = 0;
        const char *name = LLVMGetNamedMetadataName(named, &length);
        name = arena_strndup(reader->module->arena, name, length);
        if (!reader->keeps_lines ||
            (strcmp(name, "llvm.dbg.cu") != 0 && strcmp(name, "llvm.module.flags") != 0))
            llvm_erase_named_metadata(llvm, name);
    }
}

void upgrade_dxil(DxilReader *reader) {
    Module *module = reader->module;
    if (!reader->keeps_lines)
        LLVMStripModuleDebugInfo(module->llvm);
    erase_named_metadata(reader);
    if (module->interface.shader_model >= 69)
        upgrade_vectors(reader);
    if (module->interface.is_library)
        upgrade_library(reader);
    if (reader->has_failed)
        return;
    upgrade_variables(reader);
    vec_each(entry, &module->interface.entries) {
        enter_function(reader, entry->function);
        upgrade_payload(reader);
    }
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            upgrade_function(reader, function);
    if (reader->has_failed)
        return;
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
        else if (!LLVMIsDeclaration(function))
            add_function_attribute(module, function, "convergent");
    }
    LLVMSetTarget(module->llvm, SHARED_TRIPLE);
    LLVMSetDataLayout(module->llvm, SHARED_DATA_LAYOUT);
}
