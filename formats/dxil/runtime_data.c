#include "formats/dxil/runtime_data.h"

#include <string.h>

enum { WORD_SIZE = 4, HEADER_SIZE = 8 }; // of the part, of a section and of a table

const SubobjectKind SUBOBJECT_KINDS[SUBOBJECT_KIND_COUNT] = {
    {"StateObjectConfig", 0, 1, NUMBERS},          {"GlobalRootSignature", 1, 1, GLOBAL_SIGNATURE},
    {"LocalRootSignature", 2, 1, LOCAL_SIGNATURE}, {"SubobjectToExportsAssociation", 8, 2, ASSOCIATION},
    {"RaytracingShaderConfig", 9, 2, NUMBERS},     {"RaytracingPipelineConfig", 10, 1, NUMBERS},
    {"TriangleHitGroup", 11, 2, TRIANGLES},        {"ProceduralPrimitiveHitGroup", 11, 3, PROCEDURAL},
    {"RaytracingPipelineConfig1", 12, 2, NUMBERS},
};

uint32_t runtime_word(ContainerPart section, uint64_t index) {
    uint32_t word = 0;
    if (index < section.size / WORD_SIZE)
        memcpy(&word, section.data + index * WORD_SIZE, sizeof word);
    return word;
}

ContainerPart runtime_section(const ContainerPart *part, Section section) {
    for (uint32_t i = 0; i < runtime_word(*part, 1) && i < part->size / WORD_SIZE; i++) {
        uint64_t offset = runtime_word(*part, 2 + i);
        uint32_t size = runtime_word(*part, offset / WORD_SIZE + 1);
        if (runtime_word(*part, offset / WORD_SIZE) == section && offset + HEADER_SIZE + size <= part->size)
            return (ContainerPart){.data = part->data + offset + HEADER_SIZE, .size = size};
    }
    return (ContainerPart){0};
}

const char *runtime_string(const ContainerPart *part, uint32_t offset) {
    ContainerPart strings = runtime_section(part, STRINGS);
    return offset < strings.size && memchr(strings.data + offset, 0, strings.size - offset)
               ? strings.data + offset
               : NULL;
}

bool runtime_record(const ContainerPart *part, Section table, uint32_t index, void *record, size_t size) {
    ContainerPart section = runtime_section(part, table);
    uint64_t stride = runtime_word(section, 1), start = HEADER_SIZE + index * stride;
    if (index >= runtime_word(section, 0) || !stride || start + stride > section.size)
        return false;
    memset(record, 0, size);
    memcpy(record, section.data + start, size < stride ? size : stride);
    return true;
}
