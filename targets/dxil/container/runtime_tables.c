#include "targets/dxil/container/runtime_tables.h"

#include <string.h>

uint32_t intern_bytes(RuntimeData *data, Section section, const void *content, size_t size) {
    uint64_t known = keymap_get_number(&data->offsets[section], content, size);
    if (known)
        return known - 1;
    uint32_t offset = data->sections[section].count;
    keymap_put_number(data->arena, &data->offsets[section], content, size, offset + 1);
    bytes_append(data->arena, &data->sections[section], content, size);
    return offset;
}

uint32_t add_runtime_string(RuntimeData *data, const char *text) {
    return intern_bytes(data, STRINGS, text, strlen(text) + 1);
}

uint32_t add_index_list(RuntimeData *data, WordVec *list) {
    list->items[0] = list->count - 1;
    return intern_bytes(data, INDEX_LISTS, list->items, list->count * sizeof *list->items) /
           sizeof *list->items;
}

void append_record(RuntimeData *data, Section section, const void *record, size_t size) {
    data->record_sizes[section] = size;
    bytes_append(data->arena, &data->sections[section], record, size);
}

uint32_t intern_record(RuntimeData *data, Section section, const void *record, size_t size) {
    data->record_sizes[section] = size;
    return intern_bytes(data, section, record, size) / size;
}
