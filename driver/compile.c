#include "driver/compile.h"

#include "driver/chosen_passes.h"
#include "driver/linking.h"
#include "driver/text_targets.h"
#include "frontends/llvm/frontend.h"
#include "frontends/spirv/frontend.h"
#include "ir/verify.h"
#include "support/encoding.h"
#include "support/files.h"
#include "support/platform/guest.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

void compilation_open(Compilation *compilation) {
    *compilation = (Compilation){
        .sources = {.arena = &compilation->arena},
        .diagnostics = {.arena = &compilation->arena, .sources = &compilation->sources},
    };
}

static void close_module(void *module) {
    module_close(module);
}

void compilation_close(Compilation *compilation) {
    if (compilation->module.context) // LLVM recurses and allocates even here
        run_as_guest(close_module, &compilation->module);
    arena_free(&compilation->arena);
}

const TargetRow *find_target(const char *name) {
    for (const TargetRow *row = TARGETS; name && row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

const TargetRow *target_of_processor(const char *name) {
    const TargetRow *owner = NULL;
    for (const TargetRow *row = TARGETS; row->name; row++) {
        const char *prefix = row->processor_prefix;
        if (prefix && strncmp(name, prefix, strlen(prefix)) == 0 &&
            (!owner || strlen(prefix) > strlen(owner->processor_prefix)))
            owner = row;
    }
    return owner;
}

const FrontendRow *find_frontend(const char *name) {
    for (const FrontendRow *row = FRONTENDS; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

const char *language_by_name(const Options *options) {
    const char *extension = path_extension(options->input);
    if (options->language)
        return options->language;
    if (strcasecmp(extension, ".cl") == 0)
        return "cl";
    if (strcasecmp(extension, ".spv") == 0)
        return "spirv";
    return strcasecmp(extension, ".ll") == 0 || strcasecmp(extension, ".bc") == 0 ? "llvm" : "hlsl";
}

static bool is_container(const SourceFile *source) {
    return strncmp(source->data, "DXBC", strlen("DXBC")) == 0;
}

const char *language_of(const Options *options, const SourceFile *source) {
    if (!options->language && (is_container(source) || is_dxil_bitcode(source)))
        return "dxil";
    return !options->language && is_spirv(source) ? "spirv" : language_by_name(options);
}

bool has_parts_for(const Options *options) {
    const TargetRow *target = find_target(options->target);
    const FrontendRow *frontend = find_frontend(language_by_name(options));
    vec_each(library, &options->libraries)
        if (!find_frontend(language_by_name(&(Options){.input = *library}))->frontend)
            return false;
    return (!target || target->target) && (!frontend || frontend->frontend) && (!options->passes || SAVE_IR);
}

static const char *list_entries(Module *module) {
    Bytes names = {0};
    vec_each(entry, &module->interface.entries)
        bytes_printf(module->arena, &names, "%s%s", names.count ? ", " : "", entry->name);
    return names.count ? names.items : "none";
}

static void select_entry(Module *module, bool needs_one) {
    Interface *interface = &module->interface;
    const char *wanted = module->options->entry;
    Location file = {.file = module->options->input};
    if (interface->is_library || interface->root_signature)
        return;
    vec_each(entry, &interface->entries) {
        if (wanted && strcmp(entry->name, wanted) == 0) {
            interface->entries.items[0] = *entry;
            interface->entries.count = 1;
            return;
        }
    }
    if (wanted)
        report_error(module->diagnostics, file, "there is no entry point '%s'; the input has: %s", wanted,
                     list_entries(module));
    else if (!interface->entries.count)
        report_error(module->diagnostics, file, "the input has no kernel or entry point");
    else if (needs_one && interface->entries.count > 1)
        report_error(module->diagnostics, file, "choose one kernel with -E; the input has: %s",
                     list_entries(module));
}

typedef struct Route {
    const Options *options;
    const Frontend *frontend;
    const Target *target;
    const PassStep *pipeline;
    const SourceFile *source;
} Route;

static void translate(Compilation *compilation, const Route *route) {
    const Frontend *frontend = route->frontend;
    const Target *target = route->target;
    const SourceFile *source = route->source;
    Module *module = &compilation->module;
    double start = pass_clock(module);
    module_open(module);
    if (frontend->preprocesses ||
        !takes_shortcut(module, &(InputKey){{(char *)source->data, (uint32_t)source->size}}))
        read_input_modules(compilation, frontend, source);
    compilation->unread_bitcode = NULL;
    report_pass_time(module, "front end", start);
    if (compilation->shortcut.is_taken)
        return;
    if (module->options->preprocess_only) {
        compilation->output = module->preprocessed;
        return;
    }
    if (!module->diagnostics->error_count)
        select_entry(module, target->traits.needs_one_entry || compilation->needs_one_entry);
    const char *problem =
        module->options->verify_each && !module->diagnostics->error_count ? verify_module(module) : NULL;
    if (problem)
        report_fault(module->diagnostics, "the front end's IR is broken: %s", problem);
    if (module->diagnostics->error_count)
        return;
    compilation->source_interface = interface_copy(module->arena, &module->interface);
    if (compilation->observe)
        compilation->observe(module, compilation->observer);
    vec_each(entry, &module->interface.entries)
        module->began_as_shaders |= !entry->is_kernel;
    if (frontend->may_call_builtins && !target->traits.has_opencl_builtins && !module->options->passes &&
        !run_pass(module, LINK_BUILTINS))
        return;
    run_passes(module, route->pipeline);
    assert(module->output.count || module->diagnostics->error_count);
    compilation->output = module->output;
    report_pass_time(module, "in all", start);
}

// Drops all that a translation left, and gives its output, which is empty if it failed.
static Bytes start_over(Compilation *compilation, const Diagnostics *clean) {
    Bytes output = compilation->diagnostics.error_count ? (Bytes){0} : compilation->output;
    module_close(&compilation->module);
    compilation->diagnostics = *clean;
    compilation->output = (Bytes){0};
    return output;
}

// Runs a second time, with locations, if a message needs one.
static void translate_with(Compilation *compilation, const Route *route, const TargetTraits *traits) {
    Arena *arena = &compilation->arena;
    Diagnostics *diagnostics = &compilation->diagnostics;
    const Options *options = route->options;
    const Diagnostics clean = *diagnostics;
    for (bool wants_locations = options->debug_info;; wants_locations = true) {
        compilation->module = (Module){
            arena, &compilation->sources, diagnostics, options, traits, .wants_locations = wants_locations};
        compilation->module.kept_work = compilation->kept_work;
        compilation->module.shortcut = compilation->shortcut.has_result ? &compilation->shortcut : NULL;
        translate(compilation, route);
        compilation->shortcut.has_result = NULL;
        if (wants_locations || !compilation->module.lacked_location ||
            diagnostics->text.count == clean.text.count)
            break;
        start_over(compilation, &clean);
    }
}

// Some code is legal only once it is optimized, such as the use of an unset resource in a branch that is
// never taken. Like dxc, which then runs its legalization, Kiln optimizes such a shader whatever was asked.
// With variables to describe, it tries -Og first.
static void translate_or_optimize(Compilation *compilation, const Route *route) {
    Diagnostics *diagnostics = &compilation->diagnostics;
    const Diagnostics clean = *diagnostics;
    const Options *options = route->options;
    translate_with(compilation, route, &route->target->traits);
    if (!diagnostics->error_count || diagnostics->is_internal_fault || options->opt_level > OPT_DEBUG ||
        options->passes || !compilation->module.interface.entries.count ||
        compilation->module.interface.entries.items[0].is_kernel)
        return;
    Options *optimized = arena_copy(&compilation->arena, options, sizeof *options);
    Route retry = *route;
    retry.options = optimized;
    while (diagnostics->error_count && !diagnostics->is_internal_fault && optimized->opt_level != OPT_3) {
        bool can_keep_variables = optimized->opt_level == OPT_NONE && compilation->module.debug_variables;
        optimized->opt_level = can_keep_variables ? OPT_DEBUG : OPT_3;
        start_over(compilation, &clean);
        translate_with(compilation, &retry, &route->target->traits);
    }
    if (!diagnostics->error_count && !options->hide_warnings)
        report_note(diagnostics, (Location){.file = route->source->path},
                    "the shader was optimized after all, since the target cannot take it as it is written");
}

// The messages and the interface are those of the reading with fewer errors, or else with fewer warnings:
// the plain one warns of each vk:: attribute.
static void translate_both_readings(Compilation *compilation, const Route *route) {
    Diagnostics *diagnostics = &compilation->diagnostics;
    const Diagnostics clean = *diagnostics;
    const Shortcut shortcut = compilation->shortcut;
    compilation->shortcut.has_result = NULL; // neither reading stands for the whole input
    TargetTraits *vulkan = arena_copy(&compilation->arena, &route->target->traits, sizeof *vulkan);
    vulkan->is_vulkan = true;
    translate_with(compilation, route, vulkan);
    const Diagnostics first = *diagnostics;
    if (first.is_internal_fault)
        return;
    Bytes for_vulkan = start_over(compilation, &clean);
    translate_with(compilation, route, &route->target->traits);
    Bytes plain = compilation->output;
    bool prefers_vulkan = first.error_count != diagnostics->error_count
                              ? first.error_count < diagnostics->error_count
                              : first.text.count < diagnostics->text.count;
    if (prefers_vulkan && !diagnostics->is_internal_fault) {
        plain = start_over(compilation, &clean);
        translate_with(compilation, route, vulkan);
    }
    if (diagnostics->error_count)
        return;
    if (!plain.count || !for_vulkan.count)
        report_note(diagnostics, (Location){.file = route->source->path},
                    "this compiles %s Vulkan, and so will the saved IR",
                    plain.count ? "for every target but" : "only for");
    compilation->output = route->target->join(&compilation->module, plain, for_vulkan);
    compilation->shortcut = shortcut;
    if (shortcut.has_result && !diagnostics->error_count)
        compilation->shortcut.is_taken = shortcut.has_result(shortcut.user, &(InputKey){compilation->output});
}

static Status usage_error(Compilation *compilation, const char *message) {
    report_error(&compilation->diagnostics, (Location){0}, "%s", message);
    return STATUS_BAD_USAGE;
}

// Such a file, whether the input or a header, is the cause of whatever else was said since `clean`.
static bool check_encodings(Compilation *compilation, const Diagnostics *clean) {
    vec_each(file, &compilation->sources.files)
        if (has_wide_characters(*file)) {
            compilation->diagnostics = *clean;
            report_error(&compilation->diagnostics, (Location){.file = (*file)->path},
                         "the file " UNKNOWN_ENCODING);
            return false;
        }
    return true;
}

static Status run_pipeline(Compilation *compilation, const Options *options, const void *data, size_t size) {
    Arena *arena = &compilation->arena;
    Diagnostics *diagnostics = &compilation->diagnostics;
    diagnostics->hide_warnings = options->hide_warnings;
    diagnostics->warnings_are_errors = options->warnings_are_errors;
    diagnostics->warning_flags = &options->warning_flags;

    const SourceFile *source = sources_add_text(&compilation->sources, options->input, data, size);
    if (is_bitcode(source) || is_container(source))
        compilation->unread_bitcode = options->input;
    const FrontendRow *frontend = find_frontend(language_of(options, source));
    const TargetRow *target = find_target(options->target);
    if (!target)
        return usage_error(compilation,
                           arena_printf(arena, "%s; -t takes " TARGET_NAMES_IN_PROSE,
                                        options->target
                                            ? arena_printf(arena, "there is no target '%s'", options->target)
                                            : "no target is given"));
    if (!frontend)
        return usage_error(compilation,
                           arena_printf(arena,
                                        "there is no language '%s'; -x takes hlsl, cl, dxil, spirv or llvm",
                                        options->language));

    const Target *whole = target->target->translates
                              ? after_its_base(arena, frontend, target->target, &options)
                              : target->target;
    const PassStep *pipeline = whole->pipeline;
    const char *problem = options->passes ? choose_passes(arena, whole, options->passes, &pipeline) : NULL;
    if (problem)
        return usage_error(compilation, problem);

    if (options->spec_constants.count && strcmp(frontend->name, "spirv") != 0)
        return usage_error(compilation, "--spec is only for SPIR-V input");

    const Diagnostics clean = *diagnostics;
    bool is_binary = strcmp(frontend->name, "dxil") == 0 || strcmp(frontend->name, "spirv") == 0;
    if (!is_binary && !check_encodings(compilation, &clean))
        return STATUS_BAD_INPUT;
    const Route route = {options, frontend->frontend, whole, pipeline, source};
    if (route.target->join && route.frontend->asks_for_vulkan && !options->preprocess_only)
        translate_both_readings(compilation, &route);
    else
        translate_or_optimize(compilation, &route);
    if (diagnostics->is_internal_fault)
        return STATUS_FAULT;
    if (route.frontend->preprocesses && (diagnostics->error_count || options->preprocess_only))
        check_encodings(compilation, &clean);
    return diagnostics->error_count ? STATUS_BAD_INPUT : STATUS_DONE;
}

static void report_complaint(void *user) {
    Compilation *compilation = user;
    if (compilation->unread_bitcode)
        report_error(&compilation->diagnostics, (Location){.file = compilation->unread_bitcode},
                     "the bitcode is damaged: %s", llvm_complaint());
    else if (compilation->module.is_from_ir)
        report_error(&compilation->diagnostics, (Location){.file = compilation->module.options->input},
                     "LLVM cannot compile this IR: %s", llvm_complaint());
    else
        report_fault(&compilation->diagnostics, "LLVM gave up: %s", llvm_complaint());
}

static Status report_escape(Compilation *compilation, EscapeReason reason) {
    Diagnostics *diagnostics = &compilation->diagnostics;
    compilation->module.context = NULL; // half-changed, so it cannot be freed safely
    if (reason == ESCAPE_NO_MEMORY || catch_escape(report_complaint, compilation)) {
        diagnostics->text = (Bytes){(char *)NO_MEMORY_MESSAGE, strlen(NO_MEMORY_MESSAGE)};
        diagnostics->is_internal_fault = false;
    }
    return diagnostics->is_internal_fault ? STATUS_FAULT : STATUS_BAD_INPUT;
}

typedef struct Call {
    Compilation *compilation;
    const Options *options;
    const void *data;
    size_t size;
    Status status;
} Call;

static void answer_call(void *user) {
    Call *call = user;
    call->status = run_pipeline(call->compilation, call->options, call->data, call->size);
}

Status compile(Compilation *compilation, const Options *options, const void *data, size_t size) {
    Call call = {compilation, options, data, size};
    EscapeReason reason = run_as_guest(answer_call, &call);
    if (reason)
        call.status = report_escape(compilation, reason);
    if (call.status != STATUS_DONE)
        compilation->output = (Bytes){0};
    return call.status;
}
