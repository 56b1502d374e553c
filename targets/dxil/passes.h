// The DXIL target's own passes, in the order of its pipeline. From translate_to_dxil on, the module's
// target_state is the Program.
#pragma once

#include "ir/pass.h"

extern const Pass write_root_signature_pass, number_passed_handles_pass, settle_shader_model_pass,
    narrow_minimum_precision_pass, translate_to_dxil_pass, describe_dxil_pass, check_dxil_rules_pass,
    write_container_pass, disassemble_dxil_pass;
