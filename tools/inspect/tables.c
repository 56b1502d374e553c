// Prints an inspection's facts for people: values as lines, and lists of records as tables.
#include "tools/inspect/inspection.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { INDENT = 2, LABEL_WIDTH = 22 };

static bool is_table(const json_t *value) {
    return json_is_object(json_array_get(value, 0));
}

// A file's own text cannot steer the terminal.
static const char *cell_text(Arena *arena, const json_t *value) {
    if (json_is_integer(value))
        return arena_printf(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "yes" : "no";
    Bytes text = {0};
    bytes_append_text(arena, &text,
                      json_is_string(value)    ? json_string_value(value)
                      : json_array_size(value) ? ""
                                               : "-");
    for (size_t i = 0; i < json_array_size(value); i++)
        bytes_printf(arena, &text, "%s%s", i ? ", " : "", cell_text(arena, json_array_get(value, i)));
    vec_each(letter, &text)
        *letter = iscntrl((unsigned char)*letter) ? '?' : *letter;
    return text.items ? text.items : "";
}

static const char *label_of(Arena *arena, const char *key) {
    char *label = arena_strdup(arena, key);
    for (char *at = label; (at = strchr(at, '_'));)
        *at = ' ';
    return label;
}

static void print_table(Arena *arena, json_t *rows, int indent) {
    json_t *widths = json_object(), *row, *value;
    const char *key;
    size_t index;
    json_array_foreach(rows, index, row) {
        json_object_foreach(row, key, value) {
            size_t width = json_object_get(widths, key)
                               ? (size_t)json_integer_value(json_object_get(widths, key))
                               : strlen(key);
            size_t needed = strlen(cell_text(arena, value));
            put_number(widths, key, needed > width ? needed : width);
        }
    }
    for (size_t line = 0; line <= json_array_size(rows); line++) {
        int gap = indent;
        json_object_foreach(widths, key, value) {
            const char *text = line ? cell_text(arena, json_object_get(json_array_get(rows, line - 1), key))
                                    : label_of(arena, key);
            printf("%*s%s", gap, "", text);
            gap = (int)json_integer_value(value) - (int)strlen(text) + INDENT;
        }
        putchar('\n');
    }
    json_decref(widths);
}

static void print_object(Arena *arena, json_t *object, int indent) {
    const char *key;
    json_t *value, *entry;
    size_t index;
    json_object_foreach(object, key, value) {
        if (!is_table(value) && (!json_is_array(value) || json_array_size(value)))
            printf("%*s%-*s%s\n", indent, "", LABEL_WIDTH - indent, label_of(arena, key),
                   cell_text(arena, value));
    }
    json_object_foreach(object, key, value) {
        if (strcmp(key, "entry_points") == 0) {
            json_array_foreach(value, index, entry) {
                puts("\nentry point");
                print_object(arena, entry, indent + INDENT);
            }
        } else if (is_table(value)) {
            printf("%s%*s%s\n", indent ? "" : "\n", indent, "", label_of(arena, key));
            print_table(arena, value, indent + INDENT);
        }
    }
}

void print_tables(json_t *facts) {
    Arena arena = {0};
    print_object(&arena, facts, 0);
    arena_free(&arena);
}
