#include "frontends/opencl/extensions.h"

#include "support/vec.h"

#include <string.h>

const char EXTENSIONS_ARGUMENT[] =
    "-cl-ext=-all,+cl_khr_fp64,+cl_khr_fp16,+cl_khr_byte_addressable_store,+cl_khr_3d_image_writes,"
    "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
    "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics,"
    "+cl_khr_int64_extended_atomics,+cl_clang_storage_class_specifiers,+__opencl_c_fp64,+__opencl_c_images,"
    "+__opencl_c_3d_image_writes,+__opencl_c_read_write_images,+__opencl_c_generic_address_space,"
    "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,"
    "+__opencl_c_atomic_scope_all_devices,+__opencl_c_work_group_collective_functions,"
    "+__opencl_c_program_scope_global_variables,+__opencl_c_subgroups,+cl_khr_subgroups";

// `begin` makes Clang take the extension's pragma.
#define ADDED(name) "#define " #name " 1\n#pragma OPENCL EXTENSION " #name " : begin\n"

// clang-format off
const char EXTENSIONS_PRELUDE[] =
    ADDED(cl_khr_subgroups)
    ADDED(cl_khr_subgroup_extended_types)
    ADDED(cl_khr_subgroup_non_uniform_vote)
    ADDED(cl_khr_subgroup_ballot)
    ADDED(cl_khr_subgroup_non_uniform_arithmetic)
    ADDED(cl_khr_subgroup_shuffle)
    ADDED(cl_khr_subgroup_shuffle_relative)
    ADDED(cl_khr_subgroup_clustered_reduce)
    ADDED(cl_khr_integer_dot_product)
    ADDED(cl_intel_required_subgroup_size)
    ADDED(cl_qcom_reqd_sub_group_size)
    "#define __opencl_c_integer_dot_product_input_4x8bit 1\n"
    "#define __opencl_c_integer_dot_product_input_4x8bit_packed 1\n"
    // Adreno's "half" and "full" waves. Under __builtin_constant_p, a string's letter is a constant.
    "#define qcom_reqd_sub_group_size(size) intel_reqd_sub_group_size(__builtin_constant_p(0) ? "
    "(sizeof(size) != 5 ? 0 : (size)[0] == 'h' ? 64 : (size)[0] == 'f' ? 128 : 0) : 0)\n";
// clang-format on

bool denies_added_extension(const char *message) {
    return strstr(message, "unsupported OpenCL extension 'cl_khr_subgroups'") == message;
}

// By the start of a name. The first row that matches counts.
static const struct {
    const char *prefix, *extension;
} MISSING[] = {
    {"sub_group_rotate", "cl_khr_subgroup_rotate"},
    {"sub_group_clustered_rotate", "cl_khr_subgroup_rotate"},
    {"named_barrier", "cl_khr_subgroup_named_barrier"},
    {"work_group_named_barrier", "cl_khr_subgroup_named_barrier"},
    {"work_group_reduce_", "cl_khr_work_group_uniform_arithmetic"},
    {"work_group_scan_", "cl_khr_work_group_uniform_arithmetic"},
    {"bitfield_", "cl_khr_extended_bit_ops"},
    {"bit_reverse", "cl_khr_extended_bit_ops"},
    {"clock_read_", "cl_khr_kernel_clock"},
    {"async_work_group_copy_2D2D", "cl_khr_extended_async_copies"},
    {"async_work_group_copy_3D3D", "cl_khr_extended_async_copies"},
    {"async_work_group_copy_fence", "cl_khr_async_work_group_copy_fence"},
    {"get_image_num_mip_levels", "cl_khr_mipmap_image"},
    {"get_image_num_samples", "cl_khr_gl_msaa_sharing"},
    {"atomic_half", "cl_ext_float_atomics"},
    {"intel_sub_group_2d_block_", "cl_intel_subgroup_2d_block_io"},
    {"intel_sub_group_avc_", "cl_intel_device_side_avc_motion_estimation"},
    {"intel_sub_group_media_block_", "cl_intel_media_block_io"},
    {"intel_sub_group_block_prefetch", "cl_intel_subgroup_buffer_prefetch"},
    {"intel_sub_group_block_read_us", "cl_intel_subgroups_short"},
    {"intel_sub_group_block_write_us", "cl_intel_subgroups_short"},
    {"intel_sub_group_block_read_uc", "cl_intel_subgroups_char"},
    {"intel_sub_group_block_write_uc", "cl_intel_subgroups_char"},
    {"intel_sub_group_block_read_ul", "cl_intel_subgroups_long"},
    {"intel_sub_group_block_write_ul", "cl_intel_subgroups_long"},
    {"intel_sub_group_block_", "cl_intel_subgroups"},
    {"intel_sub_group_shuffle", "cl_intel_subgroups"},
    {"intel_convert_", "cl_intel_bfloat16_conversions"},
    {"amd_bitalign", "cl_amd_media_ops"},
    {"amd_bytealign", "cl_amd_media_ops"},
    {"amd_lerp", "cl_amd_media_ops"},
    {"amd_pack", "cl_amd_media_ops"},
    {"amd_unpack", "cl_amd_media_ops"},
    {"amd_sadw", "cl_amd_media_ops2"},
    {"amd_sadd", "cl_amd_media_ops2"},
    {"amd_sad", "cl_amd_media_ops"},
    {"amd_bf", "cl_amd_media_ops2"},
    {"amd_m", "cl_amd_media_ops2"},
    {"amd_qsad", "cl_amd_media_ops2"},
    {"arm_dot", "cl_arm_integer_dot_product_int8"},
    {"qcom_dot8_acc", "cl_qcom_dot_product8"},
    {"qcom_udot8_acc", "cl_qcom_dot_product8"},
    {"qcom_sub_group_shuffle", "cl_qcom_subgroup_shuffle"},
    {"qcom_sub_group_constant_load", "cl_qcom_subgroup_constant_load"},
};

// OpenCL C 2.0 has these itself, so before that they are unknown for another reason.
static bool is_core_collective(const char *name, size_t length) {
    static const char *const ENDINGS[] = {"_add", "_min", "_max"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (strncmp(name, "work_group_", strlen("work_group_")) == 0 &&
            strncmp(name + length - strlen(ENDINGS[i]), ENDINGS[i], strlen(ENDINGS[i])) == 0)
            return true;
    return false;
}

const char *name_missing_extension(Arena *arena, const char *message) {
    static const char *const OPENINGS[] = {"use of undeclared identifier '", "unknown type name '"};
    for (size_t opening = 0; opening < COUNT_OF(OPENINGS); opening++) {
        if (strncmp(message, OPENINGS[opening], strlen(OPENINGS[opening])) != 0)
            continue;
        const char *name = message + strlen(OPENINGS[opening]);
        size_t length = strcspn(name, "'");
        for (size_t i = 0; i < COUNT_OF(MISSING); i++)
            if (strncmp(name, MISSING[i].prefix, strlen(MISSING[i].prefix)) == 0 &&
                !is_core_collective(name, length))
                return arena_printf(arena, "'%.*s' belongs to the extension %s, which Kiln does not have",
                                    (int)length, name, MISSING[i].extension);
    }
    return message;
}
