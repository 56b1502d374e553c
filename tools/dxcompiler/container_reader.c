// IDxcContainerReflection.
#include "formats/dxil/program_database.h"
#include "tools/dxcompiler/objects.h"

#include <string.h>

#define NOT_LOADED ((HRESULT)0x8007139f)
#define OUT_OF_BOUNDS ((HRESULT)0x8000000b)

typedef struct ContainerReader {
    Object object;
    Arena loaded; // holds the container until the next one
    Container container;
} ContainerReader;

static void unload(Object *object) {
    ContainerReader *reader = (ContainerReader *)object;
    arena_free(&reader->loaded);
    reader->loaded = (Arena){0};
    reader->container = (Container){0};
}

static HRESULT load(ContainerReader *self, void *blob) {
    FAIL_WITHOUT_MEMORY;
    unload(&self->object);
    if (!blob)
        return S_OK;
    Buffer content = blob_content(blob);
    Bytes bytes = {arena_copy(&self->loaded, content.data, content.size), content.size};
    if (is_program_database(bytes))
        read_program_database(&self->loaded, bytes, &bytes, &(Digest){0});
    if (is_container(bytes.items, bytes.count) &&
        !read_container(&self->loaded, bytes.items, bytes.count, &self->container))
        return S_OK;
    unload(&self->object);
    return E_INVALIDARG;
}

static HRESULT check(const ContainerReader *self, uint32_t index, const void *result) {
    return !result                         ? E_POINTER
           : !self->container.count        ? NOT_LOADED
           : index < self->container.count ? S_OK
                                           : OUT_OF_BOUNDS;
}

static HRESULT get_count(const ContainerReader *self, uint32_t *count) {
    if (count)
        *count = self->container.count;
    return check(self, 0, count);
}

static HRESULT get_kind(const ContainerReader *self, uint32_t index, uint32_t *kind) {
    if (check(self, index, kind) == S_OK)
        memcpy(kind, self->container.items[index].name, sizeof *kind);
    return check(self, index, kind);
}

static HRESULT get_content(const ContainerReader *self, uint32_t index, Object **blob) {
    FAIL_WITHOUT_MEMORY;
    if (check(self, index, blob) == S_OK)
        *blob = new_blob((Buffer){self->container.items[index].data, self->container.items[index].size});
    return check(self, index, blob);
}

static HRESULT find_kind(const ContainerReader *self, uint32_t kind, uint32_t *index) {
    if (check(self, 0, index) != S_OK)
        return check(self, 0, index);
    for (*index = 0; *index < self->container.count; ++*index)
        if (memcmp(self->container.items[*index].name, &kind, sizeof kind) == 0)
            return S_OK;
    *index = 0;
    return NOT_FOUND;
}

static HRESULT get_reflection(const ContainerReader *self, uint32_t index, const GUID *id, void **result) {
    if (check(self, index, result) != S_OK)
        return check(self, index, result);
    const char *code = NULL;
    size_t size = 0;
    return program_bitcode(&self->container.items[index], &code, &size)
               ? reflect_container(&self->container, id, result)
               : E_NOTIMPL;
}

static const FacetClass CLASSES[] = {
    {(const Method[]){UNKNOWN_METHODS, METHOD(load), METHOD(get_count), METHOD(get_kind), METHOD(get_content),
                      METHOD(find_kind), METHOD(get_reflection)},
     "d2c21b26-8350-4bdc-976a-331ce6f4c54c"},
    {0},
};

Object *new_container_reader(void) {
    Object *reader = new_object(sizeof(ContainerReader), CLASSES);
    reader->finish = unload;
    return reader;
}
