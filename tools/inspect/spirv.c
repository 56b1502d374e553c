// Reads a SPIR-V module, for Vulkan or OpenCL, from any compiler. It need not be valid.
#include "formats/spirv/disassemble.h"
#include "formats/spirv/instructions.h"

#include "ir/interface.h"
#include "tools/inspect/inspection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_TYPE = 16 };

typedef const uint32_t *Instruction;
typedef Vec(Instruction) InstructionVec;

// What the module says of one id.
typedef struct Id {
    Instruction definition;
    const char *name, *source;
    InstructionVec notes; // decorations, member decorations, member names and execution modes
    WordVec parameters, callees;
    uint32_t instructions, visitor;
} Id;

typedef struct Reader {
    Inspection *inspection;
    Arena *arena;
    KeyMap ids;
    InstructionVec entries, variables, constants;
    Id *function, *source_file;
    uint32_t instructions;
} Reader;

static SpvOp opcode(Instruction instruction) {
    return instruction ? spirv_opcode(instruction) : SpvOpNop;
}
static uint32_t length(Instruction instruction) {
    return instruction ? spirv_length(instruction) : 0;
}
static uint32_t word(Instruction instruction, uint32_t index) {
    return index < length(instruction) ? instruction[index] : 0;
}

static const char *string_at(Reader *reader, Instruction instruction, uint32_t index) {
    size_t room = index < length(instruction) ? (length(instruction) - index) * sizeof(uint32_t) : 0;
    return room ? arena_strndup(reader->arena, (const char *)&instruction[index], room) : "";
}

static Id *id(Reader *reader, uint32_t number) {
    Id *known = keymap_get(&reader->ids, &number, sizeof number);
    if (!known)
        keymap_put(reader->arena, &reader->ids, &number, sizeof number, known = arena_new(reader->arena, Id));
    return known;
}

static Instruction definition(Reader *reader, Instruction user, uint32_t index) {
    return id(reader, word(user, index))->definition;
}

// SPIRV-Tools has the names, and gives them only by disassembling: `words` ends with the enumerant.
static const char *enumerant_name(Reader *reader, SpvOp op, const uint32_t *words, uint32_t count) {
    uint32_t module[HEADER_WORDS + 4] = {
        SpvMagicNumber, SpvVersion, 0, 2, 0, spirv_first_word(op, count + 1)};
    memcpy(module + HEADER_WORDS + 1, words, count * sizeof *words);
    const char *text = spirv_disassemble(reader->arena, module, (HEADER_WORDS + 1 + count) * sizeof *words);
    const char *name = text ? strrchr(text, ' ') + 1 : arena_printf(reader->arena, "%u", words[count - 1]);
    return arena_strndup(reader->arena, name, strcspn(name, "\n"));
}

static void add_to_list(Reader *reader, const char *key, const char *text) {
    json_t *facts = reader->inspection->facts;
    if (!json_object_get(facts, key))
        json_object_set_new(facts, key, json_array());
    json_array_append_new(json_object_get(facts, key), json_text(text));
}

static bool is_counted(SpvOp op) {
    return op != SpvOpLine && op != SpvOpNoLine && op != SpvOpLabel && op != SpvOpLoopMerge &&
           op != SpvOpSelectionMerge;
}

static void read_in_function(Reader *reader, Instruction at) {
    Id *function = reader->function;
    if (opcode(at) == SpvOpFunctionEnd) {
        reader->function = NULL;
    } else if (opcode(at) == SpvOpFunctionParameter) {
        vec_push(reader->arena, &function->parameters, word(at, 2));
        id(reader, word(at, 2))->definition = at;
    } else {
        function->instructions += is_counted(opcode(at));
        reader->instructions += is_counted(opcode(at));
    }
    if (opcode(at) == SpvOpFunctionCall)
        vec_push(reader->arena, &function->callees, word(at, 3));
}

