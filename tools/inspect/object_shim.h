// What LLVM's C API cannot read of an AMDGPU ELF file: its processor, functions, metadata and line table.
#pragma once

#include <jansson.h>
#include <llvm-c/Types.h>
#include <stdbool.h>

const char *object_processor(LLVMBinaryRef object); // NULL unless it is for AMDGPU
bool object_is_loadable(LLVMBinaryRef object);      // of one that is

typedef void FunctionVisitor(void *user, const char *name, uint64_t address, const char *code, uint64_t size);
void object_visit_functions(LLVMBinaryRef object, FunctionVisitor *visit, void *user);

// Returns NULL if the bytes are no MessagePack.
json_t *json_from_message_pack(const char *data, size_t size);

typedef struct LineTable LineTable;
LineTable *line_table_open(LLVMBinaryRef object);
void line_table_close(LineTable *table);

// `line` is 0 where there is none. The texts last until the next call, and `source` may be NULL.
typedef struct SourceLine {
    const char *file, *source;
    unsigned line;
} SourceLine;

SourceLine line_table_find(LineTable *table, uint64_t address);
