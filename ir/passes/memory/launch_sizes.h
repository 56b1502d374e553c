// The sizes that OpenCL leaves to the launch, on targets that declare them in the code.
#pragma once

#include "ir/addresses.h"

// Takes the size from the options, or leaves it to specialization constants, or reports that it is needed.
void settle_group_size(Module *module, EntryPoint *kernel);

// Returns the array that stands for a local pointer, which has these accesses.
LLVMValueRef add_local_array(Module *module, const EntryPoint *kernel, KernelArgument *argument,
                             const AccessVec *accesses);

// After flattening: gives each array that is sized at launch the length that it has by default.
void share_local_memory(Module *module);
