// The extensions of OpenCL C that Kiln has, and the names of those that it lacks.
#pragma once

#include "support/arena.h"

// The argument for Clang that turns on what every target can do.
extern const char EXTENSIONS_ARGUMENT[];

// Text for the start of the built-in header: the extensions that Clang does not know, or keeps from 1.2.
extern const char EXTENSIONS_PRELUDE[];

// Whether this is Clang's warning that the source's version lacks what the prelude has added.
bool denies_added_extension(const char *message);

// If Clang's message is about an unknown name that belongs to an extension, one that says so. Else `message`.
const char *name_missing_extension(Arena *arena, const char *message);
