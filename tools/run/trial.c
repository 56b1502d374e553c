#include "tools/run/trial.h"

#include "driver/option_values.h"
#include "ir/registers.h"
#include "targets/cpu/processor.h"
#include "tools/run/arguments.h"
#include "tools/run/debugger.h"
#include "tools/run/isolation.h"
#include "tools/run/job/job.h"
#include "tools/run/launch_words.h"
#include "tools/run/prints.h"
#include "tools/run/rebinding.h"

#include <string.h>

enum { NEWEST_MODEL = 68, MOST_DEFAULT_GROUP = 64, DEFAULT_TILE = 8 };

// A trial lasts as long as the process, and so do these.
static Compilation *new_compilation(Trial *trial) {
    static Arena arena;
    Compilation *compilation = arena_new(&arena, Compilation);
    compilation_open(compilation);
    compilation->needs_one_entry = true;
    compilation->observe = find_read_members;
    compilation->observer = arena_new(&arena, ReadMembers);
    vec_push(&arena, &trial->compilations, compilation);
    return compilation;
}

static bool is_language(const Options *options, const SourceFile *source, const char *name) {
    return strcmp(language_of(options, source), name) == 0;
}

static uint32_t largest_divisor(uint32_t number, uint32_t most) {
    while (number % most)
        most--;
    return most;
}

static void choose_group_size(const Request *request, uint32_t size[3]) {
    const uint32_t *global = request->run.global_size;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t most = axis == 2 ? 1 : global[1] > 1 ? DEFAULT_TILE : MOST_DEFAULT_GROUP;
        size[axis] = request->options.local_size[0] ? request->options.local_size[axis]
                     : global[axis]                 ? largest_divisor(global[axis], most)
                                                    : 1;
    }
}

// DXIL has no specialization, so it must know these sizes when it is compiled.
static void fix_local_sizes(Arena *arena, const Request *request, Options *options) {
    choose_group_size(request, options->local_size);
    vec_each(argument, &request->run.arguments) {
        const char *value = strstr(*argument, "=local:");
        LocalArgumentSize size = {arena_strndup(arena, *argument, strcspn(*argument, "="))};
        if (value && parse_number(value + strlen("=local:"), &size.bytes))
            vec_push(arena, &options->local_argument_sizes, size);
    }
}

static bool has_vulkan_bindings(const Job *job) {
    vec_each(resource, &job->resources)
        if (resource->binding != UNSET)
            return true;
    return false;
}

// Those of SPIR-V are set when it is read.
static void fix_spec_constants(Arena *arena, const Request *request, const JobShader *shader,
                               Options *options) {
    options->launch_arguments = request->run.arguments;
    options->spec_constants.capacity =
        options->spec_constants.count; // so that the request's list stays as it is
    for (uint32_t i = 0; shader && i < shader->constants.count; i++)
        vec_push(arena, &options->spec_constants,
                 arena_printf(arena, "%u=0x%llx", shader->constants.items[i].id,
                              (unsigned long long)shader->constants.items[i].default_bits));
}

// What a job says of one launch overrides the command line.
static const Request *request_for(Trial *trial, const JobShader *shader) {
    Request *request = arena_copy(&trial->host->arena, trial->inputs->request, sizeof *request);
    if (!shader)
        return request;
    memcpy(request->run.global_size, shader->global_size, sizeof shader->global_size);
    if (shader->local_size[0])
        memcpy(request->options.local_size, shader->local_size, sizeof shader->local_size);
    if (shader->global_offset[0] || shader->global_offset[1] || shader->global_offset[2])
        memcpy(request->run.global_offset, shader->global_offset, sizeof shader->global_offset);
    request->run.arguments = shader->arguments;
    return request;
}

