// What the compiler does for the linker.
#pragma once

#include "support/sources.h"
#include "tools/dxcompiler/objects.h"

typedef Vec(SourceFile) Libraries;

const SourceFile *find_library(const Libraries *libraries, const char *name); // or NULL
HRESULT link_libraries(const Libraries *libraries, const wchar_t *const *names, uint32_t name_count,
                       const ArgumentList *arguments, Result **result);
