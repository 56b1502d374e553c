// Chooses what a link makes, and leads each call that it reaches to the function of that name.
#include "ir/link/bodies_shim.h"
#include "ir/link/linker.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/passes.h"

#include <string.h>

typedef Vec(EntryPoint) Entries;

typedef struct Linker {
    Module *module;
    bool allows_open_calls;
    KeyMap definitions; // by link_name
    Map callables;      // by definition
    Entries chosen;
    Map reached;
    ValueVec waiting;
} Linker;

static const char *link_name(const EntryPoint *record) {
    return record->mangled_name ? record->mangled_name : record->name;
}

static const EntryPoint *definition_of(const Linker *linker, const char *name) {
    return keymap_get(&linker->definitions, name, strlen(name));
}

static Location place_of(const Module *module, const EntryPoint *record) {
    return record->location.file ? record->location : (Location){.file = module->options->input};
}

static void index_definitions(Linker *linker) {
    Module *module = linker->module;
    vec_each(entry, &module->interface.entries) {
        const EntryPoint *earlier = definition_of(linker, link_name(entry));
        if (earlier)
            report_error(module->diagnostics, place_of(module, entry), "'%s' is defined in %s too",
                         entry->name, place_of(module, earlier).file);
        keymap_put(module->arena, &linker->definitions, link_name(entry), strlen(link_name(entry)), entry);
    }
}

static void choose_shader(Linker *linker) {
    Module *module = linker->module;
    const Options *options = module->options;
    const char *name = options->entry ? options->entry : "main";
    const EntryPoint *entry = definition_of(linker, name);
    Bytes others = {0};
    vec_each(other, &module->interface.entries)
        if (stage_has(other->stage, OWN_PROFILE))
            bytes_printf(module->arena, &others, "%s%s", others.count ? ", " : "", other->name);
    if (!entry || !stage_has(entry->stage, OWN_PROFILE))
        report_error(module->diagnostics, (Location){.file = options->input},
                     "there is no shader '%s' to link; those with a [shader] attribute and a profile are: %s",
                     name, others.count ? others.items : "none");
    else if (options->has_profile && options->stage != entry->stage)
        report_error(module->diagnostics, place_of(module, entry), "'%s' is a %s shader, and -T asks for %s",
                     name, stage_name(entry->stage), stage_name(options->stage));
    else
        vec_push(module->arena, &linker->chosen, *entry);
}

// A mangled name starts with the byte 1, which a command line spells as \01.
static bool is_named(const EntryPoint *entry, const char *text) {
    const char *mangled = strchr(text, '?');
    return mangled ? entry->mangled_name && strcmp(mangled, entry->mangled_name + 1) == 0
                   : strcmp(text, entry->name) == 0;
}

// Each export gets code of its own, since one function may go out under several names.
static void export_as(Linker *linker, EntryPoint entry, const char *name) {
    Module *module = linker->module;
    const char *mangled = strchr(name, '?');
    if (mangled) {
        entry.mangled_name = arena_printf(module->arena, "\1%s", mangled);
        name = arena_strndup(module->arena, mangled + 1, strcspn(mangled + 1, "@"));
    } else if (entry.mangled_name && strchr(entry.mangled_name, '@')) {
        entry.mangled_name = arena_printf(module->arena, "\1?%s%s", name, strchr(entry.mangled_name, '@'));
    }
    entry.name = name;
    vec_each(other, &linker->chosen) {
        if (strcmp(link_name(other), link_name(&entry)) != 0)
            continue;
        if (map_get(&linker->callables, other->function) != entry.function)
            report_error(module->diagnostics, place_of(module, &entry),
                         "-exports gives two functions the name '%s'", name);
        return;
    }
    LLVMValueRef original = entry.function;
    entry.function = llvm_clone_function(original);
    map_put(module->arena, &linker->callables, entry.function, original);
    entry.patch_function = entry.patch_function ? llvm_clone_function(entry.patch_function) : NULL;
    entry.arguments.items = arena_copy(module->arena, entry.arguments.items,
                                       entry.arguments.count * sizeof *entry.arguments.items);
    vec_push(module->arena, &linker->chosen, entry);
}

