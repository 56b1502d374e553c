// The layout of the RDAT part: a version, the number of sections and their offsets. A section is its
// kind, its size and its content; a table's content starts with its length and its records' size.
#pragma once

#include <stdint.h>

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
