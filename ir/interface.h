// Everything about a module that is not code: entry points, resources, signatures, kernel arguments.
// Targets and reflection read only this. Create records with the interface_add_* functions, which
// set the fields that default to UNSET.
#pragma once

#include "ir/work_graphs.h"

#include <llvm-c/Types.h>

// clang-format off
// name, spelling, and the traits that the resource_is_* functions below tell.
// Those that the host does not bind are the blocks that ray tracing and mesh stages, nodes and
// linked functions hand to each other, and are read and written like a constant buffer, by member path.
#define EACH_RESOURCE_KIND(X) \
    X(CONSTANT_BUFFER, "constant_buffer", BOUND | BUFFER | MEMBERS | ROWS) \
    X(TEXTURE_BUFFER, "texture_buffer", BOUND | BUFFER | MEMBERS | ROWS) \
    X(STRUCTURED_BUFFER, "structured_buffer", BOUND | BUFFER | MEMBERS) \
    X(RAW_BUFFER, "raw_buffer", BOUND | BUFFER) \
    X(TEXTURE, "texture", BOUND) \
    X(SAMPLER, "sampler", BOUND) \
    X(ACCELERATION_STRUCTURE, "acceleration_structure", BOUND) \
    X(FEEDBACK_TEXTURE, "feedback_texture", BOUND) \
    X(RAY_PAYLOAD, "ray_payload", 0) \
    X(CALLABLE_DATA, "callable_data", 0) \
    X(HIT_ATTRIBUTES, "hit_attributes", 0) \
    X(TASK_PAYLOAD, "task_payload", 0) \
    X(NODE_RECORD, "node_record", 0) \
    X(SPIRV_DESCRIPTOR, "spirv_descriptor", BOUND) /* of a type that the source spells */ \
    X(SPIRV_VARIABLE, "spirv_variable", 0)         /* one that inline SPIR-V must find as it is declared */ \
    X(POINTEE, "pointee", 0)                       /* at any device address, with which its paths start */ \
    X(PARAMETER, "parameter", 0)

// A typed buffer is a texture of shape BUFFER.
#define EACH_TEXTURE_SHAPE(X) \
    X(BUFFER, "buffer") \
    X(1D, "1d") \
    X(2D, "2d") \
    X(3D, "3d") \
    X(CUBE, "cube") \
    X(SUBPASS, "subpass")

#define EACH_SYSTEM_VALUE(X) \
    X(NONE, "") \
    X(VERTEX_ID, "SV_VertexID") \
    X(INSTANCE_ID, "SV_InstanceID") \
    X(POSITION, "SV_Position") \
    X(RENDER_TARGET_ARRAY_INDEX, "SV_RenderTargetArrayIndex") \
    X(VIEWPORT_ARRAY_INDEX, "SV_ViewportArrayIndex") \
    X(CLIP_DISTANCE, "SV_ClipDistance") \
    X(CULL_DISTANCE, "SV_CullDistance") \
    X(OUTPUT_CONTROL_POINT_ID, "SV_OutputControlPointID") \
    X(DOMAIN_LOCATION, "SV_DomainLocation") \
    X(PRIMITIVE_ID, "SV_PrimitiveID") \
    X(GS_INSTANCE_ID, "SV_GSInstanceID") \
    X(SAMPLE_INDEX, "SV_SampleIndex") \
    X(IS_FRONT_FACE, "SV_IsFrontFace") \
    X(COVERAGE, "SV_Coverage") \
    X(INNER_COVERAGE, "SV_InnerCoverage") \
    X(TARGET, "SV_Target") \
    X(DEPTH, "SV_Depth") \
    X(DEPTH_LESS_EQUAL, "SV_DepthLessEqual") \
    X(DEPTH_GREATER_EQUAL, "SV_DepthGreaterEqual") \
    X(STENCIL_REF, "SV_StencilRef") \
    X(DISPATCH_THREAD_ID, "SV_DispatchThreadID") \
    X(GROUP_ID, "SV_GroupID") \
    X(GROUP_INDEX, "SV_GroupIndex") \
    X(GROUP_THREAD_ID, "SV_GroupThreadID") \
    X(TESS_FACTOR, "SV_TessFactor") \
    X(INSIDE_TESS_FACTOR, "SV_InsideTessFactor") \
    X(VIEW_ID, "SV_ViewID") \
    X(BARYCENTRICS, "SV_Barycentrics") \
    X(SHADING_RATE, "SV_ShadingRate") \
    X(CULL_PRIMITIVE, "SV_CullPrimitive") \
    X(START_VERTEX_LOCATION, "SV_StartVertexLocation") \
    X(START_INSTANCE_LOCATION, "SV_StartInstanceLocation")
