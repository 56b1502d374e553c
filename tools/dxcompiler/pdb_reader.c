// IDxcPdbUtils2, and IDxcPdbUtils, whose texts are BSTRs in place of blobs.
#include "driver/option_table.h"
#include "formats/dxil/debug_sources.h"
#include "support/files.h"
#include "support/platform/guest.h"
#include "tools/dxcompiler/objects.h"

#include <stdlib.h>
#include <string.h>

// All that the last Load found.
typedef struct Loaded {
    Arena arena;
    Bytes input;
    const char *problem;
    DebugSources sources;
    StringVec file_names, flags, arguments, defines;
    StringVec pair_names, pair_values; // either may be NULL
    const char *profile, *entry, *main_file, *name;
} Loaded;

typedef struct PdbReader {
    Object object;
    Loaded loaded;
} PdbReader;

static Loaded *loaded_of(const Facet *facet) {
    return &((PdbReader *)facet->object)->loaded;
}

static void unload(Object *object) {
    Loaded *loaded = &((PdbReader *)object)->loaded;
    arena_free(&loaded->arena);
    *loaded = (Loaded){0};
}

// As dxc gives it: a relative path starts with a dot.
static const char *path_for_client(Arena *arena, const char *path) {
    path = path_with_slashes(arena, path);
    bool is_anchored = *path == '/' || strncmp(path, "./", 2) == 0 || (*path && path[1] == ':');
    return is_anchored ? path : arena_printf(arena, "./%s", path);
}

static void add_pair(Loaded *loaded, const char *option, const char *value) {
    Arena *arena = &loaded->arena;
    const char *name = option ? option + 1 : "";
    bool is_flag = false;
    if (strcmp(name, "E") == 0)
        loaded->entry = value;
    else if (strcmp(name, "T") == 0)
        loaded->profile = value;
    else if (strcmp(name, "D") == 0 && value)
        vec_push(arena, &loaded->defines, value);
    else
        is_flag = true;
    vec_push(arena, &loaded->pair_names, option ? name : NULL);
    vec_push(arena, &loaded->pair_values, value);
    const char *words[] = {option, value};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (words[i])
            vec_push(arena, &loaded->arguments, words[i]);
        if (words[i] && is_flag)
            vec_push(arena, &loaded->flags, words[i]);
    }
}

// An option that dxc takes only joined with its value counts as a name alone.
static void sort_arguments(Loaded *loaded) {
    const StringVec *words = &loaded->sources.arguments;
    for (uint32_t at = 0; at < words->count;) {
        const char *word = words->items[at];
        OptionWords option = match_option(words->items + at, words->count - at);
        size_t length = strlen(word) - (option.count == 1 && option.value ? strlen(option.value) : 0);
        bool is_whole = !option.value || word[1] == 'W' || word[length - 1] == '=';
        if (*word != '-')
            add_pair(loaded, NULL, word);
        else
            add_pair(loaded, is_whole ? word : arena_strndup(&loaded->arena, word, length),
                     is_whole ? NULL : option.value);
        at += option.count < 2 ? 1 : 2;
    }
}

static void read_input(void *user) {
    enum { NAME_OFFSET = 4 };
    Loaded *loaded = user;
    Arena *arena = &loaded->arena;
    loaded->input.items = arena_copy(arena, loaded->input.items, loaded->input.count);
    if ((loaded->problem = read_debug_sources(arena, loaded->input, &loaded->sources)))
        return;
    vec_each(file, &loaded->sources.files)
        vec_push(arena, &loaded->file_names, path_for_client(arena, file->path));
    if (loaded->sources.main_file)
        loaded->main_file = path_for_client(arena, loaded->sources.main_file);
    sort_arguments(loaded);
    if (!loaded->entry && loaded->profile && strncmp(loaded->profile, "lib", strlen("lib")) != 0)
        loaded->entry = "main";
    const ContainerPart *name = find_part(&loaded->sources.container, "ILDN");
    if (name && name->size > NAME_OFFSET)
        loaded->name = arena_strndup(arena, name->data + NAME_OFFSET, name->size - NAME_OFFSET);
}

static HRESULT load(Facet *self, void *blob) {
    if (!blob)
        return E_POINTER;
    unload(self->object);
    Buffer content = blob_content(blob);
    loaded_of(self)->input = (Bytes){(char *)content.data, content.size};
    EscapeReason reason = run_as_guest(read_input, loaded_of(self));
    if (!reason && !loaded_of(self)->problem)
        return S_OK;
    unload(self->object);
    return reason ? status_of_escape(reason) : E_INVALIDARG;
}

// Its length in bytes lies before it.
static wchar_t *new_counted_string(const wchar_t *text) {
#ifdef _WIN32
    return SysAllocString(text);
#else
    uint32_t size = wcslen(text) * sizeof *text, *block = malloc(sizeof size + size + sizeof *text);
    if (!block)
        return NULL;
    *block = size;
    return memcpy(block + 1, text, size + sizeof *text);
#endif
}

