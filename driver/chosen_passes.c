#include "driver/chosen_passes.h"

#include "driver/parts.h"

#include <string.h>

typedef Vec(PassStep) Steps;

static Steps offered_steps(Arena *arena, const Target *target) {
    Steps steps = {0};
    if (!target->traits.has_opencl_builtins)
        vec_push(arena, &steps, {LINK_BUILTINS});
    for (const PassStep *step = target->pipeline; step->pass; step++)
        vec_push(arena, &steps, *step);
    return steps;
}

static uint32_t find_step(const Steps *steps, uint32_t first, const char *name) {
    while (first < steps->count && strcmp(steps->items[first].pass->name, name) != 0)
        first++;
    return first;
}

static const char *list_names(Arena *arena, const Steps *steps) {
    Bytes names = {0};
    for (uint32_t i = 0; i < steps->count; i++)
        if (find_step(steps, 0, steps->items[i].pass->name) == i)
            bytes_printf(arena, &names, "%s%s", names.count ? ", " : "", steps->items[i].pass->name);
    return names.items;
}

static bool has_no_output(const Module *module) {
    return !module->output.count;
}

const char *choose_passes(Arena *arena, const Target *target, const char *names, const PassStep **pipeline) {
    Steps offered = offered_steps(arena, target), chosen = {0};
    uint32_t next = 0; // once a chained pass has run, only the steps from this one on can
    for (char *rest = *names ? arena_strdup(arena, names) : NULL; rest;) {
        const char *name = strsep(&rest, ",");
        uint32_t found = find_step(&offered, next, name);
        if (find_step(&offered, 0, name) == offered.count)
            return arena_printf(arena, "the target has no pass '%s'; it has: %s", name,
                                list_names(arena, &offered));
        if (found == offered.count)
            return arena_printf(arena, "the pass '%s' cannot follow '%s'", name,
                                vec_last(&chosen).pass->name);
        const Pass *pass = offered.items[found].pass;
        for (uint32_t skipped = next; (next || pass->is_chained) && skipped < found; skipped++)
            if (offered.items[skipped].pass->is_chained && !offered.items[skipped].applies)
                return arena_printf(arena, "the pass '%s' needs '%s' before it", name,
                                    offered.items[skipped].pass->name);
        next = next || pass->is_chained ? found + 1 : 0;
        vec_push(arena, &chosen, {pass});
    }
    vec_push(arena, &chosen, {SAVE_IR, .applies = has_no_output});
    vec_push(arena, &chosen, {NULL});
    *pipeline = chosen.items;
    return NULL;
}
