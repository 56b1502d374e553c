// Gives instructions their source locations and, at -O0 and -Og under -g, describes variables.
#include "frontends/hlsl/emit/emitter.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { DWARF_BOOLEAN = 2, DWARF_FLOAT = 4, DWARF_SIGNED = 5, DWARF_UNSIGNED = 7, BYTE_BITS = 8 };

typedef struct DebugInfo {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef unit;
    Map files, subprograms, types;
} DebugInfo;

#define TEXT(text) text, strlen(text)

static LLVMMetadataRef describe_file(Emitter *e, const char *path) {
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
    LLVMMetadataRef file = describe_file(e, at.file), no_result = NULL;
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(e->debug->builder, file, &no_result, 1, LLVMDIFlagZero);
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
    frame->debug_call = LLVMGetCurrentDebugLocation2(e->builder);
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

static LLVMMetadataRef describe_type(Emitter *e, const Type *type);

static uint64_t stored_bits(Emitter *e, const Type *type) {
    return type_size(e->module, stored_llvm_type(e, type)) * BYTE_BITS;
}

static LLVMMetadataRef describe_record(Emitter *e, const Type *type) {
    const VariableVec *slots = &type->record->slots;
    LLVMMetadataRef *members = arena_array(e->arena, LLVMMetadataRef, slots->count), unit = e->debug->unit;
    for (uint32_t i = 0; i < slots->count; i++) {
        const Variable *field = slots->items[i];
        uint64_t offset =
            LLVMOffsetOfElement(LLVMGetModuleDataLayout(e->module->llvm), stored_llvm_type(e, type), i);
        const char *name = field->name ? field->name->text : "";
        members[i] = LLVMDIBuilderCreateMemberType(e->debug->builder, unit, TEXT(name), NULL, 0,
                                                   stored_bits(e, field->type), 0, offset * BYTE_BITS,
                                                   LLVMDIFlagZero, describe_type(e, field->type));
    }
    const char *name = type_spelling(e->arena, type);
    return LLVMDIBuilderCreateStructType(e->debug->builder, unit, TEXT(name), NULL, 0, stored_bits(e, type),
                                         0, LLVMDIFlagZero, NULL, members, slots->count, 0, NULL, "", 0);
}

static LLVMMetadataRef describe_new_type(Emitter *e, const Type *type) {
    LLVMDIBuilderRef builder = e->debug->builder;
    if (type->kind == TYPE_STRUCT)
        return describe_record(e, type);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_MATRIX || type->kind == TYPE_VECTOR) {
        uint32_t count = type->kind == TYPE_ARRAY    ? type->length
                         : type->kind == TYPE_MATRIX ? type->rows
                                                     : type->columns;
        LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(builder, 0, count);
        return LLVMDIBuilderCreateArrayType(builder, stored_bits(e, type), 0,
                                            describe_type(e, indexed_type(e->types, type)), &range, 1);
    }
    const char *name = type_spelling(e->arena, type);
    unsigned encoding = !is_numeric(type)         ? DWARF_UNSIGNED
                        : type->base == BASE_BOOL ? DWARF_BOOLEAN
                        : has_float_base(type)    ? DWARF_FLOAT
                        : has_signed_base(type)   ? DWARF_SIGNED
                                                  : DWARF_UNSIGNED;
    return LLVMDIBuilderCreateBasicType(builder, TEXT(name), stored_bits(e, type), encoding, LLVMDIFlagZero);
}

static LLVMMetadataRef describe_type(Emitter *e, const Type *type) {
    LLVMMetadataRef described = map_get(&e->debug->types, type->plain);
    if (!described) {
        described = describe_new_type(e, type);
        map_put(e->arena, &e->debug->types, type->plain, described);
    }
    return described;
}

void describe_variable(Emitter *e, const Variable *variable, const Place *place) {
    if (!e->debug || !e->module->options->debug_info || !e->keeps_variables || !variable->name ||
        place->kind != PLACE_MEMORY || place->whole || !LLVMIsAAllocaInst(place->base) ||
        contains_objects(place->type))
        return;
    LLVMDIBuilderRef builder = e->debug->builder;
    Location at = locate_token(e, variable->at);
    LLVMMetadataRef scope = e->frame->debug_scope, file = describe_file(e, at.file),
                    type = describe_type(e, place->type);
    LLVMMetadataRef described =
        variable->storage == STORAGE_PARAMETER
            ? LLVMDIBuilderCreateParameterVariable(builder, scope, TEXT(variable->name->text),
                                                   variable->index + 1, file, at.line, type, false,
                                                   LLVMDIFlagZero)
            : LLVMDIBuilderCreateAutoVariable(builder, scope, TEXT(variable->name->text), file, at.line, type,
                                              false, LLVMDIFlagZero, 0);
    LLVMDIBuilderInsertDeclareRecordAtEnd(
        builder, place->base, described, LLVMDIBuilderCreateExpression(builder, NULL, 0),
        LLVMGetCurrentDebugLocation2(e->builder), LLVMGetInsertBlock(e->builder));
}