// clang-format on

// PATCH is a hull shader's patch constant output, or a domain shader's patch constant input.
// PRIMITIVE is a mesh shader's per-primitive output.
#define EACH_DIRECTION(X) X(INPUT, "input") X(OUTPUT, "output") X(PATCH, "patch") X(PRIMITIVE, "primitive")

// clang-format off
#define EACH_PRIMITIVE(X) \
    X(NONE, "none") \
    X(POINT, "point") \
    X(LINE, "line") \
    X(TRIANGLE, "triangle") \
    X(LINE_ADJACENCY, "lineadj") \
    X(TRIANGLE_ADJACENCY, "triangleadj") \
    X(PATCH, "patch") \
    X(TRIANGLE_CW, "triangle_cw") \
    X(TRIANGLE_CCW, "triangle_ccw")
// clang-format on

#define EACH_TESS_DOMAIN(X) X(NONE, "none") X(ISOLINE, "isoline") X(TRIANGLE, "tri") X(QUAD, "quad")

// clang-format off
#define EACH_PARTITIONING(X) \
    X(NONE, "none") \
    X(INTEGER, "integer") \
    X(POW2, "pow2") \
    X(FRACTIONAL_ODD, "fractional_odd") \
    X(FRACTIONAL_EVEN, "fractional_even")

#define EACH_ARGUMENT_KIND(X) \
    X(VALUE, "value") \
    X(GLOBAL, "global") \
    X(CONSTANT, "constant") \
    X(LOCAL, "local") \
    X(IMAGE, "image") \
    X(SAMPLER, "sampler")

// Values that a target adds to a kernel's arguments, which the launcher supplies.
#define EACH_LAUNCH_VALUE(X) \
    X(NONE, "none") \
    X(GROUP_COUNT, "group_count") \
    X(GLOBAL_OFFSET, "global_offset") \
    X(WORK_DIM, "work_dim") \
    X(BYTE_SIZE, "byte_size") \
    X(COUNTER, "counter") \
    X(PRINTF_BUFFER, "printf_buffer") \
    X(IDENTITY, "identity") \
    X(OPAQUE_IMAGES, "opaque_images") \
    X(PROGRAM_VARIABLES, "program_variables")
// clang-format on

#define X(name, text, traits) RESOURCE_##name,
typedef enum ResourceKind { EACH_RESOURCE_KIND(X) } ResourceKind;
#undef X
#define X(name, text) SHAPE_##name,
typedef enum TextureShape { EACH_TEXTURE_SHAPE(X) } TextureShape;
#undef X
#define X(name, text) SV_##name,
typedef enum SystemValue { EACH_SYSTEM_VALUE(X) SV_COUNT } SystemValue; // numbered as in DXIL
#undef X
#define X(name, text) DIRECTION_##name,
typedef enum Direction { EACH_DIRECTION(X) } Direction;
#undef X
#define X(name, text) PRIMITIVE_##name,
typedef enum Primitive { EACH_PRIMITIVE(X) } Primitive;
#undef X
#define X(name, text) TESS_DOMAIN_##name,
typedef enum TessDomain { EACH_TESS_DOMAIN(X) } TessDomain; // numbered as in DXIL
#undef X
#define X(name, text) PARTITIONING_##name,
typedef enum Partitioning { EACH_PARTITIONING(X) } Partitioning; // numbered as in DXIL
#undef X
#define X(name, text) ARGUMENT_##name,
typedef enum ArgumentKind { EACH_ARGUMENT_KIND(X) } ArgumentKind;
#undef X
#define X(name, text) LAUNCH_##name,
typedef enum LaunchValue { EACH_LAUNCH_VALUE(X) } LaunchValue;
#undef X

