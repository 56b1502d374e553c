// Direct3D flushes denormal floats to zero, and a CPU does so only in a special mode.
//
//     before:  define @kiln_scale() { ... ret }
//     after:   define @kiln_scale() { %old = mode(); set_mode(%old | FLUSH); ... set_mode(%old); ret }
#include "targets/cpu/group_function.h"

#include "ir/back_end/back_end.h"
#include "ir/kernel_metadata.h"
#include "targets/cpu/passes.h"

#include <string.h>

static const char *const LIBRARY_INTRINSICS[] = {"sin",  "tan", "asin", "atan", "sinh",
                                                 "tanh", "log", "log2", "log10"};

static bool computes_with_doubles(Module *module, LLVMValueRef function) {
    each_instruction_in(instruction, function)
        if (component_type(LLVMTypeOf(instruction)) == module->f64)
            return true;
    return false;
}

// The mode would flush doubles too, which Direct3D preserves.
bool wants_flushed_denormals(Module *module, const EntryPoint *entry) {
    DenormMode mode = denormal_mode(module, entry);
    bool has_doubles = computes_with_doubles(module, entry->function);
    if (mode == DENORM_FLUSH && has_doubles)
        report_error(module->diagnostics, entry->location,
                     "the CPU cannot flush denormal floats in code that uses doubles");
    return may_flush_denormals(module, entry, began_as_shaders(module)) && !has_doubles;
}

static LLVMValueRef build_flushed(Module *module, LLVMValueRef value) {
    const uint32_t sign_bit = 0x80000000, exponent_bits = 0x7f800000;
    LLVMTypeRef words = same_shape(LLVMTypeOf(value), module->i32);
    LLVMValueRef bits = LLVMBuildBitCast(module->builder, value, words, "");
    LLVMValueRef is_tiny = LLVMBuildIsNull(
        module->builder, build_binary(module, LLVMAnd, bits, const_int(words, exponent_bits)), "");
    bits = LLVMBuildSelect(module->builder, is_tiny,
                           build_binary(module, LLVMAnd, bits, const_int(words, sign_bit)), bits, "");
    return LLVMBuildBitCast(module->builder, bits, LLVMTypeOf(value), "");
}

void flush_library_operands(Module *module, LLVMValueRef function) {
    set_function_option(module, function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    each_instruction_in(call, function) {
        const char *name = intrinsic_name(call);
        for (size_t i = 0; name && i < COUNT_OF(LIBRARY_INTRINSICS); i++) {
            if (strcmp(name, LIBRARY_INTRINSICS[i]) != 0 || component_type(LLVMTypeOf(call)) != module->f32)
                continue;
            position_before(module, call);
            LLVMSetOperand(call, 0, build_flushed(module, LLVMGetOperand(call, 0)));
        }
    }
}

// x86 reads and writes its control register only through `slot`.
static LLVMValueRef read_mode(Module *module, LLVMValueRef slot) {
    if (!slot)
        return build_intrinsic_array(module, "llvm.aarch64.get.fpcr", module->i64, NULL, 0);
    build_intrinsic(module, "llvm.x86.sse.stmxcsr", NULL, slot);
    return LLVMBuildLoad2(module->builder, module->i32, slot, "");
}

static void write_mode(Module *module, LLVMValueRef slot, LLVMValueRef mode) {
    if (slot)
        LLVMBuildStore(module->builder, mode, slot);
    build_intrinsic(module, slot ? "llvm.x86.sse.ldmxcsr" : "llvm.aarch64.set.fpcr", NULL,
                    slot ? slot : mode);
}

// Sets the processor's mode for as long as the function runs.
static void flush_denormals_in(Module *module, LLVMValueRef function) {
    enum { X86_FLUSH_BITS = 0x8040, ARM_FLUSH_BIT = 1 << 24 };
    bool is_x86 = strncmp(LLVMGetTarget(module->llvm), "x86", strlen("x86")) == 0;
    if (!is_x86 && strncmp(LLVMGetTarget(module->llvm), "aarch64", strlen("aarch64")) != 0)
        return;
    LLVMValueRef slot = is_x86 ? llvm_entry_alloca(function, module->i32, "mode") : NULL;
    position_at_start(module, function);
    LLVMValueRef before = read_mode(module, slot);
    write_mode(module, slot,
               build_binary(module, LLVMOr, before,
                            const_int(LLVMTypeOf(before), is_x86 ? X86_FLUSH_BITS : ARM_FLUSH_BIT)));
    each_block(block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            position_before(module, LLVMGetBasicBlockTerminator(block));
            write_mode(module, slot, before);
        }
}

static void flush_denormals(Module *module) {
    const GroupFunctions *groups = module->target_state;
    vec_each(group, groups)
        if (group->flushes_denormals)
            flush_denormals_in(module, group->entry->function);
}

const Pass flush_denormals_pass = {"flush_denormals", flush_denormals, .is_chained = true};
