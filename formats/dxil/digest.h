// The two hashes in a DXIL container: plain MD5, and the variant that signs the whole.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { DIGEST_SIZE = 16 };

typedef struct Digest {
    uint8_t bytes[DIGEST_SIZE];
} Digest;

Digest md5_digest(const void *data, size_t size);

// MD5's rounds, with the length put at both ends of the last block.
Digest container_digest(const void *data, size_t size);