// Returns the part of the module that the instruction belongs to.
static const char *read_instruction(Reader *reader, Instruction at) {
    Arena *arena = reader->arena;
    if (reader->function) {
        read_in_function(reader, at);
        return "functions";
    }
    switch (opcode(at)) {
    case SpvOpCapability:
        add_to_list(reader, "capabilities",
                    enumerant_name(reader, SpvOpCapability, (uint32_t[]){word(at, 1)}, 1));
        if (word(at, 1) == SpvCapabilityKernel)
            put_text(reader->inspection->facts, "format", "spirv-cl");
        return "preamble";
    case SpvOpExtension: add_to_list(reader, "extensions", string_at(reader, at, 1)); return "preamble";
    case SpvOpEntryPoint: vec_push(arena, &reader->entries, at); return "preamble";
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: vec_push(arena, &id(reader, word(at, 1))->notes, at); return "preamble";
    case SpvOpExtInstImport:
    case SpvOpMemoryModel: return "preamble";
    case SpvOpName:
    case SpvOpString: id(reader, word(at, 1))->name = string_at(reader, at, 2); return "debug";
    case SpvOpSource:
        reader->source_file = id(reader, word(at, 3));
        reader->source_file->source = length(at) > 4 ? string_at(reader, at, 4) : NULL;
        return "debug";
    case SpvOpSourceContinued:
        if (reader->source_file && reader->source_file->source)
            reader->source_file->source =
                arena_printf(arena, "%s%s", reader->source_file->source, string_at(reader, at, 1));
        return "debug";
    case SpvOpMemberName:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpLine: return "debug";
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate: vec_push(arena, &id(reader, word(at, 1))->notes, at); return "annotations";
    case SpvOpFunction: reader->function = id(reader, word(at, 2)); return "functions";
    case SpvOpVariable: vec_push(arena, &reader->variables, at); break;
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: vec_push(arena, &reader->constants, at); break;
    default: break;
    }
    bool is_type = (opcode(at) >= SpvOpTypeVoid && opcode(at) <= SpvOpTypePipe) ||
                   opcode(at) == SpvOpTypeAccelerationStructureKHR;
    if (is_type || opcode(at) == SpvOpVariable ||
        (opcode(at) >= SpvOpConstantTrue && opcode(at) <= SpvOpSpecConstantOp))
        id(reader, word(at, is_type ? 1 : 2))->definition = at;
    return "declarations";
}

static Instruction find_note(Reader *reader, uint32_t target, SpvOp op, uint32_t kind) {
    vec_each(note, &id(reader, target)->notes)
        if (opcode(*note) == op && word(*note, op == SpvOpMemberDecorate ? 3 : 2) == kind)
            return *note;
    return NULL;
}

static uint32_t decoration(Reader *reader, uint32_t target, SpvDecoration kind) {
    Instruction note = find_note(reader, target, SpvOpDecorate, kind);
    return note ? word(note, 3) : UNSET;
}

static const char *type_name(Reader *reader, Instruction type, unsigned depth) {
    static const char *const DIMENSIONS[] = {"1d", "2d", "3d", "cube", "rect", "buffer", "subpass"};
    Arena *arena = reader->arena;
    uint32_t bits = word(type, 2);
    bool wraps = opcode(type) >= SpvOpTypeVector && opcode(type) <= SpvOpTypePointer &&
                 opcode(type) != SpvOpTypeStruct;
    const char *inner =
        wraps && depth < DEEPEST_TYPE
            ? type_name(reader, definition(reader, type, opcode(type) == SpvOpTypePointer ? 3 : 2), depth + 1)
            : "?";
    switch (opcode(type)) {
    case SpvOpTypeVoid: return "void";
    case SpvOpTypeBool: return "bool";
    case SpvOpTypeInt:
        return arena_printf(arena, "%sint%.0u%s", word(type, 3) ? "" : "u", bits == 32 ? 0 : bits,
                            bits == 32 ? "" : "_t");
    case SpvOpTypeFloat: return bits == 16 ? "half" : bits == 64 ? "double" : "float";
    case SpvOpTypeVector: return arena_printf(arena, "%s%u", inner, word(type, 3));
    case SpvOpTypeMatrix: return arena_printf(arena, "%sx%u", inner, word(type, 3));
    case SpvOpTypeArray: return arena_printf(arena, "%s[%u]", inner, word(definition(reader, type, 3), 3));
    case SpvOpTypeRuntimeArray: return arena_printf(arena, "%s[]", inner);
    case SpvOpTypePointer: return arena_printf(arena, "%s*", inner);
    case SpvOpTypeSampledImage: return inner;
    case SpvOpTypeSampler: return "sampler";
    case SpvOpTypeImage:
        return arena_printf(arena, "image_%s%s%s<%s>", DIMENSIONS[word(type, 3) % COUNT_OF(DIMENSIONS)],
                            word(type, 6) ? "_ms" : "", word(type, 5) ? "_array" : "", inner);
    case SpvOpTypeStruct: return id(reader, word(type, 1))->name ? id(reader, word(type, 1))->name : "struct";
    default: return "opaque";
    }
}

