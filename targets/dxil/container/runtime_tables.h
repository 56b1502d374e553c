// The sections of the RDAT part while they are being filled.
#pragma once

#include "formats/dxil/runtime_data.h"
#include "targets/dxil/program.h"

typedef struct RuntimeData {
    Program *program;
    Arena *arena;
    Bytes sections[SECTION_END];
    KeyMap offsets[SECTION_END]; // each one more than it is
    uint32_t record_sizes[SECTION_END];
} RuntimeData;

// Returns where the section has these bytes, which it holds only once.
uint32_t intern_bytes(RuntimeData *data, Section section, const void *content, size_t size);
uint32_t add_runtime_string(RuntimeData *data, const char *text);
// The list's first word is free for its length.
uint32_t add_index_list(RuntimeData *data, WordVec *list);
void append_record(RuntimeData *data, Section section, const void *record, size_t size);
// Returns the index of the record, which the table holds only once.
uint32_t intern_record(RuntimeData *data, Section section, const void *record, size_t size);

// runtime_nodes.c: returns the node's index in its table.
uint32_t add_runtime_node(RuntimeData *data, const Shader *shader);
