#include "formats/dxil/program_database.h"

#include "formats/dxil/container.h"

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
