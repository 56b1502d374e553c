// Describes the source for a debug module: a place for each instruction, the variables, and the files' text.
#include "ir/build.h"
#include "targets/dxil/translate/describer.h"

#include <string.h>

enum {
    LANGUAGE_C_PLUS_PLUS = 4,
    FULL_DEBUG_INFO = 1,
    IS_PROTOTYPED = 256,
    DWARF_VERSION = 4,
    DEBUG_INFO_VERSION = 3,
    WARN_ON_MISMATCH = 2,
    TAG_LOCAL = 0x100,
    TAG_PARAMETER,
    BIT_PIECE = 0x9d,
    FUNCTION_CODE_FIELD = 15,
};

static DxNode *remember(Describer *describer, const void *key, DxNode *node) {
    map_put(describer->dx->arena, &describer->nodes, key, node);
    return node;
}

static DxNode *function_node(Describer *describer, const DebugNode *function) {
    DxModule *dx = describer->dx;
    DxNodeVec types = {0};
    for (uint32_t i = 0; !i || i < llvm_debug_node(function->type).element_count; i++) {
        LLVMMetadataRef type =
            i < llvm_debug_node(function->type).element_count ? llvm_debug_element(function->type, i) : NULL;
        DxNode *node = type_node(describer, debug_type_of(describer->program->module, type));
        if (node || !i)
            vec_push(dx->arena, &types, node);
    }
    DxNode *file = file_node(describer, function->file),
           *type = debug_node(dx, RECORD_FUNCTION_TYPE, {false}, {0},
                              NODE(dx_list_node(dx, types.items, types.count)));
    vec_push(dx->arena, &describer->functions,
             debug_node(dx, RECORD_FUNCTION, {false}, NODE(file), TEXT_NODE(dx, function->name), {0},
                        NODE(file), {function->line}, NODE(type), {false}, {true}, {function->line}, {0}, {0},
                        {0}, {IS_PROTOTYPED}, {false}, {0}, {0}, {0}, {0}));
    return vec_last(&describer->functions);
}

static DxNode *scope_node(Describer *describer, LLVMMetadataRef scope) {
    if (map_get(&describer->nodes, scope))
        return map_get(&describer->nodes, scope);
    DebugNode node = llvm_debug_node(scope);
    if (node.tag == TAG_FUNCTION)
        return remember(describer, scope, function_node(describer, &node));
    DxNode *outer = scope_node(describer, node.scope), *file = file_node(describer, node.file);
    return remember(describer, scope,
                    node.only_changes_file
                        ? debug_node(describer->dx, RECORD_FILE_SCOPE, {false}, NODE(outer), NODE(file), {0})
                        : debug_node(describer->dx, RECORD_BLOCK, {true}, NODE(outer), NODE(file),
                                     {node.line}, {node.column}));
}

static DxNode *call_node(Describer *describer, LLVMMetadataRef call) {
    if (!call || map_get(&describer->nodes, call))
        return call ? map_get(&describer->nodes, call) : NULL;
    DebugNode at = llvm_debug_node(call);
    return remember(describer, call,
                    debug_node(describer->dx, DX_LOCATION_RECORD, {true}, {at.line}, {at.column},
                               NODE(scope_node(describer, at.scope)),
                               NODE(call_node(describer, at.inlined_at))));
}

static const DxPlace *place_at(Describer *describer, LLVMMetadataRef location) {
    DebugNode at = llvm_debug_node(location);
    DxPlace place = {at.line, at.column, scope_node(describer, at.scope),
                     call_node(describer, at.inlined_at)};
    return arena_copy(describer->dx->arena, &place, sizeof place);
}

// PIX knows a static by its prefix.
static DxNode *variable_node(Describer *describer, LLVMMetadataRef variable) {
    DxModule *dx = describer->dx;
    if (map_get(&describer->nodes, variable))
        return map_get(&describer->nodes, variable);
    DebugNode node = llvm_debug_node(variable);
    const char *name = node.is_static ? arena_printf(dx->arena, "global.%s", node.name) : node.name;
    return remember(
        describer, variable,
        debug_node(dx, RECORD_LOCAL, {false}, {node.argument || node.is_static ? TAG_PARAMETER : TAG_LOCAL},
                   NODE(scope_node(describer, node.scope)), TEXT_NODE(dx, name),
                   NODE(file_node(describer, node.file)), {node.line},
                   NODE(type_node(describer, debug_type_of(describer->program->module, node.type))),
                   {node.argument}, {0}));
}

static DxNode *piece_node(Describer *describer, const DxNote *note) {
    const DebugType *type = debug_type_of(describer->program->module, llvm_debug_node(note->variable).type);
    bool is_whole = note->bit_count == type->packed_size * BYTE_BITS;
    const uint32_t key[] = {note->first_bit, is_whole ? 0 : note->bit_count};
    DxNode *piece = keymap_get(&describer->expressions, key, sizeof key);
    if (!piece) {
        piece = is_whole ? debug_node(describer->dx, RECORD_EXPRESSION, {false})
                         : debug_node(describer->dx, RECORD_EXPRESSION, {false}, {BIT_PIECE},
                                      {note->first_bit}, {note->bit_count});
        keymap_put(describer->dx->arena, &describer->expressions, key, sizeof key, piece);
    }
    return piece;
}

// An instruction's own `node` is its attachment.
static DxNode *value_node(Describer *describer, DxValue *value) {
    if (value->kind < DX_ARGUMENT)
        return dx_value_node(describer->dx, value);
    DxNode *node = map_get(&describer->nodes, value);
    return node ? node
                : remember(describer, value,
                           arena_copy(describer->dx->arena, &(DxNode){.value = value}, sizeof *node));
}

