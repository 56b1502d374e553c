// IDxcValidator2, and the one before it.
#include "support/platform/guest.h"
#include "tools/dxcompiler/validation.h"

enum { EDITS_IN_PLACE = 1, ONLY_ROOT_SIGNATURE = 2, ONLY_MODULE = 4, ALL_FLAGS = 7 };
enum { VALIDATOR_MAJOR = 1, VALIDATOR_MINOR = 9 };

typedef struct Call {
    Bytes input;
    uint32_t flags;
    Compilation compilation;
    Result *result;
} Call;

static void run_validator(void *user) {
    Call *call = user;
    Compilation *compilation = &call->compilation;
    HRESULT status = (call->flags & ONLY_ROOT_SIGNATURE ? validate_root_signature
                      : call->flags & ONLY_MODULE       ? validate_bitcode
                                                        : validate_container)(compilation, call->input);
    if (status != S_OK)
        bytes_append_text(&compilation->arena, &compilation->diagnostics.text, "Validation failed.\n");
    call->result =
        new_result(call->flags & ONLY_MODULE ? OUT_NONE : OUT_OBJECT, true, compilation->diagnostics.text);
    call->result->status = status;
    if (!(call->flags & (ONLY_MODULE | EDITS_IN_PLACE)))
        call->result->outputs[OUT_OBJECT] = new_blob((Buffer){call->input.items, call->input.count});
}

// Only what is valid gets signed.
static HRESULT validate(Facet *self, void *shader, uint32_t flags, Result **result) {
    (void)self;
    if (result)
        *result = NULL;
    if (!result || !shader || flags > ALL_FLAGS || (flags & ONLY_MODULE && flags != ONLY_MODULE))
        return E_INVALIDARG;
    Buffer content = blob_content(shader);
    Call call = {{(char *)content.data, content.size}, flags};
    compilation_open(&call.compilation);
    EscapeReason reason = run_as_guest(run_validator, &call);
    arena_free(&call.compilation.arena);
    if (reason) {
        release_foreign(call.result);
        return status_of_escape(reason);
    }
    if (flags & EDITS_IN_PLACE) {
        CALL(ULONG, shader, SLOT_ADD_REFERENCE, (void *));
        call.result->outputs[OUT_OBJECT] = shader;
    }
    if (call.result->status == S_OK && !(flags & ONLY_MODULE))
        sign_container((char *)blob_content(call.result->outputs[OUT_OBJECT]).data);
    *result = call.result;
    return S_OK;
}

// The debug module would only give the messages lines.
static HRESULT validate_with_debug(Facet *self, void *shader, uint32_t flags, const Buffer *debug,
                                   Result **result) {
    return debug && (!debug->data || !debug->size) ? E_INVALIDARG : validate(self, shader, flags, result);
}

Object *new_validator(void) {
    static const Method METHODS[] = {UNKNOWN_METHODS, METHOD(validate), METHOD(validate_with_debug)};
    static const FacetClass CLASSES[] = {
        {METHODS, "a6e82bd2-1fd7-4826-9811-2857e797f49a 458e1fd1-b1b2-4750-a6e1-9c10f03bed92"},
        VERSION_FACETS,
        {0}};
    Versioned *validator = new_object(sizeof *validator, CLASSES);
    validator->version = own_version(VALIDATOR_MAJOR, VALIDATOR_MINOR);
    return &validator->object;
}
