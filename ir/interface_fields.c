// These names are part of the saved format: add fields freely, but never rename or remove one.
#include "ir/interface_fields.h"

#define X(name, text, ...) text,
static const char *const STAGES[] = {EACH_STAGE(X) NULL};
static const char *const SCALARS[] = {EACH_SCALAR(X) NULL};
static const char *const DATA_KINDS[] = {EACH_DATA_KIND(X) NULL};
static const char *const LAYOUT_RULES[] = {EACH_LAYOUT_RULE(X) NULL};
static const char *const RESOURCE_KINDS[] = {EACH_RESOURCE_KIND(X) NULL};
static const char *const SHAPES[] = {EACH_TEXTURE_SHAPE(X) NULL};
static const char *const SYSTEM_VALUES[] = {EACH_SYSTEM_VALUE(X) NULL};
static const char *const DIRECTIONS[] = {EACH_DIRECTION(X) NULL};
static const char *const PRIMITIVES[] = {EACH_PRIMITIVE(X) NULL};
static const char *const DOMAINS[] = {EACH_TESS_DOMAIN(X) NULL};
static const char *const PARTITIONINGS[] = {EACH_PARTITIONING(X) NULL};
static const char *const ARGUMENT_KINDS[] = {EACH_ARGUMENT_KIND(X) NULL};
static const char *const LAUNCH_VALUES[] = {EACH_LAUNCH_VALUE(X) NULL};
static const char *const NODE_LAUNCHES[] = {EACH_NODE_LAUNCH(X) NULL};
static const char *const SPIRV_OPERAND_KINDS[] = {EACH_SPIRV_OPERAND_KIND(X) NULL};
#undef X

// RECORD is the struct whose table is being written.
#define FIELD(name, ...) {#name, offsetof(RECORD, name), __VA_ARGS__}
#define BOOL(name) FIELD(name, FIELD_BOOL)
#define NUMBER(name) FIELD(name, FIELD_NUMBER)
#define STRING(name) FIELD(name, FIELD_STRING)
#define TYPE(name) FIELD(name, FIELD_TYPE)
#define ENUM(name, names) FIELD(name, FIELD_ENUM, names)
#define RECORDS(name, shape) FIELD(name, FIELD_LIST, .record = &shape)
#define LIST(name, kind) FIELD(name, FIELD_LIST, .item = kind)
#define SHAPE(defaults, ...) {(const Field[]){__VA_ARGS__, {0}}, sizeof(RECORD), defaults}

#define RECORD SpirvOperand
static const RecordShape SPIRV_OPERAND_SHAPE =
    SHAPE(&(const SpirvOperand){0}, ENUM(kind, SPIRV_OPERAND_KINDS), TYPE(type), FIELD(value, FIELD_WIDE),
          STRING(text));
#undef RECORD

#define RECORD SpirvDecoration
static const RecordShape DECORATION_SHAPE =
    SHAPE(&(const SpirvDecoration){0}, NUMBER(number), RECORDS(operands, SPIRV_OPERAND_SHAPE));
#undef RECORD

#define RECORD BitField
static const RecordShape BIT_FIELD_SHAPE =
    SHAPE(&(const BitField){""}, STRING(name), ENUM(scalar, SCALARS), NUMBER(width));
#undef RECORD

#define RECORD DataMember
static const DataMember DEFAULT_MEMBER = {.offset = UNSET, .vulkan_offset = UNSET};
static const RecordShape MEMBER_SHAPE = SHAPE(
    &DEFAULT_MEMBER, STRING(name), TYPE(type), NUMBER(offset), NUMBER(vulkan_offset), NUMBER(payload_access),
    RECORDS(bit_fields, BIT_FIELD_SHAPE), BOOL(is_base_class), BOOL(is_dispatch_grid), BOOL(starts_word),
    BOOL(starts_row), BOOL(stays_in_row), RECORDS(decorations, DECORATION_SHAPE));
#undef RECORD

