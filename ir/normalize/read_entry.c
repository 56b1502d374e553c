// Turns the metadata of a DXIL entry point into the interface: its stage, properties and signatures.
#include "ir/normalize/library.h"

#include <string.h>

enum { ID, SEMANTIC, COMPONENT, SYSTEM_VALUE, INDICES, INTERPOLATION, ROWS, COLUMNS, ROW, COLUMN, TAGS };
enum { NEWEST_MODEL = 69, MOST_ROWS = 32, MOST_COLUMNS = 4, MOST_STREAMS = 4, MOST_CONTROL_POINTS = 32 };

static ValueVec first_named(Module *module, const char *name) {
    return node_items(module, item_at(named_nodes(module, module->llvm, name), 0));
}

static Stage read_shader_model(DxilReader *reader) {
    Module *module = reader->module;
    ValueVec model = first_named(module, "dx.shaderModel"), validator = first_named(module, "dx.valver");
    const char *profile = text_of_node(module, item_at(model, 0));
    module->interface.shader_model = number_at(model, 1) * 10 + number_at(model, 2);
    module->interface.validator_version = number_at(validator, 0) * 100 + number_at(validator, 1);
    Stage stage = profile_named(profile);
    if (stage == STAGE_LIBRARY && number_at(model, 2) == OFFLINE_MINOR)
        module->interface.shader_model = NEWEST_MODEL;
    module->interface.is_library = stage == STAGE_LIBRARY;
    if (stage == STAGE_COUNT || !stage_has(stage, OWN_PROFILE))
        stage = STAGE_LIBRARY;
    if (stage == STAGE_LIBRARY && !module->interface.is_library)
        reject_dxil(reader, "the module names no shader model, so it is not DXIL");
    else if (number_at(model, 1) != 6 || module->interface.shader_model > NEWEST_MODEL)
        reject_dxil(reader, "the input has shader model %u.%u; Kiln reads 6.0 to 6.9", number_at(model, 1),
                    number_at(model, 2));
    return stage;
}

static void give_type(Arena *arena, SignatureElement *element) {
    element->type = data_vector(arena, element->scalar, element->columns);
    if (element->rows > 1)
        element->type = data_array(arena, element->type, element->rows);
}

static bool has_vertices(Stage stage, const SignatureElement *element) {
    if (element->direction == DIRECTION_INPUT)
        return (stage == STAGE_HULL || stage == STAGE_DOMAIN || stage == STAGE_GEOMETRY) &&
               element->system_value != SV_PRIMITIVE_ID;
    return stage == STAGE_MESH || (stage == STAGE_HULL && element->direction == DIRECTION_OUTPUT);
}

static void read_interpolation(SignatureElement *element, Interpolation mode) {
    element->is_flat = mode == INTERPOLATE_CONSTANT;
    element->is_centroid = mode == INTERPOLATE_CENTROID || mode == INTERPOLATE_NOPERSPECTIVE_CENTROID;
    element->is_sample = mode == INTERPOLATE_SAMPLE || mode == INTERPOLATE_NOPERSPECTIVE_SAMPLE;
    element->is_noperspective = mode >= INTERPOLATE_NOPERSPECTIVE && mode != INTERPOLATE_SAMPLE;
}

