#include "tools/build/wire.h"

#include <string.h>

void put_u32(WireWriter *writer, uint32_t number) {
    bytes_append_u32(writer->arena, &writer->bytes, number);
}

void put_digest(WireWriter *writer, Digest digest) {
    bytes_append(writer->arena, &writer->bytes, &digest, sizeof digest);
}

// With its NUL, so that the reader needs no copy.
void put_bytes(WireWriter *writer, Bytes bytes) {
    put_u32(writer, bytes.count);
    bytes_append(writer->arena, &writer->bytes, bytes.items, bytes.count);
    bytes_append_zeros(writer->arena, &writer->bytes, 1);
}

void put_string(WireWriter *writer, const char *text) {
    put_bytes(writer, (Bytes){(char *)text, text ? (uint32_t)strlen(text) + 1 : 0});
}

void put_words(WireWriter *writer, const StringVec *words) {
    put_u32(writer, words->count);
    vec_each(word, words)
        put_string(writer, *word);
}

void put_sealed(WireWriter *writer, Bytes bytes) {
    put_bytes(writer, bytes);
    put_digest(writer, digest_of(bytes.items, bytes.count));
}

static char *take(WireReader *reader, size_t size) {
    if (reader->is_broken || size > reader->rest.count) {
        *reader = (WireReader){.is_broken = true};
        return NULL;
    }
    reader->rest = (Bytes){reader->rest.items + size, reader->rest.count - (uint32_t)size};
    return reader->rest.items - size;
}

uint32_t take_u32(WireReader *reader) {
    uint32_t number = 0;
    const char *data = take(reader, sizeof number);
    if (data)
        memcpy(&number, data, sizeof number);
    return number;
}

Digest take_digest(WireReader *reader) {
    Digest digest = {0};
    const char *data = take(reader, sizeof digest);
    if (data)
        memcpy(&digest, data, sizeof digest);
    return digest;
}

Bytes take_bytes(WireReader *reader) {
    uint32_t count = take_u32(reader);
    char *data = take(reader, (size_t)count + 1);
    if (data && !data[count])
        return (Bytes){data, count};
    *reader = (WireReader){.is_broken = true};
    return (Bytes){(char *)""};
}

const char *take_string(WireReader *reader) {
    Bytes text = take_bytes(reader);
    return text.count ? text.items : NULL;
}

StringVec take_words(Arena *arena, WireReader *reader) {
    StringVec words = {0};
    for (uint32_t count = take_u32(reader); words.count < count && !reader->is_broken;)
        vec_push(arena, &words, take_bytes(reader).items);
    return words;
}

Bytes take_sealed(WireReader *reader) {
    Bytes bytes = take_bytes(reader);
    if (digests_equal(take_digest(reader), digest_of(bytes.items, bytes.count)))
        return bytes;
    *reader = (WireReader){.is_broken = true};
    return (Bytes){(char *)""};
}
