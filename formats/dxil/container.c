// Reads and writes the DXBC container.
#include "formats/dxil/container.h"

#include "formats/dxil/digest.h"

#include <string.h>

typedef struct ContainerHeader {
    char magic[4];
    Digest digest;
    uint16_t major, minor; // the digest covers everything from here on
    uint32_t size, part_count;
} ContainerHeader;

typedef struct PartHeader {
    char name[4];
    uint32_t size;
} PartHeader;

static Digest digest_of(const char *data, size_t size) {
    size_t skipped = offsetof(ContainerHeader, major);
    return container_digest(data + skipped, size - skipped);
}

// Unsigned containers hold zeros, and the runtime's two bypass marks are all ones and all twos.
static bool is_unsigned(const Digest *digest) {
    return digest->bytes[0] <= 2 && memcmp(digest->bytes, digest->bytes + 1, DIGEST_SIZE - 1) == 0;
}

bool is_container(const void *data, size_t size) {
    return size >= 4 && memcmp(data, "DXBC", 4) == 0;
}

const char *read_container(Arena *arena, const char *data, size_t size, Container *container) {
    ContainerHeader header;
    if (size < sizeof header)
        return "the container is truncated: it ends inside its header";
    memcpy(&header, data, sizeof header);
    if (header.size > size)
        return arena_printf(arena, "the container is truncated: it has %zu of its %u bytes", size,
                            header.size);
    if (sizeof header + (uint64_t)header.part_count * sizeof(uint32_t) > header.size)
        return "the container is corrupt: its table of parts does not fit";
    Digest digest = digest_of(data, header.size);
    if (!is_unsigned(&header.digest) && memcmp(digest.bytes, header.digest.bytes, DIGEST_SIZE) != 0)
        return "the container is corrupt: its digest does not match its content";
    for (uint32_t i = 0; i < header.part_count; i++) {
        uint32_t offset;
        memcpy(&offset, data + sizeof header + i * sizeof offset, sizeof offset);
        PartHeader part_header = {0};
        uint64_t start = (uint64_t)offset + sizeof part_header;
        if (start <= header.size)
            memcpy(&part_header, data + offset, sizeof part_header);
        if (start + part_header.size > header.size)
            return arena_printf(arena, "the container is corrupt: part %u lies outside it", i);
        ContainerPart part = {.data = data + start, .size = part_header.size};
        memcpy(part.name, part_header.name, sizeof part_header.name);
        vec_push(arena, container, part);
    }
    return NULL;
}

const ContainerPart *find_part(const Container *container, const char *name) {
    vec_each(part, container)
        if (strcmp(part->name, name) == 0)
            return part;
    return NULL;
}

Bytes part_content(const ContainerPart *part) {
    return part ? (Bytes){(char *)part->data, part->size} : (Bytes){0};
}

uint32_t program_version_of(const ContainerPart *part) {
    uint32_t version = 0;
    if (part->size >= sizeof version)
        memcpy(&version, part->data, sizeof version);
    return version;
}

bool program_bitcode(const ContainerPart *part, const char **bitcode, size_t *size) {
    ProgramHeader header;
    if (part->size < sizeof header)
        return false;
    memcpy(&header, part->data, sizeof header);
    uint64_t start = offsetof(ProgramHeader, magic) + (uint64_t)header.bitcode_offset;
    if (memcmp(header.magic, "DXIL", sizeof header.magic) != 0 || start + header.bitcode_size > part->size)
        return false;
    *bitcode = part->data + start;
    *size = header.bitcode_size;
    return true;
}

void add_part(Arena *arena, Container *container, const char *name, Bytes content) {
    ContainerPart part = {.data = content.items, .size = content.count};
    memcpy(part.name, name, sizeof part.name - 1);
    vec_push(arena, container, part);
}

void add_program_part(Arena *arena, Container *container, const char *name, uint32_t shader_kind,
                      uint32_t model_minor, Bytes bitcode) {
    ProgramHeader header = {
        .program_version = program_version(shader_kind, model_minor),
        .size_in_words = (sizeof header + bitcode.count) / sizeof(uint32_t),
        .magic = {'D', 'X', 'I', 'L'},
        .dxil_version = 1 << 8 | model_minor,
        .bitcode_offset = sizeof header - offsetof(ProgramHeader, magic),
        .bitcode_size = bitcode.count,
    };
    Bytes content = {0};
    bytes_append(arena, &content, &header, sizeof header);
    bytes_append(arena, &content, bitcode.items, bitcode.count);
    add_part(arena, container, name, content);
}

bool remove_part(Container *container, const char *name) {
    ContainerPart *part = (ContainerPart *)find_part(container, name);
    if (part)
        memmove(part, part + 1, (container->items + --container->count - part) * sizeof *part);
    return part != NULL;
}

void replace_part(Arena *arena, Container *container, const char *name, Bytes content) {
    remove_part(container, name);
    add_part(arena, container, name, content);
    Bytes private_data = part_content(find_part(container, "PRIV"));
    if (remove_part(container, "PRIV"))
        add_part(arena, container, "PRIV", private_data);
}

bool is_signed_container(const char *data, size_t size) {
    ContainerHeader header;
    memcpy(&header, data, sizeof header);
    return header.size >= sizeof header && header.size <= size &&
           memcmp(digest_of(data, header.size).bytes, header.digest.bytes, DIGEST_SIZE) == 0;
}

void sign_container(char *data) {
    ContainerHeader header;
    memcpy(&header, data, sizeof header);
    header.digest = digest_of(data, header.size);
    memcpy(data, &header, sizeof header);
}

void remove_signature(char *data) {
    memset(data + offsetof(ContainerHeader, digest), 0, DIGEST_SIZE);
}

Bytes write_container(Arena *arena, const Container *container) {
    ContainerHeader header = {.magic = {'D', 'X', 'B', 'C'}, .major = 1, .part_count = container->count};
    header.size = sizeof header + container->count * sizeof(uint32_t);
    Bytes out = {0};
    bytes_append_zeros(arena, &out, sizeof header);
    vec_each(part, container) {
        bytes_append_u32(arena, &out, header.size);
        header.size += sizeof(PartHeader) + part->size;
    }
    vec_reserve(arena, &out, header.size + 1);
    vec_each(part, container) {
        bytes_append(arena, &out, part->name, sizeof part->name - 1);
        bytes_append_u32(arena, &out, part->size);
        bytes_append(arena, &out, part->data, part->size);
    }
    memcpy(out.items, &header, sizeof header);
    sign_container(out.items);
    return out;
}
