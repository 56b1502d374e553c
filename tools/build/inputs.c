#include "tools/build/inputs.h"

#include "support/files.h"

#include <errno.h>
#include <string.h>

const InputFile *input_file(InputFiles *inputs, const char *path) {
    InputFile *file = keymap_get(&inputs->by_path, path, strlen(path));
    if (file)
        return file;
    file = arena_new(inputs->arena, InputFile);
    *file = (InputFile){arena_strdup(inputs->arena, path)};
    if (read_file(inputs->arena, strcmp(path, "-") == 0 ? "./-" : path, &file->content))
        file->digest = digest_of(file->content.items, file->content.count);
    else
        *file = (InputFile){file->path, errno};
    keymap_put(inputs->arena, &inputs->by_path, path, strlen(path), file);
    return file;
}

Digest digest_of_inputs(InputFiles *inputs, const char *paths, size_t size) {
    Hasher hasher;
    hash_start(&hasher);
    hash_bytes(&hasher, paths, size);
    for (const char *path = paths; path < paths + size; path += strlen(path) + 1)
        hash_bytes(&hasher, &input_file(inputs, path)->digest, sizeof(Digest));
    return hash_finish(&hasher);
}
