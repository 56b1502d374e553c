// The VALUE of `--arg NAME=VALUE`, and the FILE of `--save`. Each function returns what is wrong, or NULL.
#pragma once

#include "tools/run/data/array.h"
#include "tools/run/device.h"

// Fills `array`, whose element is set; or is empty, for a raw buffer, which takes the value's own type.
// A .bin file holds elements as `stored` lays them out.
const char *read_array(Arena *arena, const char *value, const Element *stored, Array *array);
const char *encode_array(Arena *arena, const char *path, const Array *array, const Element *stored,
                         Bytes *file);

// Words such as `linear,repeat`.
const char *read_sampler(Arena *arena, const char *value, SamplerState *state);
