// What one compilation was asked to do. driver/option_table.c fills it from strings.
#pragma once

#include "formats/dxil/register_class.h"
#include "support/vec.h"

typedef enum StageTraits {
    OWN_PROFILE = 1, // it can be compiled alone, outside a library
    THREAD_GROUPS = 2,
    OUTPUT_PARAMETERS = 4, // its result and `out` parameters are its outputs
    MESH_PIPELINE = 8,
    RAY_PIPELINE = 16,
    INCOMING_PAYLOAD = 32,
    INCOMING_HIT = 64,
    WORK_GRAPH = 128,
} StageTraits;

// clang-format off
// name, the profile's prefix, traits
#define EACH_STAGE(X) \
    X(COMPUTE, "cs", OWN_PROFILE | THREAD_GROUPS) \
    X(VERTEX, "vs", OWN_PROFILE | OUTPUT_PARAMETERS) \
    X(PIXEL, "ps", OWN_PROFILE | OUTPUT_PARAMETERS) \
    X(GEOMETRY, "gs", OWN_PROFILE) \
    X(HULL, "hs", OWN_PROFILE | OUTPUT_PARAMETERS) \
    X(DOMAIN, "ds", OWN_PROFILE | OUTPUT_PARAMETERS) \
    X(MESH, "ms", OWN_PROFILE | THREAD_GROUPS | MESH_PIPELINE) \
    X(AMPLIFICATION, "as", OWN_PROFILE | THREAD_GROUPS | MESH_PIPELINE) \
    X(RAY_GENERATION, "raygeneration", RAY_PIPELINE) \
    X(INTERSECTION, "intersection", RAY_PIPELINE) \
    X(ANY_HIT, "anyhit", RAY_PIPELINE | INCOMING_PAYLOAD | INCOMING_HIT) \
    X(CLOSEST_HIT, "closesthit", RAY_PIPELINE | INCOMING_PAYLOAD | INCOMING_HIT) \
    X(MISS, "miss", RAY_PIPELINE | INCOMING_PAYLOAD) \
    X(CALLABLE, "callable", RAY_PIPELINE | INCOMING_PAYLOAD) \
    X(NODE, "node", THREAD_GROUPS | WORK_GRAPH) \
    X(LIBRARY, "lib", 0) \
    X(ROOT_SIGNATURE, "rootsig", 0)
// clang-format on

// An entry point of stage LIBRARY is an exported function. ROOT_SIGNATURE is only a profile.
#define X(name, text, traits) STAGE_##name,
typedef enum Stage { EACH_STAGE(X) STAGE_COUNT } Stage;
#undef X

// In order of effort, so that levels can be compared.
typedef enum OptLevel { OPT_NONE, OPT_DEBUG, OPT_1, OPT_SIZE, OPT_2, OPT_3 } OptLevel;

typedef enum VulkanLayout {
    VULKAN_LAYOUT_RELAXED,
    VULKAN_LAYOUT_DX,
    VULKAN_LAYOUT_GL,
    VULKAN_LAYOUT_SCALAR
} VulkanLayout;
typedef enum SpirvDebug { SPIRV_DEBUG_LINES, SPIRV_DEBUG_VARIABLES, SPIRV_DEBUG_WITH_SOURCE } SpirvDebug;
typedef enum DenormMode { DENORM_ANY, DENORM_PRESERVE, DENORM_FLUSH } DenormMode;

// For a number that was not given, or is not assigned yet.
#define UNSET UINT32_MAX

typedef struct BindingShift {
    RegisterClass register_class;
    uint32_t shift, space; // a space of UNSET means all
} BindingShift;

typedef struct RegisterBinding {
    RegisterClass register_class;
    uint32_t register_number, space, binding, set;
} RegisterBinding;

typedef struct SetAndBinding {
    uint32_t binding, set; // UNSET if not given
} SetAndBinding;

typedef struct LocalArgumentSize {
    const char *name;
    uint32_t bytes;
} LocalArgumentSize;

typedef struct PrintBuffer {
    enum { PRINT_BUFFER_NEVER, PRINT_BUFFER_WITH_ASSERTIONS, PRINT_BUFFER_ALWAYS } use;
    uint32_t number, space; // of its u register, or UNSET
} PrintBuffer;

