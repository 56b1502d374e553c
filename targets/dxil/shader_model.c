// A source without a shader model gets the oldest that has what it uses.
//
//     before:  a kernel with an atomic operation on 64 bits
//     after:   shader model 6.6
#include "ir/ops.h"
#include "targets/dxil/passes.h"

static bool has_wide_atomics(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if ((LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
                 op_of(module, instruction) == OP_RAW_ATOMIC) &&
                LLVMTypeOf(LLVMGetOperand(instruction, LLVMIsACallInst(instruction) ? ATOMIC_VALUE : 1)) ==
                    module->i64)
                return true;
    return false;
}

static uint32_t oldest_model(Module *module) {
    const Interface *interface = &module->interface;
    const EntryPoint *entry = interface->entries.items;
    if (entry && entry->wave_size_max > entry->wave_size_min)
        return 68;
    if ((entry && entry->wave_size_min) || has_wide_atomics(module))
        return 66;
    return interface->native_16bit_types ? 62 : 60;
}

// Before 6.8 there are no ranges, so the waves must be just as wide as the sub-groups.
static void settle_wave_size(Module *module, EntryPoint *kernel) {
    if (module->interface.shader_model < 68)
        kernel->wave_size_max = 0;
    if (module->interface.shader_model < 66 && kernel->wave_size_min)
        report_error(module->diagnostics, kernel->location,
                     "a required size of sub-groups needs shader model 6.6");
}

static void settle_shader_model(Module *module) {
    Interface *interface = &module->interface;
    const Options *options = module->options;
    if (options->has_profile && options->shader_model > interface->shader_model)
        interface->shader_model = options->shader_model;
    if (!interface->shader_model)
        interface->shader_model = oldest_model(module);
    vec_each(entry, &interface->entries)
        if (entry->sub_group_size)
            settle_wave_size(module, entry);
    Location file = {.file = options->input};
    if (interface->native_16bit_types && interface->shader_model < 62)
        report_error(module->diagnostics, file, "16-bit types need shader model 6.2");
    uint32_t validator = options->validator_version;
    if (validator && validator != UNSET && validator % 100 < interface->shader_model % 10)
        report_error(module->diagnostics, file, "shader model 6.%u needs validator version 1.%u or later",
                     interface->shader_model % 10, interface->shader_model % 10);
}

const Pass settle_shader_model_pass = {"settle_shader_model", settle_shader_model};
