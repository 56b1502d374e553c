// The functions that checked code calls, and the course of a launch.
#include "tools/run/check/state.h"

#include <string.h>

static Checker checker; // the code passes no pointer to it

static const Site *site_at(uint64_t index) {
    return &checker.plan->sites.items[index];
}

static void finish_write(void) {
    if (checker.overwriting.site)
        judge_overwrite(&checker);
}

static void on_turn(uint64_t item) {
    finish_write();
    checker.item = (uint32_t)item;
    checker.now = checker.stretch_start + item;
    checker.own_addresses = checker.addresses + item * checker.plan->objects.count;
}

// The first work-item of a group has the first turn.
static void on_declare(uint64_t index, uint64_t address) {
    const CheckedObject *object = checked_object(&checker, (uint32_t)index);
    checker.own_addresses[index] = (char *)(uintptr_t)address;
    if (object->kind == OBJECT_PRIVATE || (object->kind == OBJECT_GROUP && checker.item == 0))
        mark_unwritten(&checker, checker.own_addresses[index], object->size);
}

// As in Direct3D, a read there gives zeros and a write is lost.
static uint64_t lead_nowhere(const Touch *touch, uint32_t *origins) {
    checker.nowhere.count = 0;
    bytes_append_zeros(checker.arena, &checker.nowhere, touch->size + sizeof(uint64_t));
    if (origins)
        memset(origins, 0, touch->site->scalars.count * sizeof *origins);
    checker.last_read.start = NULL;
    return align_up((uintptr_t)checker.nowhere.items, sizeof(uint64_t));
}

static uint64_t on_access(uint64_t site, uint64_t address, uint64_t base, uint64_t size, uint64_t origins) {
    Touch touch = {site_at(site), site_at(site)->object, .size = size};
    finish_write();
    if (!find_in_memory(&checker, &touch, address, base))
        return lead_nowhere(&touch, (uint32_t *)(uintptr_t)origins);
    ObjectKind kind = checked_object(&checker, touch.object)->kind;
    if (kind == OBJECT_GROUP || kind == OBJECT_GLOBAL)
        check_for_race(&checker, &touch, kind == OBJECT_GROUP ? MEMORY_OF_GROUP : MEMORY_OF_DEVICE);
    move_origins(&checker, &touch, (uint32_t *)(uintptr_t)origins);
    return address;
}

static void on_resource(uint64_t site, uint64_t element, uint64_t x, uint64_t y, uint64_t z, uint64_t level) {
    Touch touch = {site_at(site), site_at(site)->object, .element = (uint32_t)element};
    finish_write();
    uint32_t resource = checked_object(&checker, touch.object)->resource;
    if (find_in_resource(&checker, &touch,
                         (uint32_t[]){(uint32_t)x, (uint32_t)y, (uint32_t)z, (uint32_t)level}) &&
        checker.launch->module->interface.resources.items[resource].is_writable)
        check_for_race(&checker, &touch, MEMORY_OF_DEVICE);
}

static void on_index(uint64_t site, uint64_t index, uint64_t length) {
    if (index >= length)
        report_inner_index(&checker, site_at(site), (int64_t)index, length);
}

static void on_uniform(uint64_t site, uint64_t index, uint64_t first_lanes) {
    check_resource_index(&checker, site_at(site), (uint32_t)index, (uint32_t)first_lanes);
}

static void on_use(uint64_t site, uint64_t origin) {
    if (origin)
        report_unwritten(&checker, site_at(site), (uint32_t)origin, site_at(site)->text);
}

static void on_barrier(uint64_t site, uint64_t rounds) {
    finish_write();
    pass_barrier(&checker, site_at(site), rounds);
}

static void on_wave_barrier(uint64_t site, uint64_t wave_size) {
    finish_write();
    pass_wave_barrier(&checker, site_at(site), (uint32_t)wave_size);
}

static void on_nan(uint64_t site, uint64_t is_made) {
    Finding *finding =
        is_made ? count_finding(&checker, PROBLEM_NAN, UNKNOWN_OBJECT, site_at(site), NULL) : NULL;
    if (finding)
        finding->message = arena_printf(checker.arena, "%s makes a NaN of operands that are numbers, in %s",
                                        site_at(site)->text, own_work_item_text(&checker, checker.item));
}

static void on_count(uint64_t counter) {
    checker.counters[counter]++;
}

#define X(enumerator, name) {HOOK_PREFIX #name, (AnyFunction *)on_##name},
const HookSymbol CHECKER_HOOKS[] = {EACH_HOOK(X){0}};
#undef X

// A resource's object gets the argument that carries it, and an argument's its size.
static void bind_objects(const Launch *launch, Block **blocks) {
    vec_each(object, &launch->module->check_plan->objects) {
        if (object->argument != UNSET)
            object->size = blocks[object->argument]->size;
        for (uint32_t i = 0; object->resource != UNSET && i < launch->entry->arguments.count; i++)
            if (launch->entry->arguments.items[i].resource == object->resource &&
                launch->entry->arguments.items[i].launch_value == LAUNCH_NONE)
                object->argument = i;
    }
}

void start_checking(Launch *launch, Block **blocks, char *scratch, uint64_t scratch_bytes) {
    Arena *arena = launch->module->arena;
    const CheckPlan *plan = launch->module->check_plan;
    const uint32_t *size = launch->group_size;
    bind_objects(launch, blocks);
    checker = (Checker){launch,
                        arena,
                        plan,
                        blocks,
                        arena_array(arena, uint64_t, plan->counter_count),
                        size[0] * size[1] * size[2]};
    checker.items = arena_array(arena, WorkItem, checker.item_count);
    checker.addresses = arena_array(arena, char *, (size_t)checker.item_count * plan->objects.count);
    checker.last_histories = arena_array(arena, struct History *, plan->objects.count);
    checker.scratch = scratch;
    checker.origins = arena_array(arena, uint32_t, launch->module->options->checks ? scratch_bytes : 0);
}

void check_group(KilnCpuKernel *kernel, const void *arguments, const KilnCpuGroup *group,
                 KilnCpuFault *fault) {
    checker.stretch_start += checker.stretch_start ? checker.item_count : 1;
    checker.group_start = checker.settled[MEMORY_OF_GROUP] = checker.settled[MEMORY_OF_DEVICE] =
        checker.stretch_start;
    vec_push(checker.arena, &checker.group_starts, checker.group_start);
    memset(checker.items, 0, checker.item_count * sizeof *checker.items);
    checker.waiting_count = checker.unwritten_reads.count = 0;
    kernel(arguments, group, checker.scratch, fault);
    finish_write();
    if (checker.waiting_count) {
        report_missed_barrier(&checker);
        fault->status = KILN_CPU_DONE;
    }
}

void finish_checking(void) {
    report_findings(&checker);
    checker.launch->coverage = format_coverage(&checker);
}
