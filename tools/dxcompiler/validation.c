#include "tools/dxcompiler/validation.h"

#include "driver/option_table.h"
#include "formats/dxil/root_signature.h"
#include "formats/dxil/runtime_data.h"
#include "frontends/dxil/frontend.h"
#include "frontends/dxil/module_rules.h"
#include "targets/dxil/program.h"
#include "tools/dxcompiler/reflected_resources.h"

#include <string.h>

static const char NAME[] = "DXIL";

static HRESULT refuse(Compilation *compilation, HRESULT status, const char *problem) {
    report_error(&compilation->diagnostics, (Location){.file = NAME}, "%s", problem);
    return status;
}

static bool has_its_hash(const Container *container) {
    const ContainerPart *code = find_part(container, "DXIL"), *hash = find_part(container, "HASH");
    const char *bitcode = NULL;
    size_t size = 0;
    return code && hash && hash->size == sizeof(uint32_t) + DIGEST_SIZE &&
           program_bitcode(code, &bitcode, &size) &&
           memcmp(md5_digest(bitcode, size).bytes, hash->data + sizeof(uint32_t), DIGEST_SIZE) == 0;
}

// A tool that edits parts leaves a stale digest. Damaged bitcode could crash LLVM, so its own hash must then
// hold.
static const char *open_parts(Arena *arena, Bytes *bytes, Container *container) {
    if (!is_container(bytes->items, bytes->count) || bytes->count < CONTAINER_HEADER_SIZE)
        return "this is no container";
    const char *complaint = read_container(arena, bytes->items, bytes->count, container);
    if (!complaint)
        return NULL;
    *container = (Container){0};
    bytes->items = arena_copy(arena, bytes->items, bytes->count);
    remove_signature(bytes->items);
    const char *problem = read_container(arena, bytes->items, bytes->count, container);
    return problem ? problem : has_its_hash(container) || !find_part(container, "DXIL") ? NULL : complaint;
}

static const char *problem_with_parts(Arena *arena, const Container *container, bool is_library) {
    const char *needed = is_library ? "DXIL RDAT" : "DXIL PSV0 ISG1 OSG1",
               *others = is_library ? "SFI0 STAT ILDB ILDN HASH PRIV VERS SRCI PDBI"
                                    : "SFI0 STAT ILDB ILDN HASH PRIV SRCI PDBI PSG1 RTS0";
    vec_each(part, container) {
        if (strlen(part->name) != 4 || strchr(part->name, ' ') ||
            !(strstr(needed, part->name) || strstr(others, part->name)))
            return arena_printf(arena, "a %s's container has no place for a part '%s'",
                                is_library ? "library" : "shader", part->name);
        if (find_part(container, part->name) != part)
            return arena_printf(arena, "the container has two parts '%s'", part->name);
    }
    for (const char *name = needed; *name; name += name[4] ? 5 : 4)
        if (!find_part(container, arena_strndup(arena, name, 4)))
            return arena_printf(arena, "the container lacks its part '%.4s'", name);
    return NULL;
}

static bool has_its_features(const DxilReader *reader, const ContainerPart *part) {
    uint64_t given = 0, known = feature_bits(~SHADER_FLAG(NATIVE_16_BITS)) | feature_bits(UINT64_MAX);
    if (part && part->size == sizeof given)
        memcpy(&given, part->data, sizeof given);
    known &= ~feature_bits(SHADER_FLAG(DERIVATIVES) | SHADER_FLAG(NEEDS_GROUP)); // only RDAT has these
    return (given & known) == (feature_bits(reader->flags) & known);
}

static const char *differing_signature(const DxilReader *reader, const Container *container) {
    static const char *const names[SIGNATURE_COUNT] = {"ISG1", "OSG1", "PSG1"};
    Module *module = reader->module;
    Signatures signatures = recorded_signatures(reader);
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++) {
        bool is_input =
            i == SIGNATURE_INPUT || (i == SIGNATURE_PATCH && reader->entry->stage == STAGE_DOMAIN);
        const ContainerPart *part = find_part(container, names[i]);
        if (part ? !bytes_equal(part_content(part),
                                write_signature(module->arena, &signatures.of[i], reader->entry, is_input,
                                                module->interface.validator_version))
                 : signatures.of[i].count)
            return names[i];
    }
    return NULL;
}

static bool has_its_bindings(Module *module, const ContainerPart *state) {
    StateBindings bindings = {0};
    uint32_t next = 0;
    if (!read_state_bindings(module->arena, state, &bindings) ||
        bindings.count != module->interface.resources.count)
        return false;
    for (size_t i = 0; i < COUNT_OF(part_order); i++) {
        vec_each(resource, &module->interface.resources) {
            if (resource_register_class(resource) != part_order[i])
                continue;
            const RootRange *range = &bindings.items[next++].range;
            if (range->register_class != part_order[i] || range->space != resource->register_space ||
                range->first_register != resource->register_number ||
                range->count != register_count(resource))
                return false;
        }
    }
    return true;
}

