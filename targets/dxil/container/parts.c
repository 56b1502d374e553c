// Gathers the parts of the container, and the outputs that go beside it.
//
// write_root_signature
//     before:  "CBV(b0)"
//     after:   a container with an RTS0 part
//
// write_container
//     before:  the Program
//     after:   a signed container with the parts SFI0, ISG1, OSG1, PSV0, DXIL and so on
//
// disassemble_dxil
//     before:  that container
//     after:   %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
#include "formats/dxil/disassemble.h"
#include "formats/dxil/program_database.h"
#include "targets/dxil/container/root_bindings.h"
#include "targets/dxil/passes.h"
#include "targets/dxil/program.h"

#include <string.h>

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
        report_lenient_warning(program->module->diagnostics, signature->location, "root-signature-heap",
                               "the shader indexes a descriptor heap, but the root signature lacks the "
                               "DIRECTLY_INDEXED flag for it");
}

static Bytes root_signature_container(Arena *arena, Bytes blob) {
    Container container = {0};
    add_part(arena, &container, "RTS0", blob);
    return write_container(arena, &container);
}

static void write_root_signature_only(Module *module) {
    RootSignature signature;
    if (module->interface.root_signature &&
        read_root_signature(module, module->interface.root_signature,
                            (Location){.file = module->options->input}, false, &signature))
        module->root_signature_output =
            root_signature_container(module->arena, write_root_signature(module->arena, &signature));
    module->output = module->root_signature_output;
}

const Pass write_root_signature_pass = {"write_root_signature", write_root_signature_only};

static void check_serialized_signature(Program *program, Bytes blob) {
    Module *module = program->module;
    RootSignature signature;
    if (module->options->skip_validation)
        return;
    const char *problem = read_serialized_signature(program->arena, blob, &signature)
                              ? problem_with_signature(program->arena, &signature)
                              : "something is damaged, or of a version after 1.1";
    signature.location = (Location){.file = module->options->input};
    if (problem)
        report_error(module->diagnostics, signature.location, "in the root signature, %s", problem);
    else
        check_root_bindings(program, &signature);
}

static void add_root_signature_part(Program *program, Container *container) {
    Module *module = program->module;
    const EntryPoint *entry = program->shaders.items[0].entry;
    const char *text = entry->root_signature    ? entry->root_signature
                       : entry->arguments.count ? root_signature_for_kernel(module, entry)
                                                : NULL;
    Bytes blob =
        entry->root_signature_blob.count ? entry->root_signature_blob : module->interface.root_signature_blob;
    RootSignature signature;
    if (module->options->given_root_signature.count) {
        blob = module->options->given_root_signature;
        text = NULL;
    }
    if (!text && blob.count)
        check_serialized_signature(program, blob);
    if (text && read_root_signature(module, text,
                                    entry->root_signature ? entry->root_signature_location : entry->location,
                                    false, &signature)) {
        if (!module->options->skip_validation)
            check_root_bindings(program, &signature);
        blob = write_root_signature(program->arena, &signature);
    }
    if (blob.count)
        module->root_signature_output = root_signature_container(program->arena, blob);
    if (blob.count && !module->options->strip_root_signature)
        add_part(program->arena, container, "RTS0", blob);
}

// A folder, or no name at all, leaves the name to the hash.
static const char *debug_name_of(Program *program, Digest digest) {
    const char *given = program->module->options->debug_file;
    if (given && *given && !strchr("/\\", given[strlen(given) - 1]))
        return given;
    Bytes name = {0};
    for (size_t i = 0; i < DIGEST_SIZE; i++)
        bytes_printf(program->arena, &name, "%02x", digest.bytes[i]);
    bytes_append_text(program->arena, &name, ".pdb");
    return name.items;
}

static void add_debug_name_part(Arena *arena, Container *container, const char *name) {
    const uint16_t flags_and_length[] = {0, (uint16_t)strlen(name)};
    Bytes part = {0};
    bytes_append(arena, &part, flags_and_length, sizeof flags_and_length);
    bytes_append_text(arena, &part, name);
    bytes_append_zeros(arena, &part, align_up(part.count + 1, sizeof(uint32_t)) - part.count);
    add_part(arena, container, "ILDN", part);
}

static Bytes hash_part(Program *program, Digest digest) {
    Bytes part = {0};
    bytes_append_u32(program->arena, &part,
                     program->module->options->hashes_source && program->module->options->debug_info);
    bytes_append(program->arena, &part, digest.bytes, sizeof digest.bytes);
    return part;
}

