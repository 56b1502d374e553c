// `@FILE` on a command line stands for the words in that file.
#pragma once

#include "support/vec.h"

// Appends `word`, or what it stands for. Returns what is wrong, or NULL.
const char *expand_response_file(Arena *arena, const char *word, StringVec *words);
