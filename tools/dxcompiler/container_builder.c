// IDxcContainerBuilder.
#include "formats/dxil/root_signature.h"
#include "tools/dxcompiler/objects.h"

#include <string.h>

typedef struct ContainerBuilder {
    Object object;
    Container container;
    bool is_loaded, is_signed, has_new_root_signature;
} ContainerBuilder;

static HRESULT load(ContainerBuilder *self, void *blob) {
    FAIL_WITHOUT_MEMORY;
    Arena *arena = &self->object.arena;
    Buffer content = blob && !self->is_loaded ? blob_content(blob) : (Buffer){0};
    if (!is_container(content.data, content.size) || content.size < CONTAINER_HEADER_SIZE)
        return E_INVALIDARG;
    char *copy = arena_copy(arena, content.data, content.size);
    Container loaded = {0};
    remove_signature(copy);
    if (read_container(arena, copy, content.size, &loaded))
        return E_INVALIDARG;
    vec_each(part, &loaded)
        if (find_part(&self->container, part->name))
            return DUPLICATE_PART;
    vec_each(part, &loaded)
        replace_part(arena, &self->container, part->name, part_content(part));
    self->is_loaded = true;
    self->is_signed = is_signed_container(content.data, content.size);
    return S_OK;
}

// The others follow from the code. NULL for one of them.
static const char *changeable_part(uint32_t kind) {
    static const char *const NAMES[] = {"ILDB", "ILDN", "RTS0", "STAT", "PRIV"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (memcmp(NAMES[i], &kind, sizeof kind) == 0)
            return NAMES[i];
    return NULL;
}

static HRESULT add(ContainerBuilder *self, uint32_t kind, void *blob) {
    FAIL_WITHOUT_MEMORY;
    Arena *arena = &self->object.arena;
    const char *name = changeable_part(kind);
    Buffer content = blob ? blob_content(blob) : (Buffer){0};
    if (!blob || !name || is_container(content.data, content.size))
        return E_INVALIDARG;
    if (find_part(&self->container, name))
        return DUPLICATE_PART;
    replace_part(arena, &self->container, name,
                 (Bytes){arena_copy(arena, content.data, content.size), content.size});
    self->has_new_root_signature |= strcmp(name, "RTS0") == 0;
    return S_OK;
}

static HRESULT take_out(ContainerBuilder *self, uint32_t kind) {
    const char *name = changeable_part(kind);
    return !name ? E_INVALIDARG : remove_part(&self->container, name) ? S_OK : MISSING_PART;
}

// It is signed only if what was loaded was, since nothing here has validated the code.
static HRESULT serialize(ContainerBuilder *self, Result **result) {
    FAIL_WITHOUT_MEMORY;
    if (!result)
        return E_INVALIDARG;
    Arena *arena = &self->object.arena;
    const char *problem = self->has_new_root_signature && find_part(&self->container, "RTS0")
                              ? problem_with_root_part(arena, &self->container)
                              : NULL;
    Bytes bytes = write_container(arena, &self->container), messages = {0};
    if (problem || !self->is_signed)
        remove_signature(bytes.items);
    if (problem)
        bytes_printf(arena, &messages, "error: %s\nValidation failed.\n", problem);
    Result *made = new_result(OUT_OBJECT, true, messages);
    made->status = problem ? INCORRECT_ROOT_SIGNATURE : S_OK;
    made->outputs[OUT_OBJECT] = new_blob((Buffer){bytes.items, bytes.count});
    *result = made;
    return S_OK;
}

Object *new_container_builder(void) {
    static const Method METHODS[] = {UNKNOWN_METHODS, METHOD(load), METHOD(add), METHOD(take_out),
                                     METHOD(serialize)};
    static const FacetClass CLASSES[] = {{METHODS, "334b1f50-2292-4b35-99a1-25588d8c17fe"}, {0}};
    return new_object(sizeof(ContainerBuilder), CLASSES);
}
