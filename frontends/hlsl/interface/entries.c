// Chooses the functions that become entry points, and records each in the interface.
#include "frontends/hlsl/interface/entries.h"

#include <string.h>

static bool is_named(Emitter *e, const Function *function, const char *name) {
    const char *last = strrchr(name, ':');
    if (!function->body || strcmp(function->name->text, last ? last + 1 : name) != 0)
        return false;
    return !last || strcmp(qualified_name(e, function->scope, function->name->text), name) == 0;
}

static bool is_at_top(Emitter *e, const Function *function) {
    return !scope_path(e->arena, function->scope).count;
}

static const Function *find_entry(Emitter *e, const char *name) {
    const Function *found = NULL;
    vec_each(function, &e->unit->functions) {
        if (!is_named(e, *function, name) || (found && is_at_top(e, found) && !is_at_top(e, *function)))
            continue;
        if (found && is_at_top(e, found) == is_at_top(e, *function))
            emit_error(e, (*function)->at, "the entry point '%s' is overloaded", name);
        found = *function;
    }
    if (!found)
        emit_error(e, NULL, "there is no entry point '%s'; -E names another", name);
    return found;
}

static bool gives_tess_factors(const Variable *variable) {
    const Type *type = innermost_element(variable->type);
    if (variable->semantic)
        return strncasecmp(variable->semantic->name->text, "SV_TessFactor", strlen("SV_TessFactor")) == 0;
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++)
        if (gives_tess_factors(type->record->fields.items[i]))
            return true;
    return false;
}

// Of several with the name, the last that gives tessellation factors.
static const Function *find_patch_function(Emitter *e, const Function *hull) {
    const char *name = attribute_string(hull->attributes, ATTRIBUTE_PATCH_CONSTANT_FUNCTION);
    const Function *found = NULL;
    vec_each(function, &e->unit->functions) {
        if (!name || !is_named(e, *function, name))
            continue;
        bool fits = !found || gives_tess_factors((*function)->result);
        vec_each(parameter, &(*function)->parameters)
            fits |= gives_tess_factors(*parameter);
        found = fits ? *function : found;
    }
    if (!found)
        emit_error(e, hull->at, "a hull shader needs a patchconstantfunc that names a defined function");
    return found;
}

static void add_entry(Emitter *e, const Function *function, const char *name, Stage stage) {
    Interface *interface = &e->module->interface;
    uint32_t errors = e->module->diagnostics->error_count;
    EntryPoint *entry = interface_add_entry(e->arena, interface, name, stage);
    e->entry = interface->entries.count - 1;
    e->at = function->at;
    memset(e->control_points, 0, sizeof e->control_points);
    entry->location = locate_token(e, function->at);
    if (interface->is_library && !stage_has(stage, OWN_PROFILE | WORK_GRAPH))
        entry->mangled_name = mangled_name(e, function, name);
    if (stage == STAGE_LIBRARY) {
        entry->function = emit_exported_function(e, function, name);
        return;
    }
    read_entry_attributes(e, function);
    const Function *patch_function = stage == STAGE_HULL ? find_patch_function(e, function) : NULL;
    if (errors == e->module->diagnostics->error_count)
        entry->function = emit_stage_function(e, function, name, false);
    if (errors == e->module->diagnostics->error_count && patch_function)
        entry->patch_function = emit_stage_function(e, patch_function, patch_function->name->text, true);
}

// A mangled name starts with the byte 1, which a command line spells as \01.
static bool names_function(Emitter *e, const char *text, const Function *function) {
    const char *mangled = strchr(text, '?'), *name = function->name->text;
    return mangled ? strcmp(mangled, mangled_name(e, function, name) + 1) == 0 : strcmp(text, name) == 0;
}

// -exports takes lists such as "a;new,other=old". Gives the names that `function` goes out under.
static StringVec exported_names(Emitter *e, const Function *function, Map *found) {
    StringVec names = {0};
    if (!e->module->options->exports.count)
        vec_push(e->arena, &names, function->name->text);
    vec_each(list, &e->module->options->exports) {
        for (const char *item = *list; *item; item += strcspn(item, ";"), item += *item == ';') {
            char *text = arena_strndup(e->arena, item, strcspn(item, ";")), *source = strchr(text, '=');
            if (source)
                *source++ = 0;
            for (char *name; (name = strsep(&text, ","));) {
                if (names_function(e, source ? source : name, function)) {
                    vec_push(e->arena, &names, source ? name : function->name->text);
                    map_put(e->arena, found, item, item);
                }
            }
        }
    }
    return names;
}

static bool is_exported(const Options *options, const Function *function) {
    bool by_option = options->exports.count || options->exports_by_default;
    return function->body && !options->exports_only_shaders &&
           (function->qualifiers & QUALIFIER_EXPORT ||
            (by_option && !(function->qualifiers & QUALIFIER_STATIC)));
}

static void add_library_entries(Emitter *e) {
    const Options *options = e->module->options;
    Map found = {0};
    vec_each(function, &e->unit->functions)
        e->shares_statics |= may_be_linked(e) && is_exported(options, *function) &&
                             !find_attribute((*function)->attributes, ATTRIBUTE_SHADER);
    vec_each(function, &e->unit->functions) {
        Stage stage = (*function)->body ? declared_stage(e, *function) : STAGE_COUNT;
        if (stage == STAGE_COUNT && !is_exported(options, *function))
            continue;
        StringVec names = exported_names(e, *function, &found);
        vec_each(name, &names)
            add_entry(e, *function, *name, stage == STAGE_COUNT ? STAGE_LIBRARY : stage);
    }
    vec_each(list, &e->module->options->exports)
        for (const char *item = *list; *item; item += strcspn(item, ";"), item += *item == ';')
            if (*item != ';' && !map_get(&found, item))
                emit_error(e, NULL, "-exports names '%.*s', which is not a defined function",
                           (int)strcspn(item, ";"), item);
}

void emit_entry_points(Emitter *e) {
    const Options *options = e->module->options;
    if (e->module->interface.is_library) {
        add_library_entries(e);
        return;
    }
    const char *name = options->entry ? options->entry : "main";
    const Function *function = find_entry(e, name);
    if (!function)
        return;
    Stage stage = options->has_profile ? options->stage : declared_stage(e, function);
    if (stage == STAGE_COUNT && find_attribute(function->attributes, ATTRIBUTE_NUM_THREADS))
        stage = STAGE_COMPUTE;
    e->module->interface.is_library = stage != STAGE_COUNT && !stage_has(stage, OWN_PROFILE);
    if (stage == STAGE_COUNT)
        emit_error(e, function->at, "the stage of '%s' is unknown; give a profile with -T", name);
    else
        add_entry(e, function, name, stage);
}
