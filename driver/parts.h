// The table of front ends and targets. The small program leaves some out, and hands over to the
// full one when it needs them.
#pragma once

#include "driver/target_table.h"
#include "ir/part.h"

typedef struct FrontendRow {
    const char *name;         // as -x spells it
    const Frontend *frontend; // NULL if this build lacks it
} FrontendRow;

typedef struct TargetRow {
    const char *name;                 // as -t spells it
    const char *extension;            // of its files
    const Target *target;             // NULL if this build lacks it
    const char *shadermake_extension; // where ShaderMake has another; or NULL
    const char *processor_prefix; // of the names that -mcpu takes for it; or NULL. The longest match holds
    bool is_text;                 // with or without -S
    bool is_for_graphics_api;     // Direct3D or Vulkan, whose shaders dxc compiles too
    bool shifts_registers;        // to make bindings of them, by -fvk-t-shift and its kin
    bool has_pdb;                 // its debug information can lie in a file beside it
} TargetRow;

// Both end with a row that has no name.
extern const FrontendRow FRONTENDS[];
extern const TargetRow TARGETS[];

extern const Pass *const LINK_BUILTINS, *const SAVE_IR; // NULL if this build lacks them
extern const bool IS_FULL_BUILD;
