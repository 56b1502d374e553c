// The objects of libdxcompiler.so, as far as they know each other.
#pragma once

#include "formats/dxil/container.h"
#include "tools/dxcompiler/com.h"

#include <wchar.h>

enum { CODE_PAGE_UNKNOWN = 0, CODE_PAGE_UTF16 = 1200, CODE_PAGE_UTF32 = 12000, CODE_PAGE_UTF8 = 65001 };
enum { CODE_PAGE_WIDE = sizeof(wchar_t) == 2 ? CODE_PAGE_UTF16 : CODE_PAGE_UTF32 };

#define VERIFICATION_FAILED ((HRESULT)0x80aa0009)
#define INVALID_CONTAINER ((HRESULT)0x80aa000d)
#define MISSING_DXIL ((HRESULT)0x80aa000e)
#define DUPLICATE_PART ((HRESULT)0x80aa0011)
#define MISSING_PART ((HRESULT)0x80aa0012)
#define MALFORMED_CONTAINER ((HRESULT)0x80aa0013)
#define INCORRECT_ROOT_SIGNATURE ((HRESULT)0x80aa0014)
#ifdef _WIN32
#define NOT_FOUND ((HRESULT)0x80070490)
#else
#define NOT_FOUND ((HRESULT)0x8007005f) // dxc's stand-in for the Windows headers makes it of ENOTSUP
#endif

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
bool is_terminated(Buffer text); // false if its encoding is neither UTF-8 nor wide
Buffer blob_content(void *blob); // of anyone's
Buffer as_utf8(Arena *arena, Buffer text);
const char *narrow(Arena *arena, const wchar_t *text);
const wchar_t *widen(Arena *arena, const char *text);

// result.c
typedef struct Result {
    Object object;
    HRESULT status;
    OutputKind primary;
    Object *outputs[OUT_COUNT]; // the result owns a reference to each, which may be anyone's blob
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

// version.c
typedef struct Version {
    uint32_t major, minor, flags, commit_count;
    const char *commit, *text;
} Version;

// An object with VERSION_FACETS starts so.
typedef struct Versioned {
    Object object;
    Version version;
} Versioned;

extern const Method VERSION_METHODS[], VERSION_TEXT_METHODS[];
// clang-format off
#define VERSION_FACETS \
    {VERSION_METHODS, "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e fb6904c4-42f0-4b62-9c46-983af7da7c83"}, \
    {VERSION_TEXT_METHODS, "5e13e843-9d25-473c-9ad2-03b2d0b44b1e"}
// clang-format on

Version own_version(uint32_t major, uint32_t minor);
Object *new_recorded_version(const ContainerPart *part); // of a VERS part; NULL without a whole one

Object *new_compiler(void);
Object *new_validator(void);
Object *new_linker(void);
Object *new_container_builder(void);
Object *new_pdb_reader(void);
Object *new_stream(void *blob);
Object *new_utilities(void);
Object *new_container_reader(void);

// reflection.c
HRESULT reflect_container(const Container *container, const GUID *id, void **result);
