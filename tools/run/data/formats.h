// NumPy and PNG files. Each function returns what is wrong, or NULL.
#pragma once

#include "tools/run/data/array.h"

// The shape is NumPy's, reversed; its first dimension may turn out to count an element's scalars.
const char *decode_npy(Arena *arena, Bytes file, Array *array);
void encode_npy(Arena *arena, const Array *array, Bytes *file);

// Fills elements of one to four scalars: gray, red and green, RGB or RGBA. Floats get 0 to 1.
const char *decode_png(Arena *arena, Bytes file, Array *array);
const char *encode_png(Arena *arena, const Array *array, Bytes *file);
