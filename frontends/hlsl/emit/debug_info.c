// Gives instructions their source locations: a line, a scope, and the calls that they were inlined from.
#include "frontends/hlsl/emit/debug_info.h"

LLVMMetadataRef describe_file(Emitter *e, const char *path) {
    path = path ? path : "";
    LLVMMetadataRef file = map_get(&e->debug->files, path);
    if (!file) {
        file = LLVMDIBuilderCreateFile(e->debug->builder, TEXT(path), "", 0);
        map_put(e->arena, &e->debug->files, path, file);
    }
    return file;
}

void open_debug_info(Emitter *e) {
    Module *module = e->module;
    if (!module->wants_locations)
        return;
    e->debug = arena_new(e->arena, DebugInfo);
    e->debug->builder = LLVMCreateDIBuilder(module->llvm);
    e->debug->unit = LLVMDIBuilderCreateCompileUnit(e->debug->builder, LLVMDWARFSourceLanguageC_plus_plus,
                                                    describe_file(e, module->options->input), TEXT("Kiln"),
                                                    !e->keeps_variables, "", 0, 0, "", 0,
                                                    LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorWarning, TEXT("Debug Info Version"),
                      LLVMValueAsMetadata(const_i32(module, LLVMDebugMetadataVersion())));
}

void close_debug_info(Emitter *e) {
    if (!e->debug)
        return;
    LLVMDIBuilderFinalize(e->debug->builder);
    LLVMDisposeDIBuilder(e->debug->builder);
}

static LLVMMetadataRef describe_function(Emitter *e, const Function *function) {
    Location at = locate_token(e, function->at);
    LLVMMetadataRef file = describe_file(e, at.file);
    Vec(LLVMMetadataRef) types = {0};
    bool has_types = e->module->options->debug_info;
    vec_push(e->arena, &types, has_types ? describe_type(e, function->result->type) : NULL);
    vec_each(parameter, &function->parameters)
        if (has_types && describe_type(e, (*parameter)->type))
            vec_push(e->arena, &types, describe_type(e, (*parameter)->type));
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(e->debug->builder, file, types.items, types.count, LLVMDIFlagZero);
    return LLVMDIBuilderCreateFunction(e->debug->builder, file, TEXT(function->name->text), "", 0, file,
                                       at.line, type, false, true, at.line, LLVMDIFlagZero,
                                       !e->keeps_variables);
}

void describe_body(Emitter *e, const Function *source) {
    if (!e->debug)
        return;
    e->frame->debug_scope = describe_function(e, source);
    LLVMSetSubprogram(e->body->function, e->frame->debug_scope);
}

void describe_call(Emitter *e, Frame *frame) {
    if (!e->debug)
        return;
    if (!frame->caller) { // the entry point itself
        frame->debug_scope = e->body->root.debug_scope;
        return;
    }
    // A macro may make several calls at one place.
    frame->debug_call = llvm_distinct_location(LLVMGetCurrentDebugLocation2(e->builder));
    frame->debug_scope = map_get(&e->debug->subprograms, frame->function);
    if (!frame->debug_scope) {
        frame->debug_scope = describe_function(e, frame->function);
        map_put(e->arena, &e->debug->subprograms, frame->function, frame->debug_scope);
    }
}

void describe_position(Emitter *e) {
    Location at = locate_token(e, e->at);
    LLVMMetadataRef scope = e->frame->debug_scope, file = describe_file(e, at.file);
    if (LLVMDIScopeGetFile(scope) != file)
        scope = LLVMDIBuilderCreateLexicalBlockFile(e->debug->builder, scope, file, 0);
    LLVMSetCurrentDebugLocation2(e->builder,
                                 LLVMDIBuilderCreateDebugLocation(e->module->context, at.line, at.column,
                                                                  scope, e->frame->debug_call));
}

static void open_scope(Emitter *e, const Statement *statement) {
    const void *key[] = {statement, e->frame->debug_scope};
    LLVMMetadataRef block = keymap_get(&e->debug->blocks, (const void *)key, sizeof key);
    if (!block) {
        Location at = locate_token(e, statement->at);
        block = LLVMDIBuilderCreateLexicalBlock(e->debug->builder, e->frame->debug_scope,
                                                describe_file(e, at.file), at.line, at.column);
        keymap_put(e->arena, &e->debug->blocks, (const void *)key, sizeof key, block);
    }
    e->frame->debug_scope = block;
}

void describe_block(Emitter *e, const Statement *block) {
    if (!e->debug || !e->module->options->debug_info ||
        (e->frame->function && block == e->frame->function->body))
        return;
    for (const Statement *each = block->body; each; each = each->next)
        if (each->kind == STATEMENT_DECLARATION) {
            open_scope(e, block);
            return;
        }
}

void describe_loop_scope(Emitter *e, const Statement *statement) {
    if (!e->debug || !e->module->options->debug_info)
        return;
    if (statement->kind == STATEMENT_DECLARATION)
        open_scope(e, statement);
    else
        e->frame->debug_scope = llvm_debug_node(e->frame->debug_scope).scope;
}
