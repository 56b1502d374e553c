// IDxcCompilerArgs.
#include "tools/dxcompiler/objects.h"

static void add_word(ArgumentList *self, const wchar_t *word) {
    Arena *arena = &self->object.arena;
    vec_push(arena, &self->words, arena_copy(arena, word, (wcslen(word) + 1) * sizeof *word));
}

static const wchar_t **get_words(const ArgumentList *self) {
    return self->words.items;
}

static uint32_t get_count(const ArgumentList *self) {
    return self->words.count;
}

static HRESULT add_words(ArgumentList *self, const wchar_t *const *words, uint32_t count) {
    FAIL_WITHOUT_MEMORY;
    for (uint32_t i = 0; words && i < count; i++)
        if (words[i])
            add_word(self, words[i]);
    return S_OK;
}

static HRESULT add_utf8_words(ArgumentList *self, const char *const *words, uint32_t count) {
    FAIL_WITHOUT_MEMORY;
    for (uint32_t i = 0; words && i < count; i++)
        add_word(self, widen(&self->object.arena, words[i]));
    return S_OK;
}

static HRESULT add_defines(ArgumentList *self, const Define *defines, uint32_t count) {
    FAIL_WITHOUT_MEMORY;
    Arena *arena = &self->object.arena;
    for (uint32_t i = 0; defines && i < count; i++) {
        const char *name = narrow(arena, defines[i].name);
        const char *words[] = {"-D", defines[i].value
                                         ? arena_printf(arena, "%s=%s", name, narrow(arena, defines[i].value))
                                         : name};
        if (add_utf8_words(self, words, COUNT_OF(words)) != S_OK)
            return E_OUTOFMEMORY;
    }
    return S_OK;
}

static const Method METHODS[] = {UNKNOWN_METHODS,   METHOD(get_words),      METHOD(get_count),
                                 METHOD(add_words), METHOD(add_utf8_words), METHOD(add_defines)};
static const FacetClass CLASSES[] = {{METHODS, "73effe2a-70dc-45f8-9690-eff64c02429d"}, {0}};

ArgumentList *new_argument_list(const wchar_t *name, const wchar_t *entry, const wchar_t *profile,
                                const wchar_t *const *words, uint32_t word_count, const Define *defines,
                                uint32_t define_count) {
    ArgumentList *list = new_object(sizeof *list, CLASSES);
    bool is_whole = add_words(list, &name, 1) == S_OK &&
                    add_words(list, (const wchar_t *[]){L"-E", entry}, entry && *entry ? 2 : 0) == S_OK &&
                    add_words(list, (const wchar_t *[]){L"-T", profile}, profile ? 2 : 0) == S_OK &&
                    add_words(list, words, word_count) == S_OK &&
                    add_defines(list, defines, define_count) == S_OK;
    if (is_whole)
        return list;
    release_foreign(list);
    escape(ESCAPE_NO_MEMORY);
}
