// C++'s std::hash of a string, from which ShaderMake makes its file names.
#pragma once

#include <stdint.h>

uint64_t standard_string_hash(const char *text);