// The array length of `Texture2D all[]`.
#define UNBOUNDED UINT32_MAX

// The bits of an OpenCL sampler_t.
enum {
    SAMPLER_NORMALIZED = 1,
    SAMPLER_ADDRESS_MASK = 0xe,
    SAMPLER_CLAMP_TO_EDGE = 2,
    SAMPLER_CLAMP_TO_BORDER = 4,
    SAMPLER_REPEAT = 6,
    SAMPLER_MIRROR = 8,
    SAMPLER_NEAREST = 0x10,
    SAMPLER_LINEAR = 0x20,
};

typedef struct Resource {
    const char *name;
    Location location;
    ResourceKind kind;
    // A constant buffer's or a payload's struct, a structured buffer's element, a texture's texel.
    // For a raw buffer made from a kernel's pointer, what it points at. Otherwise NULL.
    const DataType *type;
    LayoutRule layout;     // Direct3D's, from the front end; a target that uses another stores it here
    bool has_fixed_layout; // from DXIL or a kernel signature: no target may choose another
    uint32_t array_length; // 0 if not an array; the product of several dimensions; or UNBOUNDED

    bool is_writable, is_coherent, is_rasterizer_ordered;
    bool is_reorder_coherent;
    bool may_alias;        // another binding may be the same memory, as with a kernel's pointers
    bool has_counter;      // the code counts with it
    bool is_append;        // declared as an append or consume buffer
    bool is_consume;       // the latter
    bool is_cbuffer_block; // `cbuffer X { ... }` or $Globals, whose members are global names
    bool is_from_heap;     // ResourceDescriptorHeap or SamplerDescriptorHeap, seen as this type
    bool is_passed;        // like one from a heap, but a linked function hands it over
    bool is_print_buffer;  // added by record_prints
    bool is_incoming;      // a payload that the entry point receives, not one that it sends
    TextureShape shape;
    bool is_arrayed, is_multisampled, is_unorm, is_snorm;
    bool has_narrow_texels; // declared with minimum precision, or with a half that has 32 bits
    bool has_default_texel; // declared without a template argument
    uint32_t sample_count;  // as declared, or 0
    uint32_t feedback_kind; // 0 for MinMip, 1 for MipRegionUsed
    bool is_comparison;     // a sampler
    uint32_t sampler_state; // SAMPLER_* bits of a sampler that the source fixes; otherwise 0

    uint32_t register_number; // or UNSET
    uint32_t register_space;  // or UNSET
    // UNSET until the source or the Vulkan target assigns them.
    uint32_t vulkan_set, vulkan_binding, vulkan_counter_binding, input_attachment;
    uint32_t declared_binding;   // the source's, where the target has put another in its place; or UNSET
    uint32_t vulkan_counter_set; // of a buffer from the heap; any other's counter is in its own set
    // The register that Vulkan's binding follows, where that is not Direct3D's. Else the class is UNSET.
    uint32_t vulkan_register_class, vulkan_register, vulkan_register_space;
    bool is_push_constant, is_shader_record;
    bool is_combined_sampler; // [[vk::combinedImageSampler]]: shares a binding with its partner
    bool holds_sampler;       // vk::SampledTexture*: its handle serves as the sampler operand too
    const char *image_format; // from [[vk::image_format]], or NULL
    SpirvDecorations decorations;
    uint32_t spirv_storage; // the storage class of a SPIR-V variable or descriptor
    uint32_t alignment;     // of a pointee's address
    bool stands_for_type;   // it is only an operand of a type that the source spells, and has no binding
    // From flatten_resource_arrays: an array that its elements have replaced, and of each element, that
    // array.
    bool is_flattened;
    uint32_t flattened_from, flattened_index;

    uint32_t kernel;   // the index of the entry point whose signature this came from, or UNSET
    uint32_t argument; // the index of the kernel argument that it stands for, or UNSET
    bool is_kept;      // input DXIL declares it, so it stays in the tables even if unused
    bool is_used;      // set by mark_used_resources
} Resource;

