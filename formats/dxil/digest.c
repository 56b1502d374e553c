// MD5 (RFC 1321), with its own padding and with the container's.
#include "formats/dxil/digest.h"

#include <string.h>

enum { BLOCK_SIZE = 64, LENGTH_SIZE = 8, END_MARK = 0x80 };

typedef struct State {
    uint32_t words[4];
} State;

static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

static void mix_block(State *state, const uint8_t *block) {
    uint32_t words[16];
    memcpy(words, block, sizeof words);
    uint32_t a = state->words[0], b = state->words[1], c = state->words[2], d = state->words[3];
#pragma GCC unroll 64
    for (unsigned step = 0; step < 64; step++) {
        unsigned round = step / 16;
        const uint32_t mixed[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        const unsigned picked[] = {step, 5 * step + 1, 3 * step + 5, 7 * step};
        uint32_t sum = a + mixed[round] + sines[step] + words[picked[round] % 16];
        unsigned rotation = rotations[round][step % 4];
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    state->words[0] += a;
    state->words[1] += b;
    state->words[2] += c;
    state->words[3] += d;
}

// Mixes all but the last block. That one's content, which leaves room for the length, goes to `last`.
static State mix_leading_blocks(const uint8_t *data, size_t size, uint8_t *last) {
    State state = {{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
    for (; size >= BLOCK_SIZE; size -= BLOCK_SIZE, data += BLOCK_SIZE)
        mix_block(&state, data);
    uint8_t rest[BLOCK_SIZE] = {0};
    memcpy(rest, data, size);
    rest[size] = END_MARK;
    if (size < BLOCK_SIZE - LENGTH_SIZE)
        memcpy(last, rest, BLOCK_SIZE - LENGTH_SIZE);
    else
        mix_block(&state, rest);
    return state;
}

static Digest finish(State state, const uint8_t *last) {
    mix_block(&state, last);
    Digest digest;
    memcpy(digest.bytes, state.words, sizeof digest.bytes);
    return digest;
}

Digest md5_digest(const void *data, size_t size) {
    uint8_t last[BLOCK_SIZE] = {0};
    State state = mix_leading_blocks(data, size, last);
    uint64_t bit_count = (uint64_t)size * 8;
    memcpy(last + BLOCK_SIZE - LENGTH_SIZE, &bit_count, sizeof bit_count);
    return finish(state, last);
}

Digest container_digest(const void *data, size_t size) {
    uint8_t last[BLOCK_SIZE] = {0};
    uint32_t head = (uint32_t)size * 8, tail = (uint32_t)size * 2 + 1;
    State state = mix_leading_blocks(data, size, last + sizeof head);
    memcpy(last, &head, sizeof head);
    memcpy(last + BLOCK_SIZE - sizeof tail, &tail, sizeof tail);
    return finish(state, last);
}
