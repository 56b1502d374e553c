// The DXBC container: a signed list of named parts.
#pragma once

#include "support/vec.h"

typedef struct ContainerPart {
    char name[5];
    const char *data;
    uint32_t size;
} ContainerPart;

typedef Vec(ContainerPart) Container;

// What precedes the bitcode in the DXIL and STAT parts.
typedef struct ProgramHeader {
    uint32_t program_version; // see program_version()
    uint32_t size_in_words;
    char magic[4];
    uint32_t dxil_version;
    uint32_t bitcode_offset; // from `magic`
    uint32_t bitcode_size;
} ProgramHeader;

static inline uint32_t program_version(uint32_t shader_kind, uint32_t model_minor) {
    return shader_kind << 16 | 6 << 4 | model_minor;
}

// All of the format's records are made of 32-bit words.
#define APPEND_WORDS(arena, bytes, ...) \
    bytes_append(arena, bytes, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

enum { CONTAINER_HEADER_SIZE = 32 };
enum { DXC_MAJOR = 1, DXC_MINOR = 8 }; // the version of dxc that Kiln gives as its own

bool is_container(const void *data, size_t size);

// Returns NULL, or what is wrong. The parts point into `data`.
const char *read_container(Arena *arena, const char *data, size_t size, Container *container);

const ContainerPart *find_part(const Container *container, const char *name);

Bytes part_content(const ContainerPart *part);          // without items if the part is NULL
uint32_t program_version_of(const ContainerPart *part); // 0 if it is too short

// The bitcode inside a DXIL or STAT part. Returns false if the part does not hold any.
bool program_bitcode(const ContainerPart *part, const char **bitcode, size_t *size);

void add_part(Arena *arena, Container *container, const char *name, Bytes content);
void add_program_part(Arena *arena, Container *container, const char *name, uint32_t shader_kind,
                      uint32_t model_minor, Bytes bitcode);

// Private data stays last, since its size need not be whole words.
void replace_part(Arena *arena, Container *container, const char *name, Bytes content); // or add it
bool remove_part(Container *container, const char *name); // returns whether it was there

// These take a container whose header is whole.
bool is_signed_container(const char *data, size_t size);
void sign_container(char *data);
void remove_signature(char *data);

// Lays the parts out and signs the result.
Bytes write_container(Arena *arena, const Container *container);
