// Joins a text target to the one whose output it translates.
#pragma once

#include "driver/parts.h"

// Also replaces the options with those that the two need.
const Target *after_its_base(Arena *arena, const FrontendRow *input, const Target *text,
                             const Options **options);