// An item of -exports is "a,b", or "new,other=old".
static void choose_exports(Linker *linker, const char *item) {
    Module *module = linker->module;
    char *names = arena_strdup(module->arena, item), *source = strchr(names, '=');
    if (source)
        *source++ = 0;
    for (const char *name; (name = strsep(&names, ","));) {
        bool is_found = !*name;
        vec_each(entry, &module->interface.entries) {
            if (!*name || !is_named(entry, source ? source : name))
                continue;
            is_found = true;
            export_as(linker, *entry, name);
        }
        if (!is_found)
            report_error(module->diagnostics, (Location){.file = module->options->input},
                         "-exports names '%s', which is not a defined function", source ? source : name);
    }
}

static void choose_library(Linker *linker) {
    Module *module = linker->module;
    const Options *options = module->options;
    vec_each(item, &options->exports)
        choose_exports(linker, *item);
    vec_each(entry, &module->interface.entries)
        if (!options->exports.count && (entry->stage != STAGE_LIBRARY || !options->exports_only_shaders))
            vec_push(module->arena, &linker->chosen, *entry);
    if (!linker->chosen.count && !module->diagnostics->error_count)
        report_error(module->diagnostics, (Location){.file = options->input},
                     "the libraries have nothing to export");
}

static void reach(Linker *linker, LLVMValueRef function) {
    if (!function || map_get(&linker->reached, function))
        return;
    map_put(linker->module->arena, &linker->reached, function, function);
    vec_push(linker->module->arena, &linker->waiting, function);
}

static void resolve_import(Linker *linker, LLVMValueRef caller, uint32_t index) {
    Module *module = linker->module;
    const EntryPoint *import = &module->interface.imports.items[index],
                     *definition = definition_of(linker, import->mangled_name);
    if (!definition || definition->stage != STAGE_LIBRARY) {
        if (!linker->allows_open_calls)
            report_error(module->diagnostics, place_of(module, import),
                         "no library exports the function '%s' with these parameters (%s)", import->name,
                         import->mangled_name + (*import->mangled_name == 1));
    } else if (!can_call_directly(module, import, definition)) {
        report_error(module->diagnostics, place_of(module, import),
                     "the parameters of '%s' have other types in %s", import->name,
                     place_of(module, definition).file);
    } else {
        if (!map_get(&linker->callables, definition))
            map_put(module->arena, &linker->callables, definition, make_callable(module, definition));
        call_directly(module, caller, index, definition, map_get(&linker->callables, definition));
    }
}

// An exported function that is resolved first is copied with its direct calls, and those are reached too.
static void resolve_function(Linker *linker, LLVMValueRef function) {
    Module *module = linker->module;
    bool *is_called = arena_array(module->arena, bool, module->interface.imports.count);
    each_instruction_in(call, function)
        if (op_of(module, call) == OP_CALL_IMPORT)
            is_called[op_constant(call, CALL_IMPORT_IMPORT)] = true;
    for (uint32_t i = 0; i < module->interface.imports.count; i++)
        if (is_called[i])
            resolve_import(linker, function, i);
    each_instruction_in(call, function)
        if (called_function(call) && !LLVMIsDeclaration(called_function(call)))
            reach(linker, called_function(call));
}

static void drop_unreached(Linker *linker) {
    Module *module = linker->module;
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function) && !map_get(&linker->reached, function))
            llvm_delete_body(function);
    each_function(function, module->llvm)
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    vec_each(entry, &module->interface.entries)
        LLVMSetValueName2(entry->function, entry->name, strlen(entry->name));
}

static bool have_same_blocks(const EntryPoint *a, const EntryPoint *b) {
    bool is_same = a->arguments.count == b->arguments.count;
    for (uint32_t i = 0; is_same && i < a->arguments.count; i++)
        is_same = have_same_type(a->arguments.items[i].type, b->arguments.items[i].type, false) &&
                  (a->arguments.items[i].resource == UNSET) == (b->arguments.items[i].resource == UNSET);
    return is_same;
}

