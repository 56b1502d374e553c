// IDxcCompiler3, the two interfaces before it, and the version.
#include "driver/compile.h"
#include "driver/option_table.h"
#include "formats/dxil/disassemble.h"
#include "support/platform/guest.h"
#include "tools/dxcompiler/objects.h"

#include <stdlib.h>
#include <string.h>

typedef struct Includer {
    Arena *arena;
    void *handler; // without one, nothing can be included
} Includer;

typedef struct Inclusion {
    void *handler;
    const wchar_t *path;
    void *blob;
    Buffer content;
} Inclusion;

static void ask_handler(void *user) {
    Inclusion *asked = user;
    if (CALL(HRESULT, asked->handler, FIRST_OWN_SLOT, (void *, const wchar_t *, void **), asked->path,
             &asked->blob) < 0)
        asked->blob = NULL;
    if (asked->blob)
        asked->content = blob_content(asked->blob);
}

static bool read_through_handler(void *user, const char *path, const void **data, size_t *size) {
    const Includer *includer = user;
    // Handlers written for dxc expect a relative path to start like this.
    path = *path == '/' || strncmp(path, "./", 2) == 0 ? path : arena_printf(includer->arena, "./%s", path);
    Inclusion asked = {includer->handler, widen(includer->arena, path)};
    if (asked.handler)
        run_as_host(ask_handler, &asked);
    if (!asked.blob)
        return false;
    ON_ESCAPE(point) {
        run_as_host(release_foreign, asked.blob);
        escape(point.reason);
    }
    Buffer text = as_utf8(includer->arena, asked.content);
    run_as_host(release_foreign, asked.blob);
    *data = text.data;
    *size = text.size;
    return true;
}

static void add_output(Result *result, OutputKind kind, Bytes content, const char *name) {
    if (kind == OUT_HLSL || kind == OUT_DISASSEMBLY)
        result->outputs[kind] = new_utf8_blob(content.items, content.count);
    else if (content.count || kind == result->primary)
        result->outputs[kind] = new_blob((Buffer){content.items, content.count});
    result->names[kind] = name ? arena_strdup(&result->object.arena, name) : NULL;
}

static Bytes hash_of(Arena *arena, Bytes output) {
    Container container = {0};
    if (is_container(output.items, output.count))
        read_container(arena, output.items, output.count, &container);
    const ContainerPart *part = find_part(&container, "HASH");
    return part ? (Bytes){(char *)part->data, part->size} : (Bytes){0};
}

static Result *gather_outputs(Compilation *compilation, const Request *request, bool has_succeeded) {
    const Module *module = &compilation->module;
    Result *result = new_result(request->options.preprocess_only ? OUT_HLSL : OUT_OBJECT, has_succeeded,
                                compilation->diagnostics.text);
    add_output(result, result->primary, compilation->output, request->options.output);
    if (has_succeeded) {
        add_output(result, OUT_PDB, module->debug_output, module->debug_name);
        add_output(result, OUT_HASH, hash_of(&compilation->arena, compilation->output), NULL);
        add_output(result, OUT_REFLECTION, module->reflection_output, request->outputs.reflection_part);
        add_output(result, OUT_ROOT_SIGNATURE, module->root_signature_output,
                   request->outputs.root_signature);
    }
    return result;
}

typedef struct Call {
    Buffer input;
    const wchar_t *const *words;
    uint32_t word_count;
    void *handler;
    bool only_preprocesses;
    Compilation compilation;
    Result *result;
} Call;

static void run_compiler(void *user) {
    Call *call = user;
    Compilation *compilation = &call->compilation;
    Arena *arena = &compilation->arena;
    Includer includer = {arena, call->handler};
    compilation->sources.reader = read_through_handler;
    compilation->sources.reader_user = &includer;
    StringVec arguments = {0};
    for (uint32_t i = 0; i < call->word_count; i++)
        vec_push(arena, &arguments, narrow(arena, call->words[i]));
    Request request = default_request(IN_DXC);
    const char *problem = parse_options(arena, IN_DXC, arguments.items, arguments.count, &request);
    Options *options = &request.options;
    options->input = options->input ? options->input : "hlsl.hlsl";
    options->language = "hlsl";
    options->preprocess_only |= call->only_preprocesses;
    if (!options->embed_debug && !options->debug_file) // the debug module is an output of its own
        options->debug_file = "";
    if (!problem && !has_parts_for(options))
        problem = "this library writes DXIL and Vulkan SPIR-V";
    if (problem)
        report_error(&compilation->diagnostics, (Location){0}, "%s", problem);
    Buffer source = as_utf8(arena, call->input);
    call->result =
        gather_outputs(compilation, &request,
                       !problem && compile(compilation, options, source.data, source.size) == STATUS_DONE);
    module_close(&compilation->module);
}

static void run_disassembler(void *user) {
    Call *call = user;
    Arena *arena = &call->compilation.arena;
    Bytes text = {0}, messages = {0};
    const char *problem = disassemble_dxil(arena, call->input.data, call->input.size, &text);
    if (problem)
        bytes_printf(arena, &messages, "error: %s\n", problem);
    Result *result = new_result(OUT_DISASSEMBLY, !problem, messages);
    add_output(result, OUT_DISASSEMBLY, text, NULL);
    call->result = result;
}

static HRESULT answer(Work *work, Call call, Result **result) {
    compilation_open(&call.compilation);
    EscapeReason reason = run_as_guest(work, &call);
    arena_free(&call.compilation.arena);
    return (*result = call.result) ? S_OK : status_of_escape(reason);
}

