#include "tools/inspect/inspection.h"

#include "support/platform/file_system.h"

#include "ir/options.h"

#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    for (char *at = plain; at && *at; at++)
        *at = *at & 0x80 ? '?' : *at;
    string = string ? string : json_string(plain);
    free(plain);
    return string;
}

void put_text(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, json_text(text));
}

void put_number(json_t *object, const char *key, uint64_t number) {
    if (number != UNSET)
        json_object_set_new(object, key, json_integer((json_int_t)number));
}

void put_triple(json_t *object, const char *key, const uint32_t numbers[3]) {
    if (numbers[0])
        json_object_set_new(
            object, key,
            json_pack("[III]", (json_int_t)numbers[0], (json_int_t)numbers[1], (json_int_t)numbers[2]));
}

json_t *add_row(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_t *row = json_object();
    json_array_append_new(json_object_get(object, key), row);
    return row;
}

void append_source_line(Inspection *inspection, const char *file, uint32_t line, const char *source) {
    FileStatus status;
    if (!source && file_status(file, &status) && status.kind == FILE_REGULAR &&
        sources_open(inspection->sources, file))
        source = sources_open(inspection->sources, file)->data;
    for (uint32_t skipped = 1; source && skipped < line; skipped++)
        source = strchr(source, '\n') ? strchr(source, '\n') + 1 : NULL;
    source = source ? source + strspn(source, " \t") : "";
    bytes_printf(inspection->arena, &inspection->code, "; %s:%u%s%.*s\n", file, line, *source ? ": " : "",
                 (int)strcspn(source, "\r\n"), source);
}
