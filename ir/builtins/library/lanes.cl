// Lets the work-items of a group take turns on one thread. A wave runs until all its lanes wait at barriers.
// Those at its earliest place go first, so lanes that parted meet again as soon as they can.
#include "ir/builtins/library/lanes.h"

#define COMBINE_FLOATS(a, b, how, least, most) \
    ((how) == COMBINE_SUM ? (a) + (b) : (how) == COMBINE_PRODUCT ? (a) * (b) : (how) == COMBINE_MIN ? least(a, b) : most(a, b))

static ulong combine(ulong a, ulong b, uint how, uint number) {
    if (number == LANE_FLOAT)
        return as_uint(COMBINE_FLOATS(as_float((uint)a), as_float((uint)b), how, __builtin_fminf, __builtin_fmaxf));
    if (number == LANE_DOUBLE)
        return as_ulong(COMBINE_FLOATS(as_double(a), as_double(b), how, __builtin_fmin, __builtin_fmax));
    switch (how) {
    case COMBINE_SUM: return a + b;
    case COMBINE_PRODUCT: return a * b;
    case COMBINE_MIN: return (long)a < (long)b ? a : b;
    case COMBINE_MAX: return (long)a > (long)b ? a : b;
    case COMBINE_UMIN: return a < b ? a : b;
    case COMBINE_UMAX: return a > b ? a : b;
    case COMBINE_AND: return a & b;
    case COMBINE_OR: return a | b;
    default: return a ^ b;
    }
}

// The lanes that take part are those where `first` waits.
#define EACH_ACTIVE(lane, from) \
    _Pragma("nounroll") for (local Lane *lane = from; lane < end; lane++) if (lane->place == first->place)

static void exchange_component(local Lane *wave, local Lane *first, local Lane *end, uint at) {
    ulong shared = first->value[at];
    switch (first->exchange) {
    case EXCHANGE_READ:
        EACH_ACTIVE(lane, first)
            lane->result[at] = lane->source < end - wave && wave[lane->source].place == first->place ? wave[lane->source].value[at] : 0;
        return;
    case EXCHANGE_BALLOT:
        shared = 0;
        EACH_ACTIVE(lane, first)
            shared |= (lane - wave) / 64 == at ? lane->value[0] << (lane - wave) % 64 : 0;
        break;
    case EXCHANGE_REDUCE:
    case EXCHANGE_PREFIX:
        EACH_ACTIVE(lane, first + 1) {
            lane->result[at] = shared;
            shared = combine(shared, lane->value[at], first->combining, first->number);
        }
        if (first->exchange == EXCHANGE_PREFIX)
            return;
    }
    EACH_ACTIVE(lane, first)
        lane->result[at] = shared;
}

// Picks the lanes that go on next, and returns 0; or says that none will.
__attribute__((noinline)) static int meet(Turns *turns, local Lane *lanes, uint end) {
    local Lane *wave = lanes + turns->first, *first = wave;
#pragma nounroll
    for (local Lane *lane = wave; lane < lanes + end; lane++)
        first = lane->place < first->place ? lane : first;
    if (first->place < PLACE_START) {
#pragma nounroll
        for (uint at = 0; at < first->components; at++)
            exchange_component(wave, first, lanes + end, at);
        turns->place = first->place;
        turns->next = first - lanes;
        return 0;
    }
    if (end == turns->count) {
#pragma nounroll
        for (uint i = 1; i < end; i++)
            if (lanes[i].place != lanes->place)
                return TURNS_DIVERGED;
        turns->barrier = lanes->place;
        end = 0;
    }
    turns->first = turns->next = end;
    turns->place = turns->barrier;
    return turns->barrier == PLACE_END ? TURNS_FINISHED : 0;
}

void kiln_start_lanes(Turns *turns, local Lane *lanes, uint count, uint wave_size) {
    *turns = (Turns){count, wave_size, PLACE_START, 0, 0, PLACE_START};
#pragma nounroll
    for (uint i = 0; i < count; i++)
        lanes[i].place = PLACE_START;
}

int kiln_next_lane(Turns *turns, local Lane *lanes) {
    for (;;) {
        uint end = __builtin_elementwise_min(turns->first + turns->wave_size, turns->count);
        while (turns->next < end)
            if (lanes[turns->next++].place == turns->place)
                return turns->next - 1;
        int outcome = meet(turns, lanes, end);
        if (outcome)
            return outcome;
    }
}
