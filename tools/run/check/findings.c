// Gathers what the checker finds, so that each thing is said once.
#include "tools/run/check/state.h"

#include <inttypes.h>
#include <string.h>

static void mark_racing(Checker *checker, uint32_t object, const Site *site) {
    keymap_put_number(checker->arena, &checker->racing_lines, (uint32_t[]){object, site->line},
                      2 * sizeof(uint32_t), true);
}

Finding *count_finding(Checker *checker, Problem problem, uint32_t object, const Site *site,
                       const Site *other) {
    uint32_t other_line = other ? other->line : site->line;
    const uint32_t key[] = {problem, object, site->line < other_line ? site->line : other_line,
                            site->line < other_line ? other_line : site->line};
    Finding *finding = keymap_get(&checker->findings_by_key, key, sizeof key);
    if (!finding) {
        finding = arena_new(checker->arena, Finding);
        *finding = (Finding){problem,
                             object,
                             site->line,
                             site->location,
                             other ? other->location : site->location,
                             .is_counted = arena_array(checker->arena, bool, checker->item_count)};
        keymap_put(checker->arena, &checker->findings_by_key, key, sizeof key, finding);
        vec_push(checker->arena, &checker->findings, finding);
        if (other && problem == PROBLEM_RACE) {
            mark_racing(checker, object, site);
            mark_racing(checker, object, other);
        }
    }
    if (finding->group != checker->group_start)
        memset(finding->is_counted, false, checker->item_count);
    finding->group = checker->group_start;
    finding->work_items += !finding->is_counted[checker->item];
    finding->is_counted[checker->item] = true;
    return finding->message ? NULL : finding;
}

const char *work_item_text(const Checker *checker, uint64_t group_number, uint32_t item) {
    const uint32_t *size = checker->launch->group_size, *count = checker->launch->group_count;
    uint32_t id[3];
    for (int axis = 0; axis < 3; axis++) {
        id[axis] = (uint32_t)(group_number % count[axis]) * size[axis] + item % size[axis];
        group_number /= count[axis];
        item /= size[axis];
    }
    return arena_printf(checker->arena, "work-item (%u, %u, %u)", id[0], id[1], id[2]);
}

const char *own_work_item_text(const Checker *checker, uint32_t item) {
    return work_item_text(checker, checker->group_starts.count - 1, item);
}

const char *object_text(const Checker *checker, uint32_t object) {
    const char *name = checked_object(checker, object)->name;
    return name && *name ? arena_printf(checker->arena, "'%s'", name) : "a variable";
}

static const char *resource_touch_text(const Checker *checker, const Touch *touch, const Resource *resource) {
    Bytes text = {0};
    bytes_printf(checker->arena, &text, "'%s", resource->name);
    if (resource->array_length)
        bytes_printf(checker->arena, &text, "[%u]", touch->element);
    if (resource->kind == RESOURCE_RAW_BUFFER)
        return arena_printf(checker->arena, "%s' at byte %" PRIu64, text.items, touch->offset);
    uint32_t axes =
        resource->kind == RESOURCE_TEXTURE ? texture_dimensions(resource->shape) + resource->is_arrayed : 1;
    for (uint32_t axis = 0; axis < axes && axis < COUNT_OF(touch->texel); axis++)
        bytes_printf(checker->arena, &text, "%s%u", axis ? ", " : "[", touch->texel[axis]);
    return arena_printf(checker->arena, "%s]'", text.items);
}

const char *touch_text(const Checker *checker, const Touch *touch) {
    const CheckedObject *object = checked_object(checker, touch->object);
    if (object->kind == OBJECT_RESOURCE)
        return resource_touch_text(checker, touch,
                                   &checker->launch->module->interface.resources.items[object->resource]);
    if (!object->name)
        return object_text(checker, touch->object);
    Bytes text = {0};
    uint64_t offset = touch->offset;
    bytes_printf(checker->arena, &text, "'%s", object->name);
    vec_each(stride, &object->strides) {
        bytes_printf(checker->arena, &text, "[%" PRIu64 "]", offset / *stride);
        offset %= *stride;
    }
    return arena_printf(checker->arena, "%s'", text.items);
}

// A read that comes before the write it races with finds nothing written, which is no second mistake.
static bool follows_from_race(const Checker *checker, const Finding *finding) {
    return finding->problem == PROBLEM_UNWRITTEN &&
           keymap_get_number(&checker->racing_lines, (uint32_t[]){finding->object, finding->line},
                             2 * sizeof(uint32_t));
}

void report_findings(Checker *checker) {
    Diagnostics *diagnostics = checker->launch->module->diagnostics;
    vec_each(entry, &checker->findings) {
        const Finding *finding = *entry;
        if (follows_from_race(checker, finding))
            continue;
        report_error(diagnostics, finding->location, "%s%s", finding->message,
                     finding->work_items > 1
                         ? arena_printf(checker->arena, " [%" PRIu64 " work-items]", finding->work_items)
                         : "");
        if (finding->note)
            report_note(diagnostics, finding->note_location, "%s", finding->note);
    }
}
