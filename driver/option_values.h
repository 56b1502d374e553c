// The handlers of the option table: each reads an option's values into a Request.
#pragma once

#include "driver/option_table.h"

// These store into the field at the row's offset.
OptionHandler set_flag, clear_flag, set_constant, set_text, add_text, add_to_list, add_spelling, set_number,
    set_triple, set_binding, ignore_option, refuse_option;

OptionHandler select_spirv, undefine_macro, set_profile, set_hlsl_version, follow_direct3d_9,
    set_validator_version, set_rootsig_version, set_denorm, set_default_linkage, set_vulkan_environment,
    add_binding_shift, add_register_binding, set_stage_io_order, set_opencl_version, add_local_size,
    add_exports, add_library, set_spirv_debug, set_separate_debug, set_wave_size, set_narrowest_store,
    set_global_offset, set_checks, set_print_buffer, set_msl_version, set_glsl_version, set_encoding;

// Decimal, or hexadecimal after 0x.
bool parse_number(const char *text, uint32_t *number);
