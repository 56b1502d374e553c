#include "driver/given_parts.h"

#include "formats/dxil/container.h"

#include <string.h>

const char *problem_with_part_options(const Request *request) {
    const Options *options = &request->options;
    const OutputOptions *outputs = &request->outputs;
    if ((outputs->private_source != NULL) + options->strip_private_data + options->keeps_pdb_as_private_data >
        1)
        return "-setprivate, -Qpdb_in_private and -Qstrip_priv exclude each other";
    if (options->keeps_pdb_as_private_data && (!options->debug_info || request->dumps_binary))
        return "-Qpdb_in_private needs a compilation with -Zi or -Zs";
    bool changes_parts =
        outputs->root_signature_source || outputs->private_source || options->keeps_pdb_as_private_data;
    return changes_parts && options->target && strcmp(options->target, "dxil") != 0
               ? "only DXIL has a root signature or private data to set"
               : NULL;
}

const char *root_signature_in(Arena *arena, Bytes file, Bytes *signature) {
    Container container = {0};
    const char *problem = is_container(file.items, file.count)
                              ? read_container(arena, file.items, file.count, &container)
                              : "this is no container; -T rootsig_1_1 makes one of a root signature's text";
    *signature = part_content(find_part(&container, "RTS0"));
    return problem || signature->count ? problem : "the container has no root signature";
}

const char *give_parts(Arena *arena, Request *request, Bytes root_signature, Bytes private_data) {
    const char *path = request->outputs.root_signature_source;
    if (request->outputs.private_source)
        request->options.private_data = private_data.count ? private_data : (Bytes){arena_strdup(arena, "")};
    const char *problem =
        path ? root_signature_in(arena, root_signature, &request->options.given_root_signature) : NULL;
    return problem ? arena_printf(arena, "%s: %s", path, problem) : NULL;
}
