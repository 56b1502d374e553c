#include "tools/compile/outputs.h"

#include "driver/reflection.h"
#include "support/c_text.h"
#include "support/files.h"
#include "tools/common/ninja_deps.h"

#include <stdio.h>
#include <string.h>

typedef struct File {
    const char *path;
    Bytes content;
} File;

typedef Vec(File) Files;

static const char *stem_of(Arena *arena, const char *path) {
    return arena_strndup(arena, path, strlen(path) - strlen(path_extension(path)));
}

const char *name_after_input(Arena *arena, const Options *options, const char *extension) {
    const char *name = path_file_name(options->input);
    bool is_same = strcmp(path_extension(name), extension) == 0; // never the input itself
    return arena_printf(arena, "%s%s", is_same ? name : stem_of(arena, name), extension);
}

// As Make and Ninja both read it.
static void append_path(Arena *arena, Bytes *text, const char *path) {
    for (const char *at = path; *at; at++) {
        bool precedes_escape = *at == '\\' && strchr(" #:", at[strspn(at, "\\")]);
        bytes_printf(arena, text, "%s%c",
                     *at == '$'                              ? "$"
                     : precedes_escape || strchr(" #:", *at) ? "\\"
                                                             : "",
                     *at);
    }
}

static Bytes make_depfile(Compilation *compilation, const char *target) {
    Arena *arena = &compilation->arena;
    Bytes text = {0};
    bool has_break = strpbrk(target, "\r\n\t");
    append_path(arena, &text, target);
    bytes_append_text(arena, &text, ":");
    vec_each(file, &compilation->sources.files) {
        if (strcmp((*file)->path, "-") == 0)
            continue;
        has_break |= strpbrk((*file)->path, "\r\n\t") != NULL;
        bytes_append_text(arena, &text, " \\\n  ");
        append_path(arena, &text, (*file)->path);
    }
    bytes_append_text(arena, &text, "\n");
    if (has_break)
        report_error(&compilation->diagnostics, (Location){0},
                     "a depfile cannot hold a path with a line break or a tab");
    return text;
}

static Bytes make_array_header(Arena *arena, const Request *request, Bytes code) {
    enum { BYTES_IN_A_LINE = 12 };
    const char *name = request->outputs.header_variable;
    Bytes text = {0};
    bytes_printf(
        arena, &text, "const unsigned char %s[] = {",
        name ? name
             : c_identifier(arena, arena_printf(arena, "g_%s",
                                                request->options.entry ? request->options.entry : "main")));
    for (uint32_t i = 0; i < code.count; i++)
        bytes_printf(arena, &text, "%s0x%02x,", i % BYTES_IN_A_LINE ? " " : "\n  ",
                     (unsigned char)code.items[i]);
    bytes_append_text(arena, &text, "\n};\n");
    return text;
}

static void add_part(Compilation *compilation, Files *files, const char *path, Bytes content,
                     const char *lack) {
    if (path && !content.count)
        report_error(&compilation->diagnostics, (Location){0}, "%s", lack);
    else if (path)
        vec_push(&compilation->arena, files, {path, content});
}

static void add_listing(Compilation *compilation, Files *files, const Request *request, Bytes source) {
    static Compilation second;
    Options options = request->options;
    options.assembly = options.hide_warnings = true;
    compilation_open(&second);
    if (compile_file(&second, &options, source) == STATUS_DONE)
        vec_push(&compilation->arena, files, {request->outputs.listing, second.output});
    else
        compilation->diagnostics = second.diagnostics;
}

// In dxc's form, as comments of a listing.
static Bytes include_lines(Arena *arena, const Sources *sources) {
    Bytes text = {0};
    for (uint32_t i = 1; i < sources->files.count; i++)
        bytes_printf(arena, &text, "; Opening file [%s], stack top [%u]\n", sources->files.items[i]->path,
                     i - 1);
    return text;
}