static void read_element(DxilReader *reader, Direction direction, ValueVec fields) {
    Module *module = reader->module;
    SignatureElement *element = interface_add_element(module->arena, reader->entry, direction);
    ValueVec indices = node_items(module, item_at(fields, INDICES));
    element->location = reader->file;
    element->semantic = text_of_node(module, item_at(fields, SEMANTIC));
    element->semantic_index = number_at(indices, 0);
    element->name = element->semantic_index
                        ? arena_printf(module->arena, "%s%u", element->semantic, element->semantic_index)
                        : element->semantic;
    element->scalar = decode_component(number_at(fields, COMPONENT), module->interface.native_16bit_types);
    element->system_value = (SystemValue)number_at(fields, SYSTEM_VALUE);
    element->rows = number_at(fields, ROWS);
    element->columns = number_at(fields, COLUMNS);
    bool has_gaps = element->rows == indices.count &&
                    number_at(indices, indices.count - 1) != element->semantic_index + indices.count - 1;
    for (uint32_t row = 0; has_gaps && row < indices.count; row++)
        vec_push(module->arena, &element->semantic_indices, number_at(indices, row));
    ValueVec tags = node_items(module, item_at(fields, TAGS));
    element->stream = (uint32_t)number_of_node(tagged_node(tags, ELEMENT_TAG_STREAM));
    vec_push(module->arena, &reader->used_masks,
             (uint32_t)number_of_node(tagged_node(tags, ELEMENT_TAG_USED_MASK)));
    element->is_per_vertex = has_vertices(reader->entry->stage, element);
    read_interpolation(element, (Interpolation)number_at(fields, INTERPOLATION));
    bool has_register = number_at(fields, ROW) != UNSET;
    if (has_register) {
        element->packed_row = number_at(fields, ROW);
        element->packed_column = number_at(fields, COLUMN);
    }
    if (element->scalar == SCALAR_VOID || element->system_value >= SV_COUNT ||
        element->stream >= MOST_STREAMS || element->rows - 1 >= MOST_ROWS ||
        element->columns - 1 >= MOST_COLUMNS ||
        (has_register && (element->packed_row > MOST_ROWS - element->rows ||
                          element->packed_column > MOST_COLUMNS - element->columns)))
        reject_dxil(reader, "the DXIL is malformed: the signature element '%s' is impossible", element->name);
    else
        give_type(module->arena, element);
}

static void read_signatures(DxilReader *reader, ValueVec signatures) {
    Module *module = reader->module;
    const Direction directions[] = {DIRECTION_INPUT, DIRECTION_OUTPUT,
                                    reader->entry->stage == STAGE_MESH ? DIRECTION_PRIMITIVE
                                                                       : DIRECTION_PATCH};
    for (uint32_t i = 0; i < COUNT_OF(directions); i++) {
        ValueVec elements = node_items(module, item_at(signatures, i));
        vec_each(element, &elements) {
            vec_push(module->arena, &reader->state->elements[i], reader->entry->elements.count);
            read_element(reader, directions[i], node_items(module, *element));
        }
    }
}

uint32_t system_value_element(DxilReader *reader, SystemValue value) {
    EntryPoint *entry = reader->entry;
    vec_each(element, &entry->elements)
        if (element->direction == DIRECTION_INPUT && element->system_value == value)
            return (uint32_t)(element - entry->elements.items);
    SignatureElement *element = interface_add_element(reader->module->arena, entry, DIRECTION_INPUT);
    element->name = element->semantic = system_value_name(value);
    element->location = reader->file;
    element->system_value = value;
    element->scalar = value == SV_DOMAIN_LOCATION ? SCALAR_F32 : SCALAR_U32;
    element->rows = 1;
    element->columns = value == SV_DOMAIN_LOCATION ? 3 : 1;
    give_type(reader->module->arena, element);
    return entry->elements.count - 1;
}

static LLVMValueRef function_in(DxilReader *reader, LLVMValueRef node, unsigned parameters) {
    bool is_defined = node && LLVMIsAFunction(node) && (reader->ignores_code || !LLVMIsDeclaration(node));
    if (!is_defined || LLVMCountParams(node) != parameters ||
        LLVMGetReturnType(LLVMGlobalGetValueType(node)) != reader->module->void_type)
        reject_dxil(reader, "the DXIL is malformed: its entry point has no code");
    return node;
}

static void read_group_size(DxilReader *reader, LLVMValueRef node) {
    ValueVec sizes = node_items(reader->module, node);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!(reader->entry->group_size[axis] = number_at(sizes, axis)))
            reject_dxil(reader, "the DXIL is malformed: its entry point has no group size");
}

static void read_wave_size(DxilReader *reader, ValueVec tags) {
    LLVMValueRef range = tagged_node(tags, ENTRY_TAG_WAVE_SIZE_RANGE);
    ValueVec sizes = node_items(reader->module, range ? range : tagged_node(tags, ENTRY_TAG_WAVE_SIZE));
    reader->entry->wave_size_min = number_at(sizes, 0);
    reader->entry->wave_size_max = number_at(sizes, 1) ? number_at(sizes, 1) : number_at(sizes, 0);
    reader->entry->wave_size_preferred = number_at(sizes, 2);
}

