// The CPU target's own passes, in the order of its pipeline. From adopt_entry_convention on, the module's
// target_state is the GroupFunctions.
#pragma once

#include "ir/pass.h"

extern const Pass choose_processor_pass, disarm_division_pass, check_bounds_pass, adopt_entry_convention_pass,
    meet_at_wave_ops_pass, lower_launch_ops_pass, form_lanes_pass, open_cpu_back_end_pass,
    simplify_work_item_pass, form_work_item_loops_pass, shape_loops_pass, vectorize_pass,
    flush_denormals_pass;

// debug_variables.c
bool is_for_debugger(const Module *module);
extern const Pass declare_work_item_pass, pin_variable_addresses_pass;
