// The layout of the RDAT part: a version, the number of sections and their offsets. A section is its
// kind, its size and its content; a table's content starts with its length and its records' size.
#pragma once

#include "formats/dxil/container.h"

typedef enum Section {
    STRINGS = 1,
    INDEX_LISTS,
    RESOURCES,
    FUNCTIONS,
    RAW_BYTES,
    SUBOBJECTS,
    NODE_IDS,
    PORT_ATTRIBUTES,
    NODE_ATTRIBUTES,
    PORTS,
    NODES,
    SECTION_END
} Section;

typedef struct FunctionRecord {
    uint32_t name, unmangled_name, resources, dependencies, kind, payload_size, attributes_size;
    uint32_t features[2], shader_kinds, least_target;
    uint8_t least_lanes, most_lanes; // from validator 1.8
    uint16_t flags;
    uint32_t shader_info;
} FunctionRecord;

typedef struct SubobjectRecord {
    uint32_t kind, name, fields[4];
} SubobjectRecord;

typedef enum SubobjectForm {
    NUMBERS,
    GLOBAL_SIGNATURE,
    LOCAL_SIGNATURE,
    ASSOCIATION,
    TRIANGLES,
    PROCEDURAL
} SubobjectForm;

typedef struct SubobjectKind {
    const char *name; // the HLSL type
    uint32_t kind, argument_count;
    SubobjectForm form;
} SubobjectKind;

enum { SUBOBJECT_KIND_COUNT = 9 };
extern const SubobjectKind SUBOBJECT_KINDS[SUBOBJECT_KIND_COUNT];

// Reading. What is missing or lies outside the part reads as empty, zero or NULL.
ContainerPart runtime_section(const ContainerPart *part, Section section);
uint32_t runtime_word(ContainerPart section, uint64_t index);
const char *runtime_string(const ContainerPart *part, uint32_t offset);
// Fills as much of `record` as the table's records have. Returns false past the last.
bool runtime_record(const ContainerPart *part, Section table, uint32_t index, void *record, size_t size);
