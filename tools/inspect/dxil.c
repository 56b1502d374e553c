// Reads a DXIL container or bare DXIL bitcode, with the steps of the front end that need no upgrade.
#include "formats/dxil/bitcode_shim.h"
#include "formats/dxil/container.h"
#include "ir/normalize/reader.h"
#include "tools/inspect/inspection.h"

#include <string.h>

static const char DAMAGED[] = "the DXIL bitcode is corrupt";

static LLVMModuleRef read_part(Module *module, const ContainerPart *part, bool is_bare) {
    const char *bitcode = part ? part->data : NULL;
    size_t size = part ? part->size : 0;
    char *error = NULL;
    if (!part || (!is_bare && !program_bitcode(part, &bitcode, &size)))
        return NULL;
    LLVMModuleRef llvm = llvm_read_dxil(module->context, bitcode, size, SHARED_DATA_LAYOUT, &error);
    LLVMDisposeMessage(error);
    return llvm;
}

static uint32_t count_instructions(LLVMValueRef function) {
    uint32_t count = 0;
    if (function && LLVMIsAFunction(function))
        each_instruction_in(instruction, function)
            count++;
    return count;
}

static void add_element(Module *module, json_t *entry, const SignatureElement *element) {
    static const char *const LISTS[] = {"inputs", "outputs", "patch_constants", "primitive_outputs"};
    json_t *row = add_row(entry, LISTS[element->direction]);
    const char *type =
        data_type_name(module->arena, data_vector(module->arena, element->scalar, element->columns));
    put_text(row, "semantic", element->semantic);
    put_number(row, "index", element->semantic_index);
    put_text(row, "type",
             element->rows > 1 ? arena_printf(module->arena, "%s[%u]", type, element->rows) : type);
    put_number(row, "register", element->packed_row);
    put_number(row, "component", element->packed_row == UNSET ? UNSET : element->packed_column);
}

static void add_shader(DxilReader *reader, json_t *facts) {
    read_dxil_entry(reader);
    if (reader->has_failed)
        return;
    const EntryPoint *shader = reader->entry;
    json_t *entry = add_row(facts, "entry_points");
    put_text(entry, "name", shader->name);
    put_text(entry, "stage", stage_name(shader->stage));
    put_triple(entry, "group_size", shader->group_size);
    put_number(entry, "instructions",
               count_instructions(shader->function) + count_instructions(shader->patch_function));
    vec_each(element, &shader->elements)
        add_element(reader->module, entry, element);
}

static void add_library_entries(Module *module, json_t *facts) {
    ValueVec nodes = named_nodes(module, module->llvm, "dx.entryPoints");
    vec_each(node, &nodes) {
        ValueVec fields = node_items(module, *node), tags = node_items(module, item_at(fields, ENTRY_TAGS));
        if (!item_at(fields, ENTRY_FUNCTION))
            continue;
        Stage stage = stage_of_kind(number_of_node(tagged_node(tags, ENTRY_TAG_KIND)));
        ValueVec size = node_items(module, tagged_node(tags, ENTRY_TAG_GROUP_SIZE));
        const char *symbol = text_of_node(module, item_at(fields, ENTRY_NAME)),
                   *name = symbol + strspn(symbol, "\1?");
        json_t *entry = add_row(facts, "entry_points");
        put_text(entry, "name", arena_strndup(module->arena, name, strcspn(name, "@")));
        put_text(entry, "stage", stage_name(stage));
        put_triple(entry, "group_size",
                   (uint32_t[]){number_at(size, 0), number_at(size, 1), number_at(size, 2)});
        put_number(entry, "instructions", count_instructions(item_at(fields, ENTRY_FUNCTION)));
    }
}

static void add_binding(Module *module, json_t *facts, const Resource *resource) {
    json_t *row = add_row(facts, "bindings");
    put_text(row, "name", resource->name);
    put_text(row, "kind", resource_type_name(module->arena, resource));
    put_text(row, "type", resource->type ? data_type_name(module->arena, resource->type) : NULL);
    put_text(row, "register",
             arena_printf(module->arena, "%c%u", "tubs"[resource_register_class(resource)],
                          resource->register_number));
    put_number(row, "space", resource->register_space);
    put_number(row, "count",
               resource->array_length == UNBOUNDED ? 0
               : resource->array_length            ? resource->array_length
                                                   : 1);
}

static const char *embedded_source(Module *module, LLVMModuleRef llvm, const char *file) {
    ValueVec sources = named_nodes(module, llvm, "dx.source.contents");
    vec_each(source, &sources)
        if (strcmp(text_of_node(module, item_at(node_items(module, *source), 0)), file) == 0)
            return text_of_node(module, item_at(node_items(module, *source), 1));
    return NULL;
}

