// Carries a launch's data across a change of interface.
#pragma once

#include "tools/run/device.h"

// For a kernel that the target made a shader: turns `arguments` into `resources` and `spec_values`.
void bind_kernel_as_shader(Launch *launch);

// Gives `to`, which was compiled from the DXIL of `from`, the same data in the same registers.
void bind_by_registers(const Launch *from, Launch *to);