static Options options_for(Trial *trial, const Request *request, const SourceFile *source, const Job *job,
                           const JobShader *shader) {
    Options options = request->options;
    options.input = source->path;
    if (!options.processor && trial->device == &cpu_device)
        options.processor = NATIVE_PROCESSOR;
    options.wave_size = trial->wave_size;
    options.counts_lines = request->run.coverage != NULL;
    if (options.checks || options.counts_lines) { // they are about the source as it is written
        options.opt_level = OPT_NONE;
        options.debug_info = options.embed_debug = true;
    }
    if (trial->device == &cpu_device && !request->run.through)
        prefer_debuggable_code(&options);
    options.target = request->run.through ? request->run.through : trial->device->target;
    options.packs_bindings =
        !job || !has_vulkan_bindings(job) || request->run.through || is_language(&options, source, "dxil");
    if (shader && (!options.entry || shader->stage != STAGE_COMPUTE || job->shaders.count > 1))
        options.entry = shader->entry;
    ask_for_print_buffer(trial, job, &options);
    options.packed_set = shader && job->draw ? (uint32_t)(shader - job->shaders.items) : 0;
    if (is_language(&options, source, "hlsl")) {
        options.stage = shader ? shader->stage : options.has_profile ? options.stage : STAGE_COMPUTE;
        options.shader_model = options.has_profile ? options.shader_model : NEWEST_MODEL;
        options.has_profile = true;
    } else if (is_language(&options, source, "spirv")) {
        fix_spec_constants(&trial->host->arena, request, shader, &options);
        if (request->run.through) // the way back to Vulkan converts no position, so neither may this
            options.invert_y = options.dx_position_w = true;
    } else if (request->run.through) {
        fix_local_sizes(&trial->host->arena, request, &options);
    }
    return options;
}

static Status compile_launch(Trial *trial, const Options *options, const SourceFile *source, Launch *launch) {
    Compilation *compilation = new_compilation(trial);
    Arena *arena = &compilation->arena;
    Status status = compile_file(compilation, arena_copy(arena, options, sizeof *options),
                                 (Bytes){(char *)source->data, (uint32_t)source->size});
    trial->is_unavailable = status == STATUS_BAD_INPUT && compilation->source_interface.entries.count;
    if (status != STATUS_DONE)
        return status;
    const Interface *interface = &compilation->module.interface;
    if (interface->entries.count != 1) {
        report_error(&compilation->diagnostics, (Location){source->path},
                     "only one shader or kernel can be run, not a library");
        return STATUS_BAD_INPUT;
    }
    launch->module = &compilation->module;
    launch->code = compilation->output;
    launch->entry = interface->entries.items;
    launch->spec_values = arena_array(arena, uint64_t, interface->spec_constants.count);
    for (uint32_t i = 0; i < interface->spec_constants.count; i++)
        launch->spec_values[i] = interface->spec_constants.items[i].default_bits;
    return STATUS_DONE;
}

static bool size_launch(const Request *request, const Job *job, const EntryPoint *declared, Launch *launch) {
    Diagnostics *diagnostics = launch->module->diagnostics;
    const uint32_t *global = request->run.global_size, *local = request->options.local_size;
    uint32_t *size = launch->group_size;
    choose_group_size(request, size);
    if (declared->group_size[0])
        memcpy(size, declared->group_size, sizeof launch->group_size);
    if (local[0] && memcmp(local, size, sizeof launch->group_size) != 0)
        report_error(diagnostics, declared->location,
                     "'%s' requires groups of %u,%u,%u, which is not what --local gives", declared->name,
                     size[0], size[1], size[2]);
    if (!job && declared->stage != STAGE_COMPUTE)
        report_error(diagnostics, declared->location,
                     "'%s' is not a compute shader: describe a draw with --job", declared->name);
    bool counts_groups = job && !global[0];
    launch->work_dim = counts_groups || global[2] ? 3 : global[1] ? 2 : 1;
    for (uint32_t axis = 0; axis < 3 && !diagnostics->error_count; axis++) {
        uint32_t items = global[axis] ? global[axis] : 1, offset = request->run.global_offset[axis];
        launch->group_count[axis] = counts_groups ? job->group_count[axis] : items / size[axis];
        launch->global_offset[axis] = offset;
        if (!counts_groups && items % size[axis])
            report_error(diagnostics, declared->location,
                         "%s must be a multiple of the group size, %u,%u,%u, but has %u in %c",
                         job ? "GlobalSize" : "--global", size[0], size[1], size[2], items, "xyz"[axis]);
        else if (offset && (!declared->is_kernel || axis >= launch->work_dim))
            report_error(diagnostics, declared->location,
                         "only the dimensions of a kernel's launch take an offset");
        else if (offset && offset + (uint64_t)launch->group_count[axis] * size[axis] > INT32_MAX)
            report_error(diagnostics, declared->location, "the offset takes ids in %c past 2^31",
                         "xyz"[axis]);
    }
    return !diagnostics->error_count;
}

