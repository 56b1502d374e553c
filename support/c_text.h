// Users' text inside generated C.
#pragma once

#include "support/vec.h"

// Other characters become underscores, and a keyword of C or C++ gets one at its end.
const char *c_identifier(Arena *arena, const char *text);
const char *c_string(Arena *arena, const char *text); // with its quotes
