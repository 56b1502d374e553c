// Ninja learns a step's includes in two ways, and each loses some paths: a depfile splits them at certain
// characters, and `deps = msvc` drops those that look like Windows' own.
#pragma once

#include "support/diagnostics.h"
#include "support/sources.h"

#define UNFIT_FOR_NINJA_DEPFILE "\"'`&*?;<>^|"
#define IGNORED_BY_NINJA "'Program Files' or 'Microsoft Visual Studio'"

bool fits_ninja_depfile(const char *path);
bool is_ignored_by_ninja(const char *path); // with deps = msvc

// The lines that `deps = msvc` reads. A path that it would lose is an error.
Bytes ninja_dependency_lines(Diagnostics *diagnostics, const Sources *sources);
