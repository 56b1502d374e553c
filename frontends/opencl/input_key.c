#include "frontends/opencl/input_key.h"

#include <string.h>

// Clang's parser expands a macro in `#pragma unroll N`, which preprocessing alone leaves as it is.
static bool may_name_macro_in_pragma(const char *text) {
    static const char PRAGMA[] = "#pragma ", LETTERS[] = "abcdefghijklmnopqrstuvwxyz";
    for (const char *at = text; (at = strstr(at, PRAGMA));) {
        at += strlen(PRAGMA);
        if (strncmp(at, "OPENCL ", strlen("OPENCL ")) == 0)
            continue;
        at += strspn(at, LETTERS);
        at += strspn(at, "0123456789(), ");
        if (*at && *at != '\n')
            return true;
    }
    return false;
}

static bool asks_for_its_place(const char *text) {
    return strstr(text, "__builtin_LINE") || strstr(text, "__builtin_COLUMN") ||
           strstr(text, "__builtin_FILE");
}

bool takes_opencl_shortcut(Module *module, ClangJob job) {
    Arena *arena = module->arena;
    Diagnostics repeated = {.arena = arena, .sources = module->sources}; // compiling gives them again
    InputKey key = {0};
    job.diagnostics = &repeated;
    vec_push(arena, &job.arguments, "-P");
    if (!clang_preprocess(&job, &key.tokens))
        return false;
    key.needs_places = memchr(key.tokens.items, 0, key.tokens.count) ||
                       may_name_macro_in_pragma(key.tokens.items) || asks_for_its_place(key.tokens.items);
    bytes_append(arena, &key.tokens, repeated.text.items, repeated.text.count);
    // Clang warns by how code is laid out, and by what came from a macro.
    vec_each(file, &module->sources->files) {
        bytes_append_u32(arena, &key.tokens, (uint32_t)(*file)->size);
        bytes_append(arena, &key.tokens, (*file)->data, (*file)->size);
    }
    vec_each(argument, &job.arguments)
        bytes_append(arena, &key.places, *argument, strlen(*argument) + 1);
    return takes_shortcut(module, &key);
}
