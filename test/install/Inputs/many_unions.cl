// So many variables that only SROA can cut up, that Kiln promotes the pieces itself.
typedef union {
    uint words[2];
    ushort halves[4];
} Mixed;

#define ONE(name) \
    Mixed name = {{data[0], data[1]}}; \
    for (uint i = 0; i < data[2]; i++) \
        if (data[i] & 1) \
            name.halves[1] += name.words[1]; \
        else \
            name.words[1] ^= name.halves[0]; \
    data[3] += name.words[0] + name.words[1];
#define SIX(name) ONE(name##0) ONE(name##1) ONE(name##2) ONE(name##3) ONE(name##4) ONE(name##5)

kernel void mix_up(global uint *data) {
    SIX(a) SIX(b) SIX(c) SIX(d) SIX(e) SIX(f)
}
