// IDxcBlob and its kinds of text.
#include "support/sources.h"
#include "support/text_shim.h"
#include "tools/dxcompiler/objects.h"

#include <stdlib.h>
#include <string.h>

#define BLOB_IDS "8ba5fb08-5195-40e2-ac58-0d989c3a0102 7241d424-2646-4191-97c0-98e96e42fc68"

enum { SLOT_POINTER = FIRST_OWN_SLOT, SLOT_SIZE, SLOT_ENCODING, SLOT_FREE = FIRST_OWN_SLOT + 2 };

typedef struct Blob {
    Object object;
    Buffer content; // text ends with its terminator
    void *allocator;
    const void *allocation;
} Blob;

static const void *get_pointer(const Blob *self) {
    return self->content.data;
}

static size_t get_size(const Blob *self) {
    return self->content.size;
}

static HRESULT get_encoding(const Blob *self, bool *is_known, uint32_t *code_page) {
    *is_known = self->content.code_page != CODE_PAGE_UNKNOWN;
    *code_page = self->content.code_page;
    return S_OK;
}

static size_t get_length(const Blob *self) {
    return !self->content.size
               ? 0
               : self->content.size / (self->content.code_page == CODE_PAGE_WIDE ? sizeof(wchar_t) : 1) - 1;
}

static const Method METHODS[] = {UNKNOWN_METHODS,      METHOD(get_pointer), METHOD(get_size),
                                 METHOD(get_encoding), METHOD(get_pointer), METHOD(get_length)};
static const FacetClass BINARY[] = {{METHODS, BLOB_IDS}, {0}};
static const FacetClass UTF8[] = {{METHODS, BLOB_IDS " 3da636c9-ba71-4024-a301-30cbf125305b"}, {0}};
static const FacetClass WIDE[] = {{METHODS, BLOB_IDS " a3f84eab-0faa-497e-a39c-ee6ed60b2d84"}, {0}};

static void free_content(Object *object) {
    const Blob *blob = (Blob *)object;
    CALL(void, blob->allocator, SLOT_FREE, (void *, const void *), blob->allocation);
    release_foreign(blob->allocator);
}

static size_t character_size(uint32_t code_page) {
    return code_page == CODE_PAGE_UTF8 ? 1 : code_page == CODE_PAGE_WIDE ? sizeof(wchar_t) : 0;
}

bool is_terminated(Buffer text) {
    size_t size = character_size(text.code_page);
    return size && text.size >= size && text.size % size == 0 &&
           memcmp(text.data + text.size - size, L"", size) == 0;
}

static Buffer without_mark(Buffer text) {
    const void *mark = text.code_page == CODE_PAGE_UTF8 ? (const void *)"\xef\xbb\xbf" : L"\xfeff";
    size_t size = text.code_page == CODE_PAGE_UTF8 ? 3 : character_size(text.code_page);
    bool has_mark = size && text.size >= size && memcmp(text.data, mark, size) == 0;
    return has_mark ? (Buffer){text.data + size, text.size - size, text.code_page} : text;
}

// As in dxc, text that has its terminator is a string too, and an empty string has no bytes at all.
static Blob *new_blob_of(Buffer content, bool is_string) {
    Blob *blob = new_object(sizeof *blob, !is_string                            ? BINARY
                                          : content.code_page == CODE_PAGE_UTF8 ? UTF8
                                                                                : WIDE);
    bool is_empty =
        is_string &&
        (!content.size || (content.size == character_size(content.code_page) && is_terminated(content)));
    blob->content = is_empty ? (Buffer){(const char *)L"", 0, content.code_page} : content;
    return blob;
}

Object *new_pinned_blob(Buffer content, void *allocator) {
    Buffer text = without_mark(content);
    Blob *blob = new_blob_of(text, character_size(text.code_page) && (!text.size || is_terminated(text)));
    blob->allocator = allocator;
    blob->allocation = content.data;
    if (allocator) {
        CALL(ULONG, allocator, SLOT_ADD_REFERENCE, (void *));
        blob->object.finish = free_content;
    }
    return &blob->object;
}

Object *new_blob(Buffer content) {
    content = without_mark(content);
    Blob *blob = new_blob_of(content, character_size(content.code_page));
    size_t size = blob->content.size;
    if (size && !is_terminated(content))
        blob->content.size += character_size(content.code_page);
    char *copy = arena_alloc(&blob->object.arena, blob->content.size + sizeof(wchar_t));
    blob->content.data = size ? memcpy(copy, content.data, size) : copy;
    return &blob->object;
}

Object *new_utf8_blob(const char *text, size_t size) {
    return new_blob((Buffer){text, size, CODE_PAGE_UTF8});
}

Object *new_wide_blob(const char *utf8) {
    Blob *blob = new_object(sizeof *blob, WIDE);
    const wchar_t *text = widen(&blob->object.arena, utf8);
    blob->content =
        (Buffer){(const char *)text, *text ? (wcslen(text) + 1) * sizeof *text : 0, CODE_PAGE_WIDE};
    return &blob->object;
}

Buffer blob_content(void *blob) {
    static const GUID encoding_id = {
        0x7241d424, 0x2646, 0x4191, {0x97, 0xc0, 0x98, 0xe9, 0x6e, 0x42, 0xfc, 0x68}};
    Buffer content = {CALL(const char *, blob, SLOT_POINTER, (void *)),
                      CALL(size_t, blob, SLOT_SIZE, (void *))};
    void *encoded = NULL;
    uint32_t is_known = 0; // wide enough for any header's BOOL
    if (CALL(HRESULT, blob, SLOT_QUERY, (void *, const GUID *, void **), &encoding_id, &encoded) == S_OK)
        CALL(HRESULT, encoded, SLOT_ENCODING, (void *, void *, uint32_t *), &is_known, &content.code_page);
    release_foreign(encoded);
    return content;
}

static const char *take_text(Arena *arena, char *converted) {
    const char *text = arena_strdup(arena, converted ? converted : "");
    free(converted);
    return text;
}

const char *narrow(Arena *arena, const wchar_t *text) {
    return take_text(arena, wide_to_utf8(text, wcslen(text)));
}

const wchar_t *widen(Arena *arena, const char *text) {
    wchar_t *wide = arena_array(arena, wchar_t, strlen(text) + 1);
    utf8_to_wide(text, wide);
    return wide;
}

Buffer as_utf8(Arena *arena, Buffer text) {
    static const char UTF16_MARK[] = "\xff\xfe";
    Bytes bytes = {0};
    if (text.code_page == CODE_PAGE_UTF16 && (text.size < 2 || memcmp(text.data, UTF16_MARK, 2) != 0))
        bytes_append_text(arena, &bytes, UTF16_MARK);
    if (text.code_page == CODE_PAGE_UTF32 && sizeof(wchar_t) == sizeof(uint32_t))
        bytes_append_text(arena, &bytes,
                          take_text(arena, wide_to_utf8(arena_copy(arena, text.data, text.size),
                                                        text.size / sizeof(wchar_t))));
    else
        bytes_append(arena, &bytes, text.data, text.size);
    SourceFile decoded = decode_text(arena, "", bytes.count ? bytes.items : "", bytes.count);
    while (decoded.size && !decoded.data[decoded.size - 1])
        decoded.size--;
    return (Buffer){decoded.data, decoded.size, CODE_PAGE_UTF8};
}
