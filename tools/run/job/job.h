// A job: the pipeline YAML of llvm/offload-test-suite, with its data and expected results.
#pragma once

#include "tools/run/job/yaml.h"
#include "tools/run/outputs.h"
#include "tools/run/scene.h"

// A buffer, texture, sampler or acceleration structure, or an array of them. A texture and a sampler
// of one name are one.
typedef struct JobData {
    const char *name;
    Binding data;
    uint32_t stride;
    bool is_buffer, is_picture, is_hexadecimal, is_checked;
} JobData;

typedef struct JobResource {
    const JobData *data;
    Location location;
    RegisterClass register_class;
    uint32_t register_number, register_space, heap_index; // or UNSET
    uint32_t set, binding, counter_binding;               // or UNSET
} JobResource;

typedef struct JobShader {
    Stage stage;
    const char *entry;
    Vec(SpecConstant) constants;
    uint32_t global_size[3], local_size[3], global_offset[3]; // as their options have them, or zeros
    StringVec arguments;                                      // of a kernel: NAME=BUFFER or NAME=VALUE
} JobShader;

typedef struct JobResult {
    const char *name;
    Location location;
    const JobData *actual, *expected;
    bool is_exact;
    Tolerance tolerance;
} JobResult;

typedef struct Job {
    Arena *arena;
    Vec(JobShader) shaders;
    Vec(JobData *) data;
    KeyMap data_by_name;
    Vec(JobResource) resources;
    Vec(JobResult) results;
    Datum push_constants;
    uint32_t group_count[3];
    Draw *draw; // NULL for compute
} Job;

// Each of these reports what goes wrong.
bool read_job(Diagnostics *diagnostics, const char *path, Bytes text, Job *job);
bool check_results(const Job *job, Diagnostics *diagnostics);

// `source` is the interface as the front end left it.
bool bind_job(const Job *job, const JobShader *shader, const Interface *source, bool by_vulkan_bindings,
              Launch *launch);

// Whether the strides that the job states are Direct3D's, and not those that Vulkan gave the module.
bool needs_direct3d_layout(const Job *job, Module *module);

NamedArrays job_arrays(const Job *job);

// For the readers of a job's parts.
JobData *add_job_data(Job *job, Node name);
JobData *find_job_data(Job *job, Node name); // never NULL: after an error, it is empty
const Datum *find_job_buffer(Job *job, Node name);
TexelFormat read_format(Node mapping);
void read_buffers(Job *job, Node buffers);
void read_push_constants(Job *job, Node blocks);
void read_scenes(Job *job, Node structures);
void read_draw(Job *job, Node bindings, Node dispatch);
