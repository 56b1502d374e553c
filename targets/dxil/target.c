// The DXIL target's pipeline.
#include "targets/dxil/target.h"

#include "formats/dxil/disassemble.h"

#include "ir/passes/control_flow/loop_pins.h"
#include "ir/passes/legalize/legalize.h"
#include "ir/passes/memory/flatten_memory.h"
#include "ir/passes/memory/pointers_to_buffers.h"
#include "ir/passes/optimize/dead_code.h"
#include "ir/passes/optimize/dead_loops.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/passes.h"

#include "targets/dxil/translate/translator.h"

enum { NEWEST_VALIDATOR = 108 };

static void expand_foreign_math(Module *module) {
    expand_math(module, is_dxil_math);
}

// DXIL does not describe variables, and the validator cannot follow a status through memory. So even
// unoptimized code is in registers, and has no dead parts that would need resources, as with dxc's -Od.
static void promote_unoptimized(Module *module) {
    static const LlvmPass steps[] = {LLVM_PASS_INST_SIMPLIFY, LLVM_PASS_REMOVE_UNREACHABLE,
                                     LLVM_PASS_INST_SIMPLIFY};
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function) || module->options->opt_level > OPT_DEBUG)
            continue;
        promote_all_variables(module, function);
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            run_llvm_pass(module, steps[i], function);
        remove_dead_code(module, function);
        if (bypass_dead_loops(module, function))
            run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    }
}

static bool has_wide_atomics(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if ((LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
                 op_of(module, instruction) == OP_RAW_ATOMIC) &&
                LLVMTypeOf(LLVMGetOperand(instruction, LLVMIsACallInst(instruction) ? 2 : 1)) == module->i64)
                return true;
    return false;
}

// A source without a shader model gets the oldest that has what it uses.
static void settle_shader_model(Module *module) {
    Interface *interface = &module->interface;
    const Options *options = module->options;
    if (options->has_profile && options->shader_model > interface->shader_model)
        interface->shader_model = options->shader_model;
    if (!interface->shader_model)
        interface->shader_model = has_wide_atomics(module) ? 66 : interface->native_16bit_types ? 62 : 60;
    Location file = {.file = options->input};
    if (interface->native_16bit_types && interface->shader_model < 62)
        report_error(module->diagnostics, file, "16-bit types need shader model 6.2");
    if (options->validator_version && options->validator_version % 100 < interface->shader_model % 10)
        report_error(module->diagnostics, file, "shader model 6.%u needs validator version 1.%u or later",
                     interface->shader_model % 10, interface->shader_model % 10);
}

static const Pass expand_foreign_math_pass = {"expand_math", expand_foreign_math};
static const Pass promote_unoptimized_pass = {"promote_unoptimized", promote_unoptimized};
static const Pass settle_shader_model_pass = {"settle_shader_model", settle_shader_model};

static const PassStep pipeline[] = {
    {&inline_all_pass},          {&fold_spec_constants_pass}, {&optimize_pass},
    {&promote_unoptimized_pass}, {&resolve_handles_pass},     {&pointers_to_buffers_pass},
    {&settle_shader_model_pass}, {&lower_buffer_paths_pass},  {&expand_foreign_math_pass},
    {&legalize_intrinsics_pass}, {&flatten_memory_pass},      {&legalize_types_pass},
    {&release_loop_pins_pass},   {&mark_used_resources_pass},
};

static bool has_failed(const Module *module) {
    return module->diagnostics->error_count > 0;
}

// For reflection.
static void record_choices(Program *program) {
    program->module->required_features = feature_names(program->arena, program->flags);
    vec_push(program->arena, &program->module->baselines,
             {"shader_model", arena_printf(program->arena, "6.%u", program->model % 10)});
    vec_each(shader, &program->shaders) {
        for (uint32_t i = 0; i < shader->entry->elements.count; i++) {
            SignatureElement *element = &shader->entry->elements.items[i];
            if (shader->signatures.ids[i] == UNSET)
                continue;
            const PackedElement *packed =
                &shader->signatures.of[signature_index(element->direction)].items[shader->signatures.ids[i]];
            element->packed_row = packed->row;
            element->packed_column = packed->column;
        }
    }
}

static void build_program(Program *program) {
    Module *module = program->module;
    dx_init_module(&program->dx, module->arena);
    program->dx.has_native_16_bits = module->interface.native_16bit_types;
    describe_bindings(program);
    vec_each(entry, &module->interface.entries)
        vec_push(module->arena, &program->shaders,
                 (Shader){.entry = entry, .signatures = build_signatures(module, entry)});
    vec_each(shader, &program->shaders)
        if (!has_failed(module))
            translate_shader(program, shader);
    if (has_failed(module))
        return;
    complete_bindings(program);
    collect_usage(program);
    record_choices(program);
    vec_each(shader, &program->shaders)
        if (!module->options->skip_validation)
            check_shader(program, shader);
    if (!has_failed(module) && !module->options->skip_validation)
        verify_shapes(program);
    if (!has_failed(module) && (1U << program->kind & IN_RASTER))
        find_dependencies(program, program->shaders.items);
}

static void write_dxil(Module *module, Bytes *output) {
    const Interface *interface = &module->interface;
    if (interface->root_signature) {
        *output = write_root_signature_only(module);
        return;
    }
    if (!run_passes(module, pipeline, COUNT_OF(pipeline)))
        return;
    uint32_t validator = module->options->validator_version;
    Program program = {.module = module,
                       .arena = module->arena,
                       .is_library = interface->is_library,
                       .kind = interface->is_library ? KIND_LIBRARY
                                                     : shader_kind(interface->entries.items[0].stage),
                       .model = interface->shader_model,
                       .validator = validator ? validator : NEWEST_VALIDATOR};
    double start = pass_clock(module);
    build_program(&program);
    report_pass_time(module, "translate to DXIL", start);
    if (has_failed(module))
        return;
    start = pass_clock(module);
    Container container = assemble_container(&program);
    Bytes binary = write_container(module->arena, &container);
    const char *problem = NULL;
    if (!module->options->assembly)
        *output = binary;
    else if ((problem = disassemble_dxil(module->arena, binary.items, binary.count, output)))
        report_fault(module->diagnostics, "%s", problem);
    report_pass_time(module, "write DXIL", start);
}

const Target dxil_target = {
    .traits = {.lacks_exact_fma = true, .needs_one_entry = true, .keeps_nesting = true}, .write = write_dxil};