// The listing's lines that have a location match the instructions that have one, in order.
static void disassemble(Inspection *inspection, Module *module, LLVMModuleRef llvm) {
    ValueVec located = {0};
    each_function(function, llvm)
        each_instruction_in(instruction, function)
            if (LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(module->context, "dbg", strlen("dbg"))))
                vec_push(module->arena, &located, instruction);
    char *listing = LLVMPrintModuleToString(llvm);
    const char *file = "", *source = NULL;
    uint32_t next = 0, last_line = 0;
    for (char *rest = listing; rest && *rest;) {
        const char *text = strsep(&rest, "\n");
        LLVMValueRef instruction = *text == ' ' && strstr(text, ", !dbg !") ? item_at(located, next++) : NULL;
        unsigned line = instruction ? LLVMGetDebugLocLine(instruction) : 0, length = 0;
        if (line && line != last_line) {
            const char *name = LLVMGetDebugLocFilename(instruction, &length);
            if (strlen(file) != length || strncmp(file, name, length) != 0)
                source = embedded_source(module, llvm, file = arena_strndup(module->arena, name, length));
            append_source_line(inspection, file, last_line = line, source);
        }
        bytes_printf(module->arena, &inspection->code, "%s\n", text);
    }
    LLVMDisposeMessage(listing);
}

static const char *describe_program(DxilReader *reader, json_t *facts) {
    Module *module = reader->module;
    ValueVec model = node_items(module, item_at(named_nodes(module, module->llvm, "dx.shaderModel"), 0));
    ValueVec validator = node_items(module, item_at(named_nodes(module, module->llvm, "dx.valver"), 0));
    const char *prefix = text_of_node(module, item_at(model, 0));
    if (!*prefix)
        return "the file is LLVM bitcode, but not DXIL";
    put_text(facts, "profile",
             arena_printf(module->arena, "%s_%u_%u", prefix, number_at(model, 1), number_at(model, 2)));
    put_text(facts, "validator_version",
             arena_printf(module->arena, "%u.%u", number_at(validator, 0), number_at(validator, 1)));
    uint32_t total = 0;
    each_function(function, module->llvm)
        total += count_instructions(function);
    put_number(facts, "instructions", total);
    if (strcmp(prefix, stage_name(STAGE_LIBRARY)) == 0)
        add_library_entries(module, facts);
    else
        add_shader(reader, facts);
    if (!reader->has_failed)
        read_dxil_resources(reader);
    vec_each(resource, &module->interface.resources)
        if (resource_is_bound(resource))
            add_binding(module, facts, resource);
    if (!reader->has_failed)
        return NULL;
    const char *message = strstr(module->diagnostics->text.items, "error: ") + strlen("error: ");
    return arena_strndup(module->arena, message, strcspn(message, "\n"));
}

static const char *read_programs(Inspection *inspection, Module *module, const Container *container,
                                 bool is_bare) {
    DxilReader reader = {.module = module, .file = {.file = inspection->path}};
    // What is listed is read first, so that its types keep their names.
    LLVMModuleRef with_lines =
        inspection->wants_code ? read_part(module, find_part(container, "ILDB"), false) : NULL;
    LLVMModuleRef llvm = read_part(module, find_part(container, "DXIL"), is_bare);
    if (!llvm)
        return DAMAGED;
    module_adopt(module, llvm);
    if (inspection->wants_code)
        disassemble(inspection, module, with_lines ? with_lines : llvm);
    LLVMDisposeModule(with_lines);
    reader.reflection = read_part(module, find_part(container, "STAT"), false);
    const char *problem = describe_program(&reader, inspection->facts);
    LLVMDisposeModule(reader.reflection);
    return problem;
}

const char *inspect_dxil(Inspection *inspection) {
    Arena *arena = inspection->arena;
    Bytes content = inspection->content;
    Container container = {0};
    bool is_bare = !is_container(content.items, content.count);
    const char *problem = is_bare ? NULL : read_container(arena, content.items, content.count, &container);
    if (problem)
        return problem;
    if (is_bare)
        add_part(arena, &container, "DXIL", content);
    vec_each(part, &container) {
        json_t *row = add_row(inspection->facts, "parts");
        put_text(row, "name", part->name);
        put_number(row, "size", part->size);
    }
    if (find_part(&container, "SHEX") || find_part(&container, "SHDR"))
        return "this is bytecode of shader model 5 or earlier, not DXIL";
    if (!find_part(&container, "DXIL")) // a root signature, or reflection alone
        return NULL;
    Diagnostics diagnostics = {.arena = arena, .sources = inspection->sources};
    Module module = {arena, inspection->sources, &diagnostics, &(Options){.input = inspection->path},
                     &(TargetTraits){0}};
    module_open(&module);
    problem = read_programs(inspection, &module, &container, is_bare);
    module_close(&module);
    return problem;
}