// Turns the launch into one of what its code, which is DXIL, compiles to.
static Status compile_again(Trial *trial, Launch *launch) {
    Launch first = *launch;
    Options options = *first.module->options;
    options.target = trial->device->target;
    options.language = "dxil";
    options.spec_constants.count = 0;
    options.invert_y = trial->inputs->request->options.invert_y;
    options.dx_position_w = trial->inputs->request->options.dx_position_w;
    options.has_profile = false;
    options.entry = NULL;
    options.links = false;
    options.libraries = options.forced_includes = (StringVec){0};
    Status status = compile_launch(trial, &options,
                                   &(SourceFile){options.input, first.code.items, first.code.count}, launch);
    if (status == STATUS_DONE)
        bind_by_registers(&first, launch);
    return status;
}

static Status prepare_launch(Trial *trial, const Job *job, uint32_t index, Launch *launch) {
    const RunInputs *inputs = trial->inputs;
    const SourceFile *source = &inputs->sources.items[inputs->sources.count > 1 ? index : 0];
    const JobShader *shader = job ? &job->shaders.items[index] : NULL;
    const Request *request = request_for(trial, shader);
    Options options = options_for(trial, request, source, job, shader);
    Status status = compile_launch(trial, &options, source, launch);
    if (status == STATUS_DONE && job && launch->module->target->has_descriptor_sets &&
        !options.packs_bindings && options.vulkan_layout == VULKAN_LAYOUT_RELAXED &&
        needs_direct3d_layout(job, launch->module)) {
        report_note(&trial->host->diagnostics, (Location){request->run.job},
                    "the job's strides are Direct3D's, so -fvk-use-dx-layout applies");
        trial->compilations.count--;
        options.vulkan_layout = VULKAN_LAYOUT_DX;
        status = compile_launch(trial, &options, source, launch);
    }
    if (status != STATUS_DONE)
        return status;
    const Interface *declared = &vec_last(&trial->compilations)->source_interface;
    bool has_descriptor_sets = launch->module->target->has_descriptor_sets;
    if (shader && declared->entries.items[0].stage != shader->stage)
        report_error(launch->module->diagnostics, (Location){source->path}, "the job needs a %s shader here",
                     stage_name(shader->stage));
    if (job && job->shaders.count > 1 && declared->has_program_variables)
        report_error(launch->module->diagnostics, (Location){source->path},
                     "a job cannot keep variables at program scope from one launch to the next");
    const ReadMembers *read = vec_last(&trial->compilations)->observer;
    if (job && shader != job->shaders.items && read->reads_pointers)
        report_error(launch->module->diagnostics, declared->entries.items[0].location,
                     "a job's buffers move between launches, so a later one cannot read pointers from them");
    if (job && !request->run.through && (!has_descriptor_sets || options.packs_bindings))
        assign_registers(launch->module);
    bool by_vulkan_bindings = (has_descriptor_sets && !options.packs_bindings) ||
                              (!has_descriptor_sets && is_language(&options, source, "spirv"));
    if (!size_launch(request, job, declared->entries.items, launch) ||
        !(job ? bind_job(job, shader, declared, by_vulkan_bindings, launch)
              : bind_arguments(launch, declared, vec_last(&trial->compilations)->observer,
                               &request->run.arguments, &trial->arrays)))
        return STATUS_BAD_INPUT;
    if (launch->arguments && !launch->entry->is_kernel) {
        supply_launch_words(launch);
        bind_kernel_as_shader(launch);
    }
    bind_print_buffer(trial, launch);
    return request->run.through ? compile_again(trial, launch) : STATUS_DONE;
}

