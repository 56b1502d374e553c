// IDxcResult and IDxcOperationResult.
#include "tools/dxcompiler/objects.h"

static HRESULT get_status(const Result *self, HRESULT *status) {
    if (!status)
        return E_INVALIDARG;
    *status = self->status;
    return S_OK;
}

static bool has_output(const Result *self, OutputKind kind) {
    return kind < OUT_COUNT && self->outputs[kind];
}

static HRESULT share_output(const Result *self, OutputKind kind, Object **blob) {
    if (!blob)
        return E_INVALIDARG;
    if ((*blob = self->outputs[kind]))
        CALL(ULONG, *blob, SLOT_ADD_REFERENCE, (void *));
    return S_OK;
}

static HRESULT get_result(const Result *self, Object **blob) {
    return share_output(self, self->primary, blob);
}

static HRESULT get_errors(const Result *self, Object **blob) {
    return share_output(self, OUT_ERRORS, blob);
}

static HRESULT get_output(const Result *self, OutputKind kind, const GUID *id, void **blob, Object **name) {
    FAIL_WITHOUT_MEMORY;
    if (!blob || !has_output(self, kind))
        return E_INVALIDARG;
    if (name)
        *name = self->names[kind] ? new_wide_blob(self->names[kind]) : NULL;
    return CALL(HRESULT, self->outputs[kind], SLOT_QUERY, (void *, const GUID *, void **), id, blob);
}

static uint32_t get_output_count(const Result *self) {
    uint32_t count = 0;
    for (OutputKind kind = OUT_NONE; kind < OUT_COUNT; kind++)
        count += has_output(self, kind);
    return count;
}

static OutputKind get_output_by_index(const Result *self, uint32_t index) {
    for (OutputKind kind = OUT_NONE; kind < OUT_COUNT; kind++)
        if (has_output(self, kind) && !index--)
            return kind;
    return OUT_NONE;
}

static OutputKind get_primary(const Result *self) {
    return self->primary;
}

static void release_outputs(Object *object) {
    for (OutputKind kind = OUT_NONE; kind < OUT_COUNT; kind++)
        release_foreign(((Result *)object)->outputs[kind]);
}

static const Method METHODS[] = {UNKNOWN_METHODS,          METHOD(get_status),          METHOD(get_result),
                                 METHOD(get_errors),       METHOD(has_output),          METHOD(get_output),
                                 METHOD(get_output_count), METHOD(get_output_by_index), METHOD(get_primary)};
static const FacetClass CLASSES[] = {
    {METHODS, "cedb484a-d4e9-445a-b991-ca21ca157dc2 58346cda-dde7-4497-9461-6f87af5e0659"}, {0}};

Result *new_result(OutputKind primary, bool has_succeeded, Bytes messages) {
    Result *result = new_object(sizeof *result, CLASSES);
    result->object.finish = release_outputs;
    result->status = has_succeeded ? S_OK : E_FAIL;
    result->primary = primary;
    result->outputs[OUT_ERRORS] = new_utf8_blob(messages.items, messages.count);
    return result;
}