#define RECORD DataType
const RecordShape DATA_TYPE_SHAPE =
    SHAPE(&(const DataType){0}, ENUM(kind, DATA_KINDS), ENUM(scalar, SCALARS), NUMBER(rows), NUMBER(columns),
          BOOL(row_major), BOOL(is_vector_of_one), BOOL(is_unsigned_enum), BOOL(is_block),
          BOOL(fills_last_row), BOOL(tracks_sharing), BOOL(has_payload_access), TYPE(element), NUMBER(length),
          STRING(name), RECORDS(members, MEMBER_SHAPE), NUMBER(size), NUMBER(spirv_opcode), NUMBER(alignment),
          RECORDS(spirv_operands, SPIRV_OPERAND_SHAPE));
#undef RECORD

#define RECORD Resource
static const RecordShape RESOURCE_SHAPE =
    SHAPE(&DEFAULT_RESOURCE, STRING(name), ENUM(kind, RESOURCE_KINDS), TYPE(type), ENUM(layout, LAYOUT_RULES),
          BOOL(has_fixed_layout), NUMBER(array_length), BOOL(is_writable), BOOL(is_coherent),
          BOOL(is_reorder_coherent), BOOL(is_rasterizer_ordered), BOOL(has_counter), BOOL(is_append),
          BOOL(is_cbuffer_block), BOOL(is_from_heap), BOOL(is_passed), BOOL(is_kept), BOOL(is_print_buffer),
          BOOL(may_alias), BOOL(is_incoming), ENUM(shape, SHAPES), BOOL(is_arrayed), BOOL(is_multisampled),
          BOOL(is_unorm), BOOL(is_snorm), NUMBER(sample_count), NUMBER(feedback_kind), BOOL(is_comparison),
          NUMBER(sampler_state), NUMBER(register_number), NUMBER(register_space), NUMBER(vulkan_set),
          NUMBER(vulkan_binding), NUMBER(vulkan_counter_binding), NUMBER(input_attachment),
          BOOL(is_push_constant), BOOL(is_shader_record), BOOL(is_combined_sampler), BOOL(holds_sampler),
          STRING(image_format), BOOL(has_narrow_texels), BOOL(has_default_texel),
          RECORDS(decorations, DECORATION_SHAPE), NUMBER(spirv_storage), NUMBER(alignment),
          BOOL(stands_for_type), BOOL(is_consume), NUMBER(vulkan_register_class), NUMBER(vulkan_register),
          NUMBER(vulkan_register_space), NUMBER(kernel), NUMBER(argument));
#undef RECORD

#define RECORD SignatureElement
static const RecordShape ELEMENT_SHAPE =
    SHAPE(&DEFAULT_ELEMENT, STRING(name), STRING(semantic), NUMBER(semantic_index),
          LIST(semantic_indices, FIELD_NUMBER), BOOL(spells_index), ENUM(direction, DIRECTIONS),
          ENUM(system_value, SYSTEM_VALUES), TYPE(type), ENUM(scalar, SCALARS), NUMBER(rows), NUMBER(columns),
          BOOL(is_per_vertex), BOOL(is_flat), BOOL(is_noperspective), BOOL(is_centroid), BOOL(is_sample),
          BOOL(is_precise), NUMBER(stream), NUMBER(packed_row), NUMBER(packed_column),
          NUMBER(vulkan_location), NUMBER(vulkan_index), NUMBER(vulkan_component), STRING(vulkan_builtin),
          NUMBER(vulkan_builtin_id), RECORDS(decorations, DECORATION_SHAPE));
#undef RECORD

#define RECORD KernelArgument
static const RecordShape ARGUMENT_SHAPE =
    SHAPE(&DEFAULT_ARGUMENT, STRING(name), STRING(type_name), ENUM(kind, ARGUMENT_KINDS), TYPE(type),
          BOOL(is_const), BOOL(is_volatile), BOOL(is_restrict), ENUM(shape, SHAPES), BOOL(is_arrayed),
          BOOL(is_readable), BOOL(is_writable), NUMBER(resource), NUMBER(offset), NUMBER(spec_constant),
          NUMBER(local_stride), ENUM(launch_value, LAUNCH_VALUES));
#undef RECORD

#define RECORD NodePort
static const RecordShape PORT_SHAPE =
    SHAPE(&DEFAULT_NODE_PORT, STRING(name), TYPE(record), NUMBER(max_records), BOOL(is_writable),
          BOOL(is_coherent), STRING(target), NUMBER(target_index), BOOL(is_array), BOOL(is_sparse),
          NUMBER(array_size), NUMBER(shares_limit_with));
