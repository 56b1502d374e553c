// The fields of the interface's records, by name, for the text form.
#pragma once

#include "ir/interface.h"

typedef enum FieldKind {
    FIELD_BOOL,
    FIELD_NUMBER, // uint32_t
    FIELD_WIDE,   // uint64_t
    FIELD_FLOAT,
    FIELD_TRIPLE, // uint32_t[3]
    FIELD_ENUM,
    FIELD_STRING,
    FIELD_BYTES,
    FIELD_FUNCTION,
    FIELD_TYPE,
    FIELD_LIST, // a Vec of `item`s, or of `record`s
} FieldKind;

typedef struct RecordShape RecordShape;

typedef struct Field {
    const char *name;
    size_t offset;
    FieldKind kind;
    const char *const *enumerators; // ends with NULL
    const RecordShape *record;
    FieldKind item;
} Field;

struct RecordShape {
    const Field *fields; // ends with one that has no name
    size_t size;
    const void *defaults;
};

// Any Vec.
typedef Vec(char) AnyVec;

extern const RecordShape INTERFACE_SHAPE, DATA_TYPE_SHAPE;

size_t field_size(FieldKind kind);
