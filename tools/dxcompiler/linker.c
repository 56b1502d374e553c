// IDxcLinker.
#include "tools/dxcompiler/compiler.h"

#include <string.h>

typedef struct Linker {
    Object object;
    Libraries libraries;
} Linker;

static bool is_dxil(Arena *arena, Buffer content) {
    Container container = {0};
    return is_container(content.data, content.size) &&
           !read_container(arena, content.data, content.size, &container) && find_part(&container, "DXIL");
}

static HRESULT register_library(Linker *self, const wchar_t *name, void *blob) {
    FAIL_WITHOUT_MEMORY;
    Arena *arena = &self->object.arena;
    if (!name || !blob || find_library(&self->libraries, narrow(arena, name)))
        return E_INVALIDARG;
    Buffer content = blob_content(blob);
    if (!is_dxil(arena, content))
        return E_INVALIDARG;
    vec_push(arena, &self->libraries,
             {narrow(arena, name), arena_copy(arena, content.data, content.size), content.size});
    return S_OK;
}

static HRESULT link(Linker *self, const wchar_t *entry, const wchar_t *profile, const wchar_t *const *names,
                    uint32_t name_count, const wchar_t *const *words, uint32_t word_count, Result **result) {
    FAIL_WITHOUT_MEMORY;
    if (!profile || !names || !name_count || !result)
        return E_INVALIDARG;
    ArgumentList *list = new_argument_list(NULL, entry, profile, words, word_count, NULL, 0);
    HRESULT status = link_libraries(&self->libraries, names, name_count, list, result);
    release_foreign(list);
    return status;
}

Object *new_linker(void) {
    static const Method METHODS[] = {UNKNOWN_METHODS, METHOD(register_library), METHOD(link)};
    static const FacetClass CLASSES[] = {{METHODS, "f1b5be2a-62dd-4327-a1c2-42ac1e1e78e6"}, {0}};
    return new_object(sizeof(Linker), CLASSES);
}