// A text that is absent gives NULL.
static HRESULT give_text(const Facet *self, const char *text, void **result) {
    FAIL_WITHOUT_MEMORY;
    if (!result)
        return E_POINTER;
    *result = NULL;
    Object *blob = text ? new_wide_blob(text) : NULL;
    if (!blob || self == self->object->facets) {
        *result = blob;
        return S_OK;
    }
    *result = new_counted_string((const wchar_t *)blob_content(blob).data);
    release_foreign(blob);
    return *result ? S_OK : E_OUTOFMEMORY;
}

static HRESULT give_number(uint32_t number, uint32_t *result) {
    return result ? (*result = number, S_OK) : E_POINTER;
}

#define LIST_METHODS(list) \
    static HRESULT count_##list(const Facet *self, uint32_t *count) { \
        return give_number(loaded_of(self)->list.count, count); \
    } \
    static HRESULT get_##list(const Facet *self, uint32_t index, void **result) { \
        return index < loaded_of(self)->list.count \
                   ? give_text(self, loaded_of(self)->list.items[index], result) \
                   : E_INVALIDARG; \
    }
#define TEXT_METHOD(field) \
    static HRESULT get_##field(const Facet *self, void **result) { \
        return give_text(self, loaded_of(self)->field, result); \
    }

LIST_METHODS(file_names)
LIST_METHODS(flags)
LIST_METHODS(arguments)
LIST_METHODS(defines)
LIST_METHODS(pair_names)
TEXT_METHOD(profile)
TEXT_METHOD(entry)
TEXT_METHOD(main_file)
TEXT_METHOD(name)

static HRESULT get_pair(const Facet *self, uint32_t index, void **name, void **value) {
    HRESULT status = value ? get_pair_names(self, index, name) : E_POINTER;
    return status == S_OK ? give_text(self, loaded_of(self)->pair_values.items[index], value) : status;
}

static HRESULT get_source(const Facet *self, uint32_t index, Object **result) {
    FAIL_WITHOUT_MEMORY;
    const DebugSources *sources = &loaded_of(self)->sources;
    if (index >= sources->files.count || !result)
        return result ? E_INVALIDARG : E_POINTER;
    *result = new_utf8_blob(sources->files.items[index].data, sources->files.items[index].size);
    return S_OK;
}

static HRESULT get_hash(const Facet *self, Object **result) {
    FAIL_WITHOUT_MEMORY;
    const ContainerPart *part = find_part(&loaded_of(self)->sources.container, "HASH");
    return !result                                                                ? E_POINTER
           : (*result = part ? new_blob((Buffer){part->data, part->size}) : NULL) ? S_OK
                                                                                  : E_FAIL;
}

static HRESULT get_version(const Facet *self, Object **result) {
    FAIL_WITHOUT_MEMORY;
    const ContainerPart *part = find_part(&loaded_of(self)->sources.container, "VERS");
    return !result ? E_POINTER : (*result = new_recorded_version(part)) ? S_OK : E_FAIL;
}

static BOOL is_full(const Facet *self) {
    return loaded_of(self)->sources.has_module;
}

static BOOL is_reference(const Facet *self) {
    return !loaded_of(self)->file_names.count;
}

// The PDBs of libraries, a toolchain's data and the whole DXIL lie in a PDBI part, which dxc does not write.
static HRESULT give_zero(const Facet *self, uint32_t *result) {
    (void)self;
    return give_number(0, result);
}

static HRESULT give_nothing(const Facet *self, void **result) {
    return give_text(self, NULL, result);
}

static HRESULT get_library(void) {
    return E_INVALIDARG;
}

#define SOURCE_METHODS \
    UNKNOWN_METHODS, METHOD(load), METHOD(count_file_names), METHOD(get_source), METHOD(get_file_names)
#define OPTION_METHODS \
    METHOD(count_flags), METHOD(get_flags), METHOD(count_arguments), METHOD(get_arguments), \
        METHOD(count_pair_names), METHOD(get_pair), METHOD(count_defines), METHOD(get_defines), \
        METHOD(get_profile), METHOD(get_entry), METHOD(get_main_file), METHOD(get_hash), METHOD(get_name)

static const FacetClass CLASSES[] = {
    {(const Method[]){SOURCE_METHODS, METHOD(give_zero), METHOD(get_library), OPTION_METHODS,
                      METHOD(get_version), METHOD(give_zero), METHOD(give_nothing), METHOD(give_nothing),
                      METHOD(is_full), METHOD(is_reference)},
     "4315d938-f369-4f93-95a2-252017cc3807"},
    // dxc has withdrawn those that compile again.
    {(const Method[]){SOURCE_METHODS, OPTION_METHODS, METHOD(is_full), METHOD(not_implemented),
                      METHOD(get_version), METHOD(not_implemented), METHOD(not_implemented),
                      METHOD(not_implemented), METHOD(not_implemented)},
     "e6c9647e-9d6a-4c3b-b94c-524b5a6c343d"},
    {0},
};

Object *new_pdb_reader(void) {
    Object *reader = new_object(sizeof(PdbReader), CLASSES);
    reader->finish = unload;
    return reader;
}
