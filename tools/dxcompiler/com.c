#include "tools/dxcompiler/com.h"

#include <stdio.h>
#include <string.h>

static const char UNKNOWN_ID[] = "00000000-0000-0000-c000-000000000046";

bool is_among(const GUID *id, const char *ids) {
    char text[sizeof UNKNOWN_ID];
    const uint8_t *tail = id->Data4;
    (void)snprintf(text, sizeof text, "%08x-%04x-%04x-%02x%02x-%02x%02x%02x%02x%02x%02x", (unsigned)id->Data1,
                   id->Data2, id->Data3, tail[0], tail[1], tail[2], tail[3], tail[4], tail[5], tail[6],
                   tail[7]);
    return strstr(ids, text) != NULL;
}

void *new_object(size_t size, const FacetClass *classes) {
    Arena arena = {0};
    Object *object = arena_alloc(&arena, size);
    object->arena = arena;
    object->classes = classes;
    atomic_init(&object->references, 1);
    for (size_t i = 0; classes[i].methods; i++)
        object->facets[i] = (Facet){classes[i].methods, object};
    return object;
}

HRESULT query_interface(Facet *self, const GUID *id, void **result) {
    if (!result)
        return E_POINTER;
    Object *object = self->object;
    *result = NULL;
    for (size_t i = 0; object->classes[i].methods; i++) {
        if (is_among(id, object->classes[i].ids) || is_among(id, UNKNOWN_ID)) {
            add_reference(self);
            *result = &object->facets[i];
            return S_OK;
        }
    }
    return E_NOINTERFACE;
}

ULONG add_reference(Facet *self) {
    return ++self->object->references;
}

ULONG release(Facet *self) {
    Object *object = self->object;
    ULONG left = --object->references;
    if (left)
        return left;
    if (object->finish)
        object->finish(object);
    Arena arena = object->arena;
    arena_free(&arena);
    return 0;
}

HRESULT not_implemented(void) {
    return E_NOTIMPL;
}

HRESULT hand_over(void *object, const GUID *id, void **result) {
    HRESULT status = query_interface(object, id, result);
    release(object);
    return status;
}

HRESULT status_of_escape(EscapeReason reason) {
    return reason == ESCAPE_NO_MEMORY ? E_OUTOFMEMORY : E_FAIL;
}

void release_foreign(void *object) {
    if (object)
        CALL(ULONG, object, SLOT_RELEASE, (void *));
}
