#include "support/c_text.h"

#include <ctype.h>
#include <string.h>

static const char KEYWORDS[] = " alignas alignof and asm auto bool break case catch char class compl concept "
                               "const constexpr continue decltype default "
                               "delete do double else enum explicit export extern false float for friend "
                               "goto if inline int linux long mutable namespace "
                               "new noexcept not nullptr operator or private protected public register "
                               "requires restrict return short signed sizeof "
                               "static struct switch template this throw true try typedef typeid typename "
                               "typeof union unix unsigned using virtual void "
                               "volatile while xor ";

const char *c_identifier(Arena *arena, const char *text) {
    bool is_keyword = strstr(KEYWORDS, arena_printf(arena, " %s ", text));
    char *name = arena_printf(arena, "%s%s%s", !*text || isdigit((unsigned char)*text) ? "_" : "", text,
                              is_keyword ? "_" : "");
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    return name;
}

const char *c_string(Arena *arena, const char *text) {
    Bytes quoted = {0};
    bytes_append_text(arena, &quoted, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        bytes_printf(arena, &quoted, isprint(*at) && !strchr("\"\\?", *at) ? "%c" : "\\%03o", *at);
    bytes_append_text(arena, &quoted, "\"");
    return quoted.items;
}
