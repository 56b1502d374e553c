// SPIRV-Tools' C API. Its header defines a constant, which in C each file that includes it would export.
#pragma once

#pragma weak kDefaultMaxIdBound
#include <spirv-tools/libspirv.h>
