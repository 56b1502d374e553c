// One run on one device, from the sources to the results.
#pragma once

#include "tools/common/command.h"
#include "tools/run/outputs.h"

// Read once, for all devices.
typedef struct RunInputs {
    const Request *request;
    Vec(SourceFile) sources;
    Bytes job;
} RunInputs;

typedef struct Trial {
    const RunInputs *inputs;
    const Device *device;
    uint32_t wave_size; // for the CPU, or 0
    Compilation *host;  // holds the job, and the messages that belong to no shader
    Vec(Compilation *) compilations;
    NamedArrays arrays;
    Datum *prints; // the buffer of all stages, or NULL
    double seconds;
    Bytes coverage;
    bool has_run;
    bool is_unavailable; // the device is missing, or cannot run this program though another might
} Trial;

// Leaves its messages in the compilations.
Status run_trial(Trial *trial);
