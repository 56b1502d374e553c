// The words of a SPIR-V module: its header, and the one way to walk its instructions.
#pragma once

#include "formats/spirv/enumerants.h"

#include <stddef.h>
#include <stdint.h>

enum { VERSION_WORD = 1, BOUND_WORD = 3, HEADER_WORDS = 5 };

static inline uint32_t spirv_minor_version(const uint32_t *header) {
    return header[VERSION_WORD] >> 8 & 0xff;
}

static inline SpvOp spirv_opcode(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t spirv_length(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

static inline uint32_t spirv_first_word(SpvOp opcode, size_t length) {
    return (uint32_t)length << SpvWordCountShift | opcode;
}

// The position after the instruction at `at`; or 0 if the module ends there, or is damaged or cut short.
static inline size_t spirv_next(const uint32_t *words, size_t count, size_t at) {
    size_t length = at < count ? spirv_length(words + at) : 0;
    return length && length <= count - at ? at + length : 0;
}

// `at` is the position of each whole instruction in turn. The body may overwrite that instruction.
#define each_spirv_instruction(at, words, count) \
    for (size_t at = HEADER_WORDS, at##_next = 0; (at##_next = spirv_next(words, count, at)); at = at##_next)