static Files gather_files(Compilation *compilation, const Request *request, Bytes source) {
    Arena *arena = &compilation->arena;
    Module *module = &compilation->module;
    const OutputOptions *outputs = &request->outputs;
    const char *main = request->options.output, *debug = request->options.debug_file;
    const char *product = main && strcmp(main, "-") != 0 ? main : outputs->header;
    Files files = {0};
    if (outputs->wants_depfile || outputs->depfile || outputs->only_dependencies) {
        const char *beside = product ? arena_printf(arena, "%s.d", stem_of(arena, product))
                                     : name_after_input(arena, &request->options, ".d");
        vec_push(arena, &files,
                 {outputs->depfile             ? outputs->depfile
                  : outputs->only_dependencies ? "-"
                                               : beside,
                  make_depfile(compilation, outputs->dependent ? outputs->dependent
                                            : product          ? product
                                                               : request->options.input)});
    }
    if (outputs->lists_includes)
        vec_push(arena, &files, {"-", include_lines(arena, &compilation->sources)});
    if (outputs->tells_ninja)
        vec_push(arena, &files,
                 {"-", ninja_dependency_lines(&compilation->diagnostics, &compilation->sources)});
    if (outputs->only_dependencies)
        return files;
    if (!request->options.preprocess_only) {
        if (debug && module->debug_output.count && strchr("/\\", debug[strlen(debug) - 1]))
            debug = arena_printf(arena, "%s%s", path_with_slashes(arena, debug), module->debug_name);
        add_part(compilation, &files, debug, module->debug_output,
                 "-Fd needs DXIL with debug information: add -Zi");
        add_part(compilation, &files, outputs->reflection_part, module->reflection_output,
                 "-Fre needs DXIL; --reflect serves every target");
        add_part(compilation, &files, outputs->root_signature, module->root_signature_output,
                 "-Frs needs DXIL with a root signature");
        if (outputs->reflection)
            vec_push(arena, &files, {outputs->reflection, reflect_as_json(module)});
        if (outputs->reflection_header)
            vec_push(arena, &files,
                     {outputs->reflection_header,
                      reflect_as_header(module, stem_of(arena, path_file_name(outputs->reflection_header)))});
        if (outputs->listing)
            add_listing(compilation, &files, request, source);
        if (outputs->header)
            vec_push(arena, &files,
                     {outputs->header, make_array_header(arena, request, compilation->output)});
    }
    if (main) // last, so that a build does not take it for current after another has failed
        vec_push(arena, &files, {main, compilation->output});
    return files;
}

static bool spares_sources(Compilation *compilation, const char *output) {
    if (!output || strcmp(output, "-") == 0)
        return true;
    vec_each(source, &compilation->sources.files)
        if (are_one_file(output, (*source)->path)) {
            report_error(&compilation->diagnostics, (Location){.file = output},
                         "this output would replace the input '%s'", (*source)->path);
            return false;
        }
    return true;
}

static bool deliver_messages(Compilation *compilation, const char *path) {
    Bytes *text = &compilation->diagnostics.text;
    if (path && !write_output(&compilation->arena, path, text->items, text->count))
        return false;
    if (path && !compilation->diagnostics.error_count)
        *text = (Bytes){0};
    print_messages(&compilation->diagnostics);
    return true;
}

Status compile_to_files(Compilation *compilation, Request *request) {
    Arena *arena = &compilation->arena;
    Options *options = &request->options;
    const char *variable = request->outputs.header_variable;
    if (variable && strcmp(variable, c_identifier(arena, variable)) != 0)
        return fail(STATUS_BAD_USAGE, "-Vn takes a C identifier, which '%s' is not", variable);
    if (options->debug_file && !*options->debug_file)
        return fail(STATUS_BAD_USAGE, "-Fd takes a file, or a folder with a slash at its end");
    if (!has_parts_for(options))
        return hand_over_to_full_build();
    options->preprocess_only |= request->outputs.only_dependencies;
    Bytes source;
    if (!read_input(arena, options->input, &source))
        return STATUS_BAD_INPUT;
    Status status = compile_file(compilation, options, source);
    Files files = status == STATUS_DONE ? gather_files(compilation, request, source) : (Files){0};
    vec_each(file, &files)
        spares_sources(compilation, file->path);
    const char *messages =
        spares_sources(compilation, request->outputs.messages) ? request->outputs.messages : NULL;
    if (!deliver_messages(compilation, messages) || compilation->diagnostics.error_count)
        return status == STATUS_DONE ? STATUS_BAD_INPUT : status;
    vec_each(file, &files)
        if (!write_output(arena, file->path, file->content.items, file->content.count))
            return STATUS_BAD_INPUT;
    return status;
}
