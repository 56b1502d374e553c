// Text in an encoding that decode_text does not read.
#pragma once

#include "support/sources.h"

// Follows "the file", or what else names it.
#define UNKNOWN_ENCODING "is not UTF-8, nor UTF-16 with a byte order mark"

// Whether the text goes on after a NUL among its first bytes, as UTF-16 and UTF-32 do. A NUL further on may
// be in a comment, or end a host's string.
bool has_wide_characters(const SourceFile *file);
