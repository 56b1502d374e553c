#include "tools/compile/outputs.h"

#include "driver/reflection.h"
#include "support/c_text.h"
#include "support/files.h"
#include "tools/common/ninja_deps.h"

#include <stdio.h>
#include <string.h>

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

static void add_listing(Compilation *compilation, Files *files, const Request *request, Bytes source) {
    static Compilation second;
    Options options = request->options;
    options.assembly = options.hide_warnings = true;
    compilation_open(&second);
    second.sources.reader = compilation->sources.reader;
    second.sources.reader_user = compilation->sources.reader_user;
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
        add_file(compilation, &files, debug, module->debug_output,
                 "-Fd needs DXIL with debug information: add -Zi");
        add_file(compilation, &files, outputs->reflection_part, module->reflection_output,
                 "-Fre needs DXIL; --reflect serves every target");
        add_file(compilation, &files, outputs->root_signature, module->root_signature_output,
                 "-Frs needs DXIL with a root signature");
        add_file(compilation, &files, outputs->hash, module->hash_output, "-Fsh needs DXIL");
        compilation->output = take_parts(compilation, request, compilation->output, &files);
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

static Status write_files(Compilation *compilation, const Request *request, Files files, Status status) {
    vec_each(file, &files)
        spares_sources(compilation, file->path);
    const char *messages =
        spares_sources(compilation, request->outputs.messages) ? request->outputs.messages : NULL;
    if (!deliver_messages(compilation, messages) || compilation->diagnostics.error_count)
        return status == STATUS_DONE ? STATUS_BAD_INPUT : status;
    vec_each(file, &files)
        if (!write_output(&compilation->arena, file->path, file->content.items, file->content.count))
            return STATUS_BAD_INPUT;
    return status;
}

static bool has_header_name(Arena *arena, const Request *request) {
    const char *variable = request->outputs.header_variable;
    bool is_valid = !variable || strcmp(variable, c_identifier(arena, variable)) == 0;
    if (!is_valid)
        fail(STATUS_BAD_USAGE, "-Vn takes a C identifier, which '%s' is not", variable);
    return is_valid;
}

bool names_an_output(const Request *request) {
    const OutputOptions *outputs = &request->outputs;
    return request->options.output || request->options.debug_file || outputs->header || outputs->listing ||
           outputs->private_data || outputs->root_signature_to_verify;
}

// Unlike a source, the binary may be replaced.
Status write_from_binary(Compilation *compilation, const Request *request, Bytes binary, Bytes listing) {
    Arena *arena = &compilation->arena;
    const OutputOptions *outputs = &request->outputs;
    Files files = {0};
    if (!has_header_name(arena, request))
        return STATUS_BAD_USAGE;
    take_side_outputs(compilation, request, binary, &files);
    binary = compilation->diagnostics.error_count ? binary : take_parts(compilation, request, binary, &files);
    if (outputs->listing)
        vec_push(arena, &files, {outputs->listing, listing});
    if (outputs->header)
        vec_push(arena, &files, {outputs->header, make_array_header(arena, request, binary)});
    if (request->options.output)
        vec_push(arena, &files, {request->options.output, binary});
    return write_files(compilation, request, files, STATUS_DONE);
}

// So that a depfile names them, and no output replaces them.
static void note_given_files(Compilation *compilation, const OutputOptions *outputs) {
    const char *paths[] = {outputs->root_signature_source, outputs->private_source,
                           outputs->root_signature_to_verify};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && !sources_find(&compilation->sources, paths[i]))
            sources_add_text(&compilation->sources, paths[i], "", 0);
}

Status compile_to_files(Compilation *compilation, Request *request, Bytes source) {
    Arena *arena = &compilation->arena;
    Options *options = &request->options;
    if (!has_header_name(arena, request))
        return STATUS_BAD_USAGE;
    if (options->debug_file && !*options->debug_file)
        return fail(STATUS_BAD_USAGE, "-Fd takes a file, or a folder with a slash at its end");
    if (!has_parts_for(options))
        return hand_over_to_full_build();
    options->preprocess_only |= request->outputs.only_dependencies;
    Status status = read_given_parts(arena, request);
    if (status != STATUS_DONE || (!source.items && !read_input(arena, options->input, &source)))
        return status != STATUS_DONE ? status : STATUS_BAD_INPUT;
    status = compile_file(compilation, options, source);
    note_given_files(compilation, &request->outputs);
    return write_files(compilation, request,
                       status == STATUS_DONE ? gather_files(compilation, request, source) : (Files){0},
                       status);
}
