// Finds two accesses to one place that nothing puts in order, whichever of them happened to run first.
#include "tools/run/check/state.h"

#include "ir/ops.h"

#include <string.h>

// A record is a time, below it the work-item's phase, and below that a site.
enum { SITE_BITS = 24, LAST_PHASE = 15, TIME_SHIFT = SITE_BITS + 4, WORD_SHIFT = 2 };

// Two accesses of one kind, by different work-items if there were such. One of them then races with any
// other.
typedef struct Records {
    uint64_t first, second;
} Records;

// It has records for each word, until an access takes only part of one.
typedef struct History {
    const char *start;
    unsigned shift;
    Records *records[ACCESS_KINDS];
} History;

// What the work-items that updated a word atomically had fenced or seen before.
typedef struct Publication {
    Time group;
    Horizon horizon;
} Publication;

static const unsigned CONFLICTS[ACCESS_KINDS] = {
    [ACCESS_READ] = 1 << ACCESS_WRITE | 1 << ACCESS_UPDATE,
    [ACCESS_WRITE] = (1 << ACCESS_KINDS) - 1,
    [ACCESS_UPDATE] = 1 << ACCESS_READ | 1 << ACCESS_WRITE,
    [ACCESS_ATOMIC_READ] = 1 << ACCESS_WRITE,
};

static const char *const VERBS[ACCESS_KINDS] = {"reads", "writes", "atomically updates", "atomically reads"};

static void raise_to(Time *time, Time least) {
    *time = least > *time ? least : *time;
}

// The last phase stands for all later ones, which can hide a race but never make one up.
static bool is_before_wave_barrier(const Checker *checker, uint64_t record, Memory memory) {
    unsigned phase = checker->items[checker->item].phases[memory];
    if (phase <= (record >> SITE_BITS & LAST_PHASE) && phase != LAST_PHASE)
        return false;
    uint64_t item = ((record >> TIME_SHIFT) - checker->group_start) % checker->item_count;
    return item / checker->wave_size == checker->item / checker->wave_size;
}

static bool comes_first(const Checker *checker, uint64_t record, Memory memory) {
    Time time = record >> TIME_SHIFT;
    const Horizon *seen = &checker->items[checker->item].seen;
    if (time < checker->group_start)
        return memory == MEMORY_OF_GROUP || time <= seen->earlier_groups;
    return time < checker->settled[memory] || time == checker->now || time <= seen->own_group[memory] ||
           (time < checker->stretch_start &&
            (time - checker->group_start) % checker->item_count == checker->item) ||
           is_before_wave_barrier(checker, record, memory);
}

