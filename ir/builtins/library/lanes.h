// What compiled code and the scheduler in lanes.cl share. This header is both C and OpenCL C.
#pragma once

#ifdef __OPENCL_C_VERSION__
typedef ulong LaneBits;
#else
#include <stdint.h>
typedef uint64_t LaneBits;
#endif

enum { LANE_COMPONENTS = 4 };

// Where a lane waits. Below PLACE_START are the places where a wave meets, and above it the barriers.
enum { PLACE_START = 1 << 30, PLACE_END = 0x7fffffff };

typedef enum Exchange {
    EXCHANGE_NOTHING,
    EXCHANGE_BALLOT, // of the first component, into the first two
    EXCHANGE_READ,   // from the lane `source`
    EXCHANGE_READ_FIRST,
    EXCHANGE_REDUCE,
    EXCHANGE_PREFIX, // the first lane keeps the `result` that it brought
} Exchange;

typedef enum Combining {
    COMBINE_SUM,
    COMBINE_PRODUCT,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_UMIN,
    COMBINE_UMAX,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
} Combining;

typedef enum LaneNumber { LANE_INTEGER, LANE_FLOAT, LANE_DOUBLE } LaneNumber;

typedef struct Lane {
    LaneBits value[LANE_COMPONENTS], result[LANE_COMPONENTS];
    unsigned place, source;
    unsigned char exchange, combining, number, components;
} Lane;

typedef struct Turns {
    unsigned count, wave_size;
    unsigned barrier;     // the last that the group passed
    unsigned first, next; // of the wave that runs
    unsigned place;       // from which its lanes go on
} Turns;

// What kiln_next_lane gives in place of a lane.
enum { TURNS_FINISHED = -1, TURNS_DIVERGED = -2 };