// As Vulkan names descriptor types.
static const char *descriptor_kind(Reader *reader, SpvStorageClass storage, Instruction type) {
    enum { DIMENSION = 3, SAMPLED = 7, IS_STORAGE = 2 };
    if (storage == SpvStorageClassPushConstant)
        return "push_constants";
    if (opcode(type) == SpvOpTypeStruct)
        return storage == SpvStorageClassStorageBuffer ||
                       find_note(reader, word(type, 1), SpvOpDecorate, SpvDecorationBufferBlock)
                   ? "storage_buffer"
                   : "uniform_buffer";
    if (opcode(type) != SpvOpTypeImage)
        return opcode(type) == SpvOpTypeSampler        ? "sampler"
               : opcode(type) == SpvOpTypeSampledImage ? "combined_image_sampler"
                                                       : "acceleration_structure";
    if (word(type, DIMENSION) == SpvDimSubpassData)
        return "input_attachment";
    if (word(type, DIMENSION) == SpvDimBuffer)
        return word(type, SAMPLED) == IS_STORAGE ? "storage_texel_buffer" : "uniform_texel_buffer";
    return word(type, SAMPLED) == IS_STORAGE ? "storage_image" : "sampled_image";
}

static Instruction pointee_of(Reader *reader, Instruction variable) {
    return definition(reader, definition(reader, variable, 1), 3);
}

static void add_binding(Reader *reader, Instruction variable) {
    uint32_t self = word(variable, 2), count = 1;
    if (decoration(reader, self, SpvDecorationBinding) == UNSET &&
        word(variable, 3) != SpvStorageClassPushConstant)
        return;
    Instruction type = pointee_of(reader, variable);
    if (opcode(type) == SpvOpTypeArray || opcode(type) == SpvOpTypeRuntimeArray) {
        count = word(definition(reader, type, 3), 3);
        type = definition(reader, type, 2);
    }
    json_t *row = add_row(reader->inspection->facts, "bindings");
    put_text(row, "name", id(reader, self)->name ? id(reader, self)->name : "");
    put_text(row, "kind", descriptor_kind(reader, word(variable, 3), type));
    put_text(row, "type", type_name(reader, type, 0));
    put_number(row, "set", decoration(reader, self, SpvDecorationDescriptorSet));
    put_number(row, "binding", decoration(reader, self, SpvDecorationBinding));
    put_number(row, "count", count);
}

static void add_stage_variable(Reader *reader, json_t *entry, Instruction variable) {
    uint32_t self = word(variable, 2), storage = word(variable, 3),
             built_in = decoration(reader, self, SpvDecorationBuiltIn);
    if (opcode(variable) != SpvOpVariable ||
        (storage != SpvStorageClassInput && storage != SpvStorageClassOutput))
        return;
    json_t *row = add_row(entry, storage == SpvStorageClassInput ? "inputs" : "outputs");
    Instruction semantic = find_note(reader, self, SpvOpDecorateString, SpvDecorationUserSemantic);
    put_text(row, "name", id(reader, self)->name ? id(reader, self)->name : "");
    put_text(row, "type", type_name(reader, pointee_of(reader, variable), 0));
    put_text(row, "semantic", semantic ? string_at(reader, semantic, 3) : NULL);
    put_number(row, "location", decoration(reader, self, SpvDecorationLocation));
    put_number(row, "component", decoration(reader, self, SpvDecorationComponent));
    if (built_in != UNSET)
        put_text(row, "built_in",
                 enumerant_name(reader, SpvOpDecorate, (uint32_t[]){1, SpvDecorationBuiltIn, built_in}, 3));
}

