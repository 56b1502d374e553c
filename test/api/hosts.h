// One way to call either library, for the tests of what both promise.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Sample {
    bool is_for_dxcompiler;
    const char *name, *source, *options[6];
} Sample;

typedef enum Ending { ENDED_WELL, ENDED_WITHOUT_MEMORY, ENDED_WITH_ERROR, ENDED_OTHERWISE } Ending;

typedef struct Outcome {
    Ending ending;
    uint64_t
        digest; // of the output, the messages and, from libdxcompiler.so, what it then says of the output
} Outcome;

// Between them they reach every front end and target.
extern const Sample SAMPLES[];
extern const size_t SAMPLE_COUNT;

// `on_include` is called from the host's include callback, and may be NULL. This allocates nothing itself.
Outcome compile_sample(const Sample *sample, void (*on_include)(void));

// From host_shim.cpp.
void set_cxx_locale(const char *name);
bool has_cxx_new_handler(void);
