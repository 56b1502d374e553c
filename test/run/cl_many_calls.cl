// A small function with many calls loses its branches, and keeps its values. Each of the 64 calls adds its step.
// LAUNCH: --global 6 --arg out=zeros:6 --print out
// EXPECT: 64 256 320 576 1152 0
uint advance(uint sum, uint choice) {
    switch (choice) {
    case 0: return sum + 1;
    case 1: sum += 4; break;
    case 2: sum += 5; break;
    case 4: sum += 9;
    case 3:
        if (choice > 2)
            sum += 9;
    }
    return sum;
}

#define FOUR(call) call call call call
kernel void repeat(global uint *out) {
    uint id = get_global_id(0), sum = 0;
    FOUR(FOUR(FOUR(sum = advance(sum, id);)))
    out[id] = sum;
}
