// The buffer into which shaders print, and its text. docs/debugging.md describes it for hosts.
#pragma once

#include "support/vec.h"

// The first words. The host sets the size in bytes and clears the others; records follow.
enum { PRINTS_SIZE, PRINTS_USED_WORDS, PRINTS_LOST_RECORDS, PRINTS_HEADER_WORDS };

// A record's first words. Its arguments follow, with 64 bits as the low and then the high word.
enum { RECORD_FORMAT, RECORD_WORDS, RECORD_HEADER_WORDS };

#define ASSERTION_MARK ": assertion failed"

// It follows from the text alone, so that any shaders can share a buffer. It is never 0, which ends the
// records.
uint32_t format_id(const char *format);
bool is_assertion_format(const char *format);

typedef struct Prints {
    Bytes text;
    Bytes messages; // the failed assertions, then what is lost or unknown
    bool has_failed_assertion, is_damaged;
} Prints;

Prints decode_prints(Arena *arena, const void *buffer, size_t size, const char *const *formats, size_t count);
