#include "tools/compile/container_files.h"

#include "driver/given_parts.h"
#include "formats/dxil/root_signature.h"

#include <stdio.h>

Status read_given_parts(Arena *arena, Request *request) {
    const OutputOptions *outputs = &request->outputs;
    Bytes root_signature = {0}, private_data = {0};
    const char *problem = problem_with_part_options(request);
    if (problem)
        return fail(STATUS_BAD_USAGE, "%s", problem);
    if (outputs->extracts_root_signature && !request->options.output)
        return fail(STATUS_BAD_USAGE, "-extractrootsignature needs -Fo");
    if ((outputs->root_signature_source &&
         !read_input(arena, outputs->root_signature_source, &root_signature)) ||
        (outputs->private_source && !read_input(arena, outputs->private_source, &private_data)))
        return STATUS_BAD_INPUT;
    problem = give_parts(arena, request, root_signature, private_data);
    return problem ? fail(STATUS_BAD_INPUT, "%s", problem) : STATUS_DONE;
}

void add_file(Compilation *compilation, Files *files, const char *path, Bytes content, const char *lack) {
    if (path && !content.items)
        report_error(&compilation->diagnostics, (Location){0}, "%s", lack);
    else if (path)
        vec_push(&compilation->arena, files, {path, content});
}

static Container parts_of(Compilation *compilation, const Request *request, Bytes binary) {
    Container container = {0};
    const char *problem = is_container(binary.items, binary.count)
                              ? read_container(&compilation->arena, binary.items, binary.count, &container)
                              : NULL;
    if (problem)
        report_error(&compilation->diagnostics, (Location){.file = request->options.input}, "%s", problem);
    return container;
}

static Bytes container_of_one(Arena *arena, const Container *container, const char *name) {
    const ContainerPart *part = find_part(container, name);
    return part ? write_container(arena, &(Container){(ContainerPart *)part, 1}) : (Bytes){0};
}

static void verify_root_signature(Compilation *compilation, const char *path, Container container) {
    Arena *arena = &compilation->arena;
    Bytes file, signature;
    if (!read_input(arena, path, &file)) {
        compilation->diagnostics.error_count++;
        return;
    }
    const char *problem = find_part(&container, "DXIL") ? root_signature_in(arena, file, &signature)
                                                        : "there is no DXIL shader to verify it with";
    if (!problem) {
        replace_part(arena, &container, "RTS0", signature);
        problem = problem_with_root_part(arena, &container);
    }
    if (problem)
        report_error(&compilation->diagnostics, (Location){.file = path}, "%s", problem);
    else
        puts("root signature verification succeeded.");
}

Bytes take_parts(Compilation *compilation, const Request *request, Bytes binary, Files *files) {
    const OutputOptions *outputs = &request->outputs;
    if (!outputs->private_data && !outputs->extracts_root_signature && !outputs->root_signature_to_verify)
        return binary;
    Container container = parts_of(compilation, request, binary);
    add_file(compilation, files, outputs->private_data, part_content(find_part(&container, "PRIV")),
             "-getprivate needs a DXIL container with private data");
    if (outputs->extracts_root_signature &&
        !(binary = container_of_one(&compilation->arena, &container, "RTS0")).count)
        report_error(&compilation->diagnostics, (Location){0},
                     "-extractrootsignature needs a DXIL container with a root signature");
    if (outputs->root_signature_to_verify)
        verify_root_signature(compilation, outputs->root_signature_to_verify, container);
    return binary;
}

void take_side_outputs(Compilation *compilation, const Request *request, Bytes binary, Files *files) {
    const OutputOptions *outputs = &request->outputs;
    Container container = parts_of(compilation, request, binary);
    add_file(compilation, files, request->options.debug_file, part_content(find_part(&container, "ILDB")),
             "-Fd needs a container with debug information");
    add_file(compilation, files, outputs->hash, part_content(find_part(&container, "HASH")),
             "-Fsh needs a container with a hash");
    add_file(compilation, files, outputs->root_signature,
             container_of_one(&compilation->arena, &container, "RTS0"),
             "-Frs needs a container with a root signature");
    add_file(compilation, files, outputs->reflection_part,
             container_of_one(&compilation->arena, &container, "STAT"),
             "-Fre needs a container with reflection");
    if (outputs->reflection || outputs->reflection_header)
        report_error(&compilation->diagnostics, (Location){0},
                     "--reflect needs a compilation; leave out -dumpbin");
}
