// The data of a run under its names: printed, saved, and compared between devices.
#pragma once

#include "tools/run/data/array.h"
#include "tools/run/data/numbers.h"
#include "tools/run/device.h"

// `array` shares its bytes with the datum that the device gets.
typedef struct NamedArray {
    const char *name;
    Array array;
    Element stored;  // the layout in a .bin file, or empty if it is the array's own
    bool is_checked; // by a rule of the job, so devices need not agree beyond it
    bool is_null;    // a kernel's null pointer, whose array is empty
} NamedArray;

typedef Vec(NamedArray) NamedArrays;

// Each of these reports what goes wrong, and then returns false.
bool check_output_names(const NamedArrays *arrays, const StringVec *prints, const StringVec *saves);
void print_arrays(Arena *arena, const NamedArrays *arrays, const StringVec *prints);
bool save_arrays(Arena *arena, const NamedArrays *arrays, const StringVec *saves,
                 const uint32_t global_size[3]);
bool arrays_agree(Arena *arena, const NamedArrays *first, const char *first_name, const NamedArrays *second,
                  const char *second_name, const char *both, const Tolerance *tolerance);