#undef RECORD

#define RECORD EntryPoint
static const RecordShape ENTRY_SHAPE = SHAPE(
    &DEFAULT_ENTRY, STRING(name), STRING(mangled_name), ENUM(stage, STAGES), FIELD(function, FIELD_FUNCTION),
    BOOL(is_kernel), FIELD(group_size, FIELD_TRIPLE), FIELD(group_size_constants, FIELD_TRIPLE),
    NUMBER(wave_size_min), NUMBER(wave_size_max), NUMBER(wave_size_preferred), NUMBER(sub_group_size),
    RECORDS(arguments, ARGUMENT_SHAPE), RECORDS(elements, ELEMENT_SHAPE), STRING(root_signature),
    BOOL(early_depth_stencil), BOOL(post_depth_coverage), BOOL(wave_ops_include_helper_lanes),
    ENUM(input_primitive, PRIMITIVES), ENUM(output_primitive, PRIMITIVES), NUMBER(max_vertices),
    NUMBER(denormals), NUMBER(max_primitives), NUMBER(instance_count), NUMBER(stream_mask),
    ENUM(domain, DOMAINS), ENUM(partitioning, PARTITIONINGS), NUMBER(input_control_points),
    NUMBER(output_control_points), FIELD(max_tess_factor, FIELD_FLOAT), FIELD(patch_function, FIELD_FUNCTION),
    FIELD(root_signature_blob, FIELD_BYTES), NUMBER(payload), NUMBER(hit_attributes),
    ENUM(node.launch, NODE_LAUNCHES), STRING(node.name), NUMBER(node.index), BOOL(node.is_program_entry),
    STRING(node.shares_input_of), NUMBER(node.shared_input_index), NUMBER(node.root_arguments_index),
    FIELD(node.dispatch_grid, FIELD_TRIPLE), FIELD(node.max_dispatch_grid, FIELD_TRIPLE),
    NUMBER(node.max_recursion_depth), RECORDS(node.inputs, PORT_SHAPE), RECORDS(node.outputs, PORT_SHAPE));
#undef RECORD

#define RECORD SpecConstant
static const RecordShape SPEC_CONSTANT_SHAPE = SHAPE(&(const SpecConstant){0}, STRING(name), NUMBER(id),
                                                     ENUM(scalar, SCALARS), FIELD(default_bits, FIELD_WIDE));
#undef RECORD

#define RECORD Subobject
static const RecordShape SUBOBJECT_SHAPE =
    SHAPE(&(const Subobject){0}, STRING(name), STRING(kind), LIST(arguments, FIELD_STRING),
          FIELD(root_signature_blob, FIELD_BYTES));
#undef RECORD

#define RECORD Interface
const RecordShape INTERFACE_SHAPE =
    SHAPE(&(const Interface){0}, NUMBER(shader_model), NUMBER(validator_version), BOOL(is_library),
          BOOL(native_16bit_types), BOOL(has_program_variables), FIELD(program_variables, FIELD_BYTES),
          RECORDS(entries, ENTRY_SHAPE), RECORDS(imports, ENTRY_SHAPE), RECORDS(resources, RESOURCE_SHAPE),
          RECORDS(spec_constants, SPEC_CONSTANT_SHAPE), RECORDS(subobjects, SUBOBJECT_SHAPE),
          LIST(strings, FIELD_STRING), STRING(root_signature), FIELD(root_signature_blob, FIELD_BYTES),
          LIST(spirv_capabilities, FIELD_NUMBER), LIST(spirv_extensions, FIELD_STRING),
          LIST(spirv_types, FIELD_TYPE), BOOL(ieee_strict), LIST(opencl_flags, FIELD_STRING));
#undef RECORD

size_t field_size(FieldKind kind) {
    switch (kind) {
    case FIELD_BOOL: return sizeof(bool);
    case FIELD_NUMBER:
    case FIELD_FLOAT:
    case FIELD_ENUM: return sizeof(uint32_t);
    case FIELD_WIDE: return sizeof(uint64_t);
    case FIELD_TRIPLE: return 3 * sizeof(uint32_t);
    case FIELD_BYTES:
    case FIELD_LIST: return sizeof(AnyVec);
    default: return sizeof(void *);
    }
}