// What IDxcVersionInfo tells: the version of dxc that Kiln stands for, no flags or commits, and two names.
static void add_version_part(Arena *arena, Container *container) {
    static const char NAMES[] = "kiln-" KILN_VERSION "\0kiln-" KILN_VERSION;
    Bytes part = {0};
    APPEND_WORDS(arena, &part, DXC_MAJOR | DXC_MINOR << 16, 0, 0, sizeof NAMES);
    bytes_append(arena, &part, NAMES, sizeof NAMES);
    bytes_append_zeros(arena, &part, align_up(part.count, sizeof(uint32_t)) - part.count);
    add_part(arena, container, "VERS", part);
}

static void add_module_part(Program *program, Container *container, const char *name, Bytes bitcode) {
    add_program_part(program->arena, container, name, program->kind, program->model % 10, bitcode);
}

// As with dxc, the debug module stays in the output unless it is stripped or has a file of its own.
static void add_debug_parts(Program *program, Container *container, Bytes bitcode, Digest digest) {
    Module *module = program->module;
    const Options *options = module->options;
    Container debug = {0};
    module->debug_name = debug_name_of(program, digest);
    add_module_part(program, &debug, "ILDB", bitcode);
    if (!options->strip_debug &&
        (options->embed_debug || !(options->debug_file || options->keeps_pdb_as_private_data)))
        vec_push(program->arena, container, vec_last(&debug));
    add_debug_name_part(program->arena, &debug, module->debug_name);
    vec_push(program->arena, container, vec_last(&debug));
    add_part(program->arena, &debug, "HASH", module->hash_output);
    add_version_part(program->arena, &debug);
    module->debug_output =
        write_program_database(program->arena, write_container(program->arena, &debug), digest);
}

static void add_code_parts(Program *program, Container *container) {
    Module *module = program->module;
    const Options *options = module->options;
    DxNamedNodes stripped = describe_program(program, false), named = describe_program(program, true);
    Bytes bitcode = dx_write_bitcode(&program->dx, &stripped, true), hashed = bitcode, debug_bitcode = {0};
    add_module_part(program, container, "STAT", dx_write_bitcode(&program->dx, &named, false));
    module->reflection_output = write_container(program->arena, container);
    container->count -= options->strip_reflection;
    if (options->debug_info) {
        add_debug_info(program, &named);
        debug_bitcode = dx_write_bitcode(&program->dx, &named, true);
        hashed = options->hashes_source ? debug_bitcode : bitcode;
    }
    Digest digest = md5_digest(hashed.items, hashed.count);
    module->hash_output = hash_part(program, digest);
    if (options->debug_info)
        add_debug_parts(program, container, debug_bitcode, digest);
    if (program->validator >= 105)
        add_part(program->arena, container, "HASH", module->hash_output);
    add_module_part(program, container, "DXIL", bitcode);
}

static void add_private_part(Module *module, Container *container) {
    const Options *options = module->options;
    Bytes content = options->keeps_pdb_as_private_data ? module->debug_output : options->private_data;
    if (content.items && !options->strip_private_data)
        add_part(module->arena, container, "PRIV", content);
}

// A library's shaders keep theirs for the linker.
static void serialize_root_signatures(Module *module) {
    RootSignature signature;
    vec_each(entry, &module->interface.entries)
        if (entry->root_signature && stage_has(entry->stage, OWN_PROFILE) &&
            read_root_signature(module, entry->root_signature, entry->root_signature_location, false,
                                &signature))
            entry->root_signature_blob = write_root_signature(module->arena, &signature);
}

static Container assemble_container(Program *program) {
    Container container = {0};
    uint64_t features = feature_bits(program->flags);
    Bytes feature_part = {0};
    bytes_append(program->arena, &feature_part, &features, sizeof features);
    add_part(program->arena, &container, "SFI0", feature_part);
    if (program->is_library) {
        serialize_root_signatures(program->module);
        if (program->module->options->given_root_signature.count)
            report_error(program->module->diagnostics, (Location){.file = program->module->options->input},
                         "a library has no root signature to set; its subobjects hold them");
        add_part(program->arena, &container, "RDAT", write_runtime_data(program));
    } else {
        add_signature_parts(program, &container);
        add_part(program->arena, &container, "PSV0", write_pipeline_state(program));
        add_root_signature_part(program, &container);
    }
    add_code_parts(program, &container);
    add_private_part(program->module, &container);
    return container;
}

static void write_program(Module *module) {
    Program *program = module->target_state;
    if (1U << program->kind & IN_RASTER)
        find_dependencies(program, program->shaders.items);
    Container container = assemble_container(program);
    module->output = write_container(module->arena, &container);
}

const Pass write_container_pass = {"write_container", write_program, .is_chained = true};

static void list_program(Module *module) {
    Bytes binary = module->output;
    module->output = (Bytes){0};
    const char *problem = disassemble_dxil(module->arena, binary.items, binary.count, &module->output);
    if (problem)
        report_fault(module->diagnostics, "%s", problem);
}

const Pass disassemble_dxil_pass = {"disassemble_dxil", list_program, .is_chained = true};
