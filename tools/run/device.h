// What `kiln run` asks of a device: one launch of a compiled module, with data for its bindings.
#pragma once

#include "ir/part.h"
#include "support/platform/system.h"

// Numbered as in the job files' order; the ranges and defaults are Direct3D's.
typedef enum AddressMode {
    ADDRESS_CLAMP,
    ADDRESS_REPEAT,
    ADDRESS_MIRROR,
    ADDRESS_BORDER,
    ADDRESS_MIRROR_ONCE
} AddressMode;

typedef enum Comparison {
    COMPARE_NEVER,
    COMPARE_LESS,
    COMPARE_EQUAL,
    COMPARE_LESS_EQUAL,
    COMPARE_GREATER,
    COMPARE_NOT_EQUAL,
    COMPARE_GREATER_EQUAL,
    COMPARE_ALWAYS,
} Comparison;

// The border is transparent black.
typedef struct SamplerState {
    bool linear_min, linear_mag, linear_mip;
    bool unnormalized; // coordinates count texels (OpenCL)
    AddressMode address;
    bool compares;
    Comparison comparison;
    float min_lod, max_lod, lod_bias;
} SamplerState;

typedef struct TexelFormat {
    Scalar scalar; // of a channel in memory
    uint32_t channels;
    bool is_normalized, is_depth;
} TexelFormat;

// One buffer, texture, sampler or value. A device leaves results in `bytes` and `counter`.
typedef struct Datum {
    char *bytes; // texels lie tightly, level after level, each level with all its layers
    size_t size; // for a local pointer, the bytes to set aside, with no `bytes`
    uint32_t counter;
    bool is_null; // a kernel's pointer; `bytes` is then what a target without pointers binds in its place
    TexelFormat format;
    uint32_t width, height, depth, layers, levels; // at least 1 each; a cube has 6 layers
    SamplerState sampler;
    const struct Scene *scene; // of an acceleration structure
} Datum;

// An array of resources has several. None means that nothing was given, which the launcher allows
// only where the code does not use it.
typedef Vec(Datum *) Binding;

// Eight bytes of the data, which the device replaces with the address of other data.
typedef struct Relocation {
    const Datum *holder;
    size_t position;
    char *target;
    size_t target_size, offset;
} Relocation;

typedef struct Launch {
    Module *module; // after the target's `write`
    Bytes code;     // what `write` produced
    const EntryPoint *entry;
    // A shader's data, by index into the interface's resources; or else a kernel's, by index into
    // the entry point's arguments as the front end made them. The other is NULL. Values and constant
    // buffers are already in the layout that the interface names.
    Binding *resources, *arguments;
    Vec(Relocation) relocations;
    uint64_t *spec_values; // by index into the interface's constants
    uint32_t group_count[3], group_size[3], global_offset[3], work_dim;
    const struct Draw *draw;         // NULL for compute
    const struct Launch *next_stage; // of a draw
    const char *device_name;         // --device: part of a name, or an index; or NULL
    uint32_t repeat;                 // runs to time, at least 1; results are those of the first
    double seconds;                  // out: the shortest of them
    Bytes coverage;                  // out: for --coverage
} Launch;

typedef enum LaunchResult {
    LAUNCH_DONE,
    LAUNCH_FAILED,     // the reason is in the module's diagnostics
    LAUNCH_UNAVAILABLE // so is this one: no such device, or it lacks a feature
} LaunchResult;

typedef struct Device {
    const char *name;   // as --on spells it
    const char *target; // as -t spells it
    LaunchResult (*run)(Launch *launch);
} Device;

extern const Device cpu_device, vulkan_device, opencl_device;

// Whether --device, which may be NULL, picks the device with this name and index.
bool is_wanted_device(const char *wanted, const char *name, uint32_t index);

// Keeps the shortest time in the launch. `start` is from monotonic_seconds.
void record_run(Launch *launch, uint32_t run, double start);
