// IDxcUtils, IDxcLibrary before it, and the include handler that reads the disk.
#include "formats/dxil/program_database.h"
#include "support/files.h"
#include "tools/dxcompiler/objects.h"

#include <string.h>

#define FILE_NOT_FOUND ((HRESULT)0x80070002)

static HRESULT give(Object *object, Object **result) {
    if (!result) {
        release_foreign(object);
        return E_POINTER;
    }
    *result = object;
    return S_OK;
}

static HRESULT slice_blob(Facet *self, void *blob, uint32_t offset, uint32_t length, Object **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    Buffer whole = blob ? blob_content(blob) : (Buffer){0};
    if (!blob || (uint64_t)offset + length > whole.size)
        return E_INVALIDARG;
    if (offset || length) // or else all of it
        whole = (Buffer){whole.data + offset, length};
    return give(new_blob(whole), result);
}

static HRESULT adopt_memory(Facet *self, const char *data, void *allocator, uint32_t size, uint32_t code_page,
                            Object **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    return give(new_pinned_blob((Buffer){data, size, code_page}, allocator), result);
}

static HRESULT pin_memory(Facet *self, const char *data, uint32_t size, uint32_t code_page, Object **result) {
    return adopt_memory(self, data, NULL, size, code_page, result);
}

static HRESULT copy_memory(Facet *self, const char *data, uint32_t size, uint32_t code_page,
                           Object **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    return give(new_blob((Buffer){data, size, code_page}), result);
}

static HRESULT load_file(Facet *self, const wchar_t *path, const uint32_t *code_page, Object **result) {
    FAIL_WITHOUT_MEMORY;
    if (!path || !result)
        return E_POINTER;
    Arena arena = {0};
    Bytes content = {0};
    *result = NULL;
    const char *name = path_with_slashes(&arena, narrow(&arena, path));
    HRESULT status = strcmp(name, "-") != 0 && read_file(&arena, name, &content)
                         ? copy_memory(self, content.items, content.count,
                                       code_page ? *code_page : CODE_PAGE_UNKNOWN, result)
                         : FILE_NOT_FOUND;
    arena_free(&arena);
    return status;
}

static HRESULT load_source(Facet *self, const wchar_t *path, Object **result) {
    return load_file(self, path, NULL, result);
}

static const FacetClass INCLUDE_HANDLER[] = {
    {(const Method[]){UNKNOWN_METHODS, METHOD(load_source)}, "7f61fc7d-950d-467f-b3e3-3c02fb49187c"}, {0}};

static HRESULT create_include_handler(Facet *self, Object **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    return give(new_object(sizeof(Object), INCLUDE_HANDLER), result);
}

static HRESULT convert_blob(void *blob, bool is_wide, Object **result) {
    FAIL_WITHOUT_MEMORY;
    if (!blob)
        return E_POINTER;
    Arena arena = {0};
    Buffer text = as_utf8(&arena, blob_content(blob));
    Object *converted = is_wide ? new_wide_blob(arena_strndup(&arena, text.data, text.size))
                                : new_utf8_blob(text.data, text.size);
    arena_free(&arena);
    return give(converted, result);
}

static HRESULT get_as_utf8(Facet *self, void *blob, Object **result) {
    (void)self;
    return convert_blob(blob, false, result);
}

static HRESULT get_as_wide(Facet *self, void *blob, Object **result) {
    (void)self;
    return convert_blob(blob, true, result);
}

static HRESULT get_part(Facet *self, const Buffer *shader, uint32_t kind, const char **data, uint32_t *size) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    if (!shader || !data || !size)
        return E_INVALIDARG;
    Arena arena = {0};
    Container container = {0};
    bool is_whole = is_container(shader->data, shader->size) &&
                    !read_container(&arena, shader->data, shader->size, &container);
    const ContainerPart *part =
        is_whole ? find_part(&container, arena_strndup(&arena, (const char *)&kind, sizeof kind)) : NULL;
    *data = part ? part->data : NULL;
    *size = part ? part->size : 0;
    arena_free(&arena);
    return part ? S_OK : is_whole ? MISSING_PART : E_INVALIDARG;
}

// dxc's reflection output is a run of bare parts, each with its name and its size.
static void read_bare_parts(Arena *arena, Buffer parts, Container *container) {
    enum { NAME_SIZE = 4, HEADER_SIZE = 8 };
    for (size_t at = 0; at + HEADER_SIZE <= parts.size; at += HEADER_SIZE + vec_last(container).size) {
        ContainerPart part = {.data = parts.data + at + HEADER_SIZE};
        memcpy(part.name, parts.data + at, NAME_SIZE);
        memcpy(&part.size, parts.data + at + NAME_SIZE, sizeof part.size);
        if (part.size > parts.size - at - HEADER_SIZE)
            return;
        vec_push(arena, container, part);
    }
}

static HRESULT create_reflection(Facet *self, const Buffer *shader, const GUID *id, void **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    if (!shader || !shader->data || !result)
        return E_INVALIDARG;
    Arena arena = {0};
    Container container = {0};
    if (!is_container(shader->data, shader->size))
        read_bare_parts(&arena, *shader, &container);
    else if (read_container(&arena, shader->data, shader->size, &container))
        container.count = 0;
    HRESULT status = reflect_container(&container, id, result);
    arena_free(&arena);
    return status;
}

static HRESULT create_stream(Facet *self, void *blob, Object **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    return blob ? give(new_stream(blob), result) : E_POINTER;
}

static HRESULT get_pdb_contents(Facet *self, void *pdb, Object **hash, Object **container) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    if (!pdb || !container)
        return E_POINTER;
    Arena arena = {0};
    Buffer given = blob_content(pdb);
    Bytes file = {(char *)given.data, given.size}, content;
    Digest identity;
    bool is_whole = is_program_database(file) && read_program_database(&arena, file, &content, &identity);
    *container = is_whole ? new_blob((Buffer){content.items, content.count}) : NULL;
    arena_free(&arena);
    if (hash)
        *hash = is_whole ? new_blob((Buffer){(const char *)identity.bytes, sizeof identity.bytes}) : NULL;
    return is_whole ? S_OK : E_FAIL;
}

static HRESULT build_arguments(Facet *self, const wchar_t *name, const wchar_t *entry, const wchar_t *profile,
                               const wchar_t *const *words, uint32_t word_count, const Define *defines,
                               uint32_t define_count, Object **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    return give(&new_argument_list(name, entry, profile, words, word_count, defines, define_count)->object,
                result);
}

static const FacetClass CLASSES[] = {
    {(const Method[]){UNKNOWN_METHODS, METHOD(slice_blob), METHOD(pin_memory), METHOD(adopt_memory),
                      METHOD(copy_memory), METHOD(load_file), METHOD(create_stream),
                      METHOD(create_include_handler), METHOD(get_as_utf8), METHOD(get_as_wide),
                      METHOD(get_part), METHOD(create_reflection), METHOD(build_arguments),
                      METHOD(get_pdb_contents)},
     "4605c4cb-2019-492a-ada4-65f20bb7d67f"},
    {(const Method[]){UNKNOWN_METHODS, METHOD(not_implemented), METHOD(slice_blob), METHOD(load_file),
                      METHOD(pin_memory), METHOD(copy_memory), METHOD(adopt_memory),
                      METHOD(create_include_handler), METHOD(create_stream), METHOD(get_as_utf8),
                      METHOD(get_as_wide)},
     "e5204dc7-d18c-4c3c-bdfb-851673980fe7"},
    {0},
};

Object *new_utilities(void) {
    return new_object(sizeof(Object), CLASSES);
}
