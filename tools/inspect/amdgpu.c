// Reads an AMDGPU ELF file: an HSA code object, or the PAL form of a graphics stage.
#include "targets/amdgpu/occupancy.h"
#include "targets/amdgpu/target.h"
#include "tools/inspect/inspection.h"
#include "tools/inspect/object_shim.h"

#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { METADATA_NOTE = 32, NOTE_ALIGNMENT = 4, INSTRUCTION_ALIGNMENT = 4, LONGEST_INSTRUCTION = 512 };

typedef struct Function {
    const char *name;
    uint64_t address, size;
    const char *code;
    uint32_t wave_size; // or 0
    uint32_t instructions;
} Function;

typedef struct Reader {
    Inspection *inspection;
    Arena *arena;
    LLVMBinaryRef object;
    const char *processor;
    json_t *metadata;
    Vec(Function) functions;
} Reader;

static uint32_t number_in(const json_t *record, const char *key) {
    return (uint32_t)json_integer_value(json_object_get(record, key));
}
static const char *text_in(const json_t *record, const char *key) {
    return json_string_value(json_object_get(record, key));
}

static void read_notes(Reader *reader, const char *notes, uint64_t size) {
    struct {
        uint32_t name_size, size, type;
    } note;
    for (uint64_t at = 0; at + sizeof note <= size && !reader->metadata;
         at += align_up(note.size, NOTE_ALIGNMENT)) {
        memcpy(&note, notes + at, sizeof note);
        at += sizeof note + align_up(note.name_size, NOTE_ALIGNMENT);
        if (note.type == METADATA_NOTE && at + note.size <= size)
            reader->metadata = json_from_message_pack(notes + at, note.size);
    }
}

static void read_sections(Reader *reader) {
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(reader->object);
    for (; section && !LLVMObjectFileIsSectionIteratorAtEnd(reader->object, section);
         LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        if (!name || !*name)
            continue;
        json_t *row = add_row(reader->inspection->facts, "parts");
        put_text(row, "name", name);
        put_number(row, "size", LLVMGetSectionSize(section));
        if (strncmp(name, ".note", strlen(".note")) == 0)
            read_notes(reader, LLVMGetSectionContents(section), LLVMGetSectionSize(section));
    }
    LLVMDisposeSectionIterator(section);
}

static void add_function(void *reader_pointer, const char *name, uint64_t address, const char *code,
                         uint64_t size) {
    Reader *reader = reader_pointer;
    vec_push(reader->arena, &reader->functions, {arena_strdup(reader->arena, name), address, size, code});
}

static Function *find_function(Reader *reader, const char *name) {
    vec_each(function, &reader->functions)
        if (name && strcmp(function->name, name) == 0)
            return function;
    return NULL;
}

static void disassemble(Reader *reader, Function *function, LineTable *lines) {
    Inspection *inspection = reader->inspection;
    LLVMDisasmContextRef disassembler =
        LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", reader->processor,
                                    function->wave_size == 64 ? "+wavefrontsize64" : "", NULL, 0, NULL, NULL);
    if (lines)
        bytes_printf(reader->arena, &inspection->code, "%s%s:\n", inspection->code.count ? "\n" : "",
                     function->name);
    unsigned last_line = 0;
    for (uint64_t at = 0, size = 0; at < function->size; at += size ? size : INSTRUCTION_ALIGNMENT) {
        char text[LONGEST_INSTRUCTION] = "";
        size = LLVMDisasmInstruction(disassembler, (uint8_t *)function->code + at, function->size - at,
                                     function->address + at, text, sizeof text);
        function->instructions++;
        if (!lines)
            continue;
        SourceLine place = line_table_find(lines, function->address + at);
        if (place.line && place.line != last_line)
            append_source_line(inspection, place.file, last_line = place.line, place.source);
        bytes_printf(reader->arena, &inspection->code, "%8" PRIx64 ":%s\n", function->address + at,
                     size ? text : "\t<unknown>");
    }
    LLVMDisasmDispose(disassembler);
}

static void add_arguments(json_t *entry, const json_t *arguments) {
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const json_t *argument = json_array_get(arguments, i);
        const char *kind = text_in(argument, ".value_kind");
        if (!kind || strncmp(kind, "hidden_", strlen("hidden_")) == 0)
            continue;
        json_t *row = add_row(entry, "arguments");
        put_text(row, "name", text_in(argument, ".name") ? text_in(argument, ".name") : "");
        put_text(row, "kind",
                 strcmp(kind, "by_value") == 0 ? "value"
                 : text_in(argument, ".address_space") && strchr(kind, '_')
                     ? text_in(argument, ".address_space")
                     : kind);
        put_text(row, "type", text_in(argument, ".type_name"));
        put_number(row, "offset", number_in(argument, ".offset"));
        put_number(row, "size", number_in(argument, ".size"));
    }
}

// HSA and PAL call some things differently.
static uint32_t either_number(const json_t *record, const char *hsa_key, const char *pal_key) {
    return number_in(record, json_object_get(record, hsa_key) ? hsa_key : pal_key);
}

