// Reads the input of a compilation, and the libraries that it is linked with.
#pragma once

#include "driver/compile.h"

void read_input_modules(Compilation *compilation, const Frontend *frontend, const SourceFile *source);