typedef struct Options {
    const char *input, *output, *target, *language;
    const char *entry; // -E, or NULL
    bool links;        // the input is a library, to be linked with these:
    StringVec libraries;
    StringVec defines; // NAME or NAME=VALUE; a leading '-' undefines (-U)
    StringVec include_folders;
    StringVec forced_includes; // -include
    OptLevel opt_level;
    bool assembly;          // -S
    bool debug_info;        // -g, -Zi
    SpirvDebug spirv_debug; // what that means on Vulkan
    bool skip_validation;   // -Vd
    bool hide_warnings, warnings_are_errors;
    StringVec warning_flags;
    bool keep_unused; // resources that the entry point does not use keep their bindings
    bool verify_each, print_after_each, time_passes;
    const char *passes;   // names with commas between them, to run in place of the pipeline; or NULL
    bool preprocess_only; // -P: the front end puts the text in Module.preprocessed and stops

    // HLSL and DXIL
    bool has_profile; // -T
    Stage stage;
    uint32_t shader_model;   // 60 to 69; 10 or 11 for rootsig profiles; 0 without -T
    bool is_offline_library; // lib_6_x: only for a linker, and so its functions may pass resources
    uint32_t hlsl_version;   // 2016, 2017, 2018, 2021, or 2029 for 202x
    bool enable_16bit_types;
    bool row_major;          // -Zpr
    bool ieee_strict;        // -Gis: no fast-math flags at all
    bool assumes_finite;     // -ffinite-math-only
    bool follows_direct3d_9; // -Gec
    bool reserves_unused_registers, ignores_line_directives;
    bool expands_pasted_arguments; // -flegacy-macro-expansion
    bool all_resources_bound, resources_may_alias;
    bool prefer_flow_control, avoid_flow_control; // -Gfp, -Gfa
    bool pack_optimized;
    bool disable_payload_qualifiers, enable_payload_qualifiers;
    DenormMode denorm;
    uint32_t validator_version;  // major * 100 + minor: 0 for none, UNSET for the default
    uint32_t auto_binding_space; // or UNSET
    const char *rootsig_define;
    PrintBuffer print_buffer;
    uint32_t msl_version, glsl_version; // as 23 and 460, or 0
    bool is_for_ios, remaps_depth;
    const char *binding_table_file, *binding_table_define;
    StringVec precise_outputs; // semantics
    uint32_t rootsig_version;  // 10 or 11
    StringVec exports;
    uint32_t exports_by_default; // -default-linkage external
    bool exports_only_shaders;
    bool strip_debug, strip_reflection, strip_root_signature, embed_debug;
    bool strip_private_data, keeps_pdb_as_private_data, keeps_reflection_in_code;
    Bytes given_root_signature, private_data; // the parts; each has no items unless it is given
    StringVec recorded_words;                 // of the options that debug information is to keep
    StringVec source_words; // -D, -U and -I, which follow those, since kiln build passes them apart
    StringVec vulkan_words; // the -fvk and -fspv options, likewise
    const char *debug_file; // -Fd: a file, or a folder if it ends with a slash
    bool hashes_source;     // -Zss

    // Vulkan SPIR-V
    uint32_t vulkan_version, spirv_version; // 10 to 13, and 10 to 16; 0 for the least that serves
    bool has_linkage;                       // universal1.5: exported functions stay
    StringVec spirv_extensions;             // empty allows all
    VulkanLayout vulkan_layout;
    Vec(BindingShift) binding_shifts;
    Vec(RegisterBinding) register_bindings;
    SetAndBinding globals_binding, resource_heap_binding, sampler_heap_binding, counter_heap_binding;
    bool auto_shift_bindings;
    // For kiln run: each resource gets a binding of its own in this set, whatever the source says.
    bool packs_bindings;
    uint32_t packed_set;
    bool invert_y, dx_position_w, nonzero_base_instance, nonzero_base_vertex;
    bool alphabetical_locations;
    bool preserve_bindings, preserve_interface;
    bool maximal_reconvergence;
    bool vulkan_memory_model, flattens_resource_arrays;
    bool unknown_image_format;
    bool keeps_spirv_names;          // under -Qstrip_debug too, as dxc does
    bool reflect_semantics;          // -fspv-reflect
    bool legacy_buffer_matrix_order; // matrices in raw buffers load row by row
    const char *spirv_entry_name;

    // OpenCL C
    uint32_t opencl_version; // 120, 200 or 300; 100 and 110 too
    StringVec opencl_flags;  // the other -cl-* options, as they were spelled
    uint32_t local_size[3];  // --local, or zeros
    Vec(LocalArgumentSize) local_argument_sizes;
    bool device_addresses, push_constants, hardware_samplers;
    uint32_t narrowest_store; // in bits, or 0

    // SPIR-V input
    StringVec spec_constants;   // NAME=VALUE or ID=VALUE
    StringVec launch_arguments; // of kiln run, of which some may name such a constant
    bool has_zero_bases;
    const char *tessellation; // or NULL
    uint32_t patch_points;    // or 0

    // AMDGPU and CPU
    const char *processor;  // -mcpu, with any :xnack+ suffixes; or NULL
    uint32_t wave_size;     // --wave-size, -mwavefrontsize64 or -mno-wavefrontsize64; otherwise 0
    bool compute_unit_mode; // -mcumode
    bool check_bounds;
    bool checks, checks_nan, counts_lines; // for kiln run, whose checker the code then calls
} Options;
