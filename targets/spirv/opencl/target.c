// SPIR-V for OpenCL, through LLVM's back end.
#include "targets/spirv/opencl/target.h"

#include "ir/build.h"
#include "ir/builtins/builtins.h"
#include "ir/builtins/software_textures.h"
#include "ir/kernel_metadata.h"
#include "ir/llvm_shim.h"
#include "ir/passes/back_end.h"
#include "ir/passes/buffers_to_pointers.h"
#include "ir/passes/passes.h"
#include "ir/passes/retarget_shim.h"
#include "targets/spirv/opencl/back_end_state.h"
#include "targets/spirv/opencl/line_markers.h"
#include "targets/spirv/opencl/ops_to_opencl.h"
#include "targets/spirv/tools.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

enum { HEADER_WORDS = 5 };

// The back end writes Fast, which allows everything, for `reassoc` alone.
static void limit_fast_math(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function) {
            if (!LLVMCanValueUseFastMathFlags(instruction))
                continue;
            LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
            if (flags != LLVMFastMathAll)
                llvm_replace_fast_math(instruction, flags & ~(LLVMFastMathFlags)LLVMFastMathAllowReassoc);
        }
}

static void refuse_undefined_functions(Module *module) {
    each_function(function, module->llvm) {
        const char *name = name_of(function);
        bool is_builtin = name[0] == '_' || strcmp(name, "printf") == 0 || LLVMGetIntrinsicID(function);
        if (LLVMIsDeclaration(function) && !is_builtin && LLVMGetFirstUse(function))
            report_error_at(module, LLVMGetUser(LLVMGetFirstUse(function)), "'%s' is not defined", name);
    }
}

// It passes a string to printf as a pointer to the array, where OpenCL wants one to a character.
static void point_at_first_characters(Module *module) {
    LLVMValueRef printf_function = LLVMGetNamedFunction(module->llvm, "printf"), zero = const_i32(module, 0);
    if (!printf_function)
        return;
    each_use(use, printf_function) {
        LLVMValueRef call = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
            LLVMValueRef string = LLVMGetOperand(call, i);
            if (!LLVMIsAGlobalVariable(string))
                continue;
            // The builder would fold an address that is constant, so the string goes in afterwards.
            position_before(module, call);
            LLVMValueRef stand_in = LLVMBuildFreeze(module->builder, string, "");
            LLVMSetOperand(call, i,
                           LLVMBuildInBoundsGEP2(module->builder, LLVMGlobalGetValueType(string), stand_in,
                                                 VALUE_LIST(zero, zero), ""));
            replace_instruction(stand_in, string);
        }
    }
}

// Before SPIR-V 1.4, a selection between vectors needs a condition for each component.
static void widen_conditions(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(select, function)
            if (LLVMIsASelectInst(select) && !is_vector_type(LLVMTypeOf(LLVMGetOperand(select, 0)))) {
                position_before(module, select);
                LLVMSetOperand(
                    select, 0,
                    build_splat(module, LLVMGetOperand(select, 0), component_count(LLVMTypeOf(select))));
            }
}

// OpenCL has no instruction for it: swap neighbouring bits, then pairs, and so on.
static void expand_bit_reversals(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(call, function) {
            if (!intrinsic_name(module, call) || strcmp(intrinsic_name(module, call), "bitreverse") != 0)
                continue;
            position_before(module, call);
            LLVMTypeRef type = LLVMTypeOf(call);
            LLVMValueRef value = LLVMGetOperand(call, 0);
            for (unsigned width = 1; width < component_bits(type); width *= 2) {
                uint64_t lower_of_each_pair =
                    UINT64_MAX / (((uint64_t)1 << width) + 1) >> (64 - component_bits(type));
                LLVMValueRef mask = const_int(type, lower_of_each_pair), shift = const_int(type, width);
                value = build_binary(
                    module, LLVMOr,
                    build_binary(module, LLVMShl, build_binary(module, LLVMAnd, value, mask), shift),
                    build_binary(module, LLVMAnd, build_binary(module, LLVMLShr, value, shift), mask));
            }
            replace_instruction(call, value);
        }
}