static bool has_its_functions(Module *module, const ContainerPart *data) {
    FunctionRecord record;
    uint32_t listed = 0, defined = 0;
    for (; runtime_record(data, FUNCTIONS, listed, &record, sizeof record); listed++) {
        const char *name = runtime_string(data, record.name);
        if (!name || !LLVMGetNamedFunction(module->llvm, name))
            return false;
    }
    each_function(function, module->llvm)
        defined += !LLVMIsDeclaration(function);
    return listed == defined &&
           runtime_word(runtime_section(data, RESOURCES), 0) == module->interface.resources.count;
}

// The first of the parts that repeat what the module says, and say something else; or NULL.
static const char *differing_part(const DxilReader *reader, const Container *container) {
    Module *module = reader->module;
    ShaderKind kind = reader->entry ? shader_kind(reader->entry->stage) : KIND_LIBRARY;
    if (program_version_of(find_part(container, "DXIL")) !=
        program_version(kind, module->interface.shader_model % 10))
        return "DXIL";
    if (!reader->entry)
        return has_its_functions(module, find_part(container, "RDAT")) ? NULL : "RDAT";
    if (!has_its_features(reader, find_part(container, "SFI0")))
        return "SFI0";
    if (!has_its_bindings(module, find_part(container, "PSV0")))
        return "PSV0";
    return differing_signature(reader, container);
}

// `container` is NULL for bare bitcode.
static HRESULT check_module(Compilation *compilation, const ContainerPart *code, const Container *container) {
    Arena *arena = &compilation->arena;
    Request request = default_request(IN_LIBRARY);
    Module module = {arena, &compilation->sources, &compilation->diagnostics, &request.options};
    request.options.input = NAME;
    module_open(&module);
    DxilReader reader = read_dxil_interface(&module, code);
    if (!reader.has_failed)
        check_dxil_module(&reader);
    HRESULT status = reader.has_failed ? VERIFICATION_FAILED : S_OK;
    const char *problem =
        status == S_OK && container ? problem_with_parts(arena, container, !reader.entry) : NULL;
    if (status == S_OK && container && !problem && (problem = differing_part(&reader, container)))
        problem = arena_printf(arena, "the part '%s' does not match the module", problem);
    module_close(&module);
    return problem ? refuse(compilation, MALFORMED_CONTAINER, problem) : status;
}

// The rules that Kiln holds its own output to are those of the DXIL target. Code that Kiln cannot bring there
// has had the other checks.
static HRESULT check_as_input(Compilation *compilation, Bytes input) {
    Request *request = arena_new(&compilation->arena, Request);
    *request = default_request(IN_DXC);
    request->options.input = NAME;
    request->options.language = "dxil";
    request->options.opt_level = OPT_NONE;
    request->options.hide_warnings = true;
    Status status = compile(compilation, &request->options, input.items, input.count);
    bool is_judged = status != STATUS_FAULT && !compilation->module.is_beyond_reader;
    module_close(&compilation->module);
    if (status != STATUS_DONE && is_judged)
        return VERIFICATION_FAILED;
    compilation->diagnostics.text = (Bytes){0};
    return S_OK;
}

HRESULT validate_root_signature(Compilation *compilation, Bytes bytes) {
    Container container = {0};
    const char *problem = open_parts(&compilation->arena, &bytes, &container);
    if (problem)
        return refuse(compilation, VERIFICATION_FAILED, problem);
    bool lacks_part =
        !find_part(&container, "RTS0") || (find_part(&container, "DXIL") && !find_part(&container, "PSV0"));
    problem = problem_with_root_part(&compilation->arena, &container);
    return problem ? refuse(compilation, lacks_part ? MISSING_PART : INCORRECT_ROOT_SIGNATURE, problem)
                   : S_OK;
}

HRESULT validate_container(Compilation *compilation, Bytes bytes) {
    Container container = {0};
    const char *problem = open_parts(&compilation->arena, &bytes, &container);
    if (problem)
        return refuse(compilation, INVALID_CONTAINER, problem);
    if (!find_part(&container, "DXIL"))
        return refuse(compilation, MISSING_DXIL, "the container has no DXIL part");
    HRESULT status = check_module(compilation, find_part(&container, "DXIL"), &container);
    if (status == S_OK && find_part(&container, "RTS0") &&
        (problem = problem_with_root_part(&compilation->arena, &container)))
        return refuse(compilation, MALFORMED_CONTAINER, problem);
    remove_part(&container, "STAT"); // which no runtime reads
    return status == S_OK ? check_as_input(compilation, write_container(&compilation->arena, &container))
                          : status;
}

HRESULT validate_bitcode(Compilation *compilation, Bytes bitcode) {
    Container wrapped = {0};
    if (is_container(bitcode.items, bitcode.count))
        return E_INVALIDARG;
    add_program_part(&compilation->arena, &wrapped, "DXIL", KIND_LIBRARY, 0, bitcode);
    HRESULT status = check_module(compilation, wrapped.items, NULL);
    return status == S_OK ? check_as_input(compilation, bitcode) : status;
}