static void add_argument(Reader *reader, json_t *entry, const Id *parameter) {
    static const char *const SPACES[] = {[SpvStorageClassUniformConstant] = "constant",
                                         [SpvStorageClassWorkgroup] = "local",
                                         [SpvStorageClassCrossWorkgroup] = "global"};
    Instruction type = definition(reader, parameter->definition, 1);
    bool is_buffer =
        opcode(type) == SpvOpTypePointer && word(type, 2) < COUNT_OF(SPACES) && SPACES[word(type, 2)];
    json_t *row = add_row(entry, "arguments");
    put_text(row, "name", parameter->name ? parameter->name : "");
    put_text(row, "kind",
             is_buffer                          ? SPACES[word(type, 2)]
             : opcode(type) == SpvOpTypeImage   ? "image"
             : opcode(type) == SpvOpTypeSampler ? "sampler"
                                                : "value");
    put_text(row, "type",
             type_name(reader,
                       opcode(type) == SpvOpTypePointer && !is_buffer ? definition(reader, type, 3) : type,
                       0));
}

static uint32_t count_reached(Reader *reader, uint32_t function, uint32_t visitor) {
    uint32_t count = 0;
    WordVec open = {0};
    vec_push(reader->arena, &open, function);
    while (open.count) {
        Id *next = id(reader, vec_pop(&open));
        if (next->visitor == visitor)
            continue;
        next->visitor = visitor;
        count += next->instructions;
        vec_each(callee, &next->callees)
            vec_push(reader->arena, &open, *callee);
    }
    return count;
}

