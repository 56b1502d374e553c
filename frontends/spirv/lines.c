// Gives messages and instructions the source lines that the module records.
#include "frontends/spirv/reader.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define TEXT(text) text, strlen(text)

static LLVMMetadataRef describe_file(Reader *r, const char *path) {
    return LLVMDIBuilderCreateFile(r->debug, TEXT(path), "", 0);
}

static void open_lines(Reader *r) {
    Module *module = r->module;
    r->debug = LLVMCreateDIBuilder(module->llvm);
    LLVMDIBuilderCreateCompileUnit(r->debug, LLVMDWARFSourceLanguageC_plus_plus,
                                   describe_file(r, r->entry->location.file), TEXT("Kiln"), true, "", 0, 0,
                                   "", 0, LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorWarning, TEXT("Debug Info Version"),
                      LLVMValueAsMetadata(WORD(LLVMDebugMetadataVersion())));
}

void describe_function(Reader *r) {
    if (!r->module->wants_locations)
        return;
    if (!r->debug)
        open_lines(r);
    LLVMMetadataRef file = describe_file(r, r->entry->location.file), no_result = NULL;
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(r->debug, file, &no_result, 1, LLVMDIFlagZero);
    r->debug_scope = LLVMDIBuilderCreateFunction(r->debug, file, TEXT(name_of(r->function)), "", 0, file, 0,
                                                 type, false, true, 0, LLVMDIFlagZero, true);
    LLVMSetSubprogram(r->function, r->debug_scope);
    LLVMSetCurrentDebugLocation2(
        r->builder, LLVMDIBuilderCreateDebugLocation(r->module->context, 0, 0, r->debug_scope, NULL));
}

void set_line(Reader *r, uint32_t file, uint32_t line, uint32_t column) {
    const char *path = id_of(r, file)->name;
    if (!path || !*path)
        return;
    r->location = (Location){path, line, column};
    if (!r->debug)
        return;
    LLVMMetadataRef scope =
        LLVMDIBuilderCreateLexicalBlockFile(r->debug, r->debug_scope, describe_file(r, path), 0);
    LLVMSetCurrentDebugLocation2(
        r->builder, LLVMDIBuilderCreateDebugLocation(r->module->context, line, column, scope, NULL));
}

void close_lines(Reader *r) {
    if (!r->debug)
        return;
    LLVMSetCurrentDebugLocation2(r->builder, NULL);
    LLVMDIBuilderFinalize(r->debug);
    LLVMDisposeDIBuilder(r->debug);
    r->debug = NULL;
}
