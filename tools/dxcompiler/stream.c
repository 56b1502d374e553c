// IStream, to read a blob.
#include "tools/dxcompiler/objects.h"

#include <string.h>

#define ACCESS_DENIED ((HRESULT)0x80030005)
#define INVALID_FUNCTION ((HRESULT)0x80030001)

typedef struct Stream {
    Object object;
    void *blob;
    const char *data;
    uint64_t size, position;
} Stream;

// STATSTG
typedef struct StreamStatus {
    wchar_t *name;
    uint32_t type;
    uint64_t size;
    uint32_t times[6], mode, locks;
    GUID class_id;
    uint32_t state, reserved;
} StreamStatus;

static HRESULT read_bytes(Stream *self, void *to, uint32_t wanted, uint32_t *given) {
    if (!to)
        return E_POINTER;
    uint32_t count = wanted < self->size - self->position ? wanted : (uint32_t)(self->size - self->position);
    if (count)
        memcpy(to, self->data + self->position, count);
    self->position += count;
    if (given)
        *given = count;
    return count == wanted ? S_OK : S_FALSE;
}

static HRESULT deny_change(void) {
    return ACCESS_DENIED;
}

static HRESULT seek(Stream *self, int64_t distance, uint32_t origin, uint64_t *position) {
    const uint64_t origins[] = {0, self->position, self->size};
    if (origin >= COUNT_OF(origins))
        return INVALID_FUNCTION;
    if (origins[origin] + (uint64_t)distance > self->size)
        return E_FAIL;
    self->position = origins[origin] + (uint64_t)distance;
    if (position)
        *position = self->position;
    return S_OK;
}

static HRESULT describe(const Stream *self, StreamStatus *status, uint32_t flags) {
    enum { IS_STREAM = 2 };
    (void)flags;
    return status ? (*status = (StreamStatus){.type = IS_STREAM, .size = self->size}, S_OK) : E_POINTER;
}

static void release_blob(Object *object) {
    release_foreign(((Stream *)object)->blob);
}

Object *new_stream(void *blob) {
    static const Method METHODS[] = {
        UNKNOWN_METHODS,         METHOD(read_bytes),      METHOD(deny_change),     METHOD(seek),
        METHOD(deny_change),     METHOD(not_implemented), METHOD(not_implemented), METHOD(not_implemented),
        METHOD(not_implemented), METHOD(not_implemented), METHOD(describe),        METHOD(not_implemented)};
    static const FacetClass CLASSES[] = {
        {METHODS, "0c733a30-2a1c-11ce-ade5-00aa0044773d 0000000c-0000-0000-c000-000000000046"}, {0}};
    Buffer content = blob_content(blob);
    Stream *stream = new_object(sizeof *stream, CLASSES);
    stream->data = content.data;
    stream->size =
        content.size - (content.size && content.code_page == CODE_PAGE_UTF8 && is_terminated(content));
    stream->blob = blob;
    CALL(ULONG, blob, SLOT_ADD_REFERENCE, (void *));
    stream->object.finish = release_blob;
    return &stream->object;
}