// One stage input or output, after structs are flattened. Its value is `rows` vectors of `columns`
// components: an array has a row for each element, and a matrix one for each stored row or column.
typedef struct SignatureElement {
    const char *name;     // the variable or member
    const char *semantic; // without its index, as the source spells it; NULL for a bare vk::builtin
    uint32_t semantic_index;
    WordVec semantic_indices; // one for each row where they are not consecutive, as in an array of structs
    bool spells_index;        // TEXCOORD0, not TEXCOORD
    Location location;
    Direction direction;
    SystemValue system_value;
    const DataType *type; // as declared, without the array of vertices
    Scalar scalar;
    uint32_t rows, columns;
    bool is_per_vertex; // one for each vertex of a primitive, patch or mesh; or read by input_at_vertex
    bool is_flat, is_noperspective, is_centroid, is_sample, is_precise;
    uint32_t stream;
    uint32_t packed_row, packed_column;                       // where input DXIL had it; otherwise UNSET
    uint32_t vulkan_location, vulkan_index, vulkan_component; // or UNSET
    const char *vulkan_builtin;                               // from [[vk::builtin]], or NULL
    uint32_t vulkan_builtin_id; // from [[vk::ext_builtin_input]] or _output; or UNSET
    SpirvDecorations decorations;
} SignatureElement;

typedef struct KernelArgument {
    const char *name;
    const char *type_name; // as OpenCL C spells it
    Location location;
    ArgumentKind kind;
    const DataType *type; // the value, or what the pointer points at; in LAYOUT_OPENCL
    bool is_const, is_volatile, is_restrict;
    TextureShape shape; // of an image
    bool is_arrayed, is_readable, is_writable;

    // Filled by the passes that join the memory models; UNSET where they do not apply.
    uint32_t resource;        // the resource that carries this argument, or that it was made from
    uint32_t offset;          // of a value, in its constant buffer or argument block
    uint32_t spec_constant;   // the index of the constant that counts a local array's elements
    uint32_t local_stride;    // the bytes in one of those elements
    uint32_t local_bytes;     // of a local array whose size is fixed in the code; otherwise 0
    LaunchValue launch_value; // not the user's: the launcher supplies it, for `resource` if that is set
} KernelArgument;

typedef struct EntryPoint {
    const char *name;
    const char *mangled_name; // in a library, as dxc exports it; otherwise NULL
    Location location;
    Stage stage;
    LLVMValueRef function;
    bool is_kernel;                   // it takes `arguments` as parameters; a shader takes none
    uint32_t group_size[3];           // zeros if the launch decides
    uint32_t group_size_constants[3]; // indices of specialization constants that give it; or UNSET
    uint32_t wave_size_min, wave_size_max, wave_size_preferred;
    uint32_t sub_group_size; // that a kernel requires, or 0
    // Of an exported or imported function: its result, then its parameters. Those with a resource are not
    // among the LLVM function's.
    Vec(KernelArgument) arguments;
    Vec(SignatureElement) elements;
    const char *root_signature; // text, or NULL
    Location root_signature_location;
    Bytes root_signature_blob; // in place of the text, from a DXIL library

    bool early_depth_stencil, post_depth_coverage, wave_ops_include_helper_lanes;
    uint32_t denormals; // the DenormMode that input DXIL asks for
    Primitive input_primitive, output_primitive;
    uint32_t max_vertices, max_primitives, instance_count, stream_mask;
    TessDomain domain;
    Partitioning partitioning;
    uint32_t input_control_points, output_control_points;
    float max_tess_factor;       // or 0
    LLVMValueRef patch_function; // a hull shader's; runs once a patch, after all control points
    // The resources that the entry point receives, or UNSET.
    uint32_t payload, hit_attributes;
    GraphNode node;
} EntryPoint;

