#include "tools/build/names.h"

#include "support/files.h"
#include "tools/build/hash_shim.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// File systems take 255 bytes, and an extension and a temporary file's suffix are still to come.
enum { LONGEST_NAME = 200, DIGEST_DIGITS = 16 };

// Without the parts that would lead out of the output folder. In ShaderMake's names, ".." undoes a folder.
static const char *inner_path(Arena *arena, const char *path, bool is_shadermake) {
    StringVec parts = {0};
    for (char *rest = path_with_slashes(arena, path); rest;) {
        const char *part = strsep(&rest, "/");
        if (strcmp(part, "..") == 0)
            parts.count -= is_shadermake && parts.count;
        else if (*part && strcmp(part, ".") != 0)
            vec_push(arena, &parts, part);
    }
    Bytes inner = {0};
    vec_each(part, &parts) {
        bytes_append_text(arena, &inner, inner.count ? "/" : "");
        bytes_append_text(arena, &inner, *part);
    }
    return inner.items ? inner.items : "";
}

static void append_part(Arena *arena, Bytes *name, const char *part) {
    if (!part)
        return;
    bytes_append_text(arena, name, ".");
    for (const char *at = part + strspn(part, "-"); *at; at++)
        if (isalnum((unsigned char)*at) || strchr("_=+-.", *at))
            bytes_append(arena, name, at, 1);
        else if (*at == ' ')
            bytes_append_text(arena, name, "_");
        else
            bytes_printf(arena, name, "%%%02X", (unsigned char)*at);
}

static const char *kiln_stem(Arena *arena, const Permutation *permutation, const char *base) {
    Bytes name = {0};
    bytes_append_text(arena, &name, base);
    bytes_append_text(arena, &name, permutation->suffix ? permutation->suffix : "");
    append_part(arena, &name, permutation->entry);
    append_part(arena, &name, permutation->profile);
    vec_each(define, &permutation->defines)
        append_part(arena, &name, *define);
    vec_each(variation, &permutation->variations)
        append_part(arena, &name, *variation);
    const char *file = path_file_name(name.items);
    if (strlen(file) <= LONGEST_NAME)
        return name.items;
    return arena_printf(arena, "%.*s.%016" PRIx64,
                        (int)(file - name.items) + LONGEST_NAME - DIGEST_DIGITS - 1, name.items,
                        digest_of(file, strlen(file)).low);
}

void name_outputs(Arena *arena, const Plan *plan, Permutation *permutation) {
    const char *base = permutation->source;
    if (permutation->folder || plan->request.build.flattens)
        base = arena_printf(arena, "%s/%s", permutation->folder ? permutation->folder : ".",
                            path_file_name(base));
    base = arena_strndup(arena, base, strlen(base) - strlen(path_extension(base)));
    if (!plan->request.build.shadermake) {
        permutation->stem = inner_path(arena, kiln_stem(arena, permutation, base), false);
        return;
    }
    bool names_entry = permutation->entry && strcmp(permutation->entry, "main") != 0;
    permutation->stem = permutation->blob_stem = inner_path(
        arena,
        arena_printf(arena, "%s%s%s%s", base, names_entry ? "_" : "", names_entry ? permutation->entry : "",
                     permutation->suffix ? permutation->suffix : ""),
        true);
    if (!permutation->defines.count)
        return;
    uint64_t hash = standard_string_hash(joined_words(arena, &permutation->defines));
    permutation->stem =
        arena_printf(arena, "%s_%08" PRIX32, permutation->blob_stem, (uint32_t)(hash ^ hash >> 32));
}

const char *output_file(Arena *arena, const Plan *plan, const TargetRow *target, const char *stem) {
    const char *extension = target->extension;
    if (plan->request.build.shadermake && target->shadermake_extension)
        extension = target->shadermake_extension;
    bool is_listing = plan->request.options.assembly && !target->is_text;
    if (is_listing)
        extension = ".s";
    if (plan->request.build.extension)
        extension = plan->request.build.extension;
    return arena_printf(arena, "%s/%s%s", target->name, stem, extension);
}
