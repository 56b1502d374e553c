// Under --device-addresses, a pointer into global memory is a 64-bit number, and needs no binding.
#pragma once

#include "ir/module.h"

// Gives each global pointer parameter the type i64, and leaves no such pointer in the kernel's code.
void use_device_addresses(Module *module, EntryPoint *kernel);