// Keeps those that are still called, and one of each name.
static void merge_imports(Module *module) {
    Interface *interface = &module->interface;
    uint32_t *numbers = arena_array(module->arena, uint32_t, interface->imports.count),
             *blocks = arena_array(module->arena, uint32_t, interface->resources.count);
    for (uint32_t i = 0; i < interface->resources.count; i++)
        blocks[i] = i;
    __typeof__(interface->imports) open = {0};
    ValueVec calls = calls_to(module, OP_CALL_IMPORT);
    vec_each(call, &calls) {
        uint32_t index = op_constant(*call, CALL_IMPORT_IMPORT), *number = &numbers[index];
        const EntryPoint *import = &interface->imports.items[index];
        while (*number < open.count && strcmp(open.items[*number].mangled_name, import->mangled_name) != 0)
            ++*number;
        if (*number == open.count)
            vec_push(module->arena, &open, *import);
        if (!have_same_blocks(import, &open.items[*number])) {
            report_error(module->diagnostics, place_of(module, import),
                         "the parameters of '%s' have other types in %s", import->name,
                         place_of(module, &open.items[*number]).file);
            return;
        }
        for (uint32_t i = 0; i < import->arguments.count; i++)
            if (import->arguments.items[i].resource != UNSET)
                blocks[import->arguments.items[i].resource] = open.items[*number].arguments.items[i].resource;
    }
    renumber_operands(module, OP_CALL_IMPORT, CALL_IMPORT_IMPORT, numbers);
    interface->imports = open;
    renumber_resources(module, blocks);
}

// Without open calls or exported functions, each handle comes from a resource that says what it is.
static void drop_descriptions(Module *module) {
    vec_each(entry, &module->interface.entries)
        if (entry->stage == STAGE_LIBRARY)
            return;
    ValueVec calls = module->interface.imports.count ? (ValueVec){0} : calls_to(module, OP_PASSED_HANDLE);
    vec_each(call, &calls)
        replace_instruction(*call, op_operand(*call, PASSED_HANDLE_HANDLE));
}

// In a function that was called, they returned only from that.
static void return_after_hits(Module *module) {
    static const Op ENDINGS[] = {OP_IGNORE_HIT, OP_ACCEPT_HIT_AND_END};
    if (!(module_uses(module, ENDINGS[0]) || module_uses(module, ENDINGS[1])) ||
        !run_pass(module, &inline_all_pass))
        return;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        ValueVec calls = calls_to(module, ENDINGS[i]);
        vec_each(call, &calls) {
            LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function_of(*call)));
            split_block_before(LLVMGetNextInstruction(*call));
            LLVMPositionBuilderAtEnd(module->builder, LLVMGetInstructionParent(*call));
            LLVMBuildRet(module->builder, result == module->void_type ? NULL : LLVMConstNull(result));
            run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function_of(*call));
        }
    }
}

static void merge_subobjects(Module *module) {
    Interface *interface = &module->interface;
    KeyMap names = {0};
    uint32_t kept = 0;
    vec_each(subobject, &interface->subobjects) {
        if (interface->is_library && !keymap_get(&names, subobject->name, strlen(subobject->name)))
            interface->subobjects.items[kept++] = *subobject;
        keymap_put(module->arena, &names, subobject->name, strlen(subobject->name), subobject);
    }
    interface->subobjects.count = kept;
}

void resolve_links(Module *module, bool makes_shader) {
    const Options *options = module->options;
    Interface *interface = &module->interface;
    Linker linker = {module, .allows_open_calls = !makes_shader && !options->exports_only_shaders};
    index_definitions(&linker);
    (makes_shader ? choose_shader : choose_library)(&linker);
    vec_each(entry, &linker.chosen) {
        reach(&linker, entry->function);
        reach(&linker, entry->patch_function);
    }
    while (linker.waiting.count && !module->diagnostics->error_count)
        resolve_function(&linker, vec_pop(&linker.waiting));
    if (module->diagnostics->error_count)
        return;
    interface->entries.items = linker.chosen.items;
    interface->entries.count = interface->entries.capacity = linker.chosen.count;
    interface->is_library = !makes_shader;
    interface->shader_model = options->has_profile ? options->shader_model : interface->shader_model;
    drop_unreached(&linker);
    merge_imports(module);
    drop_descriptions(module);
    merge_resources(module);
    merge_subobjects(module);
    if (!module->diagnostics->error_count)
        return_after_hits(module);
}
