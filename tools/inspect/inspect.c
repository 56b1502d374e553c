#include "tools/inspect/inspect.h"

#include "tools/common/command.h"
#include "tools/inspect/inspection.h"

#include <stdio.h>
#include <string.h>

static const char USAGE[] = "kiln inspect FILE [--json] [--disassemble]";

enum { JSON_VERSION = 1, MAGIC_SIZE = 4 };

static const struct {
    const char *magic, *name;
    const char *(*inspect)(Inspection *inspection);
} FORMATS[] = {
    {"DXBC", "dxil", inspect_dxil},
    {"BC\xc0\xde", "dxil", inspect_dxil},
    {"\x03\x02\x23\x07", "spirv", inspect_spirv},
    {"\x07\x23\x02\x03", "spirv", inspect_spirv},
    {"\177ELF", "amdgpu", inspect_amdgpu},
};

static const char *inspect_any(Inspection *inspection) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (inspection->content.count < MAGIC_SIZE ||
            memcmp(inspection->content.items, FORMATS[i].magic, MAGIC_SIZE) != 0)
            continue;
        put_text(inspection->facts, "format", FORMATS[i].name);
        put_number(inspection->facts, "size", inspection->content.count);
        return FORMATS[i].inspect(inspection);
    }
    return "the file is not DXIL, SPIR-V or an AMDGPU code object";
}

static void print_json(Inspection *inspection) {
    static const char *const LISTS[] = {"parts", "bindings", "entry_points"};
    json_t *document = json_pack("{si}", "version", JSON_VERSION);
    json_object_update(document, inspection->facts);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        if (!json_object_get(document, LISTS[i]))
            json_object_set_new(document, LISTS[i], json_array());
    put_text(document, "disassembly", inspection->code.items);
    json_dumpf(document, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(document);
}

int inspect_command(int argc, char **argv) {
    static Arena arena; // the process ends with it
    Request request;
    Status status;
    if (!read_command_line(&arena, IN_INSPECT, USAGE, argc, argv, &request, &status))
        return status;
    Sources sources = {.arena = &arena};
    Inspection inspection = {&arena, &sources, request.options.input,
                             .wants_code = request.inspect.disassembles};
    if (!read_input(&arena, inspection.path, &inspection.content))
        return STATUS_BAD_INPUT;
    inspection.facts = json_object();
    blame_crashes_on(inspection.path);
    const char *problem = inspect_any(&inspection);
    blame_crashes_on(NULL);
    if (problem) {
        fprintf(stderr, "%s: error: %s\n", inspection.path, problem);
    } else if (request.inspect.as_json) {
        print_json(&inspection);
    } else {
        print_tables(inspection.facts);
        if (inspection.code.count)
            printf("\n%s", inspection.code.items);
    }
    json_decref(inspection.facts);
    return problem ? STATUS_BAD_INPUT : STATUS_DONE;
}
