// IDxcVersionInfo, 2 and 3.
#include "tools/dxcompiler/objects.h"

#include <stdlib.h>
#include <string.h>

// Engines put the commit into their cache keys, so it names Kiln's version.
Version own_version(uint32_t major, uint32_t minor) {
    return (Version){major, minor, .commit = "kiln-" KILN_VERSION, .text = "kiln-" KILN_VERSION};
}

static const Version *version_of(const Facet *facet) {
    return &((const Versioned *)facet->object)->version;
}

static HRESULT get_version(Facet *self, uint32_t *major, uint32_t *minor) {
    if (!major || !minor)
        return E_INVALIDARG;
    *major = version_of(self)->major;
    *minor = version_of(self)->minor;
    return S_OK;
}

static HRESULT get_flags(Facet *self, uint32_t *flags) {
    return flags ? (*flags = version_of(self)->flags, S_OK) : E_INVALIDARG;
}

static HRESULT give_text(const char *text, char **result) {
    if (!result)
        return E_INVALIDARG;
    *result = ALLOCATE_FOR_CLIENT(strlen(text) + 1);
    return *result ? (memcpy(*result, text, strlen(text) + 1), S_OK) : E_OUTOFMEMORY;
}

static HRESULT get_commit(Facet *self, uint32_t *count, char **hash) {
    if (!count)
        return E_INVALIDARG;
    *count = version_of(self)->commit_count;
    return give_text(version_of(self)->commit, hash);
}

static HRESULT get_text(Facet *self, char **text) {
    return give_text(version_of(self)->text, text);
}

const Method VERSION_METHODS[] = {UNKNOWN_METHODS, METHOD(get_version), METHOD(get_flags),
                                  METHOD(get_commit)};
const Method VERSION_TEXT_METHODS[] = {UNKNOWN_METHODS, METHOD(get_text)};

Object *new_recorded_version(const ContainerPart *part) {
    static const FacetClass CLASSES[] = {VERSION_FACETS, {0}};
    struct {
        uint16_t major, minor;
        uint32_t flags, commit_count, names_size;
    } header;
    if (!part || part->size < sizeof header)
        return NULL;
    memcpy(&header, part->data, sizeof header);
    Versioned *recorded = new_object(sizeof *recorded, CLASSES);
    size_t size = part->size - sizeof header;
    const char *names =
        memcpy(arena_alloc(&recorded->object.arena, size + 2), part->data + sizeof header, size);
    recorded->version = (Version){header.major,        header.minor, header.flags,
                                  header.commit_count, names,        names + strlen(names) + 1};
    return &recorded->object;
}