static void read_geometry(EntryPoint *entry, ValueVec state) {
    bool takes_patches = number_at(state, 0) > INPUT_PRIMITIVE_PATCH_BASE;
    entry->input_primitive =
        takes_patches ? PRIMITIVE_PATCH
                      : decode_primitive(GEOMETRY_INPUT, number_at(state, 0) ? number_at(state, 0)
                                                                             : 1); // none reads as points
    entry->input_control_points = takes_patches ? number_at(state, 0) - INPUT_PRIMITIVE_PATCH_BASE : 0;
    entry->max_vertices = number_at(state, 1);
    entry->stream_mask = number_at(state, 2);
    entry->output_primitive = decode_primitive(GEOMETRY_OUTPUT, number_at(state, 3));
    entry->instance_count = number_at(state, 4);
}

static void read_hull(DxilReader *reader, ValueVec state) {
    EntryPoint *entry = reader->entry;
    entry->patch_function = function_in(reader, item_at(state, 0), 0);
    entry->input_control_points = number_at(state, 1);
    entry->output_control_points = number_at(state, 2);
    entry->domain = (TessDomain)number_at(state, 3);
    entry->partitioning = (Partitioning)number_at(state, 4);
    entry->output_primitive = decode_primitive(TESSELLATOR_OUTPUT, number_at(state, 5));
    LLVMValueRef most = item_at(state, 6);
    LLVMBool is_inexact = false;
    entry->max_tess_factor =
        most && LLVMIsAConstantFP(most) ? (float)LLVMConstRealGetDouble(most, &is_inexact) : 0;
}

static void read_stage_properties(DxilReader *reader, ValueVec tags) {
    static const uint8_t tag_of[STAGE_COUNT] = {[STAGE_GEOMETRY] = ENTRY_TAG_GEOMETRY,
                                                [STAGE_HULL] = ENTRY_TAG_HULL,
                                                [STAGE_DOMAIN] = ENTRY_TAG_DOMAIN,
                                                [STAGE_MESH] = ENTRY_TAG_MESH,
                                                [STAGE_AMPLIFICATION] = ENTRY_TAG_AMPLIFICATION};
    EntryPoint *entry = reader->entry;
    ValueVec state = node_items(reader->module, tagged_node(tags, tag_of[entry->stage]));
    switch (entry->stage) {
    case STAGE_COMPUTE:
        read_group_size(reader, tagged_node(tags, ENTRY_TAG_GROUP_SIZE));
        read_wave_size(reader, tags);
        break;
    case STAGE_GEOMETRY: read_geometry(entry, state); break;
    case STAGE_HULL: read_hull(reader, state); break;
    case STAGE_DOMAIN:
        entry->domain = (TessDomain)number_at(state, 0);
        entry->input_control_points = number_at(state, 1);
        break;
    case STAGE_MESH:
        entry->max_vertices = number_at(state, 1);
        entry->max_primitives = number_at(state, 2);
        entry->output_primitive = decode_primitive(MESH_OUTPUT, number_at(state, 3));
        __attribute__((fallthrough));
    case STAGE_AMPLIFICATION:
        read_group_size(reader, item_at(state, 0));
        reader->state->payload_size = number_at(state, state.count - 1);
        break;
    default: break;
    }
    if (entry->domain > TESS_DOMAIN_QUAD || entry->partitioning > PARTITIONING_FRACTIONAL_EVEN ||
        entry->input_control_points > MOST_CONTROL_POINTS ||
        entry->output_control_points > MOST_CONTROL_POINTS)
        reject_dxil(reader, "the DXIL is malformed: its tessellation settings are impossible");
}

// NULL if the function lacks it.
static const char *setting_of(Arena *arena, LLVMValueRef function, const char *name) {
    LLVMAttributeRef setting =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, (unsigned)strlen(name));
    unsigned length = 0;
    const char *value = setting ? LLVMGetStringAttributeValue(setting, &length) : NULL;
    return setting ? arena_strndup(arena, length ? value : "", length) : NULL;
}

