// The DXIL target's pipeline, and the parts of its container.
#include "targets/dxil/target.h"

#include "ir/dxil/bitcode_shim.h"
#include "ir/dxil/digest.h"
#include "ir/passes/flatten_memory.h"
#include "ir/passes/legalize.h"
#include "ir/passes/passes.h"
#include "ir/passes/pointers_to_buffers.h"
#include "targets/dxil/root_signature.h"
#include "targets/dxil/translator.h"

enum { NEWEST_VALIDATOR = 108 };

static void expand_foreign_math(Module *module) {
    expand_math(module, is_dxil_math);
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
static const Pass settle_shader_model_pass = {"settle_shader_model", settle_shader_model};

static const PassStep pipeline[] = {
    {&inline_all_pass},         {&fold_spec_constants_pass}, {&optimize_pass},
    {&resolve_handles_pass},    {&pointers_to_buffers_pass}, {&settle_shader_model_pass},
    {&lower_buffer_paths_pass}, {&expand_foreign_math_pass}, {&legalize_intrinsics_pass},
    {&flatten_memory_pass},     {&legalize_types_pass},      {&mark_used_resources_pass},
};

static bool has_failed(const Module *module) {
    return module->diagnostics->error_count > 0;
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
    assign_registers(program);
    collect_usage(program);
    vec_each(shader, &program->shaders)
        if (!module->options->skip_validation)
            check_shader(program, shader);
    if (!has_failed(module) && (1U << program->kind & IN_RASTER))
        find_dependencies(program, program->shaders.items);
}

static void add_signature_parts(Program *program, Container *container) {
    static const char *const names[SIGNATURE_COUNT] = {"ISG1", "OSG1", "PSG1"};
    const Shader *shader = program->shaders.items;
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++) {
        bool is_input = i == SIGNATURE_INPUT || (i == SIGNATURE_PATCH && program->kind == KIND_DOMAIN);
        if (i != SIGNATURE_PATCH || shader->signatures.of[i].count)
            add_part(program->arena, container, names[i],
                     write_signature(program->arena, &shader->signatures.of[i], shader->entry, is_input,
                                     program->validator));
    }
}

static void check_root_bindings(Program *program, const RootSignature *signature) {
    const EntryPoint *entry = program->shaders.items[0].entry;
    for (RegisterClass class = REGISTER_T; class < REGISTER_CLASS_COUNT; class++)
        vec_each(binding, &program->tables[class])
            check_root_binding(program->module, signature, entry->stage, (*binding)->resource);
    if (((program->flags & SHADER_FLAG(RESOURCE_HEAP)) && !(signature->flags & ROOT_INDEXES_RESOURCE_HEAP)) ||
        ((program->flags & SHADER_FLAG(SAMPLER_HEAP)) && !(signature->flags & ROOT_INDEXES_SAMPLER_HEAP)))
        report_warning(program->module->diagnostics, signature->location, "root-signature-heap",
                       "the shader indexes a descriptor heap, but the root signature lacks the "
                       "DIRECTLY_INDEXED flag for it");
}

static void add_root_signature_part(Program *program, Container *container) {
    Module *module = program->module;
    const EntryPoint *entry = program->shaders.items[0].entry;
    const char *text = entry->root_signature    ? entry->root_signature
                       : entry->arguments.count ? root_signature_for_kernel(module)
                                                : NULL;
    Bytes blob = module->interface.root_signature_blob;
    RootSignature signature;
    if (text && parse_root_signature(module, text,
                                     entry->root_signature ? entry->root_signature_location : entry->location,
                                     false, &signature)) {
        if (!module->options->skip_validation)
            check_root_bindings(program, &signature);
        blob = write_root_signature(program->arena, &signature);
    }
    if (blob.count && !module->options->strip_root_signature)
        add_part(program->arena, container, "RTS0", blob);
}

static void add_code_parts(Program *program, Container *container) {
    Arena *arena = program->arena;
    DxNamedNodes metadata = describe_program(program, false);
    Bytes bitcode = dx_write_bitcode(&program->dx, &metadata, true);
    if (!program->module->options->strip_reflection) {
        metadata = describe_program(program, true);
        add_program_part(arena, container, "STAT", program->kind, program->model % 10,
                         dx_write_bitcode(&program->dx, &metadata, false));
    }
    if (program->validator >= 105) {
        Digest digest = md5_digest(bitcode.items, bitcode.count);
        Bytes hash = {0};
        bytes_append_u32(arena, &hash, false); // it does not cover the source
        bytes_append(arena, &hash, digest.bytes, sizeof digest.bytes);
        add_part(arena, container, "HASH", hash);
    }
    add_program_part(arena, container, "DXIL", program->kind, program->model % 10, bitcode);
}

static Container assemble_container(Program *program) {
    Container container = {0};
    uint64_t features = feature_bits(program->flags);
    Bytes feature_part = {0};
    bytes_append(program->arena, &feature_part, &features, sizeof features);
    add_part(program->arena, &container, "SFI0", feature_part);
    if (program->is_library) {
        add_part(program->arena, &container, "RDAT", write_runtime_data(program));
    } else {
        add_signature_parts(program, &container);
        add_part(program->arena, &container, "PSV0", write_pipeline_state(program));
        add_root_signature_part(program, &container);
    }
    add_code_parts(program, &container);
    return container;
}

// Prints the module as LLVM reads it back.
static void disassemble(Module *module, const Container *container, Bytes *output) {
    const char *bitcode = NULL;
    size_t size = 0;
    char *text = NULL;
    program_bitcode(find_part(container, "DXIL"), &bitcode, &size);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef llvm = llvm_read_dxil(context, bitcode, size, "", &text);
    if (llvm)
        bytes_append_text(module->arena, output, text = LLVMPrintModuleToString(llvm));
    else
        report_fault(module->diagnostics, "the DXIL cannot be read back: %s", text);
    LLVMDisposeMessage(text);
    LLVMContextDispose(context);
}

static void write_root_signature_only(Module *module, Bytes *output) {
    RootSignature signature;
    Container container = {0};
    if (!parse_root_signature(module, module->interface.root_signature,
                              (Location){.file = module->options->input}, false, &signature))
        return;
    add_part(module->arena, &container, "RTS0", write_root_signature(module->arena, &signature));
    *output = write_container(module->arena, &container);
}

static void write_dxil(Module *module, Bytes *output) {
    const Interface *interface = &module->interface;
    if (interface->root_signature) {
        write_root_signature_only(module, output);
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
    if (module->options->assembly)
        disassemble(module, &container, output);
    else
        *output = write_container(module->arena, &container);
    report_pass_time(module, "write DXIL", start);
}

const Target dxil_target = {.traits = {.lacks_exact_fma = true, .needs_one_entry = true},
                            .write = write_dxil};
