// An entry point's inputs and outputs, packed into rows of four components as dxc packs them.
#pragma once

#include "ir/module.h"
#include "ir/normalize/dxil_mapping.h"

// How a semantic is treated at one place in the pipeline.
typedef enum Treatment {
    TREAT_UNDECIDED,
    TREAT_FORBIDDEN = '.',
    TREAT_ARBITRARY = 'A',
    TREAT_SYSTEM = 'S',
    TREAT_GENERATED = 'G',
    TREAT_CLIP_OR_CULL = 'C',
    TREAT_TESS_FACTOR = 'F',
    TREAT_TARGET = 'T',
    TREAT_UNPACKED = 'U',  // in the signature, without a register
    TREAT_SHADOW = 'H',    // the same, but read by an operation of its own
    TREAT_OPERATION = 'O', // only read by an operation
} Treatment;

typedef struct PackedElement {
    const SignatureElement *source;
    const char *name;
    SystemValue kind; // SV_NONE where a system value is only passed along
    Treatment treatment;
    ComponentType component;
    Interpolation interpolation;
    uint32_t id, semantic_index, rows, columns;
    uint32_t row, column; // or UNSET
    uint32_t used_mask, indexed_mask;
} PackedElement;

typedef Vec(PackedElement) Signature;

// The third holds patch constants or per-primitive outputs.
enum { SIGNATURE_INPUT, SIGNATURE_OUTPUT, SIGNATURE_PATCH, SIGNATURE_COUNT };
enum { STREAM_COUNT = 4, SIGNATURE_ROWS = 32 };

typedef struct Signatures {
    Signature of[SIGNATURE_COUNT];
    uint32_t *ids; // for each element of the entry point; UNSET if it is in no signature
} Signatures;

static inline uint32_t signature_index(Direction direction) {
    return direction == DIRECTION_PRIMITIVE ? SIGNATURE_PATCH : direction;
}

static inline uint32_t semantic_index_at(const PackedElement *element, uint32_t row) {
    const WordVec *indices = &element->source->semantic_indices;
    return indices->count == element->rows ? indices->items[row] : element->semantic_index + row;
}

Signatures build_signatures(Module *module, const EntryPoint *entry);

// Gives rows and columns to the elements of one stream. One that does not fit keeps UNSET.
void pack_signature(Arena *arena, Signature *signature, uint32_t stream, bool is_optimized);

uint32_t signature_rows(const Signature *signature, uint32_t stream);
bool signature_has(const Signature *signature, SystemValue kind);
uint32_t part_component_type(const PackedElement *element, uint32_t validator);

typedef struct PartRow {
    uint32_t stream, name_offset, semantic_index, system_value, component_type, row;
    uint8_t mask, usage;
    uint16_t padding;
    uint32_t minimum_precision;
} PartRow;

// One row of an element in a container's terms, but for its name.
PartRow describe_signature_row(const PackedElement *element, uint32_t row, TessDomain domain, bool is_input,
                               uint32_t validator);

// The content of the ISG1, OSG1 or PSG1 part.
Bytes write_signature(Arena *arena, const Signature *signature, const EntryPoint *entry, bool is_input,
                      uint32_t validator);