void read_function_settings(Arena *arena, EntryPoint *entry) {
    entry->wave_ops_include_helper_lanes = setting_of(arena, entry->function, HELPER_LANES_ATTRIBUTE) != NULL;
    const char *denormals = setting_of(arena, entry->function, DENORMAL_ATTRIBUTE);
    if (denormals && strcmp(denormals, "any") != 0)
        entry->denormals = strcmp(denormals, "ftz") == 0 ? DENORM_FLUSH : DENORM_PRESERVE;
}

static void read_root_signature(DxilReader *reader, ValueVec tags) {
    LLVMValueRef bytes = item_at(node_items(reader->module, tagged_node(tags, ENTRY_TAG_ROOT_SIGNATURE)), 0);
    if (!bytes || !LLVMIsAConstantDataArray(bytes) || !LLVMIsConstantString(bytes))
        return;
    size_t size = 0;
    const char *data = LLVMGetAsString(bytes, &size);
    bytes_append(reader->module->arena, &reader->entry->root_signature_blob, data, size);
}

static void read_shader(DxilReader *reader, Stage stage, ValueVec fields) {
    Module *module = reader->module;
    ValueVec tags = node_items(module, item_at(fields, ENTRY_TAGS));
    LLVMValueRef function = function_in(reader, item_at(fields, ENTRY_FUNCTION),
                                        stage_has(stage, INCOMING_PAYLOAD) + stage_has(stage, INCOMING_HIT));
    if (reader->has_failed)
        return;
    const char *name = text_of_node(module, item_at(fields, ENTRY_NAME));
    EntryPoint *entry = reader->entry =
        interface_add_entry(module->arena, &module->interface, unmangled_name(module->arena, name), stage);
    vec_push(module->arena, &reader->states, {.payload = UNSET});
    reader->state = &vec_last(&reader->states);
    entry->mangled_name = stage_has(stage, OWN_PROFILE) ? NULL : name;
    entry->function = function;
    entry->location = reader->file;
    entry->early_depth_stencil =
        (number_of_node(tagged_node(tags, ENTRY_TAG_FLAGS)) & SHADER_FLAG(EARLY_DEPTH_STENCIL)) != 0;
    read_function_settings(module->arena, entry);
    read_root_signature(reader, tags);
    read_stage_properties(reader, tags);
    read_signatures(reader, node_items(module, item_at(fields, ENTRY_SIGNATURES)));
}

static void read_library_shader(DxilReader *reader, ValueVec fields) {
    Module *module = reader->module;
    uint64_t kind =
        number_of_node(tagged_node(node_items(module, item_at(fields, ENTRY_TAGS)), ENTRY_TAG_KIND));
    if (kind == KIND_NODE || stage_of_kind(kind) == STAGE_LIBRARY)
        refuse_dxil(reader, "'%s' is %s, which Kiln does not read",
                    text_of_node(module, item_at(fields, ENTRY_NAME)),
                    kind == KIND_NODE ? "a node of a work graph" : "of an unknown stage");
    else
        read_shader(reader, stage_of_kind(kind), fields);
}

// A library's first record has no function, and holds what all share.
void read_dxil_entry(DxilReader *reader) {
    Module *module = reader->module;
    Stage stage = read_shader_model(reader);
    ValueVec records = named_nodes(module, module->llvm, "dx.entryPoints"),
             fields = node_items(module, item_at(records, 0));
    reader->flags =
        number_of_node(tagged_node(node_items(module, item_at(fields, ENTRY_TAGS)), ENTRY_TAG_FLAGS));
    module->interface.native_16bit_types = (reader->flags & SHADER_FLAG(NATIVE_16_BITS)) != 0;
    if (!module->interface.is_library)
        read_shader(reader, stage, fields);
    for (uint32_t i = 1; module->interface.is_library && !reader->ignores_code && i < records.count; i++)
        read_library_shader(reader, node_items(module, records.items[i]));
}

void enter_function(DxilReader *reader, LLVMValueRef function) {
    Module *module = reader->module;
    EntryPoint *entry = entry_of(module, function);
    reader->entry = entry ? entry : module->interface.entries.items;
    uint32_t index = reader->entry - module->interface.entries.items;
    reader->state = index < reader->states.count
                        ? &reader->states.items[index]
                        : arena_copy(module->arena, &(EntryState){.payload = UNSET}, sizeof(EntryState));
}
