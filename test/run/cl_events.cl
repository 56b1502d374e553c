// Events in variables, arrays, parameters and choices, which only the optimizer would take away.
// LAUNCH: --global 4 --local 4 --arg in=1,2,3,4,5,6,7,8 --arg out=zeros:4 --arg first=1 --print out
// EXPECT: 48 37 26 15
// LAUNCH: -g --global 4 --local 4 --arg in=1,2,3,4,5,6,7,8 --arg out=zeros:4 --arg first=0 --print out
// EXPECT: 48 37 26 15

event_t fetch(local int *to, global const int *from, event_t joined) {
    return async_work_group_copy(to, from, 2, joined);
}

kernel void events(global const int *in, global int *out, int first) {
    local int tile[8];
    event_t halves[2];
    for (int i = 0; i < 2; i++) {
        event_t started = fetch(tile + 4 * i, in + 4 * i, 0);
        halves[i] = fetch(tile + 4 * i + 2, in + 4 * i + 2, started);
    }
    event_t sooner = first ? halves[1] : halves[0];
    wait_group_events(1, &sooner);
    wait_group_events(1, &halves[!first]);
    barrier(CLK_LOCAL_MEM_FENCE);
    int id = get_local_id(0);
    out[id] = 10 * tile[3 - id] + tile[7 - id];
}
