#include "tools/run/run.h"

#include "targets/cpu/target.h"
#include "tools/run/trial.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char USAGE[] =
    "kiln run INPUT [OPTIONS] [--on cpu|vulkan|opencl|all] --global X[,Y,Z] --arg NAME=VALUE...\n"
    "       kiln run INPUT... [OPTIONS] [--on cpu|vulkan|opencl|all] --job FILE.yaml";

static const Device *const DEVICES[] = {&cpu_device, &vulkan_device, &opencl_device};

static bool is_chosen(const RunOptions *run, const Device *device) {
    return strcmp(run->on, "all") == 0 || strcmp(run->on, device->name) == 0;
}

static bool are_assignments(const StringVec *words) {
    vec_each(word, words)
        if (!strchr(*word, '='))
            return false;
    return true;
}

static const char *usage_problem(const Request *request, Tolerance *tolerance) {
    const RunOptions *run = &request->run;
    bool has_device = false;
    for (size_t i = 0; i < COUNT_OF(DEVICES); i++)
        has_device |= is_chosen(run, DEVICES[i]);
    *tolerance = (Tolerance){run->ulp};
    if (!has_device)
        return "--on takes cpu, vulkan, opencl or all";
    if (request->options.wave_size && !is_chosen(run, &cpu_device))
        return "only the CPU takes a wave size";
    if (run->tries_all_wave_sizes && (strcmp(run->on, "cpu") != 0 || run->repeat))
        return "--wave-size all runs only on the CPU, and without --repeat";
    if ((request->options.checks || run->coverage) && (strcmp(run->on, "cpu") != 0 || run->repeat))
        return "--check and --coverage run only on the CPU, and without --repeat";
    if (run->through && strcmp(run->through, "dxil") != 0)
        return "--through takes dxil";
    if (run->epsilon &&
        (!parse_scalar(run->epsilon, SCALAR_F64, &tolerance->epsilon) || !(tolerance->epsilon >= 0)))
        return "--epsilon takes a number that is not negative";
    tolerance->epsilon =
        nextafter(tolerance->epsilon, run->epsilon ? INFINITY : 0); // the bound itself is allowed
    if (run->job && (run->global_size[0] || run->arguments.count))
        return "--job gives the data and the size, so --global and --arg do not go with it";
    if (!run->job && !run->global_size[0])
        return "give the number of work-items with --global, or a job with --job";
    if (!run->job && run->more_inputs.count)
        return strchr(run->more_inputs.items[0], '=')
                   ? "the shell has split an --arg at its braces: put it in quotes"
                   : "several inputs need a --job that draws with them";
    if (!are_assignments(&run->arguments))
        return "--arg takes NAME=VALUE";
    return are_assignments(&run->saves) ? NULL : "--save takes NAME=FILE";
}

static bool read_inputs(Arena *arena, RunInputs *inputs) {
    const Request *request = inputs->request;
    for (uint32_t i = 0; i <= request->run.more_inputs.count; i++) {
        const char *path = i ? request->run.more_inputs.items[i - 1] : request->options.input;
        Bytes content;
        if (!read_input(arena, path, &content))
            return false;
        vec_push(arena, &inputs->sources, {path, content.items, content.count});
    }
    return !request->run.job || read_input(arena, request->run.job, &inputs->job);
}

static void report_skip(const Trial *trial) {
    vec_each(compilation, &trial->compilations) {
        const char *text = (*compilation)->diagnostics.text.items,
                   *reason = text ? strstr(text, "error: ") : NULL;
        if (reason) {
            reason += strlen("error: ");
            fprintf(stderr, "kiln: skipped %s: %.*s\n", trial->device->name, (int)strcspn(reason, "\n"),
                    reason);
            return;
        }
    }
}

static bool show_results(Arena *arena, const RunOptions *run, const Trial *trial) {
    print_arrays(arena, &trial->arrays, &run->prints);
    return save_arrays(arena, &trial->arrays, &run->saves, run->global_size) &&
           (!run->coverage ||
            write_output(arena, run->coverage, trial->coverage.items, trial->coverage.count));
}

