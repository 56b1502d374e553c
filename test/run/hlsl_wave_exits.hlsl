// However a loop's exit is written, its wave operations see the lanes of one round. Keys 5, 6 and 7 have 1, 2
// and 1 lanes.
// LAUNCH: -T cs_6_0 --global 4 --arg In=6,5,6,7 --arg Out=zeros:40 --print Out
// EXPECT: 2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1
// LAUNCH: -T cs_6_0 -Zi --global 4 --arg In=6,5,6,7 --arg Out=zeros:40 --print Out
// EXPECT: 2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1  2 1 2 1
// SKIP: opencl: it has no waves
StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;

uint active() { return WaveActiveCountBits(true); }

void tested_twice(uint key, uint at) {
    while (true) {
        bool is_served = WaveReadLaneFirst(key) == key;
        if (is_served)
            Out[at] = active();
        if (is_served)
            break;
    }
}

void by_flag(uint key, uint at) {
    bool is_done = false;
    while (!is_done) {
        if (WaveReadLaneFirst(key) == key) {
            Out[at] = active();
            is_done = true;
        }
    }
}

void by_flag_at_end(uint key, uint at) {
    bool goes_on;
    do {
        goes_on = true;
        if (WaveReadLaneFirst(key) == key) {
            Out[at] = active();
            goes_on = false;
        }
    } while (goes_on);
}

bool serve(uint key, uint at) {
    if (WaveReadLaneFirst(key) != key)
        return false;
    Out[at] = active();
    return true;
}

void by_result(uint key, uint at) {
    while (!serve(key, at)) {}
}

void by_known_condition(uint key, uint at) {
    while (true) {
        bool is_served = WaveReadLaneFirst(key) == key;
        if (is_served) {
            Out[at] = active();
            if (is_served)
                break;
        }
    }
}

void by_switch(uint key, uint at) {
    for (uint round = 0;; round++) {
        uint state = 0;
        if (round == key) {
            Out[at] = active();
            state = 2;
        } else if (round > 100) {
            state = 1;
        }
        switch (state) {
        case 1: Out[at] = 99; break;
        case 2: return;
        case 3: Out[at] = 98; break;
        }
    }
}

void by_counter(uint key, uint at) {
    for (uint round = 0; round != key; round++)
        if (round + 1 == key)
            Out[at] = active();
}

void from_inner_loop(uint key, uint at) {
    for (uint round = 0;; round++) {
        if (round == key) {
            for (uint step = 0;; step++) {
                if (step == In[1]) {
                    Out[at] = active();
                    return;
                }
            }
        }
    }
}

void unrolled(uint key, uint at) {
    uint table[8];
    [unroll] for (uint round = 0;; round++) {
        if (round == 8) {
            Out[at] = 99;
            break;
        }
        table[round] = round;
        if (table[round] == key)
            Out[at] = active();
        if (round == key)
            break;
    }
}

void in_switch(uint key, uint at) {
    for (uint round = 0; round < 20; round++) {
        switch (round - key) {
        case 0: Out[at] = active(); return;
        case 1: Out[at] = 99; break;
        }
    }
}

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint key = In[id];
    tested_twice(key, id);
    by_flag(key, 4 + id);
    by_flag_at_end(key, 8 + id);
    by_result(key, 12 + id);
    by_known_condition(key, 16 + id);
    by_switch(key, 20 + id);
    by_counter(key, 24 + id);
    from_inner_loop(key, 28 + id);
    unrolled(key, 32 + id);
    in_switch(key, 36 + id);
}