// For specialization constants, their defaults.
static void put_group_size(Reader *reader, json_t *entry, uint32_t function) {
    Instruction literal = find_note(reader, function, SpvOpExecutionMode, SpvExecutionModeLocalSize);
    Instruction ids = find_note(reader, function, SpvOpExecutionModeId, SpvExecutionModeLocalSizeId);
    vec_each(constant, &reader->constants)
        if (decoration(reader, word(*constant, 2), SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize)
            ids = *constant;
    uint32_t size[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        size[axis] = ids ? word(definition(reader, ids, 3 + axis), 3) : word(literal, 3 + axis);
    put_triple(entry, "group_size", size);
}

static const char *stage_of_model(SpvExecutionModel model) {
    static const Stage CORE[] = {STAGE_VERTEX, STAGE_HULL,    STAGE_DOMAIN, STAGE_GEOMETRY,
                                 STAGE_PIXEL,  STAGE_COMPUTE, STAGE_COMPUTE};
    static const Stage RAYS[] = {STAGE_RAY_GENERATION, STAGE_INTERSECTION, STAGE_ANY_HIT,
                                 STAGE_CLOSEST_HIT,    STAGE_MISS,         STAGE_CALLABLE};
    if (model < COUNT_OF(CORE))
        return stage_name(CORE[model]);
    if (model - SpvExecutionModelRayGenerationKHR < COUNT_OF(RAYS))
        return stage_name(RAYS[model - SpvExecutionModelRayGenerationKHR]);
    if (model == SpvExecutionModelTaskEXT || model == SpvExecutionModelTaskNV)
        return stage_name(STAGE_AMPLIFICATION);
    return model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV ? stage_name(STAGE_MESH)
                                                                                 : "unknown";
}

static void add_entry(Reader *reader, Instruction at, uint32_t number) {
    json_t *entry = add_row(reader->inspection->facts, "entry_points");
    const char *name = string_at(reader, at, 3);
    put_text(entry, "name", name);
    put_text(entry, "stage", stage_of_model(word(at, 1)));
    put_group_size(reader, entry, word(at, 2));
    put_number(entry, "instructions", count_reached(reader, word(at, 2), number));
    vec_each(parameter, &id(reader, word(at, 2))->parameters)
        add_argument(reader, entry, id(reader, *parameter));
    for (uint32_t i = 3 + (uint32_t)(strlen(name) / sizeof(uint32_t)) + 1; i < length(at); i++)
        add_stage_variable(reader, entry, definition(reader, at, i));
}

static void add_spec_constant(Reader *reader, Instruction constant) {
    uint32_t self = word(constant, 2);
    if (decoration(reader, self, SpvDecorationSpecId) == UNSET)
        return;
    json_t *row = add_row(reader->inspection->facts, "specialization_constants");
    put_text(row, "name", id(reader, self)->name ? id(reader, self)->name : "");
    put_number(row, "id", decoration(reader, self, SpvDecorationSpecId));
    put_text(row, "type", type_name(reader, definition(reader, constant, 1), 0));
}

static const char *disassemble(Reader *reader) {
    static const char LINE[] = "OpLine %";
    Inspection *inspection = reader->inspection;
    const char *assembly =
        spirv_disassemble(reader->arena, inspection->content.items, inspection->content.count);
    if (!assembly)
        return "cannot disassemble the module: it is damaged, or newer than the linked SPIRV-Tools";
    for (char *rest = arena_strdup(reader->arena, assembly); rest && *rest;) {
        char *text = strsep(&rest, "\n"), *line = text + strspn(text, " ");
        const Id *file = strncmp(line, LINE, strlen(LINE)) == 0
                             ? id(reader, (uint32_t)strtoul(line + strlen(LINE), &line, 10))
                             : NULL;
        if (file && file->name)
            append_source_line(inspection, file->name, (uint32_t)strtoul(line, NULL, 10), file->source);
        bytes_printf(reader->arena, &inspection->code, "%s\n", text);
    }
    return NULL;
}

const char *inspect_spirv(Inspection *inspection) {
    Reader reader = {inspection, inspection->arena};
    json_t *facts = inspection->facts, *part = NULL;
    uint32_t *words = (uint32_t *)inspection->content.items,
             count = inspection->content.count / sizeof *words;
    if (count <= HEADER_WORDS || inspection->content.count % sizeof *words)
        return "the SPIR-V module is cut short";
    for (uint32_t i = count; words[0] != SpvMagicNumber;) {
        i--;
        words[i] = __builtin_bswap32(words[i]);
    }
    put_text(
        facts, "spirv_version",
        arena_printf(reader.arena, "%u.%u", words[VERSION_WORD] >> 16 & 0xff, spirv_minor_version(words)));
    size_t end = HEADER_WORDS;
    each_spirv_instruction(at, words, count) {
        end += length(words + at);
        const char *name = read_instruction(&reader, words + at);
        if (!part || (opcode(words + at) != SpvOpLine &&
                      strcmp(json_string_value(json_object_get(part, "name")), name) != 0))
            put_text(part = add_row(facts, "parts"), "name", name);
        put_number(part, "size",
                   json_integer_value(json_object_get(part, "size")) + length(words + at) * sizeof *words);
    }
    if (end < count)
        return arena_printf(reader.arena, "the SPIR-V module is damaged or cut short at byte %zu",
                            end * sizeof *words);
    if (reader.function || (reader.entries.count && !reader.instructions))
        return "the SPIR-V module is cut short";
    put_number(facts, "instructions", reader.instructions);
    vec_each(variable, &reader.variables)
        add_binding(&reader, *variable);
    vec_each(constant, &reader.constants)
        add_spec_constant(&reader, *constant);
    for (uint32_t i = 0; i < reader.entries.count; i++)
        add_entry(&reader, reader.entries.items[i], i + 1);
    return inspection->wants_code ? disassemble(&reader) : NULL;
}
