// LLVM's bitstream: bits, blocks and records.
#pragma once

#include "support/vec.h"

typedef struct Bitstream {
    Arena *arena;
    WordVec words;
    uint64_t pending;
    uint32_t pending_count;
    WordVec open_blocks;  // where each one's length goes
    Vec(uint64_t) fields; // of the record under construction
    bool has_text_abbreviation;
} Bitstream;

void bitstream_begin(Bitstream *stream, Arena *arena);
Bytes bitstream_end(Bitstream *stream);

void bitstream_enter_block(Bitstream *stream, uint32_t block_id);
void bitstream_leave_block(Bitstream *stream);

static inline void record_add(Bitstream *stream, uint64_t field) {
    vec_push(stream->arena, &stream->fields, field);
}

// Adds a field in the encoding that keeps small negative numbers short.
void record_add_signed(Bitstream *stream, int64_t field);

// Writes the fields added since the last record.
void record_end(Bitstream *stream, uint32_t code);

// Like record_end, with one more field for each byte of `text`. Earlier fields go unabbreviated.
void record_end_with_text(Bitstream *stream, uint32_t code, const char *text);
