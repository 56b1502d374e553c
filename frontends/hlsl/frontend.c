#include "frontends/hlsl/frontend.h"

#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/binding_table.h"
#include "frontends/hlsl/interface/entries.h"
#include "frontends/hlsl/interface/resources.h"
#include "frontends/hlsl/kept_work.h"
#include "frontends/hlsl/lex/keys.h"
#include "frontends/hlsl/lex/predefines.h"
#include "frontends/hlsl/lex/printer.h"

#include <string.h>

enum { MODEL_WITHOUT_PROFILE = 68 };

static const char MACRO_MARK[] = "__kiln_macro_of_option";

static const char *root_signature_macro(const Options *options) {
    bool is_profile = options->has_profile && options->stage == STAGE_ROOT_SIGNATURE;
    return options->preprocess_only       ? NULL
           : is_profile && options->entry ? options->entry
                                          : options->rootsig_define;
}

static const char *binding_table_macro(const Options *options) {
    return options->preprocess_only ? NULL : options->binding_table_define;
}

// NULL if there is none, or after an error.
static const SourceFile *open_binding_table(Module *module) {
    const char *path = module->options->binding_table_define ? NULL : module->options->binding_table_file;
    const SourceFile *file = path ? sources_open(module->diagnostics->sources, path) : NULL;
    if (path && (!file || file->error))
        report_error(module->diagnostics, (Location){.file = path}, "cannot read the binding table");
    return file && !file->error ? file : NULL;
}

// The macro is expanded by naming it after the source's last line.
static const SourceFile *with_macro_at_end(Arena *arena, const SourceFile *source, const char *macro) {
    if (!macro)
        return source;
    Bytes text = {0};
    bytes_append(arena, &text, source->data, source->size);
    bytes_printf(arena, &text, "\n\n%s %s\n", MACRO_MARK, macro);
    return arena_copy(arena, &(SourceFile){source->path, text.items, text.count}, sizeof *source);
}

static const char *take_last_macro(Module *module, Lexer *lexer, const char *what, const char *macro) {
    Token *end = &vec_last(&lexer->tokens), *first = end;
    while (first > lexer->tokens.items && first[-1].kind == TOKEN_STRING)
        first--;
    if (first == end || first == lexer->tokens.items || strcmp(token_spelling(first - 1), MACRO_MARK) != 0) {
        report_error(module->diagnostics, (Location){.file = module->options->input},
                     "the %s macro '%s' is not defined as a string", what, macro);
        return NULL;
    }
    Bytes text = {0};
    for (const Token *token = first; token < end; token++)
        bytes_append_text(module->arena, &text, token_string_value(module->arena, token));
    first[-1] = *end;
    lexer->tokens.count = first - lexer->tokens.items;
    return text.items ? text.items : "";
}

static void translate_unit(Module *module, Unit *unit) {
    const Options *options = module->options;
    module->interface.shader_model = unit->language.shader_model;
    module->interface.is_library = options->has_profile && options->stage == STAGE_LIBRARY;
    module->interface.native_16bit_types = options->enable_16bit_types;
    Emitter emitter;
    open_emitter(&emitter, module, unit);
    declare_resources(&emitter);
    const SourceFile *table = open_binding_table(module);
    if ((table || unit->binding_table) && !module->target->is_vulkan)
        apply_binding_table(module, table ? table->path : options->binding_table_define,
                            table ? table->data : unit->binding_table);
    if (module->diagnostics->error_count)
        return;
    open_debug_info(&emitter);
    emit_entry_points(&emitter);
    house_variables(&emitter);
    close_debug_info(&emitter);
}

static void read_tokens(Module *module, Lexer *lexer, const char *macro, HlslWork *work) {
    const Options *options = module->options;
    Unit unit = {module->arena,
                 lexer,
                 {.version = options->hlsl_version,
                  .shader_model = options->has_profile ? options->shader_model : MODEL_WITHOUT_PROFILE,
                  .has_16bit_types = options->enable_16bit_types,
                  .has_writable_uniforms = options->follows_direct3d_9,
                  .is_vulkan = module->target->is_vulkan},
                 module->arena};
    const char *table_macro = binding_table_macro(options);
    if ((table_macro &&
         !(unit.binding_table = take_last_macro(module, lexer, "binding table", table_macro))) ||
        (macro && !(unit.root_signature = take_last_macro(module, lexer, "root signature", macro))))
        return;
    if (options->has_profile && options->stage == STAGE_ROOT_SIGNATURE) {
        module->interface.root_signature = unit.root_signature;
        if (!macro)
            report_error(module->diagnostics, (Location){.file = options->input},
                         "a rootsig profile needs -E with the name of a macro");
        return;
    }
    Unit *parsed = work ? parse_after_prefix(&work->prefixes, &unit) : &unit;
    if (!work)
        finish_parse(begin_parse(parsed));
    if (!module->diagnostics->error_count)
        translate_unit(module, parsed);
}

// Its message names its line.
static bool has_assertion(Lexer *lexer) {
    const Name *name = intern_name(lexer, "assert");
    vec_each(token, &lexer->tokens)
        if (token->name == name)
            return true;
    return false;
}

static bool needs_no_parse(Module *module, Lexer *lexer) {
    if (!module->shortcut)
        return false;
    InputKey key = {tokens_as_key(lexer), places_as_key(lexer), has_assertion(lexer)};
    const SourceFile *table = open_binding_table(module);
    if (table)
        bytes_append(module->arena, &key.tokens, table->data, table->size);
    return module->diagnostics->error_count || takes_shortcut(module, &key);
}

static void read_hlsl(Module *module, const SourceFile *source) {
    const Options *options = module->options;
    const char *macro = root_signature_macro(options);
    HlslWork *work = borrow_work(module);
    Lexer *lexer = arena_new(module->arena, Lexer);
    *lexer = (Lexer){module->diagnostics,
                     module->arena,
                     &options->include_folders,
                     work ? &work->headers : NULL,
                     .keeps_pragmas = options->preprocess_only,
                     .ignores_line_directives = options->ignores_line_directives,
                     .expands_pasted_arguments = options->expands_pasted_arguments};
    lexer_run(lexer,
              with_macro_at_end(module->arena, with_macro_at_end(module->arena, source, macro),
                                binding_table_macro(options)),
              predefined_macros(module, MODEL_WITHOUT_PROFILE));
    if (options->preprocess_only)
        module->preprocessed = print_tokens(lexer);
    else if (!module->diagnostics->error_count && !needs_no_parse(module, lexer))
        read_tokens(module, lexer, macro, work);
    lexer_close(lexer);
    return_work(work);
}

const Frontend hlsl_frontend = {read_hlsl, .preprocesses = true, .asks_for_vulkan = true};
