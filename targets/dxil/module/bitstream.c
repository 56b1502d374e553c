// Packs LLVM's bitstream.
#include "targets/dxil/module/bitstream.h"

#include <string.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, TEXT_RECORD };
enum { ENCODING_FIXED = 1, ENCODING_VARIABLE, ENCODING_ARRAY };
enum {
    TOP_ID_WIDTH = 2,
    BLOCK_ID_WIDTH = 3,
    FIELD_WIDTH = 6,
    BITCODE_MAGIC = 0x4342,
    BITCODE_MAGIC_TAIL = 0xDEC0
};

static inline void put_bits(Bitstream *stream, uint32_t value, uint32_t width) {
    stream->pending |= (uint64_t)value << stream->pending_count;
    stream->pending_count += width;
    if (stream->pending_count >= 32) {
        vec_push(stream->arena, &stream->words, (uint32_t)stream->pending);
        stream->pending >>= 32;
        stream->pending_count -= 32;
    }
}

static inline void put_variable(Bitstream *stream, uint64_t value, uint32_t width) {
    uint32_t more = 1U << (width - 1);
    for (; value >= more; value >>= width - 1)
        put_bits(stream, (value & (more - 1)) | more, width);
    put_bits(stream, value, width);
}

static void align_to_word(Bitstream *stream) {
    if (stream->pending_count)
        put_bits(stream, 0, 32 - stream->pending_count);
}

void bitstream_begin(Bitstream *stream, Arena *arena) {
    *stream = (Bitstream){.arena = arena};
    put_bits(stream, BITCODE_MAGIC, 16);
    put_bits(stream, BITCODE_MAGIC_TAIL, 16);
}

Bytes bitstream_end(Bitstream *stream) {
    uint32_t size = stream->words.count * sizeof(uint32_t);
    return (Bytes){.items = (char *)stream->words.items, .count = size, .capacity = size};
}

void bitstream_enter_block(Bitstream *stream, uint32_t block_id) {
    put_bits(stream, ENTER_BLOCK, stream->open_blocks.count ? BLOCK_ID_WIDTH : TOP_ID_WIDTH);
    put_variable(stream, block_id, 8);
    put_variable(stream, BLOCK_ID_WIDTH, 4);
    align_to_word(stream);
    vec_push(stream->arena, &stream->open_blocks, stream->words.count);
    put_bits(stream, 0, 32);
    stream->has_text_abbreviation = false;
}

void bitstream_leave_block(Bitstream *stream) {
    put_bits(stream, END_BLOCK, BLOCK_ID_WIDTH);
    align_to_word(stream);
    uint32_t length_at = vec_pop(&stream->open_blocks);
    stream->words.items[length_at] = stream->words.count - length_at - 1;
    stream->has_text_abbreviation = false;
}

void record_add_signed(Bitstream *stream, int64_t field) {
    record_add(stream, field >= 0 ? (uint64_t)field << 1 : -(uint64_t)field << 1 | 1);
}

void record_end(Bitstream *stream, uint32_t code) {
    put_bits(stream, PLAIN_RECORD, BLOCK_ID_WIDTH);
    put_variable(stream, code, FIELD_WIDTH);
    put_variable(stream, stream->fields.count, FIELD_WIDTH);
    vec_each(field, &stream->fields)
        put_variable(stream, *field, FIELD_WIDTH);
    stream->fields.count = 0;
}

static void put_encoding(Bitstream *stream, uint32_t encoding, uint32_t width) {
    put_bits(stream, encoding << 1, 4); // a clear low bit: not a literal
    if (width)
        put_variable(stream, width, 5);
}

// Any code, then an array of bytes.
static void define_text_abbreviation(Bitstream *stream) {
    put_bits(stream, DEFINE_ABBREVIATION, BLOCK_ID_WIDTH);
    put_variable(stream, 3, 5);
    put_encoding(stream, ENCODING_VARIABLE, FIELD_WIDTH);
    put_encoding(stream, ENCODING_ARRAY, 0);
    put_encoding(stream, ENCODING_FIXED, 8);
    stream->has_text_abbreviation = true;
}

void record_end_with_text(Bitstream *stream, uint32_t code, const char *text) {
    if (stream->fields.count) {
        for (; *text; text++)
            record_add(stream, (uint8_t)*text);
        record_end(stream, code);
        return;
    }
    if (!stream->has_text_abbreviation)
        define_text_abbreviation(stream);
    put_bits(stream, TEXT_RECORD, BLOCK_ID_WIDTH);
    put_variable(stream, code, FIELD_WIDTH);
    put_variable(stream, strlen(text), FIELD_WIDTH);
    for (; *text; text++)
        put_bits(stream, (uint8_t)*text, 8);
}
