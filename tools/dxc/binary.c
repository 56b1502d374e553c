#include "tools/dxc/binary.h"

#include "formats/dxil/disassemble.h"
#include "formats/dxil/program_database.h"
#include "formats/dxil/root_signature.h"
#include "formats/spirv/disassemble.h"
#include "tools/compile/outputs.h"

static const char *edit_parts(Arena *arena, const Options *options, Container *container) {
    const struct {
        bool is_asked;
        const char *name;
    } stripped[] = {{options->strip_debug, "ILDB"},
                    {options->strip_reflection, "STAT"},
                    {options->strip_root_signature, "RTS0"},
                    {options->strip_private_data, "PRIV"}};
    for (size_t i = 0; i < COUNT_OF(stripped); i++)
        if (stripped[i].is_asked)
            remove_part(container, stripped[i].name);
    if (options->private_data.items)
        replace_part(arena, container, "PRIV", options->private_data);
    if (!options->given_root_signature.count)
        return NULL;
    replace_part(arena, container, "RTS0", options->given_root_signature);
    return problem_with_root_part(arena, container);
}

// As in dxc, an unsigned container stays so.
static const char *edit_container(Arena *arena, const Options *options, Bytes *binary) {
    Container container = {0};
    if (!(options->strip_debug || options->strip_reflection || options->strip_root_signature ||
          options->strip_private_data || options->private_data.items || options->given_root_signature.count))
        return NULL;
    if (!is_container(binary->items, binary->count))
        return "only a DXIL container has parts to change";
    const char *problem = read_container(arena, binary->items, binary->count, &container);
    if (problem || (problem = edit_parts(arena, options, &container)))
        return problem;
    bool was_signed = is_signed_container(binary->items, binary->count);
    *binary = write_container(arena, &container);
    if (!was_signed)
        remove_signature(binary->items);
    return NULL;
}

static const char *list_binary(Arena *arena, Bytes binary, Bytes *listing) {
    const char *spirv = is_container(binary.items, binary.count)
                            ? NULL
                            : spirv_disassemble(arena, binary.items, binary.count);
    if (!spirv)
        return disassemble_dxil(arena, binary.items, binary.count, listing);
    bytes_append_text(arena, listing, spirv);
    return NULL;
}

Status work_on_binary(Compilation *compilation, Request *request) {
    Arena *arena = &compilation->arena;
    const char *input = request->options.input, *problem = NULL;
    Bytes binary, listing = {0};
    Status status = read_given_parts(arena, request);
    if (status != STATUS_DONE || !read_input(arena, input, &binary))
        return status != STATUS_DONE ? status : STATUS_BAD_INPUT;
    if (is_program_database(binary) && !read_program_database(arena, binary, &binary, &(Digest){0}))
        problem = "the PDB file is damaged";
    if (!problem)
        problem = edit_container(arena, &request->options, &binary);
    if (!names_an_output(request))
        request->outputs.listing = "-";
    blame_crashes_on(input);
    if (!problem && request->outputs.listing)
        problem = list_binary(arena, binary, &listing);
    blame_crashes_on(NULL);
    return problem ? fail(STATUS_BAD_INPUT, "%s: %s", input, problem)
                   : write_from_binary(compilation, request, binary, listing);
}