static HRESULT answer_as(Work *work, Call call, const GUID *id, void **result) {
    Result *made = NULL;
    HRESULT status = answer(work, call, &made);
    *result = NULL;
    return made ? hand_over(made, id, result) : status;
}

static HRESULT compile_buffer(Facet *self, const Buffer *source, const wchar_t *const *words, uint32_t count,
                              void *handler, const GUID *id, void **result) {
    (void)self;
    return !source || !result || (count && !words)
               ? E_INVALIDARG
               : answer_as(run_compiler, (Call){*source, words, count, handler}, id, result);
}

static HRESULT disassemble_buffer(Facet *self, const Buffer *binary, const GUID *id, void **result) {
    (void)self;
    return !binary || !result ? E_INVALIDARG : answer_as(run_disassembler, (Call){*binary}, id, result);
}

// Without a profile it only preprocesses.
static HRESULT compile_blob(Facet *self, void *source, const wchar_t *name, const wchar_t *entry,
                            const wchar_t *profile, const wchar_t *const *words, uint32_t word_count,
                            const Define *defines, uint32_t define_count, void *handler, Result **result) {
    (void)self;
    FAIL_WITHOUT_MEMORY;
    if (!source || !result)
        return E_INVALIDARG;
    ArgumentList *list = new_argument_list(name, entry, profile, words, word_count, defines, define_count);
    HRESULT status =
        answer(run_compiler,
               (Call){blob_content(source), list->words.items, list->words.count, handler, !profile}, result);
    release_foreign(list);
    return status;
}

static HRESULT preprocess_blob(Facet *self, void *source, const wchar_t *name, const wchar_t *const *words,
                               uint32_t word_count, const Define *defines, uint32_t define_count,
                               void *handler, Result **result) {
    return compile_blob(self, source, name, NULL, NULL, words, word_count, defines, define_count, handler,
                        result);
}

static HRESULT disassemble_blob(Facet *self, void *binary, Object **text) {
    (void)self;
    if (!binary || !text)
        return E_INVALIDARG;
    Result *result = NULL;
    HRESULT status = answer(run_disassembler, (Call){blob_content(binary)}, &result);
    status = result ? result->status : status;
    if ((*text = status == S_OK ? result->outputs[OUT_DISASSEMBLY] : NULL))
        add_reference((*text)->facets);
    release_foreign(result);
    return status;
}

static wchar_t *copy_for_client(const wchar_t *text) {
    size_t size = (wcslen(text) + 1) * sizeof *text;
    void *copy = ALLOCATE_FOR_CLIENT(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static HRESULT compile_with_debug(Facet *self, void *source, const wchar_t *name, const wchar_t *entry,
                                  const wchar_t *profile, const wchar_t *const *words, uint32_t word_count,
                                  const Define *defines, uint32_t define_count, void *handler,
                                  Result **result, wchar_t **debug_name, Object **debug) {
    HRESULT status = compile_blob(self, source, name, entry, profile, words, word_count, defines,
                                  define_count, handler, result);
    Object *found = status == S_OK ? (*result)->outputs[OUT_PDB] : NULL;
    ON_ESCAPE(point) {
        release_foreign(*result);
        *result = NULL;
        return E_OUTOFMEMORY;
    }
    if (debug_name)
        *debug_name =
            found ? copy_for_client(widen(&(*result)->object.arena, (*result)->names[OUT_PDB])) : NULL;
    if (debug_name && found && !*debug_name)
        escape(ESCAPE_NO_MEMORY);
    if (debug && (*debug = found))
        add_reference(found->facets);
    return status;
}

static HRESULT get_version(Facet *self, uint32_t *major, uint32_t *minor) {
    (void)self;
    if (!major || !minor)
        return E_INVALIDARG;
    *major = DXC_MAJOR;
    *minor = DXC_MINOR;
    return S_OK;
}

static HRESULT get_flags(Facet *self, uint32_t *flags) {
    (void)self;
    return flags ? (*flags = 0, S_OK) : E_INVALIDARG;
}

static HRESULT get_version_text(Facet *self, char **text) {
    (void)self;
    return !text ? E_INVALIDARG : (*text = strdup("kiln-" KILN_VERSION)) ? S_OK : E_OUTOFMEMORY;
}

// Engines put the commit into their cache keys, so it names Kiln's version.
static HRESULT get_commit(Facet *self, uint32_t *count, char **hash) {
    return get_flags(self, count) == S_OK ? get_version_text(self, hash) : E_INVALIDARG;
}

static const FacetClass CLASSES[] = {
    {(const Method[]){UNKNOWN_METHODS, METHOD(compile_buffer), METHOD(disassemble_buffer)},
     "228b4687-5a6a-4730-900c-9702b2203f54"},
    {(const Method[]){UNKNOWN_METHODS, METHOD(compile_blob), METHOD(preprocess_blob),
                      METHOD(disassemble_blob), METHOD(compile_with_debug)},
     "8c210bf3-011f-4422-8d70-6f9acb8db617 a005a9d9-b8bb-4594-b5c9-0e633bec4d37"},
    {(const Method[]){UNKNOWN_METHODS, METHOD(get_version), METHOD(get_flags), METHOD(get_commit)},
     "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e fb6904c4-42f0-4b62-9c46-983af7da7c83"},
    {(const Method[]){UNKNOWN_METHODS, METHOD(get_version_text)}, "5e13e843-9d25-473c-9ad2-03b2d0b44b1e"},
    {0},
};

Object *new_compiler(void) {
    return new_object(sizeof(Object), CLASSES);
}