static Status read_trial_job(Trial *trial, Job *job) {
    const RunInputs *inputs = trial->inputs;
    Diagnostics *diagnostics = &trial->host->diagnostics;
    Location file = {inputs->request->run.job};
    if (!read_job(diagnostics, file.file, inputs->job, job))
        return STATUS_BAD_INPUT;
    trial->arrays = job_arrays(job);
    if (inputs->sources.count > 1 && inputs->sources.count != job->shaders.count)
        report_error(diagnostics, file, "the job has %u shaders: give one input for all, or one for each",
                     job->shaders.count);
    else if (inputs->request->run.coverage && job->shaders.count > 1)
        report_error(diagnostics, file, "--coverage takes a job of one shader");
    else if ((trial->is_unavailable = job->draw && trial->device != &vulkan_device))
        report_error(diagnostics, file, "the job draws, which needs --on vulkan");
    return diagnostics->error_count ? STATUS_BAD_INPUT : STATUS_DONE;
}

// One dispatch, or all the stages of a draw.
static Status run_shaders(Trial *trial, const Job *job, uint32_t first, uint32_t count) {
    const RunOptions *run = &trial->inputs->request->run;
    Status status = STATUS_DONE;
    Launch *launches = arena_array(&trial->host->arena, Launch, count);
    trial->has_run = false;
    trial->prints = NULL;
    for (uint32_t i = 0; i < count && status == STATUS_DONE; i++) {
        launches[i] = (Launch){.next_stage = i + 1 < count ? &launches[i + 1] : NULL,
                               .device_name = run->device,
                               .repeat = run->repeat ? run->repeat : 1};
        status = prepare_launch(trial, job, first + i, &launches[i]);
    }
    if (status != STATUS_DONE)
        return status;
    if (!check_output_names(&trial->arrays, &run->prints, &run->saves))
        return STATUS_BAD_INPUT;
    NamedArrays written = {0};
    vec_each(array, &trial->arrays)
        vec_push(&trial->host->arena, &written, *array);
    if (trial->prints)
        vec_push(&trial->host->arena, &written, {.array = {trial->prints->bytes, trial->prints->size}});
    LaunchResult result = trial->device == &cpu_device ? cpu_device.run(launches)
                                                       : run_isolated(trial->device, launches, &written);
    trial->is_unavailable = result == LAUNCH_UNAVAILABLE;
    trial->seconds += launches->seconds;
    trial->has_run = result == LAUNCH_DONE;
    trial->coverage = launches->coverage;
    return trial->has_run && show_prints(trial) && !launches->module->diagnostics->error_count
               ? STATUS_DONE
               : STATUS_BAD_INPUT;
}

Status run_trial(Trial *trial) {
    const RunOptions *run = &trial->inputs->request->run;
    trial->host = new_compilation(trial);
    Job *job = run->job ? arena_new(&trial->host->arena, Job) : NULL;
    Status status = job ? read_trial_job(trial, job) : STATUS_DONE;
    uint32_t count = job ? job->shaders.count : 1, together = job && job->draw ? count : 1;
    for (uint32_t first = 0; first < count && status == STATUS_DONE; first += together)
        status = run_shaders(trial, job, first, together);
    return status == STATUS_DONE && job && !check_results(job, &trial->host->diagnostics) ? STATUS_BAD_INPUT
                                                                                          : status;
}