static bool computes_with_halves(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            for (int i = -1; i < LLVMGetNumOperands(instruction); i++)
                if (component_type(LLVMTypeOf(i < 0 ? instruction : LLVMGetOperand(instruction, i))) ==
                    module->f16)
                    return true;
    return false;
}

// The back end gives an event's null constant an operand too many, and asks for half arithmetic where
// there are only pointers to halves.
static void repair_binary(Bytes *binary, bool strips_names, bool has_halves) {
    enum { NULL_CONSTANT_WORDS = 3 };
    uint32_t *words = (uint32_t *)binary->items, count = binary->count / sizeof *words, kept = HEADER_WORDS;
    for (uint32_t at = HEADER_WORDS, length = 0; at < count; at += length) {
        SpvOp opcode = (SpvOp)(words[at] & SpvOpCodeMask);
        length = words[at] >> SpvWordCountShift;
        if (strips_names && (opcode == SpvOpName || opcode == SpvOpMemberName))
            continue;
        if (opcode == SpvOpCapability && words[at + 1] == SpvCapabilityFloat16 && !has_halves)
            words[at + 1] = SpvCapabilityFloat16Buffer;
        uint32_t right_length = opcode == SpvOpConstantNull ? NULL_CONSTANT_WORDS : length;
        memmove(words + kept, words + at, right_length * sizeof *words);
        words[kept] = right_length << SpvWordCountShift | opcode;
        kept += right_length;
    }
    binary->count = kept * sizeof *words;
}

static bool prepare(Module *module) {
    static const PassStep STEPS[] = {
        {&software_textures_pass}, {&inline_all_pass}, {&mistranslated_builtins_pass},
        {&ops_to_opencl_pass},     {&optimize_pass},
    };
    return require_compute_entries(module, "OpenCL") &&
           (!has_shaders(module) || lower_to_pointers(module, is_lowered_for_opencl)) &&
           run_passes(module, STEPS, COUNT_OF(STEPS));
}

static bool run_back_end(Module *module, Bytes *binary) {
    // Its own optimizations would merge a strict operation into a relaxed twin.
    BackEnd back_end = {"spirv64v1.2-unknown-unknown", "", "", LLVMCodeGenLevelNone};
    // After a fatal error, other threads must still get their turn.
    jmp_buf escape, *outer_escape = module->arena->on_exhausted;
    acquire_spirv_back_end();
    module->arena->on_exhausted = &escape;
    int reason = setjmp(escape);
    if (reason) {
        release_spirv_back_end();
        longjmp(*(module->arena->on_exhausted = outer_escape), reason);
    }
    open_back_end(module, &back_end, LLVMSPIRKERNELCallConv);
    bool is_generated = generate_code(module, &back_end, false, binary);
    close_back_end(&back_end);
    module->arena->on_exhausted = outer_escape;
    release_spirv_back_end();
    return is_generated;
}

static void write_spirv_cl(Module *module, Bytes *output) {
    if (!prepare(module))
        return;
    refuse_undefined_functions(module);
    settle_image_types(module);

    make_reducible(module); // OpenCL leaves it to each driver whether a loop may have two ways in
    each_function(function, module->llvm)
        fold_constant_operands(function);
    expand_bit_reversals(module);
    limit_fast_math(module);
    widen_conditions(module);
    point_at_first_characters(module);
    vec_each(entry, &module->interface.entries)
        write_kernel_metadata(module, entry);

    Bytes binary = {0};
    bool has_halves = computes_with_halves(module);
    LineMarkers markers = add_line_markers(module);
    if (!run_back_end(module, &binary))
        return;
    repair_binary(&binary, module->options->strip_debug, has_halves);
    if (markers.files.count)
        binary = markers_to_lines(module->arena, &markers, binary);
    spirv_finish(module, binary.items, binary.count, 0, output);
}

const Target spirv_cl_target = {{.has_pointers = true, .has_opencl_builtins = true}, write_spirv_cl};
