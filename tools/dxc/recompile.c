#include "tools/dxc/recompile.h"

#include "formats/dxil/debug_sources.h"
#include "support/files.h"

#include <string.h>

typedef struct Archive {
    Arena *arena;
    DebugSources sources;
} Archive;

static const char *plain_path(Arena *arena, const char *path) {
    return path_without_dots(arena, path_with_slashes(arena, path));
}

static bool read_from_archive(void *user, const char *path, const void **data, size_t *size) {
    const Archive *archive = user;
    vec_each(file, &archive->sources.files) {
        if (strcmp(plain_path(archive->arena, file->path), plain_path(archive->arena, path)) == 0) {
            *data = file->data;
            *size = file->size;
            return true;
        }
    }
    return false;
}

// Leaves out the input, and the files that the first compilation read and wrote.
static StringVec options_to_repeat(Arena *arena, const StringVec *arguments) {
    StringVec words = {0};
    for (uint32_t at = 0; at < arguments->count;) {
        OptionWords option = match_option(arguments->items + at, arguments->count - at);
        bool is_repeated = option.row ? option.row->scopes & IN_BUILD && option.row->scopes & IN_LIBRARY
                                      : arguments->items[at][0] == '-';
        for (uint32_t end = at + option.count; at < end; at++)
            if (is_repeated)
                vec_push(arena, &words, arguments->items[at]);
    }
    return words;
}

Status recompile(Compilation *compilation, Request *request, Bytes *source) {
    Arena *arena = &compilation->arena;
    const char *input = request->options.input;
    Archive *archive = arena_copy(arena, &(Archive){arena}, sizeof *archive);
    Bytes binary;
    if (!read_input(arena, input, &binary))
        return STATUS_BAD_INPUT;
    blame_crashes_on(input);
    const char *problem = read_debug_sources(arena, binary, &archive->sources);
    blame_crashes_on(NULL);
    const void *text = NULL;
    size_t size = 0;
    if (!problem &&
        !(archive->sources.main_file && read_from_archive(archive, archive->sources.main_file, &text, &size)))
        problem = "it holds no sources; they are kept under -Zi or -Zs";
    StringVec words = options_to_repeat(arena, &archive->sources.arguments), given = request->words;
    *request = default_request(IN_DXC);
    if (problem || (problem = parse_options(arena, IN_DXC, words.items, words.count, request)))
        return fail(STATUS_BAD_INPUT, "%s cannot be compiled again: %s", input, problem);
    parse_options(arena, IN_DXC, given.items, given.count, request);
    request->options.input = archive->sources.main_file;
    request->options.language = "hlsl";
    compilation->sources.reader = read_from_archive;
    compilation->sources.reader_user = archive;
    *source = (Bytes){(char *)text, size};
    return STATUS_DONE;
}
