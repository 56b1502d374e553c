// Tells a kernel which of its pointer arguments are null or the same buffer, where it can notice.
#pragma once

#include "ir/module.h"

// As an integer, each object starts at a multiple of this, so the bits below it are those of the offset.
enum { OBJECT_ALIGNMENT = 1 << 13 };

// What the host stores for a pointer. Any other number is shared by the arguments that are one buffer.
#define IDENTITY_DISTINCT 0U
#define IDENTITY_NULL UINT32_MAX

// If the kernel's result can depend on it, appends an argument for each global and constant pointer.
void add_identity_arguments(Module *module, EntryPoint *kernel);

// The argument that holds the identity of `pointer`, or NULL.
const KernelArgument *identity_argument(const EntryPoint *kernel, const KernelArgument *pointer);

bool is_buffer_argument(const KernelArgument *argument);
