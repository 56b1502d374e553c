// Numbers and texts in a row of bytes, for another process of the same build of Kiln.
#pragma once

#include "tools/build/digest.h"

typedef struct WireWriter {
    Arena *arena;
    Bytes bytes;
} WireWriter;

void put_u32(WireWriter *writer, uint32_t number);
void put_digest(WireWriter *writer, Digest digest);
void put_bytes(WireWriter *writer, Bytes bytes);
void put_string(WireWriter *writer, const char *text); // which may be NULL
void put_words(WireWriter *writer, const StringVec *words);

// What is taken points into the bytes. Past their end all reads as zero or empty, and `is_broken` is set.
typedef struct WireReader {
    Bytes rest;
    bool is_broken;
} WireReader;

uint32_t take_u32(WireReader *reader);
Digest take_digest(WireReader *reader);
Bytes take_bytes(WireReader *reader);
const char *take_string(WireReader *reader);
StringVec take_words(Arena *arena, WireReader *reader);

// With a checksum, for bytes that lie in a file or cross a network.
void put_sealed(WireWriter *writer, Bytes bytes);
Bytes take_sealed(WireReader *reader);
