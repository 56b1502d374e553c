#include "tools/build/digest.h"

#include "support/files.h"
#include "support/platform/system.h"

#include <string.h>

void hash_start(Hasher *hasher) {
    llvm_blake3_hasher_init(hasher);
}

void hash_bytes(Hasher *hasher, const void *data, size_t size) {
    uint64_t length = size;
    llvm_blake3_hasher_update(hasher, &length, sizeof length);
    llvm_blake3_hasher_update(hasher, data, size);
}

void hash_text(Hasher *hasher, const char *text) {
    hash_bytes(hasher, text, strlen(text));
}

void hash_words(Hasher *hasher, const StringVec *words) {
    hash_bytes(hasher, &words->count, sizeof words->count);
    vec_each(word, words)
        hash_text(hasher, *word);
}

Digest hash_finish(Hasher *hasher) {
    Digest digest;
    llvm_blake3_hasher_finalize(hasher, (uint8_t *)&digest, sizeof digest);
    return digest;
}

Digest digest_of(const void *data, size_t size) {
    Hasher hasher;
    hash_start(&hasher);
    hash_bytes(&hasher, data, size);
    return hash_finish(&hasher);
}

bool digests_equal(Digest a, Digest b) {
    return a.low == b.low && a.high == b.high;
}

extern const char KILN_IDENTITY[]; // cmake/WriteIdentity.cmake writes it

// A shared library may be replaced after the build.
static void hash_shared_library(void *hasher, const char *path, const void *mark, size_t size) {
    const char *name = path_file_name(path);
    if (strstr(name, "LLVM") || strstr(name, "clang") || strstr(name, "lld") || strstr(name, "SPIRV"))
        hash_bytes(hasher, mark, size);
}

Digest program_digest(void) {
    static Digest known; // only the programs ask, and on one thread
    if (!digests_equal(known, (Digest){0}))
        return known;
    Hasher hasher;
    hash_start(&hasher);
    hash_text(&hasher, KILN_IDENTITY);
    visit_library_marks(hash_shared_library, &hasher);
    return known = hash_finish(&hasher);
}

DigestIndex digest_index(Arena *arena, const Digest *first_digest, size_t stride, uint32_t count) {
    uint32_t capacity = count + count / 2 + 1;
    return (DigestIndex){(const char *)first_digest, stride, arena_array(arena, uint32_t, capacity),
                         capacity};
}

uint32_t *digest_slot(const DigestIndex *index, Digest digest) {
    for (uint64_t at = digest.low % index->capacity;; at = (at + 1) % index->capacity) {
        uint32_t *slot = &index->slots[at];
        if (!*slot || memcmp(index->first_digest + (*slot - 1) * index->stride, &digest, sizeof digest) == 0)
            return slot;
    }
}
