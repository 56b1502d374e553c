// What the files that describe the source for debuggers share.
#pragma once

#include "frontends/hlsl/emit/emitter.h"
#include "ir/debug/nodes_shim.h"

#include <string.h>

typedef struct DebugInfo {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef unit;
    Map files, subprograms, types;
    KeyMap blocks; // by statement and outer scope
} DebugInfo;

#define TEXT(text) text, strlen(text)

LLVMMetadataRef describe_file(Emitter *e, const char *path);
// As the IR stores it. NULL for a type without numbers; a struct lists only its members that have some.
LLVMMetadataRef describe_type(Emitter *e, const Type *type);