static uint64_t group_at(const Checker *checker, Time time) {
    uint32_t low = 0, high = checker->group_starts.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(checker->group_starts.items[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static void report_race(Checker *checker, const Touch *touch, uint64_t record) {
    const Site *other = &checker->plan->sites.items[record & ((1 << SITE_BITS) - 1)];
    Finding *finding = count_finding(checker, PROBLEM_RACE, touch->object, touch->site, other);
    if (!finding)
        return;
    Time time = record >> TIME_SHIFT;
    bool is_group_memory = checked_object(checker, touch->object)->kind == OBJECT_GROUP;
    const char *why = time < checker->group_start      ? "in another group"
                      : time >= checker->stretch_start ? "with no barrier in between"
                      : is_group_memory ? "and no barrier in between covers group-shared memory"
                                        : "and no barrier in between covers global memory";
    finding->message =
        arena_printf(checker->arena, "data race: %s %s %s", own_work_item_text(checker, checker->item),
                     VERBS[touch->site->access], touch_text(checker, touch));
    finding->note =
        arena_printf(checker->arena, "%s %s it here, %s",
                     work_item_text(checker, group_at(checker, time), (time - 1) % checker->item_count),
                     VERBS[other->access], why);
}

void judge_overwrite(Checker *checker) {
    const Touch *touch = &checker->overwriting;
    if (memcmp(touch->start + touch->offset, checker->overwritten.items, touch->size) != 0)
        report_race(checker, touch, checker->overwritten_record);
    checker->overwriting.site = NULL;
}

static void note_conflict(Checker *checker, const Touch *touch, AccessKind earlier, uint64_t record) {
    if (earlier != ACCESS_WRITE || touch->site->access != ACCESS_WRITE) {
        report_race(checker, touch, record);
    } else if (!checker->overwriting.site) {
        checker->overwriting = *touch;
        checker->overwritten_record = record;
        checker->overwritten.count = 0;
        bytes_append(checker->arena, &checker->overwritten, touch->start + touch->offset, touch->size);
    }
}

static Records *new_records(Checker *checker, const Touch *touch, unsigned shift) {
    return arena_array(checker->arena, Records, (touch->object_size >> shift) + 1);
}

static History *history_for(Checker *checker, const Touch *touch) {
    History **history = &checker->last_histories[touch->object];
    if (!*history || (*history)->start != touch->start)
        *history = map_get(&checker->histories, touch->start);
    if (!*history) {
        *history = arena_copy(checker->arena, &(History){touch->start, WORD_SHIFT}, sizeof(History));
        map_put(checker->arena, &checker->histories, touch->start, *history);
    }
    Records **records = (*history)->records;
    if ((touch->offset | touch->size) & ((1U << (*history)->shift) - 1)) {
        for (int kind = 0; kind < ACCESS_KINDS; kind++) {
            const Records *words = records[kind];
            records[kind] = words ? new_records(checker, touch, 0) : NULL;
            for (uint64_t byte = 0; words && byte < touch->object_size; byte++)
                records[kind][byte] = words[byte >> WORD_SHIFT];
        }
        (*history)->shift = 0;
    }
    if (!records[touch->site->access])
        records[touch->site->access] = new_records(checker, touch, (*history)->shift);
    return *history;
}

static void join_horizon(Horizon *horizon, const Horizon *other) {
    raise_to(&horizon->earlier_groups, other->earlier_groups);
    for (int memory = 0; memory < MEMORY_COUNT; memory++)
        raise_to(&horizon->own_group[memory], other->own_group[memory]);
}

// A fence and then an atomic operation hand on what came before, to whoever looks at that word later. One
// time stands for all earlier ones, so this can hide a race, but never make one up.
static void synchronize(Checker *checker, const Touch *touch, Memory memory) {
    WorkItem *item = &checker->items[checker->item];
    Horizon offered = item->seen;
    for (int each = 0; each < MEMORY_COUNT; each++)
        raise_to(&offered.own_group[each], item->fenced[each]);
    if (memory == MEMORY_OF_DEVICE && checker->settled[memory] > checker->group_start)
        raise_to(&offered.own_group[memory], checker->settled[memory] - 1);
    Publication *publication = map_get(&checker->publications, touch->start + touch->offset);
    if (!publication && memcmp(&offered, &(Horizon){0}, sizeof offered) == 0)
        return;
    if (!publication) {
        publication = arena_new(checker->arena, Publication);
        map_put(checker->arena, &checker->publications, touch->start + touch->offset, publication);
    }
    Horizon *published = &publication->horizon;
    if (publication->group != checker->group_start) {
        raise_to(&published->earlier_groups, published->own_group[MEMORY_OF_DEVICE]);
        *publication =
            (Publication){checker->group_start,
                          {.earlier_groups = memory == MEMORY_OF_DEVICE ? published->earlier_groups : 0}};
    }
    if (touch->site->is_observed)
        join_horizon(&item->seen, published);
    if (touch->site->access == ACCESS_UPDATE)
        join_horizon(published, &offered);
}

void check_for_race(Checker *checker, const Touch *touch, Memory memory) {
    AccessKind access = touch->site->access;
    if (access >= ACCESS_UPDATE)
        synchronize(checker, touch, memory);
    const History *history = history_for(checker, touch);
    uint64_t first = touch->offset >> history->shift, end = (touch->offset + touch->size) >> history->shift,
             record = checker->now << TIME_SHIFT |
                      (uint64_t)checker->items[checker->item].phases[memory] << SITE_BITS |
                      (uint64_t)(touch->site - checker->plan->sites.items);
    for (AccessKind kind = 0; kind < ACCESS_KINDS; kind++) {
        const Records *records = CONFLICTS[access] >> kind & 1 ? history->records[kind] : NULL;
        for (uint64_t at = first; records && at < end; at++) {
            if (!comes_first(checker, records[at].second, memory))
                note_conflict(checker, touch, kind, records[at].second);
            if (!comes_first(checker, records[at].first, memory))
                note_conflict(checker, touch, kind, records[at].first);
        }
    }
    for (Records *own = history->records[access] + first; own < history->records[access] + end; own++)
        *(comes_first(checker, own->first, memory) ? &own->first : &own->second) = record;
}

// Barriers

static bool covers(const Site *barrier, Memory memory) {
    return barrier->flags &
           (memory == MEMORY_OF_GROUP ? BARRIER_GROUP_MEMORY
                                      : BARRIER_DEVICE_MEMORY | BARRIER_DEVICE_MEMORY_IN_GROUP);
}

static void compare_rounds(Checker *checker, const Site *barrier) {
    uint32_t running = checker->item;
    for (checker->item = 1; checker->item < checker->item_count; checker->item++) {
        Finding *finding = checker->items[checker->item].rounds == checker->items->rounds
                               ? NULL
                               : count_finding(checker, PROBLEM_BARRIER, UNKNOWN_OBJECT, barrier, barrier);
        if (finding)
            finding->message =
                arena_printf(checker->arena, "%s reaches this barrier in another round of a loop than %s",
                             own_work_item_text(checker, checker->item), own_work_item_text(checker, 0));
    }
    checker->item = running;
}

// What any work-item has fenced or seen, all have seen after the barrier.
static void release_group(Checker *checker, const Site *barrier) {
    Horizon seen = {0};
    for (const WorkItem *item = checker->items; item < checker->items + checker->item_count; item++) {
        if (item->waits_at != barrier)
            return;
        join_horizon(&seen, &item->seen);
        for (int memory = 0; memory < MEMORY_COUNT; memory++)
            raise_to(&seen.own_group[memory], item->fenced[memory]);
    }
    compare_rounds(checker, barrier);
    checker->stretch_start += checker->item_count;
    for (int memory = 0; memory < MEMORY_COUNT; memory++)
        raise_to(&checker->settled[memory],
                 covers(barrier, memory) ? checker->stretch_start : seen.own_group[memory] + 1);
    for (uint32_t i = 0; i < checker->item_count; i++) {
        WorkItem next = {.seen.earlier_groups = seen.earlier_groups};
        for (int memory = 0; memory < MEMORY_COUNT; memory++)
            next.phases[memory] = covers(barrier, memory) ? 0 : checker->items[i].phases[memory];
        checker->items[i] = next;
    }
    checker->waiting_count = 0;
}

void pass_barrier(Checker *checker, const Site *site, uint64_t rounds) {
    WorkItem *item = &checker->items[checker->item];
    for (int memory = 0; memory < MEMORY_COUNT; memory++)
        if (covers(site, memory))
            item->fenced[memory] = checker->now;
    if (!(site->flags & BARRIER_SYNC))
        return;
    item->waits_at = site;
    item->rounds = rounds;
    if (++checker->waiting_count == checker->item_count)
        release_group(checker, site);
}

void pass_wave_barrier(Checker *checker, const Site *site, uint32_t wave_size) {
    uint8_t *phases = checker->items[checker->item].phases;
    checker->wave_size = wave_size;
    for (int memory = 0; memory < MEMORY_COUNT; memory++)
        phases[memory] += covers(site, memory) && phases[memory] < LAST_PHASE;
}

void report_missed_barrier(Checker *checker) {
    const Site *barrier = NULL;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < checker->item_count; i++) {
        barrier = barrier ? barrier : checker->items[i].waits_at;
        reached += barrier && checker->items[i].waits_at == barrier;
    }
    for (checker->item = 0; barrier && checker->item < checker->item_count; checker->item++) {
        const Site *other = checker->items[checker->item].waits_at;
        Finding *finding =
            other == barrier ? NULL : count_finding(checker, PROBLEM_BARRIER, UNKNOWN_OBJECT, barrier, other);
        if (!finding)
            continue;
        const char *item = own_work_item_text(checker, checker->item);
        finding->message = arena_printf(checker->arena,
                                        "only %u of the group's %u work-items reach this barrier, and not %s",
                                        reached, checker->item_count, item);
        finding->note = other ? arena_printf(checker->arena, "%s waits here", item) : NULL;
    }
}