typedef struct SpecConstant {
    const char *name;
    uint32_t id;
    Scalar scalar;
    uint64_t default_bits;
} SpecConstant;

// A ray tracing subobject. Its arguments are kept as text, with numbers in decimal.
typedef struct Subobject {
    const char *name;
    const char *kind; // the HLSL type: "TriangleHitGroup", "GlobalRootSignature", ...
    Location location;
    StringVec arguments;
    Bytes root_signature_blob; // in place of the text, from a DXIL library
} Subobject;

typedef struct Interface {
    uint32_t shader_model;      // 60 to 69, or 0 for a source that has none
    uint32_t validator_version; // that input DXIL recorded, or 0
    bool is_library;
    bool native_16bit_types;
    bool has_program_variables; // that are not constant
    Bytes program_variables; // the first content of the buffer that holds them, on a target without pointers
    Vec(EntryPoint) entries;
    Vec(EntryPoint) imports; // the functions that a library calls and does not define
    Vec(Resource) resources; // in order of declaration, used or not
    Vec(SpecConstant) spec_constants;
    Vec(Subobject) subobjects;
    StringVec strings;          // printf's formats, and the names of SPIR-V's instruction sets
    const char *root_signature; // the text of a rootsig profile, which has no entry point
    Bytes root_signature_blob;  // input DXIL's RTS0 part
    WordVec spirv_capabilities; // from [[vk::ext_capability]]
    StringVec spirv_extensions; // from [[vk::ext_extension]]
    Vec(const DataType *)
        spirv_types; // of the values that inline SPIR-V takes and gives; see ir/inline_spirv.h
    // Only in saved IR: the options of the language that targets read too, which hold again when it is
    // compiled.
    bool ieee_strict;
    StringVec opencl_flags;
} Interface;

extern const Resource DEFAULT_RESOURCE;
extern const EntryPoint DEFAULT_ENTRY;
extern const SignatureElement DEFAULT_ELEMENT;
extern const KernelArgument DEFAULT_ARGUMENT;

// Each result lasts until the next record of its kind is added.
Resource *interface_add_resource(Arena *arena, Interface *interface, const char *name, ResourceKind kind);
EntryPoint *interface_add_entry(Arena *arena, Interface *interface, const char *name, Stage stage);
SignatureElement *interface_add_element(Arena *arena, EntryPoint *entry, Direction direction);
KernelArgument *interface_add_argument(Arena *arena, EntryPoint *entry, const char *name, ArgumentKind kind);

// A copy whose resources, entry points and arguments stay as they are when the original changes.
Interface interface_copy(Arena *arena, const Interface *interface);

const char *sampler_addressing_name(uint32_t bits); // "repeat", as Vulkan calls it
const char *stage_name(Stage stage);                // "cs", "raygeneration"
bool stage_has(Stage stage, uint32_t traits);       // any of these StageTraits
Stage profile_named(const char *prefix);            // "cs", "lib", "rootsig"; or STAGE_COUNT
const char *system_value_name(SystemValue value);
SystemValue system_value_named(const char *semantic); // in any case, without an index; or SV_NONE

bool resource_is_bound(const Resource *resource);             // by the host, unlike a payload
bool resource_is_buffer(const Resource *resource);            // and not a typed one
bool resource_is_buffer_of_members(const Resource *resource); // and so not a raw one
bool resource_is_buffer_of_rows(const Resource *resource);    // a constant or texture buffer
bool kind_is_buffer(ResourceKind kind);
RegisterClass resource_register_class(const Resource *resource);
uint32_t texture_dimensions(TextureShape shape); // of a coordinate, without the array layer
const char *resource_type_name(Arena *arena, const Resource *resource); // as HLSL spells it: RWTexture2D
