#include "formats/dxil/program_database.h"

#include "formats/dxil/container.h"

#include <string.h>

enum { BLOCK_SIZE = 512, FIRST_FREE_MAP = 1, FIRST_OWN_BLOCK = 3, PDB_VERSION = 20000404 };
enum { HEADER_STREAM = 1, CONTAINER_STREAM = 5, STREAMS };

static const char MAGIC[32] = "Microsoft C/C++ MSF 7.00\r\n\x1a"
                              "DS";

static uint32_t blocks_for(size_t size) {
    return (uint32_t)(align_up(size, BLOCK_SIZE) / BLOCK_SIZE);
}

static void append_blocks(Arena *arena, Bytes *file, const Bytes *content) {
    bytes_append(arena, file, content->items, content->count);
    bytes_append_zeros(arena, file, align_up(content->count, BLOCK_SIZE) - content->count);
}

// The version, a signature, an age and the identity, then an empty table of named streams.
static Bytes header_stream(Arena *arena, Digest identity) {
    Bytes header = {0};
    APPEND_WORDS(arena, &header, PDB_VERSION, 0, 1);
    bytes_append(arena, &header, identity.bytes, sizeof identity.bytes);
    APPEND_WORDS(arena, &header, 0, 0, 1, 0, 0, 0, 0);
    return header;
}

Bytes write_program_database(Arena *arena, Bytes container, Digest identity) {
    const Bytes streams[STREAMS] = {[HEADER_STREAM] = header_stream(arena, identity),
                                    [CONTAINER_STREAM] = container};
    uint32_t stream_blocks = blocks_for(streams[HEADER_STREAM].count) + blocks_for(container.count);
    uint32_t directory_blocks = blocks_for((1 + STREAMS + stream_blocks) * sizeof(uint32_t));
    uint32_t next_block = FIRST_OWN_BLOCK + blocks_for(directory_blocks * sizeof(uint32_t));

    Bytes map = {0}, directory = {0}, head = {0}, file = {0};
    for (uint32_t i = 0; i < directory_blocks; i++)
        bytes_append_u32(arena, &map, next_block++);
    bytes_append_u32(arena, &directory, STREAMS);
    for (uint32_t i = 0; i < STREAMS; i++)
        bytes_append_u32(arena, &directory, streams[i].count);
    for (uint32_t i = 0; i < stream_blocks; i++)
        bytes_append_u32(arena, &directory, next_block++);
    bytes_append(arena, &head, MAGIC, sizeof MAGIC);
    APPEND_WORDS(arena, &head, BLOCK_SIZE, FIRST_FREE_MAP, next_block, directory.count, 0, FIRST_OWN_BLOCK);
    bytes_append_zeros(arena, &head, FIRST_OWN_BLOCK * BLOCK_SIZE - head.count);

    const Bytes *order[] = {&head, &map, &directory, &streams[HEADER_STREAM], &container};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        append_blocks(arena, &file, order[i]);
    return file;
}

bool is_program_database(Bytes file) {
    return file.count >= sizeof MAGIC && memcmp(file.items, MAGIC, sizeof MAGIC) == 0;
}

// Zero past the end.
static uint32_t word_at(Bytes bytes, uint64_t index) {
    uint32_t word = 0;
    if (index < bytes.count / sizeof word)
        memcpy(&word, bytes.items + index * sizeof word, sizeof word);
    return word;
}

enum { BLOCK_SIZE_WORD = sizeof MAGIC / sizeof(uint32_t), DIRECTORY_SIZE_WORD = 11, MAP_BLOCK_WORD = 13 };

// The numbers of the blocks are the words of `list` from `first` on. Empty if one lies outside the file.
static Bytes gather_blocks(Arena *arena, Bytes file, Bytes list, uint64_t first, uint32_t size) {
    uint64_t block_size = word_at(file, BLOCK_SIZE_WORD);
    Bytes content = {0};
    while (content.count < size) {
        uint64_t start = word_at(list, first++) * block_size,
                 length = size - content.count < block_size ? size - content.count : block_size;
        if (size > file.count || !start || start + length > file.count)
            return (Bytes){0};
        bytes_append(arena, &content, file.items + start, length);
    }
    return content;
}

bool read_program_database(Arena *arena, Bytes file, Bytes *container, Digest *identity) {
    enum { IDENTITY_OFFSET = 12 };
    uint64_t block_size = word_at(file, BLOCK_SIZE_WORD);
    Bytes directory =
        gather_blocks(arena, file, file, word_at(file, MAP_BLOCK_WORD) * block_size / sizeof(uint32_t),
                      word_at(file, DIRECTORY_SIZE_WORD));
    Bytes streams[STREAMS];
    if (word_at(directory, 0) < STREAMS)
        return false;
    for (uint64_t i = 0, first = 1ULL + word_at(directory, 0); i < STREAMS; i++) {
        streams[i] = gather_blocks(arena, file, directory, first, word_at(directory, 1 + i));
        first += (streams[i].count + block_size - 1) / block_size;
    }
    if (streams[HEADER_STREAM].count < IDENTITY_OFFSET + DIGEST_SIZE)
        return false;
    memcpy(identity->bytes, streams[HEADER_STREAM].items + IDENTITY_OFFSET, DIGEST_SIZE);
    *container = streams[CONTAINER_STREAM];
    return is_container(container->items, container->count);
}