static Status run_on_devices(Arena *arena, const RunInputs *inputs, const Tolerance *tolerance) {
    const RunOptions *run = &inputs->request->run;
    bool is_on_all = strcmp(run->on, "all") == 0;
    Trial first = {0};
    Bytes agreeing = {0};
    for (size_t i = 0; i < COUNT_OF(DEVICES); i++) {
        if (!is_chosen(run, DEVICES[i]))
            continue;
        Trial trial = {inputs, DEVICES[i], inputs->request->options.wave_size};
        Status status = run_trial(&trial);
        if (is_on_all && trial.is_unavailable) {
            report_skip(&trial);
            continue;
        }
        vec_each(compilation, &trial.compilations)
            if (status != STATUS_DONE || !first.device) // the same warnings would come for each device
                print_messages(&(*compilation)->diagnostics);
        if (trial.has_run && run->repeat)
            fprintf(stderr, "%s: %.3f ms, the best of %u runs\n", trial.device->name, trial.seconds * 1e3,
                    run->repeat);
        if (trial.has_run && !first.device && !show_results(arena, run, &trial))
            return STATUS_BAD_INPUT;
        if (status != STATUS_DONE)
            return is_on_all && (first.device || trial.has_run)
                       ? fail(status, "the run on %s failed", trial.device->name)
                       : status;
        if (!first.device)
            first = trial;
        else if (!arrays_agree(arena, &first.arrays, first.device->name, &trial.arrays, trial.device->name,
                               "devices", tolerance))
            return STATUS_BAD_INPUT;
        bytes_printf(arena, &agreeing, "%s%s", agreeing.count ? ", " : "", trial.device->name);
    }
    if (is_on_all && first.device)
        fprintf(stderr,
                strchr(agreeing.items, ',') ? "kiln: these devices agree: %s\n" : "kiln: only %s ran\n",
                agreeing.items);
    return first.device ? STATUS_DONE : fail(STATUS_BAD_INPUT, "no device can run this");
}

// The default size runs first, so that its data is shown, and it tells which others the shader allows.
static Status run_with_each_wave_size(Arena *arena, const RunInputs *inputs, const Tolerance *tolerance) {
    Trial first = {inputs, &cpu_device};
    Status status = run_trial(&first);
    vec_each(compilation, &first.compilations)
        print_messages(&(*compilation)->diagnostics);
    if (first.has_run && !show_results(arena, &inputs->request->run, &first))
        return STATUS_BAD_INPUT;
    if (status != STATUS_DONE)
        return status;
    const EntryPoint *entry = vec_last(&first.compilations)->module.interface.entries.items;
    uint32_t usual = default_cpu_wave_size(entry);
    Bytes sizes = {0};
    for (uint32_t size = LEAST_WAVE_SIZE; size <= MOST_WAVE_SIZE; size *= 2) {
        if (!allows_cpu_wave_size(entry, size))
            continue;
        bytes_printf(arena, &sizes, "%s%u", sizes.count ? ", " : "", size);
        if (size == usual)
            continue;
        Trial trial = {inputs, &cpu_device, size};
        if ((status = run_trial(&trial)) != STATUS_DONE) {
            vec_each(compilation, &trial.compilations)
                print_messages(&(*compilation)->diagnostics);
            return fail(status, "the run with waves of %u lanes failed", size);
        }
        if (!arrays_agree(arena, &first.arrays, arena_printf(arena, "size %u", usual), &trial.arrays,
                          arena_printf(arena, "size %u", size), "wave sizes", tolerance))
            return STATUS_BAD_INPUT;
    }
    fprintf(stderr, "kiln: these wave sizes agree: %s\n", sizes.items);
    return STATUS_DONE;
}

int run_command(int argc, char **argv) {
    static Arena arena;
    Request request;
    Status status;
    if (!read_command_line(&arena, IN_RUN, USAGE, argc, argv, &request, &status))
        return status;
    Tolerance tolerance;
    const char *problem = usage_problem(&request, &tolerance);
    if (problem)
        return fail(STATUS_BAD_USAGE, "%s", problem);
    RunInputs inputs = {&request};
    if (!read_inputs(&arena, &inputs))
        return STATUS_BAD_INPUT;
    return (request.run.tries_all_wave_sizes ? run_with_each_wave_size : run_on_devices)(&arena, &inputs,
                                                                                         &tolerance);
}
