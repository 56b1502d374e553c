#include "formats/prints.h"

#include "support/map.h"

#include <string.h>

enum { MOST_DIGITS = 4 }; // of a width or a precision

typedef struct Format {
    const char *text;
    const char *first_failure; // of an assertion
    uint32_t failures;
} Format;

typedef struct Words {
    const char *bytes;
    size_t count;
} Words;

// 32-bit FNV-1a
uint32_t format_id(const char *format) {
    uint32_t hash = 0x811c9dc5;
    for (; *format; format++)
        hash = (hash ^ (unsigned char)*format) * 0x01000193;
    return hash ? hash : 1;
}

bool is_assertion_format(const char *format) {
    return strstr(format, ASSERTION_MARK) != NULL;
}

static uint32_t word_at(Words words, size_t index) {
    uint32_t word;
    memcpy(&word, words.bytes + index * sizeof word, sizeof word);
    return word;
}

static Words words_from(Words words, size_t first) {
    return (Words){words.bytes + first * sizeof(uint32_t), words.count - first};
}

static const char *skip_digits(const char *text) {
    size_t count = strspn(text, "0123456789");
    return text + (count < MOST_DIGITS ? count : MOST_DIGITS);
}

// `format` is at a %. Returns what follows the conversion, or NULL if the arguments do not fit it.
static const char *append_conversion(Arena *arena, Bytes *text, const char *format, Words *arguments) {
    const char *end = skip_digits(format + 1 + strspn(format + 1, "-+ #0"));
    end = *end == '.' ? skip_digits(end + 1) : end;
    size_t words = *end == 'l' ? 2 : 1;
    char letter = end[words - 1];
    if (!letter || !strchr("diouxXcfFeEgGaA", letter) || arguments->count < words)
        return NULL;
    union {
        uint64_t bits;
        float single;
        double wide;
    } value = {word_at(*arguments, 0) | (words > 1 ? (uint64_t)word_at(*arguments, 1) << 32 : 0)};
    *arguments = words_from(*arguments, words);
    bool is_integer = strchr("diouxX", letter);
    const char *spelling =
        arena_printf(arena, "%.*s%s%c", (int)(end - format), format, is_integer ? "ll" : "", letter);
    if (letter == 'c')
        bytes_printf(arena, text, spelling, (int)(unsigned char)value.bits);
    else if (is_integer)
        bytes_printf(arena, text, spelling,
                     words == 1 && strchr("di", letter) ? (long long)(int32_t)value.bits
                                                        : (long long)value.bits);
    else
        bytes_printf(arena, text, spelling, words > 1 ? value.wide : value.single);
    return end + words;
}

static bool append_record(Arena *arena, Bytes *text, const char *format, Words arguments) {
    Arena scratch = {0};
    Bytes line = {0};
    while (format && *format) {
        bool is_percent = strncmp(format, "%%", 2) == 0;
        size_t plain = is_percent ? 1 : strcspn(format, "%");
        bytes_append(&scratch, &line, format, plain);
        format = plain ? format + plain + is_percent : append_conversion(&scratch, &line, format, &arguments);
    }
    bytes_append(arena, text, line.items, line.count);
    arena_free(&scratch);
    return format && !arguments.count;
}

// Many threads tend to fail alike, so only the first is spelled out.
static bool take_record(Arena *arena, Prints *prints, Format *format, Words arguments) {
    if (!is_assertion_format(format->text))
        return append_record(arena, &prints->text, format->text, arguments);
    prints->has_failed_assertion = true;
    if (format->failures++)
        return true;
    Bytes text = {0};
    bool fits = append_record(arena, &text, format->text, arguments);
    format->first_failure = arena_strndup(arena, text.items, text.count - (vec_last(&text) == '\n'));
    return fits;
}

static Prints damaged(Arena *arena, const char *cause) {
    Prints prints = {.is_damaged = true};
    bytes_printf(arena, &prints.messages, "error: the print buffer %s\n", cause);
    return prints;
}

Prints decode_prints(Arena *arena, const void *buffer, size_t size, const char *const *formats,
                     size_t count) {
    Words all = {buffer, size / sizeof(uint32_t)};
    if (all.count < PRINTS_HEADER_WORDS || word_at(all, PRINTS_SIZE) > size ||
        word_at(all, PRINTS_SIZE) < PRINTS_HEADER_WORDS * sizeof(uint32_t))
        return damaged(arena,
                       "must begin with its size in bytes and two words of zero, and be read back whole");
    all.count = word_at(all, PRINTS_SIZE) / sizeof(uint32_t);
    Format *known = arena_array(arena, Format, count);
    KeyMap by_id = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t id = format_id(known[i].text = formats[i]);
        const Format *other = keymap_get(&by_id, &id, sizeof id);
        if (other && strcmp(other->text, formats[i]) != 0)
            return damaged(arena,
                           arena_printf(arena, "cannot tell two formats apart; reword one: '%s' and '%s'",
                                        other->text, formats[i]));
        keymap_put(arena, &by_id, &id, sizeof id, other ? other : &known[i]);
    }
    Prints prints = {0};
    Words left = words_from(all, PRINTS_HEADER_WORDS);
    uint32_t used = word_at(all, PRINTS_USED_WORDS), lost = word_at(all, PRINTS_LOST_RECORDS), unknown = 0;
    for (left.count = used < left.count ? used : left.count; left.count && word_at(left, RECORD_FORMAT);) {
        uint32_t id = word_at(left, RECORD_FORMAT);
        uint32_t words = left.count > RECORD_WORDS ? word_at(left, RECORD_WORDS) : 0;
        Format *format = keymap_get(&by_id, &id, sizeof id);
        if (words < RECORD_HEADER_WORDS || words > left.count ||
            (format && !take_record(arena, &prints, format,
                                    words_from((Words){left.bytes, words}, RECORD_HEADER_WORDS))))
            return damaged(arena, "has a damaged record; clear its second and third word before each use");
        unknown += !format;
        left = words_from(left, words);
    }
    for (const Format *format = known; format < known + count; format++)
        if (format->failures)
            bytes_printf(arena, &prints.messages, format->failures > 1 ? "%s (%u times in all)\n" : "%s\n",
                         format->first_failure, format->failures);
    if (unknown)
        bytes_printf(arena, &prints.messages, "warning: records with a format that was not given: %u\n",
                     unknown);
    if (lost)
        bytes_printf(arena, &prints.messages, "warning: the print buffer was full; records lost: %u\n", lost);
    return prints;
}
