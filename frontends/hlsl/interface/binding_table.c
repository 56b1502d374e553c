// Reads a binding table. A row ends with its line or at a semicolon, and a cell may be in quotes:
//
//     ResourceName, Binding, Space
//     Albedo, t3, 1
#include "frontends/hlsl/interface/binding_table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NAME, BINDING, SPACE, COLUMN_COUNT };

typedef struct Table {
    Module *module;
    const char *next;
    Location row;
    uint32_t columns[COLUMN_COUNT], width;
} Table;

static const char *read_cell(Table *table) {
    const char *start = table->next + strspn(table->next, " \t");
    bool is_quoted = *start == '"';
    start += is_quoted;
    size_t length = strcspn(start, is_quoted ? "\"\r\n" : ",;\r\n");
    table->next = start + length + (start[length] == '"');
    table->next += strspn(table->next, " \t");
    while (length && !is_quoted && isblank((unsigned char)start[length - 1]))
        length--;
    return arena_strndup(table->module->arena, start, length);
}

// Gives no cells at the end.
static StringVec read_row(Table *table) {
    StringVec cells = {0};
    for (; *table->next && strchr(" \t\r\n;", *table->next); table->next++)
        table->row.line += *table->next == '\n' || (*table->next == '\r' && table->next[1] != '\n');
    while (*table->next && !strchr("\r\n;", *table->next)) {
        vec_push(table->module->arena, &cells, read_cell(table));
        table->next += *table->next == ',';
        table->next += strspn(table->next, " \t");
    }
    return cells;
}

static const char *read_headings(Table *table) {
    static const char *const headings[COLUMN_COUNT] = {"ResourceName", "Binding", "Space"};
    StringVec cells = read_row(table);
    table->width = cells.count;
    for (uint32_t column = 0; column < COLUMN_COUNT; column++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < cells.count; i++) {
            bool matches = strcasecmp(cells.items[i], headings[column]) == 0;
            table->columns[column] = matches ? i : table->columns[column];
            found += matches;
        }
        if (found != 1)
            return "a binding table's first row must name the columns ResourceName, Binding and Space, each "
                   "once";
    }
    return NULL;
}

static bool read_number(const char *text, uint32_t *number) {
    char *end;
    unsigned long long value = strtoull(text, &end, 0);
    *number = (uint32_t)value;
    return isdigit((unsigned char)*text) && !*end && value < UNSET;
}

// `places` has a register and a space for each resource, so that a later row replaces an earlier one.
static const char *apply_row(const Table *table, StringVec cells, uint32_t (*places)[2]) {
    static const char letters[] = "tubs";
    if (cells.count != table->width)
        return arena_printf(table->module->arena,
                            "this row of the binding table has %u cells, and the first has %u", cells.count,
                            table->width);
    const char *binding = cells.items[table->columns[BINDING]],
               *letter = *binding ? strchr(letters, *binding) : NULL;
    uint32_t number, space;
    if (!letter || !read_number(binding + 1, &number))
        return arena_printf(table->module->arena, "'%s' is not a register, such as t0", binding);
    if (!read_number(cells.items[table->columns[SPACE]], &space))
        return arena_printf(table->module->arena, "'%s' is not the number of a space",
                            cells.items[table->columns[SPACE]]);
    const Interface *interface = &table->module->interface;
    for (uint32_t i = 0; i < interface->resources.count; i++) {
        const Resource *resource = &interface->resources.items[i];
        if (strcmp(resource->name, cells.items[table->columns[NAME]]) == 0 && resource_is_bound(resource) &&
            resource_register_class(resource) == (RegisterClass)(letter - letters)) {
            places[i][0] = number + 1;
            places[i][1] = space;
        }
    }
    return NULL;
}

void apply_binding_table(Module *module, const char *origin, const char *text) {
    Table table = {module, text, {origin, 1, 1}};
    uint32_t (*places)[2] = arena_alloc(module->arena, module->interface.resources.count * sizeof *places);
    const char *problem = read_headings(&table);
    for (StringVec cells; !problem && (cells = read_row(&table)).count;)
        problem = apply_row(&table, cells, places);
    if (problem)
        report_error(module->diagnostics, table.row, "%s", problem);
    for (uint32_t i = 0; i < module->interface.resources.count; i++) {
        Resource *resource = &module->interface.resources.items[i];
        if (places[i][0] && resource->register_number == UNSET) {
            resource->register_number = places[i][0] - 1;
            resource->register_space = places[i][1];
        }
    }
}