static DxValue *wrapped(DxModule *dx, DxNode *node) {
    DxValue value = {DX_WRAPPED_NODE, .type = dx_derived_type(dx, DX_METADATA, NULL, 0), .node = node};
    return arena_copy(dx->arena, &value, sizeof value);
}

static DxSymbol *debug_function(DxModule *dx, const char *name, const DxValueVec *arguments) {
    DxSymbol *function = dx_find_symbol(dx, name);
    if (function)
        return function;
    Vec(DxType *) types = {0};
    vec_each(argument, arguments)
        vec_push(dx->arena, &types, (*argument)->type);
    function = dx_add_function(dx, name, dx_signature_type(dx, dx->void_type, types.items, types.count));
    function->attributes = DX_READ_NONE;
    return function;
}

static void turn_into_call(Describer *describer, DxValue *instruction) {
    DxModule *dx = describer->dx;
    const DxNote *note = instruction->note;
    DxValueVec arguments = {0};
    vec_push(dx->arena, &arguments, wrapped(dx, value_node(describer, note->value)));
    if (!note->layout)
        vec_push(dx->arena, &arguments, dx_scalar(dx, dx->i64, 0));
    vec_push(dx->arena, &arguments, wrapped(dx, variable_node(describer, note->variable)));
    vec_push(dx->arena, &arguments, wrapped(dx, piece_node(describer, note)));
    *instruction = (DxValue){
        DX_CALL,
        .type = dx->void_type,
        .operand_count = arguments.count,
        .operands = arguments.items,
        .callee = debug_function(dx, note->layout ? "llvm.dbg.declare" : "llvm.dbg.value", &arguments),
        .block = instruction->block,
        .place = place_at(describer, note->location)};
    if (note->layout)
        dx_attach(instruction, DX_ATTACH_LAYOUT, note->layout);
    dx->has_layouts |= note->layout != NULL;
}

// What is made for a variable's sake belongs to the statement before it, and not to the declaration.
static void describe_code(Describer *describer, DxSymbol *function, LLVMValueRef original,
                          const EntryPoint *entry) {
    Module *module = describer->program->module;
    DebugNode stand_in = {.name = entry->name,
                          .file = entry->location.file ? entry->location.file : "",
                          .line = entry->location.line};
    LLVMMetadataRef own = LLVMGetSubprogram(original);
    (own ? scope_node(describer, own) : function_node(describer, &stand_in))->items[FUNCTION_CODE_FIELD] =
        dx_value_node(describer->dx, &function->value);
    const DxPlace *last = NULL;
    each_dx_instruction(instruction, function) {
        LLVMValueRef origin = instruction->origin;
        if (instruction->kind == DX_NOTE)
            turn_into_call(describer, instruction);
        else if (origin && is_about_variable(op_of(module, origin)))
            instruction->place = instruction->kind == DX_ALLOCA ? NULL : last;
        else if (origin && LLVMGetDebugLocLine(origin))
            last = instruction->place = place_at(describer, LLVMInstructionGetDebugLoc(origin));
    }
}

static DxNode *describe_shared_memory(Describer *describer) {
    Module *module = describer->program->module;
    DxModule *dx = describer->dx;
    DxNodeVec globals = {0};
    each_global(global, module->llvm) {
        DxSymbol *symbol = map_get(&describer->program->globals, global);
        const DebugVariable *variable = symbol ? shared_variable_of(module, global) : NULL;
        if (!variable)
            continue;
        DebugNode node = llvm_debug_node(variable->node);
        DxNode *file = file_node(describer, node.file);
        vec_push(dx->arena, &globals,
                 debug_node(dx, RECORD_GLOBAL, {false}, NODE(file), TEXT_NODE(dx, node.name), {0}, NODE(file),
                            {node.line}, NODE(type_node(describer, variable->type)), {false}, {true},
                            NODE(dx_value_node(dx, &symbol->value)), {0}));
    }
    return dx_list_node(dx, globals.items, globals.count);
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
    vec_each(word, &options->source_words)
        vec_push(program->arena, &arguments, *word);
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
    vec_each(noted, &program->noted_blocks) {
        noted->block->instructions.items = noted->instructions.items;
        noted->block->instructions.count = noted->instructions.count;
    }
    vec_each(shader, &program->shaders) {
        if (shader->patch_function)
            describe_code(&describer, shader->patch_function, shader->entry->patch_function, shader->entry);
        describe_code(&describer, shader->function, shader->entry->function, shader->entry);
    }
    DxNode *none = dx_list_node(dx, NULL, 0),
           *functions = dx_list_node(dx, describer.functions.items, describer.functions.count);
    dx_add_named(dx, metadata, "llvm.dbg.cu",
                 debug_node(dx, RECORD_UNIT, {true}, {LANGUAGE_C_PLUS_PLUS},
                            NODE(file_node(&describer, program->module->options->input)),
                            NODE(dx_text_node(dx, "Kiln " KILN_VERSION)), {false}, {0}, {0}, {0},
                            {FULL_DEBUG_INFO}, NODE(none), {0}, NODE(functions),
                            NODE(describe_shared_memory(&describer)), {0}, {0}));
    add_module_flag(dx, metadata, "Dwarf Version", DWARF_VERSION);
    add_module_flag(dx, metadata, "Debug Info Version", DEBUG_INFO_VERSION);
    describe_sources(program, metadata);
}
