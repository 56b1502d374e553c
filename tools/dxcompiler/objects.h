// The objects of libdxcompiler.so, as far as they know each other.
#pragma once

#include "formats/dxil/container.h"
#include "tools/dxcompiler/com.h"

#include <wchar.h>

enum { CODE_PAGE_UNKNOWN = 0, CODE_PAGE_UTF16 = 1200, CODE_PAGE_UTF32 = 12000, CODE_PAGE_UTF8 = 65001 };
enum { CODE_PAGE_WIDE = sizeof(wchar_t) == 2 ? CODE_PAGE_UTF16 : CODE_PAGE_UTF32 };

// DxcBuffer
typedef struct Buffer {
    const char *data;
    size_t size;
    uint32_t code_page;
} Buffer;

// DxcDefine
typedef struct Define {
    const wchar_t *name, *value;
} Define;

// DXC_OUT_KIND
typedef enum OutputKind {
    OUT_NONE,
    OUT_OBJECT,
    OUT_ERRORS,
    OUT_PDB,
    OUT_HASH,
    OUT_DISASSEMBLY,
    OUT_HLSL,
    OUT_REFLECTION = 8,
    OUT_ROOT_SIGNATURE,
    OUT_COUNT
} OutputKind;

// blob.c
Object *new_blob(Buffer content);                         // a copy
Object *new_pinned_blob(Buffer content, void *allocator); // which frees the content in the end, if given
Object *new_utf8_blob(const char *text, size_t size);
Object *new_wide_blob(const char *utf8);
Buffer blob_content(void *blob); // of anyone's
Buffer as_utf8(Arena *arena, Buffer text);
const char *narrow(Arena *arena, const wchar_t *text);
const wchar_t *widen(Arena *arena, const char *text);

// result.c
typedef struct Result {
    Object object;
    HRESULT status;
    OutputKind primary;
    Object *outputs[OUT_COUNT]; // the result owns a reference to each
    const char *names[OUT_COUNT];
} Result;

Result *new_result(OutputKind primary, bool has_succeeded, Bytes messages);

// arguments.c
typedef struct ArgumentList {
    Object object;
    Vec(const wchar_t *) words;
} ArgumentList;

ArgumentList *new_argument_list(const wchar_t *name, const wchar_t *entry, const wchar_t *profile,
                                const wchar_t *const *words, uint32_t word_count, const Define *defines,
                                uint32_t define_count);

Object *new_compiler(void);
Object *new_utilities(void);
Object *new_container_reader(void);

// reflection.c
HRESULT reflect_container(const Container *container, const GUID *id, void **result);
