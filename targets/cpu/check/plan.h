// What code compiled for `kiln run --check` or `--coverage` tells the checker, and the tables that it refers
// to.
#pragma once

#include "ir/interface.h"

// clang-format off
// The checker's functions. Each parameter is a uint64_t, and only `access` has a result.
#define EACH_HOOK(X) \
    X(TURN, turn)         /* item: the index in its group of the work-item that runs from now on */ \
    X(DECLARE, declare)   /* object, address */ \
    X(ACCESS, access)     /* site, address, an address in its object, size, origins; gives the address to use */ \
    X(RESOURCE, resource) /* site, index among its array; then index and offset, or x, y, z and level */ \
    X(INDEX, index)       /* site, index, length */ \
    X(UNIFORM, uniform)   /* site, index, that of the wave's first lane */ \
    X(USE, use)           /* site, origin */ \
    X(BARRIER, barrier)   /* site, a hash of the rounds of the loops around it */ \
    X(WAVE_BARRIER, wave_barrier) /* site, lanes in a wave */ \
    X(NAN, nan)           /* site, whether it made one */ \
    X(COUNT, count)       /* counter */
// clang-format on

#define X(enumerator, name) HOOK_##enumerator,
typedef enum Hook { EACH_HOOK(X) } Hook;
#undef X

#define HOOK_PREFIX "checker."

typedef enum ObjectKind {
    OBJECT_VALUE, // a variable that needs no memory
    OBJECT_PRIVATE,
    OBJECT_GROUP,
    OBJECT_GLOBAL,
    OBJECT_UNWATCHED, // it starts written and cannot race: a constant, or an argument that is passed by value
    OBJECT_RESOURCE,
} ObjectKind;

// Each scalar in a value has an origin, which says what unwritten memory it came from. 0 is none, and an
// object's index plus 1 is that variable. The checker numbers the others.
typedef struct CheckedObject {
    const char *name;
    Location location;
    ObjectKind kind;
    uint32_t argument, resource; // or UNSET
    uint64_t size;               // the launch gives that of an argument
    Vec(uint64_t) strides;       // of an array, the outermost first
    Bytes is_padding;            // for each byte of the innermost element; empty if that is not known
} CheckedObject;

// It has no name, and stands for whatever is not known.
enum { UNKNOWN_OBJECT = 0 };

typedef enum AccessKind {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_UPDATE,
    ACCESS_ATOMIC_READ,
    ACCESS_KINDS
} AccessKind;

typedef struct ScalarBytes {
    uint32_t offset, size;
} ScalarBytes;

typedef Vec(ScalarBytes) ScalarLayout;

// An instruction that is checked.
typedef struct Site {
    Location location;
    uint32_t line; // among the plan's
    uint32_t object;
    AccessKind access;
    uint32_t size, alignment;
    ScalarLayout scalars; // if the access has origins
    bool is_copy;         // it writes what the access before it read
    bool replaces;        // an update that keeps nothing of the old value
    bool is_observed;     // an atomic operation whose result is used
    bool may_be_outside;  // a sampler's border
    uint32_t flags;       // of a barrier
    const char *text;     // what a use does, or the name of an operation or an indexed member
} Site;

// Each place where a line's code was inlined is an instance. It ran as often as the most that any of its
// counters shows.
typedef struct LineInstance {
    uint32_t line;
    WordVec counters;
    bool only_jumps;
} LineInstance;

typedef struct CheckPlan {
    Vec(CheckedObject) objects;
    Vec(Site) sites;
    Vec(Location) lines;
    Vec(LineInstance *) instances;
    uint32_t counter_count;
    KeyMap line_numbers;
    Map resource_objects;
} CheckPlan;
