// IDxcCompiler3 and the two interfaces before it.
#include "tools/dxcompiler/compiler.h"

#include "driver/compile.h"
#include "driver/given_parts.h"
#include "driver/option_table.h"
#include "driver/work_pool.h"
#include "formats/dxil/disassemble.h"
#include "support/platform/guest.h"

#include <stdlib.h>
#include <string.h>

typedef struct Compiler {
    Versioned base;
    WorkPool pool;
} Compiler;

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

static bool ask_for_file(const Includer *includer, const char *path, bool is_text, Bytes *content) {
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
    Buffer given = is_text ? as_utf8(includer->arena, asked.content) : asked.content;
    *content = (Bytes){is_text ? (char *)given.data : arena_copy(includer->arena, given.data, given.size),
                       given.size};
    run_as_host(release_foreign, asked.blob);
    return true;
}

static bool read_through_handler(void *user, const char *path, const void **data, size_t *size) {
    Bytes text = {0};
    bool is_found = ask_for_file(user, path, true, &text);
    *data = text.items;
    *size = text.count;
    return is_found;
}

static const char *ask_for_parts(const Includer *includer, Request *request) {
    const char *paths[] = {request->outputs.root_signature_source, request->outputs.private_source};
    Bytes contents[COUNT_OF(paths)] = {0};
    const char *problem = problem_with_part_options(request);
    for (size_t i = 0; i < COUNT_OF(paths) && !problem; i++)
        if (paths[i] && !ask_for_file(includer, paths[i], false, &contents[i]))
            problem = arena_printf(includer->arena, "no include handler gives the file '%s'", paths[i]);
    return problem ? problem : give_parts(includer->arena, request, contents[0], contents[1]);
}

const SourceFile *find_library(const Libraries *libraries, const char *name) {
    vec_each(library, libraries)
        if (strcmp(library->path, name) == 0)
            return library;
    return NULL;
}

static void add_output(Result *result, OutputKind kind, Bytes content, const char *name) {
    if (kind == OUT_HLSL || kind == OUT_DISASSEMBLY)
        result->outputs[kind] = new_utf8_blob(content.items, content.count);
    else if (content.count || kind == result->primary)
        result->outputs[kind] = new_blob((Buffer){content.items, content.count});
    result->names[kind] = name ? arena_strdup(&result->object.arena, name) : NULL;
}

static Result *gather_outputs(Compilation *compilation, const Request *request, bool has_succeeded) {
    const Module *module = &compilation->module;
    Result *result = new_result(request->options.preprocess_only ? OUT_HLSL : OUT_OBJECT, has_succeeded,
                                compilation->diagnostics.text);
    add_output(result, result->primary, compilation->output, request->options.output);
    if (has_succeeded) {
        add_output(result, OUT_PDB, module->debug_output, module->debug_name);
        add_output(result, OUT_HASH, module->hash_output, request->outputs.hash);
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
    bool embeds_debug; // since the caller cannot ask for a PDB
    const Libraries *libraries;
    const wchar_t *const *library_names;
    uint32_t library_count;
    WorkPool *pool; // or NULL
    Compilation compilation;
    Result *result;
} Call;

// They are among the sources from then on, under whatever names they have. Gives the first as the input.
static const char *take_libraries(Call *call, Options *options, Buffer *input) {
    Compilation *compilation = &call->compilation;
    Arena *arena = &compilation->arena;
    options->links = true;
    options->language = "dxil";
    for (uint32_t i = 0; i < call->library_count; i++) {
        const char *name = narrow(arena, call->library_names[i]);
        const SourceFile *library = find_library(call->libraries, name);
        if (!library)
            return arena_printf(arena, "no library '%s' is registered", name);
        if (i) {
            sources_add_text(&compilation->sources, name, library->data, library->size);
            vec_push(arena, &options->libraries, name);
        } else {
            options->input = name;
            *input = (Buffer){library->data, library->size};
        }
    }
    return NULL;
}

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
    options->embed_debug |= call->embeds_debug;
    Buffer source = as_utf8(arena, call->input);
    if (!problem)
        problem = call->libraries ? take_libraries(call, options, &source) : NULL;
    if (!problem)
        problem = ask_for_parts(&includer, &request);
    options->preprocess_only |= call->only_preprocesses;
    if (!options->embed_debug && !options->debug_file) // the debug module is an output of its own
        options->debug_file = "";
    if (!problem && !has_parts_for(options))
        problem = "this library writes DXIL and Vulkan SPIR-V";
    if (problem)
        report_error(&compilation->diagnostics, (Location){0}, "%s", problem);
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
    KeptWork *kept = call.compilation.kept_work = take_work(call.pool);
    EscapeReason reason = run_as_guest(work, &call);
    put_work_back(call.pool, kept);
    arena_free(&call.compilation.arena);
    return (*result = call.result) ? S_OK : status_of_escape(reason);
}

