// What is learnt of one file. Each format fills the same JSON object, which is also what the tables show.
#pragma once

#include "support/sources.h"

#include <jansson.h>

typedef struct Inspection {
    Arena *arena;
    Sources *sources; // for the lines that debug information names
    const char *path;
    Bytes content;
    bool wants_code;
    json_t *facts;
    Bytes code;
} Inspection;

// Each returns what is wrong with the file, or NULL.
const char *inspect_dxil(Inspection *inspection);
const char *inspect_spirv(Inspection *inspection);
const char *inspect_amdgpu(Inspection *inspection);

// These leave out a text that is NULL and a number that is UNSET. Bytes that are not UTF-8 become '?'.
json_t *json_text(const char *text);
void put_text(json_t *object, const char *key, const char *text);
void put_number(json_t *object, const char *key, uint64_t number);
void put_triple(json_t *object, const char *key, const uint32_t numbers[3]);

// Appends an object to the list under `key`, which it makes if need be.
json_t *add_row(json_t *object, const char *key);

// Appends `; file:line` to the code, and the line's text if `source` or the disk has it.
void append_source_line(Inspection *inspection, const char *file, uint32_t line, const char *source);

void print_tables(json_t *facts);
