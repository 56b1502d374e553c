#include "tools/build/build.h"

#include "driver/option_values.h"
#include "support/files.h"
#include "support/platform/file_system.h"
#include "support/platform/system.h"
#include "tools/build/blobs.h"
#include "tools/build/cache.h"
#include "tools/build/coordinator.h"
#include "tools/build/farm/fastbuild.h"
#include "tools/build/index.h"
#include "tools/build/kernel_lists.h"
#include "tools/build/ninja.h"
#include "tools/build/pdbs.h"

#include <errno.h>
#include <string.h>

static const char USAGE[] = "kiln build MANIFEST -t TARGET[,TARGET...] -o DIR [-j N] [--cache DIR] [OPTIONS]";

static const char *add_targets(Arena *arena, Plan *plan, const char *list) {
    for (char *rest = arena_strdup(arena, list); rest;) {
        const char *name = strsep(&rest, ",");
        const TargetRow *target = find_target(name);
        if (!target)
            return arena_printf(arena, "there is no target '%s'; -t takes " TARGET_NAMES_IN_PROSE, name);
        bool is_new = true;
        vec_each(earlier, &plan->targets)
            is_new &= *earlier != target;
        if (is_new)
            vec_push(arena, &plan->targets, target);
    }
    return NULL;
}

static const char *read_targets(Arena *arena, Plan *plan, const StringVec *arguments) {
    const char *problem = NULL;
    for (size_t at = 0; at < arguments->count && !problem;) {
        OptionWords option = match_option(arguments->items + at, arguments->count - at);
        if (option.row && option.row->offset == offsetof(Request, options.target))
            problem = add_targets(arena, plan, option.value);
        at += option.count;
    }
    if (!problem && !plan->targets.count)
        return "no target is given; -t takes " TARGET_NAMES_IN_PROSE ", separated by commas";
    return problem;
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

static const char *check_combination(const Request *request) {
    const BuildOptions *build = &request->build;
    const char *extension = build->extension ? build->extension : "";
    if (!request->options.output)
        return "no output folder is given; name one with -o";
    if (!!build->ninja + !!build->fastbuild + !!build->distcc_hosts > 1)
        return "only one of --ninja, --fastbuild and --distcc can be given";
    if (build->launcher && !build->ninja)
        return "--launcher needs --ninja";
    if ((build->gathers && !build->ninja && !build->fastbuild) || (build->packs && !build->fastbuild))
        return "--pack and --gather are steps of the graphs that --fastbuild and --ninja write";
    if (build->headers && !build->shadermake)
        return "--headers needs --shadermake";
    if ((build->writes_reflection && strcmp(extension, ".json") == 0) ||
        (build->writes_reflection_headers &&
         (strcmp(extension, ".h") == 0 || (build->headers && build->extension && !*extension))))
        return "with this --outputExt, the reflection would replace another output";
    return NULL;
}

static const char *settle_plan(Arena *arena, Plan *plan, const StringVec *arguments) {
    const BuildOptions *build = &plan->request.build;
    const char *problem = check_combination(&plan->request);
    if (problem)
        return problem;
    if ((build->ninja || build->fastbuild) && !(plan->working_folder = working_folder(arena)))
        return arena_printf(arena, "cannot tell the working folder: %s", strerror(errno));
    plan->base_folder = build->ninja ? plan->working_folder : ".";
    plan->source_folder =
        path_folder(arena, path_join(arena, plan->base_folder, plan->request.options.input));
    plan->output_folder = path_join(arena, plan->base_folder, plan->request.options.output);
    collect_shared_words(arena, plan, arguments);
    problem = read_targets(arena, plan, arguments);
    return problem ? problem : read_shard(arena, plan);
}

static bool write_collections(const Jobs *jobs) {
    bool has_blobs = !jobs->plan->request.build.shadermake || write_blobs_and_headers(jobs);
    return write_index(jobs) && has_blobs;
}

// Ninja has compiled the jobs.
static Status gather_from_ninja(Jobs *jobs) {
    for (uint32_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].outcome == OUTCOME_PENDING) {
            jobs->items[i].outcome = OUTCOME_CURRENT;
            note_pdb_of_output(jobs, i);
        }
    return write_collections(jobs) ? STATUS_DONE : STATUS_BAD_INPUT;
}

