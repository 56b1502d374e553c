#include "tools/build/build.h"

#include "driver/option_values.h"
#include "support/files.h"
#include "tools/build/blobs.h"
#include "tools/build/cache.h"
#include "tools/build/coordinator.h"
#include "tools/build/index.h"
#include "tools/build/ninja.h"
#include "tools/common/clock.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char USAGE[] = "kiln build MANIFEST -t TARGET[,TARGET...] -o DIR [-j N] [--cache DIR] [OPTIONS]";

enum { DEFAULT_CACHE_MEGABYTES = 1024 };

static const char *read_targets(Arena *arena, Plan *plan) {
    if (!plan->request.options.target)
        return "no target is given; -t takes dxil, spirv, spirv-cl, amdgpu, cpu or llvm, separated by commas";
    for (char *rest = arena_strdup(arena, plan->request.options.target); rest;) {
        const char *name = strsep(&rest, ",");
        const TargetRow *target = find_target(name);
        if (!target)
            return arena_printf(
                arena, "there is no target '%s'; -t takes dxil, spirv, spirv-cl, amdgpu, cpu or llvm", name);
        vec_each(earlier, &plan->targets)
            if (*earlier == target)
                return arena_printf(arena, "the target '%s' is given twice", name);
        vec_push(arena, &plan->targets, target);
    }
    return NULL;
}

static const char *read_shard(Arena *arena, Plan *plan) {
    char *count = arena_strdup(arena, plan->request.build.shard ? plan->request.build.shard : "1/1");
    const char *number = strsep(&count, "/");
    if (!count || !parse_number(number, &plan->shard) || !parse_number(count, &plan->shard_count) ||
        plan->shard == 0 || plan->shard > plan->shard_count)
        return "--shard takes I/N, with I from 1 to N";
    plan->shard--;
    return NULL;
}

// Keeps the words that each compilation gets. As in ShaderMake, -I there is relative to the manifest.
static void collect_shared_words(Arena *arena, Plan *plan, const StringVec *arguments) {
    const char *folder = plan->request.build.shadermake ? plan->source_folder : plan->base_folder;
    for (size_t at = 0; at < arguments->count;) {
        OptionWords option = match_option(arguments->items + at, arguments->count - at);
        if (option.row && option.row->scopes & IN_LIBRARY &&
            option.row->offset != offsetof(Request, options.target))
            take_compile_option(arena, folder, arguments->items, arguments->count, &at, &plan->shared);
        else
            at += option.count;
    }
}

static const char *settle_plan(Arena *arena, Plan *plan, const StringVec *arguments) {
    const BuildOptions *build = &plan->request.build;
    if (!plan->request.options.output)
        return "no output folder is given; name one with -o";
    if ((build->launcher || build->gathers) && !build->ninja)
        return "--launcher and --gather need --ninja";
    if (build->headers && !build->shadermake)
        return "--headers needs --shadermake";
    plan->base_folder = build->ninja ? getcwd(arena_alloc(arena, PATH_MAX), PATH_MAX) : ".";
    if (!plan->base_folder)
        return arena_printf(arena, "cannot tell the working folder: %s", strerror(errno));
    plan->source_folder =
        path_folder(arena, path_join(arena, plan->base_folder, plan->request.options.input));
    plan->output_folder = path_join(arena, plan->base_folder, plan->request.options.output);
    plan->program = program_digest();
    collect_shared_words(arena, plan, arguments);
    const char *problem = read_targets(arena, plan);
    return problem ? problem : read_shard(arena, plan);
}

static bool write_collections(const Jobs *jobs) {
    bool has_blobs = !jobs->plan->request.build.shadermake || write_blobs_and_headers(jobs);
    return write_index(jobs) && has_blobs;
}

// Ninja has compiled the jobs.
static Status gather(Jobs *jobs) {
    for (uint32_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].outcome == OUTCOME_PENDING)
            jobs->items[i].outcome = OUTCOME_CURRENT;
    return write_collections(jobs) ? STATUS_DONE : STATUS_BAD_INPUT;
}

static Status compile_all(Jobs *jobs, double start) {
    const BuildOptions *build = &jobs->plan->request.build;
    find_current_jobs(jobs);
    Progress progress = progress_start(jobs, start);
    run_jobs(jobs, &progress);
    if (build->cache && progress.total)
        cache_trim(build->cache,
                   (uint64_t)(build->cache_megabytes ? build->cache_megabytes : DEFAULT_CACHE_MEGABYTES)
                       << 20);
    bool is_written = write_collections(jobs);
    Status status = progress_finish(&progress);
    return status == STATUS_DONE && !is_written ? STATUS_BAD_INPUT : status;
}

static Status run_plan(Arena *arena, Jobs *jobs, double start) {
    const Plan *plan = jobs->plan;
    InputFiles inputs = {arena};
    Journal journal;
    Status status;
    jobs->journal = &journal;
    if (!journal_open(&journal, plan->output_folder, &inputs))
        status = fail(STATUS_BAD_INPUT, "cannot write to '%s': %s", plan->output_folder, strerror(errno));
    else
        status = plan->request.build.gathers ? gather(jobs) : compile_all(jobs, start);
    journal_close(&journal);
    return status;
}

int build_command(int argc, char **argv) {
    static Arena arena; // the process ends with it
    double start = monotonic_seconds();
    Plan plan = {0};
    Status status;
    if (!read_command_line(&arena, IN_BUILD, USAGE, argc, argv, &plan.request, &status))
        return status;
    const char *problem = settle_plan(&arena, &plan, &plan.request.words), *path = plan.request.options.input;
    if (problem)
        return fail(STATUS_BAD_USAGE, "%s", problem);
    if (strcmp(path, "-") == 0) // the full program or Ninja may have to read it again
        return fail(STATUS_BAD_USAGE, "the manifest must be a file");
    Bytes text;
    if (!read_input(&arena, path, &text))
        return STATUS_BAD_INPUT;
    Sources sources = {.arena = &arena};
    Diagnostics diagnostics = {.arena = &arena, .sources = &sources};
    plan.manifest =
        read_manifest(&diagnostics, sources_add_text(&sources, path, text.items, text.count), &plan.request);
    Jobs jobs = list_jobs(&diagnostics, &plan);
    print_messages(&diagnostics);
    if (diagnostics.error_count)
        return STATUS_BAD_INPUT;
    if (plan.request.build.ninja && !plan.request.build.gathers)
        return write_ninja(&jobs, &plan.request.words) ? STATUS_DONE : STATUS_BAD_INPUT;
    if (jobs.needs_full_build && !plan.request.build.gathers)
        return hand_over_to_full_build();
    return run_plan(&arena, &jobs, start);
}
