// dxc's layouts can put a vector or a matrix where Vulkan allows only an array of its parts.
#pragma once

#include "targets/spirv/writer.h"

// Whether the buffer declares this vector, or this matrix, as arrays. Its offsets stay as they are.
bool is_declared_as_array(Writer *writer, const Resource *resource, const DataType *type);

// Whether it declares any so.
bool has_loose_members(Writer *writer, const Resource *resource);