// Looking in the cache takes a preprocessor's time on this machine, so without one a job leaves unread.
static Queue first_queue(const BuildOptions *build) {
    return !build->distcc_hosts && !build->packs ? QUEUE_LOCAL : build->cache ? QUEUE_LOOK_UP : QUEUE_FARM;
}

static Status compile_all(Diagnostics *diagnostics, Jobs *jobs, double start) {
    const BuildOptions *build = &jobs->plan->request.build;
    find_current_jobs(jobs);
    check_overwrites(diagnostics, jobs);
    print_messages(diagnostics);
    if (diagnostics->error_count)
        return STATUS_BAD_INPUT;
    Progress progress = progress_start(jobs, start);
    jobs->first_queue = first_queue(build);
    Ledger ledger = ledger_open(diagnostics->arena, jobs, &progress);
    Distcc distcc = {0};
    const char *problem = build->distcc_hosts ? distcc_open(&distcc, &ledger) : NULL;
    if (problem)
        return fail(STATUS_BAD_USAGE, "%s", problem);
    if (build->gathers)
        gather_from_fastbuild(&ledger);
    run_jobs(&ledger, build->distcc_hosts ? &distcc : NULL);
    if (build->packs)
        return pack_for_fastbuild(&ledger) ? STATUS_DONE : STATUS_BAD_INPUT;
    if (queue_lost_pdbs(jobs)) {
        progress.total += jobs->queued[QUEUE_LOCAL];
        run_jobs(&ledger, NULL);
    }
    if (build->cache && progress.total)
        cache_trim(build->cache, (uint64_t)build->cache_megabytes << 20);
    bool is_written = write_collections(jobs);
    Status status = progress_finish(&progress);
    if (build->distcc_hosts)
        distcc_close(&distcc);
    return status == STATUS_DONE && !is_written ? STATUS_BAD_INPUT : status;
}

static Status run_plan(Diagnostics *diagnostics, Jobs *jobs, double start) {
    const Plan *plan = jobs->plan;
    Inputs inputs = {diagnostics->arena};
    Journal journal;
    Status status;
    jobs->journal = &journal;
    if (!journal_open(&journal, plan->output_folder, &inputs))
        status = fail(STATUS_BAD_INPUT, "cannot write to '%s': %s", plan->output_folder, strerror(errno));
    else
        status = plan->request.build.ninja ? gather_from_ninja(jobs) : compile_all(diagnostics, jobs, start);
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
    if (strcmp(path, "-") == 0) // a graph's steps read it again
        return fail(STATUS_BAD_USAGE, "the manifest must be a file");
    Bytes text;
    if (!read_input(&arena, path, &text))
        return STATUS_BAD_INPUT;
    Sources sources = {.arena = &arena};
    Diagnostics diagnostics = {.arena = &arena, .sources = &sources};
    plan.manifest =
        read_manifest(&diagnostics, sources_add_text(&sources, path, text.items, text.count), &plan.request);
    if (!diagnostics.error_count && lists_kernels(&plan)) {
        if (!has_parts_for(&(Options){.input = path, .target = "llvm", .language = "cl"}))
            return hand_over_to_full_build();
        expand_kernel_lists(&diagnostics, &plan);
    }
    Jobs jobs = list_jobs(&diagnostics, &plan);
    const BuildOptions *build = &plan.request.build;
    bool writes_graph = (build->ninja || build->fastbuild) && !build->gathers && !build->packs;
    if (writes_graph && !diagnostics.error_count)
        check_overwrites(&diagnostics, &jobs);
    print_messages(&diagnostics);
    if (diagnostics.error_count)
        return STATUS_BAD_INPUT;
    if (writes_graph)
        return (build->ninja ? write_ninja(&jobs, &plan.request.words) : write_fastbuild(&plan))
                   ? STATUS_DONE
                   : STATUS_BAD_INPUT;
    return run_plan(&diagnostics, &jobs, start);
}
