#include "tools/common/response_files.h"

#include "driver/option_table.h"
#include "support/encoding.h"
#include "support/files.h"
#include "support/sources.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MOST_FILES = 1000 };

// Double quotes hold spaces together. A backslash escapes only a quote, so that Windows paths stay whole.
// Returns NULL if a quote is open at the end of its line.
static const char *next_word(Arena *arena, const char **at) {
    Bytes word = {0};
    bytes_append_text(arena, &word, "");
    bool is_quoted = false;
    for (; !strchr("\r\n", **at) && (is_quoted || !isspace((unsigned char)**at)); ++*at) {
        if (**at == '"')
            is_quoted = !is_quoted;
        else
            bytes_append(arena, &word, *at += **at == '\\' && (*at)[1] == '"', 1);
    }
    return is_quoted ? NULL : word.items;
}

// A file from Windows has backslashes in its paths. Those in other values, such as a macro's, stay.
static void turn_backslashes(Arena *arena, StringVec *words, uint32_t first) {
    for (uint32_t at = first; at < words->count;) {
        const char *word = words->items[at];
        if (word[0] == '/') // as dxc's options may start
            words->items[at] = arena_printf(arena, "-%s", word + 1);
        OptionWords option = match_option(words->items + at, words->count - at);
        words->items[at] = word;
        const char *kind = option.row ? option.row->values : word[0] == '-' ? NULL : "FILE";
        at += (uint32_t)option.count;
        if (kind && (strcmp(kind, "FILE") == 0 || strcmp(kind, "FOLDER") == 0 || strcmp(kind, "PATH") == 0))
            words->items[at - 1] = path_with_slashes(arena, words->items[at - 1]);
    }
}

static const char *expand(Arena *arena, const char *word, StringVec *words, uint32_t *files) {
    Bytes content;
    if (word[0] != '@') {
        vec_push(arena, words, word);
        return NULL;
    }
    if (++*files > MOST_FILES)
        return arena_printf(arena, "the response file %s includes itself", word + 1);
    if (!read_file(arena, word + 1, &content) &&
        (errno != ENOENT || !read_file(arena, path_with_slashes(arena, word + 1), &content)))
        return arena_printf(arena, "cannot read the response file %s: %s", word + 1, strerror(errno));
    const SourceFile file = decode_text(arena, word + 1, content.items, content.count);
    if (strlen(file.data) < file.size)
        return arena_printf(arena, "the response file %s " UNKNOWN_ENCODING, word + 1);
    const char *problem = NULL;
    for (const char *at = file.data; !problem && *(at += strspn(at, " \t\r\n\v\f"));) {
        const char *start = at, *next;
        if (*at == '#')
            at += strcspn(at, "\r\n");
        else if ((next = next_word(arena, &at)))
            problem = expand(arena, next, words, files);
        else
            problem = arena_printf(
                arena, "the response file %s has an open quote in %.*s (a backslash escapes a quote)",
                word + 1, (int)(at - start), start);
    }
    return problem;
}

const char *expand_response_file(Arena *arena, const char *word, StringVec *words) {
    uint32_t first = words->count, files = 0;
    const char *problem = expand(arena, word, words, &files);
    if (files)
        turn_backslashes(arena, words, first);
    return problem;
}