static void add_entry(Reader *reader, const json_t *record, const char *name, const char *stage) {
    const Processor *processor = find_processor(reader->processor);
    const json_t *required = json_object_get(record, ".reqd_workgroup_size"),
                 *mode = json_object_get(record, ".workgroup_processor_mode");
    KernelNeeds needs = {number_in(record, ".wavefront_size"),
                         number_in(record, ".vgpr_count"),
                         number_in(record, ".sgpr_count"),
                         either_number(record, ".group_segment_fixed_size", ".lds_size"),
                         number_in(record, ".max_flat_workgroup_size"),
                         json_is_true(mode) || json_integer_value(mode)};
    needs.wave_size = needs.wave_size ? needs.wave_size : 64;
    json_t *entry = add_row(reader->inspection->facts, "entry_points");
    Function *function = find_function(reader, name);
    put_text(entry, "name", name ? name : "");
    put_text(entry, "stage", stage);
    if (required)
        json_object_set_new(entry, "group_size", json_deep_copy(required));
    put_number(entry, "largest_group", needs.group_items ? needs.group_items : UNSET);
    put_number(entry, "wave_size", needs.wave_size);
    put_number(entry, "vgprs", needs.vgprs);
    put_number(entry, "agprs",
               json_object_get(record, ".agpr_count") ? number_in(record, ".agpr_count") : UNSET);
    put_number(entry, "sgprs", needs.sgprs);
    put_number(entry, "lds", needs.lds_bytes);
    put_number(entry, "scratch",
               either_number(record, ".private_segment_fixed_size", ".scratch_memory_size"));
    put_number(entry, "vgpr_spills",
               json_object_get(record, ".vgpr_spill_count") ? number_in(record, ".vgpr_spill_count") : UNSET);
    put_number(entry, "sgpr_spills",
               json_object_get(record, ".sgpr_spill_count") ? number_in(record, ".sgpr_spill_count") : UNSET);
    if (function) {
        function->wave_size = needs.wave_size;
        put_number(entry, "code_size", function->size);
    }
    if (processor) {
        Occupancy occupancy = occupancy_of(processor, needs);
        put_number(entry, "occupancy", occupancy.waves);
        put_number(entry, "highest_occupancy", occupancy.most_waves);
        put_text(entry, "occupancy_limit", occupancy.limit);
    }
    add_arguments(entry, json_object_get(record, ".args"));
}

static void add_entries(Reader *reader) {
    const json_t *kernels = json_object_get(reader->metadata, "amdhsa.kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++)
        add_entry(reader, json_array_get(kernels, i), text_in(json_array_get(kernels, i), ".name"), "cs");
    json_t *stages = json_object_get(json_array_get(json_object_get(reader->metadata, "amdpal.pipelines"), 0),
                                     ".hardware_stages"),
           *record;
    const char *stage;
    // From gfx11 on, a vertex shader runs in the hardware's geometry stage.
    json_object_foreach(stages, stage, record) {
        const char *symbol = text_in(record, ".entry_point_symbol");
        add_entry(reader, record, symbol ? symbol : text_in(record, ".entry_point"),
                  strcmp(stage, ".gs") == 0 ? "vs" : stage + (*stage == '.'));
    }
}

static void count_instructions(Reader *reader) {
    json_t *facts = reader->inspection->facts, *entries = json_object_get(facts, "entry_points");
    LineTable *lines = reader->inspection->wants_code ? line_table_open(reader->object) : NULL;
    uint64_t total = 0;
    initialize_amdgpu_target();
    LLVMInitializeAMDGPUDisassembler();
    vec_each(function, &reader->functions) {
        // A function that is no entry point has the waves of its callers.
        function->wave_size =
            function->wave_size ? function->wave_size : number_in(json_array_get(entries, 0), "wave_size");
        disassemble(reader, function, lines);
        total += function->instructions;
    }
    line_table_close(lines);
    put_number(facts, "instructions", total);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const Function *function = find_function(reader, text_in(json_array_get(entries, i), "name"));
        put_number(json_array_get(entries, i), "instructions", function ? function->instructions : UNSET);
    }
}

static const char *read_object(Reader *reader) {
    json_t *facts = reader->inspection->facts;
    if (!(reader->processor = object_processor(reader->object)))
        return "the file is an ELF object, but not for AMDGPU";
    read_sections(reader);
    object_visit_functions(reader->object, add_function, reader);
    put_text(facts, "processor", reader->processor);
    put_text(facts, "target", text_in(reader->metadata, "amdhsa.target"));
    json_object_set_new(facts, "loadable", json_boolean(object_is_loadable(reader->object)));
    add_entries(reader);
    json_decref(reader->metadata);
    // LLVM's disassembler starts with gfx8.
    const Processor *processor = find_processor(reader->processor);
    if (processor && processor->generation > 7)
        count_instructions(reader);
    else if (reader->inspection->wants_code)
        return arena_printf(reader->arena, "LLVM cannot disassemble %s; compile with -S to see the code",
                            reader->processor);
    return NULL;
}

const char *inspect_amdgpu(Inspection *inspection) {
    char *message = NULL;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(inspection->content.items,
                                                                       inspection->content.count, "", false);
    Reader reader = {inspection, inspection->arena, LLVMCreateBinary(buffer, NULL, &message)};
    const char *problem = reader.object ? read_object(&reader)
                                        : arena_printf(reader.arena, "the ELF file is damaged: %s", message);
    LLVMDisposeMessage(message);
    if (reader.object)
        LLVMDisposeBinary(reader.object);
    LLVMDisposeMemoryBuffer(buffer);
    return problem;
}
