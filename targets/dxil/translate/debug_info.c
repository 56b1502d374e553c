// Describes the source for a debug module: a place for each instruction, and the files' text.
#include "targets/dxil/program.h"

#include <string.h>

enum { RECORD_FILE = 16, RECORD_FUNCTION_TYPE = 19, RECORD_UNIT, RECORD_FUNCTION, RECORD_FILE_SCOPE = 23 };
enum {
    LANGUAGE_C_PLUS_PLUS = 4,
    FULL_DEBUG_INFO = 1,
    IS_PROTOTYPED = 256,
    DWARF_VERSION = 4,
    DEBUG_INFO_VERSION = 3,
    WARN_ON_MISMATCH = 2
};

#define NODE(item) {.node = (item)}
#define debug_node(dx, code, ...) dx_record_node(dx, code, DX_LIST(DxField, __VA_ARGS__))

typedef struct Describer {
    Program *program;
    DxModule *dx;
    KeyMap files, scopes; // by path; the scopes are the current function's
    DxNodeVec functions;
} Describer;

static DxNode *file_node(Describer *describer, const char *path) {
    DxModule *dx = describer->dx;
    DxNode *file = keymap_get(&describer->files, path, strlen(path) + 1);
    if (!file) {
        file = debug_node(dx, RECORD_FILE, {false}, NODE(dx_text_node(dx, path)), NODE(dx_text_node(dx, "")));
        keymap_put(dx->arena, &describer->files, path, strlen(path) + 1, file);
    }
    return file;
}

// Code that was inlined from another file lies in a scope that names that file.
static DxNode *scope_in(Describer *describer, DxNode *function, const char *path) {
    DxNode *scope = keymap_get(&describer->scopes, path, strlen(path) + 1);
    if (!scope) {
        scope = debug_node(describer->dx, RECORD_FILE_SCOPE, {false}, NODE(function),
                           NODE(file_node(describer, path)), {0});
        keymap_put(describer->dx->arena, &describer->scopes, path, strlen(path) + 1, scope);
    }
    return scope;
}

static void describe_function(Describer *describer, DxSymbol *function, const EntryPoint *entry) {
    DxModule *dx = describer->dx;
    Module *module = describer->program->module;
    const char *path = entry->location.file ? entry->location.file : module->options->input;
    DxNode *file = file_node(describer, path),
           *type = debug_node(dx, RECORD_FUNCTION_TYPE, {false}, {0}, NODE(dx_node(dx, NULL)));
    uint32_t line = entry->location.line;
    DxNode *scope =
        debug_node(dx, RECORD_FUNCTION, {false}, NODE(file), NODE(dx_text_node(dx, entry->name)), {0},
                   NODE(file), {line}, NODE(type), {false}, {true}, {line}, {0}, {0}, {0}, {IS_PROTOTYPED},
                   {false}, NODE(dx_value_node(dx, &function->value)), {0}, {0}, {0});
    vec_push(dx->arena, &describer->functions, scope);
    describer->scopes = (KeyMap){0};
    keymap_put(dx->arena, &describer->scopes, path, strlen(path) + 1, scope);
    each_dx_instruction(instruction, function) {
        if (!instruction->origin || !LLVMGetDebugLocLine(instruction->origin))
            continue;
        Location at = location_of(module, instruction->origin);
        instruction->place = arena_copy(
            dx->arena, &(DxPlace){at.line, at.column, scope_in(describer, scope, at.file)}, sizeof(DxPlace));
    }
}

static DxNode *texts_node(DxModule *dx, const StringVec *texts) {
    DxNodeVec items = {0};
    vec_each(text, texts)
        vec_push(dx->arena, &items, dx_text_node(dx, *text));
    return dx_list_node(dx, items.items, items.count);
}

// The arguments that a debugger needs to compile the source again.
static StringVec arguments_of(const Program *program) {
    const Options *options = program->module->options;
    const EntryPoint *entry = program->shaders.count ? program->shaders.items[0].entry : NULL;
    StringVec arguments = {0};
    if (!program->is_library) {
        vec_push(program->arena, &arguments, "-E");
        vec_push(program->arena, &arguments, entry->name);
    }
    vec_push(program->arena, &arguments, "-T");
    vec_push(program->arena, &arguments,
             options->is_offline_library
                 ? "lib_6_x"
                 : arena_printf(program->arena, "%s_6_%u",
                                program->is_library ? "lib" : stage_name(entry->stage), program->model % 10));
    bool is_slim = false;
    vec_each(word, &options->recorded_words) {
        vec_push(program->arena, &arguments, *word);
        is_slim |= strcmp(*word, "-Zs") == 0;
    }
    if (!is_slim)
        vec_push(program->arena, &arguments, "-Zi");
    return arguments;
}

static void describe_sources(Program *program, DxNamedNodes *metadata) {
    DxModule *dx = &program->dx;
    const Module *module = program->module;
    vec_each(file, &module->sources->files)
        if (strlen((*file)->data) == (*file)->size)
            dx_add_named(dx, metadata, "dx.source.contents",
                         dx_node(dx, dx_text_node(dx, (*file)->path), dx_text_node(dx, (*file)->data)));
    StringVec arguments = arguments_of(program);
    dx_add_named(dx, metadata, "dx.source.defines", texts_node(dx, &module->options->defines));
    dx_add_named(dx, metadata, "dx.source.mainFileName",
                 dx_node(dx, dx_text_node(dx, module->options->input)));
    dx_add_named(dx, metadata, "dx.source.args", texts_node(dx, &arguments));
}

static void add_module_flag(DxModule *dx, DxNamedNodes *metadata, const char *name, uint32_t value) {
    dx_add_named(
        dx, metadata, "llvm.module.flags",
        dx_node(dx, dx_number_node(dx, WARN_ON_MISMATCH), dx_text_node(dx, name), dx_number_node(dx, value)));
}

void add_debug_info(Program *program, DxNamedNodes *metadata) {
    DxModule *dx = &program->dx;
    Describer describer = {program, dx};
    vec_each(shader, &program->shaders) {
        if (shader->patch_function)
            describe_function(&describer, shader->patch_function, shader->entry);
        describe_function(&describer, shader->function, shader->entry);
    }
    DxNode *none = dx_list_node(dx, NULL, 0),
           *functions = dx_list_node(dx, describer.functions.items, describer.functions.count);
    dx_add_named(dx, metadata, "llvm.dbg.cu",
                 debug_node(dx, RECORD_UNIT, {true}, {LANGUAGE_C_PLUS_PLUS},
                            NODE(file_node(&describer, program->module->options->input)),
                            NODE(dx_text_node(dx, "Kiln " KILN_VERSION)), {false}, {0}, {0}, {0},
                            {FULL_DEBUG_INFO}, NODE(none), {0}, NODE(functions), {0}, {0}, {0}));
    add_module_flag(dx, metadata, "Dwarf Version", DWARF_VERSION);
    add_module_flag(dx, metadata, "Debug Info Version", DEBUG_INFO_VERSION);
    describe_sources(program, metadata);
}
