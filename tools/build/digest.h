// Digests that name contents, and a compact index over records that hold one.
#pragma once

#include "support/vec.h"

#include <llvm-c/blake3.h>

typedef struct Digest {
    uint64_t low, high;
} Digest;

typedef llvm_blake3_hasher Hasher;

void hash_start(Hasher *hasher);
void hash_bytes(Hasher *hasher, const void *data, size_t size); // with its size, so that parts stay apart
void hash_text(Hasher *hasher, const char *text);
void hash_words(Hasher *hasher, const StringVec *words);
Digest hash_finish(Hasher *hasher);

Digest digest_of(const void *data, size_t size);
bool digests_equal(Digest a, Digest b);

// Differs between any two builds of Kiln.
Digest program_digest(void);

// Finds the items of an array by a digest that each holds. It takes a few bytes an item.
typedef struct DigestIndex {
    const char *first_digest;
    size_t stride;
    uint32_t *slots;
    uint32_t capacity;
} DigestIndex;

DigestIndex digest_index(Arena *arena, const Digest *first_digest, size_t stride, uint32_t count);

// Holds one more than the number of the item with this digest. If it holds 0, the caller may set it.
uint32_t *digest_slot(const DigestIndex *index, Digest digest);