static HRESULT answer_as(Work *work, Call call, const GUID *id, void **result) {
    Result *made = NULL;
    HRESULT status = answer(work, call, &made);
    *result = NULL;
    return made ? hand_over(made, id, result) : status;
}

HRESULT link_libraries(const Libraries *libraries, const wchar_t *const *names, uint32_t name_count,
                       const ArgumentList *arguments, Result **result) {
    return answer(run_compiler,
                  (Call){.words = arguments->words.items,
                         .word_count = arguments->words.count,
                         .embeds_debug = true,
                         .libraries = libraries,
                         .library_names = names,
                         .library_count = name_count},
                  result);
}

static WorkPool *pool_of(Facet *compiler) {
    return &((Compiler *)compiler->object)->pool;
}

static HRESULT compile_buffer(Facet *self, const Buffer *source, const wchar_t *const *words, uint32_t count,
                              void *handler, const GUID *id, void **result) {
    return !source || !result || (count && !words)
               ? E_INVALIDARG
               : answer_as(run_compiler, (Call){*source, words, count, handler, .pool = pool_of(self)}, id,
                           result);
}

static HRESULT disassemble_buffer(Facet *self, const Buffer *binary, const GUID *id, void **result) {
    (void)self;
    return !binary || !result ? E_INVALIDARG : answer_as(run_disassembler, (Call){*binary}, id, result);
}

// Without a profile it only preprocesses.
static HRESULT compile_as_before(Facet *self, bool embeds_debug, void *source, const wchar_t *name,
                                 const wchar_t *entry, const wchar_t *profile, const wchar_t *const *words,
                                 uint32_t word_count, const Define *defines, uint32_t define_count,
                                 void *handler, Result **result) {
    FAIL_WITHOUT_MEMORY;
    if (!source || !result)
        return E_INVALIDARG;
    ArgumentList *list = new_argument_list(name, entry, profile, words, word_count, defines, define_count);
    HRESULT status = answer(run_compiler,
                            (Call){blob_content(source), list->words.items, list->words.count, handler,
                                   !profile, embeds_debug, .pool = pool_of(self)},
                            result);
    release_foreign(list);
    return status;
}

static HRESULT compile_blob(Facet *self, void *source, const wchar_t *name, const wchar_t *entry,
                            const wchar_t *profile, const wchar_t *const *words, uint32_t word_count,
                            const Define *defines, uint32_t define_count, void *handler, Result **result) {
    return compile_as_before(self, true, source, name, entry, profile, words, word_count, defines,
                             define_count, handler, result);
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
    HRESULT status = compile_as_before(self, !debug, source, name, entry, profile, words, word_count, defines,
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

static const FacetClass CLASSES[] = {
    {(const Method[]){UNKNOWN_METHODS, METHOD(compile_buffer), METHOD(disassemble_buffer)},
     "228b4687-5a6a-4730-900c-9702b2203f54"},
    {(const Method[]){UNKNOWN_METHODS, METHOD(compile_blob), METHOD(preprocess_blob),
                      METHOD(disassemble_blob), METHOD(compile_with_debug)},
     "8c210bf3-011f-4422-8d70-6f9acb8db617 a005a9d9-b8bb-4594-b5c9-0e633bec4d37"},
    VERSION_FACETS,
    {0},
};

static void close_compiler(Object *compiler) {
    close_work_pool(&((Compiler *)compiler)->pool);
}

Object *new_compiler(void) {
    Compiler *compiler = new_object(sizeof *compiler, CLASSES);
    compiler->base.version = own_version(DXC_MAJOR, DXC_MINOR);
    compiler->base.object.finish = close_compiler;
    compiler->pool = NEW_WORK_POOL;
    return &compiler->base.object;
}
