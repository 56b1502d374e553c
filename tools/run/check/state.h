// What the parts of the checker share.
#pragma once

#include "targets/cpu/check/plan.h"
#include "tools/run/check/checker.h"

typedef enum Memory { MEMORY_OF_GROUP, MEMORY_OF_DEVICE, MEMORY_COUNT } Memory;

// Each work-item has a time of its own for each stretch between barriers. Times grow from 1.
typedef uint64_t Time;

// Accesses up to these times are known to come first.
typedef struct Horizon {
    Time own_group[MEMORY_COUNT], earlier_groups;
} Horizon;

typedef struct WorkItem {
    Horizon seen;                 // through atomic operations
    Time fenced[MEMORY_COUNT];    // its last fence
    const Site *waits_at;         // a barrier, or NULL
    uint64_t rounds;              // a hash of those of the loops around it
    uint8_t phases[MEMORY_COUNT]; // the sub-group barriers since the group's last
} WorkItem;

// One access, to an object that holds it.
typedef struct Touch {
    const Site *site;
    uint32_t object;
    char *start; // of the object, or of the one resource of its array
    uint64_t object_size, offset, size;
    uint32_t element;  // in an array of resources
    uint32_t texel[3]; // of a texture
} Touch;

typedef enum Problem {
    PROBLEM_BOUNDS,
    PROBLEM_ALIGNMENT,
    PROBLEM_RACE,
    PROBLEM_UNWRITTEN,
    PROBLEM_BARRIER,
    PROBLEM_NONUNIFORM,
    PROBLEM_NAN,
} Problem;

// All findings of one problem, with one object, on the same lines.
typedef struct Finding {
    Problem problem;
    uint32_t object, line;
    Location location, note_location;
    const char *message, *note;
    uint64_t work_items;
    Time group;       // the start of the group that `is_counted` is about
    bool *is_counted; // by work-item
} Finding;

typedef struct UnwrittenRead {
    Touch touch;
    uint32_t item;
} UnwrittenRead;

typedef struct Checker {
    Launch *launch;
    Arena *arena;
    const CheckPlan *plan;
    Block **blocks;
    uint64_t *counters;

    uint32_t item_count, item, waiting_count;
    uint32_t wave_size; // once a sub-group has passed a barrier
    WorkItem *items;
    char **addresses, **own_addresses; // of each object, for each work-item and for this one
    Vec(Time) group_starts;
    Time group_start, stretch_start, now;
    Time settled[MEMORY_COUNT]; // what the group did before this time, all of it has seen

    char *scratch;
    uint32_t *origins; // for each byte of it
    Vec(UnwrittenRead) unwritten_reads;
    Touch last_read; // which a copy writes next; without a `start` if it was out of bounds
    Bytes nowhere;   // for accesses out of bounds

    struct History **last_histories; // by object
    Map histories, publications;     // by address
    // Two work-items may write the same value. Whether they did shows only after the second write.
    Touch overwriting;
    uint64_t overwritten_record;
    Bytes overwritten;

    Vec(Finding *) findings;
    KeyMap findings_by_key;
    KeyMap racing_lines; // by object and line
} Checker;

static inline const CheckedObject *checked_object(const Checker *checker, uint32_t index) {
    return &checker->plan->objects.items[index];
}

// findings.c

// Counts the current work-item. Returns the finding only if it is new, for the caller to give it a message.
Finding *count_finding(Checker *checker, Problem problem, uint32_t object, const Site *site,
                       const Site *other);
const char *work_item_text(const Checker *checker, uint64_t group_number, uint32_t item);
const char *own_work_item_text(const Checker *checker, uint32_t item); // of the group that runs
const char *object_text(const Checker *checker, uint32_t object);
const char *touch_text(const Checker *checker, const Touch *touch); // as 'tile[2][5]'
void report_findings(Checker *checker);

// bounds.c. Each reports an access that is outside, and then returns false.
bool find_in_memory(Checker *checker, Touch *touch, uint64_t address, uint64_t base);
bool find_in_resource(Checker *checker, Touch *touch, const uint32_t place[4]);
void report_inner_index(Checker *checker, const Site *site, int64_t index, uint64_t length);
void check_resource_index(Checker *checker, const Site *site, uint32_t index, uint32_t first_lanes);

// races.c
void check_for_race(Checker *checker, const Touch *touch, Memory memory);
void judge_overwrite(Checker *checker); // before the next access
void pass_barrier(Checker *checker, const Site *site, uint64_t rounds);
void pass_wave_barrier(Checker *checker, const Site *site, uint32_t wave_size);
void report_missed_barrier(Checker *checker);

// unwritten.c
void mark_unwritten(Checker *checker, const char *start, uint64_t size);
void move_origins(Checker *checker, const Touch *touch, uint32_t *origins);
void report_unwritten(Checker *checker, const Site *use, uint32_t origin, const char *effect);

// coverage.c
Bytes format_coverage(const Checker *checker);
