#include "tools/build/manifest.h"

#include "support/encoding.h"

#include <ctype.h>
#include <string.h>

static const char BLANKS[] = " \t";

typedef struct Conditional {
    Location location;
    bool is_active, is_settled, has_else; // settled: no later branch can be taken
} Conditional;

typedef struct Reader {
    Arena *arena;
    Diagnostics *diagnostics;
    const StringVec *defines;
    bool is_shadermake;
    Location location;
    Vec(Conditional) open;
    Manifest manifest;
} Reader;

static bool is_active(const Reader *reader) {
    return !reader->open.count || vec_last(&reader->open).is_active;
}

// What ShaderMake lets pass is only a warning in its place.
static void report_slip(Reader *reader, Location location, const char *message) {
    if (reader->is_shadermake)
        report_warning(reader->diagnostics, location, "manifest", "%s", message);
    else
        report_error(reader->diagnostics, location, "%s", message);
}

// NULL if the macro is not defined. As in ShaderMake, `name` may also be a whole NAME=VALUE.
static const char *macro_value(const Reader *reader, const char *name) {
    const char *value = NULL;
    size_t length = strlen(name);
    vec_each(define, reader->defines) {
        bool undefines = **define == '-';
        const char *text = *define + undefines;
        if (strncmp(text, name, length) == 0 && (!text[length] || text[length] == '='))
            value = undefines ? NULL : text[length] ? text + length + 1 : "1";
    }
    return value;
}

// ShaderMake compares with the whole word after -D, so that NAME is not defined by NAME=1.
static bool is_defined(const Reader *reader, const char *name) {
    bool is_given = !reader->is_shadermake;
    vec_each(define, reader->defines)
        is_given |= strcmp(*define, name) == 0;
    return is_given && macro_value(reader, name);
}

static bool is_word(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > text && !*end;
}

static bool evaluate(Reader *reader, const char *condition) {
    static const char DEFINED[] = "defined";
    condition += strspn(condition, BLANKS);
    if (*condition == '!')
        return !evaluate(reader, condition + strspn(condition, "!")) == (strspn(condition, "!") % 2 == 1);
    size_t skipped = strlen(DEFINED);
    if (strncmp(condition, DEFINED, skipped) == 0 && condition[skipped] &&
        strchr(" \t(", condition[skipped])) {
        const char *name = condition + skipped + strspn(condition + skipped, " \t(");
        size_t length = strcspn(name, " \t)");
        if (!name[length + strspn(name + length, " \t)")])
            return macro_value(reader, arena_strndup(reader->arena, name, length)) != NULL;
    }
    if (!is_word(condition)) {
        report_error(reader->diagnostics, reader->location,
                     "a condition is a number, a macro or defined(MACRO), with or without '!'");
        return false;
    }
    const char *value = isdigit((unsigned char)*condition) ? condition : macro_value(reader, condition);
    return value && value[strspn(value, "0")];
}

static void choose_branch(Conditional *conditional, bool holds) {
    conditional->is_active = holds && !conditional->is_settled;
    conditional->is_settled |= holds;
}

static void read_directive(Reader *reader, const char *text) {
    text += strspn(text, BLANKS);
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz");
    const char *name = arena_strndup(reader->arena, text, length);
    const char *rest = text + length + strspn(text + length, BLANKS);
    bool is_if = strcmp(name, "if") == 0, is_ifdef = strcmp(name, "ifdef") == 0;
    bool is_else = strcmp(name, "else") == 0, is_endif = strcmp(name, "endif") == 0;
    if (is_if || is_ifdef || strcmp(name, "ifndef") == 0) {
        Conditional conditional = {reader->location, .is_settled = !is_active(reader)};
        if (!*rest)
            report_error(reader->diagnostics, reader->location, "#%s needs a condition", name);
        else
            choose_branch(&conditional,
                          is_if ? evaluate(reader, rest) : is_defined(reader, rest) == is_ifdef);
        vec_push(reader->arena, &reader->open, conditional);
    } else if (!is_else && !is_endif && strcmp(name, "elif") != 0) {
        if (is_active(reader))
            report_error(
                reader->diagnostics, reader->location,
                "a manifest has #if, #ifdef, #ifndef, #elif, #else and #endif, and comments start with //");
    } else if (!reader->open.count) {
        report_slip(reader, reader->location, arena_printf(reader->arena, "#%s without #if", name));
    } else if (is_endif) {
        reader->open.count--;
    } else if (vec_last(&reader->open).has_else) {
        report_slip(reader, reader->location, arena_printf(reader->arena, "#%s after #else", name));
        Conditional *last = &vec_last(&reader->open);
        last->is_active = !last->is_active && (last == reader->open.items || last[-1].is_active);
    } else {
        choose_branch(&vec_last(&reader->open), is_else || evaluate(reader, rest));
        vec_last(&reader->open).has_else = is_else;
    }
}

static void add_piece(Reader *reader, ManifestLine *line, char *text, const char *separators) {
    ManifestPiece piece = {0};
    while (text)
        vec_push(reader->arena, &piece.choices, strsep(&text, separators));
    vec_push(reader->arena, &line->pieces, piece);
}

static void read_shader_line(Reader *reader, char *text) {
    Manifest *manifest = &reader->manifest;
    ManifestLine line = {reader->location, .first_permutation = manifest->permutation_count};
    uint64_t count = 1;
    while (text && count <= MOST_PERMUTATIONS) {
        add_piece(reader, &line, strsep(&text, "{"), "");
        if (!text)
            break;
        char *choices = strsep(&text, "}");
        if (!text || strchr(choices, '{')) {
            report_error(reader->diagnostics, reader->location,
                         text ? "braces do not nest" : "a '{' has no '}'");
            return;
        }
        add_piece(reader, &line, choices, ",");
        count *= vec_last(&line.pieces).choices.count;
    }
    if (manifest->permutation_count + count > MOST_PERMUTATIONS) {
        report_error(reader->diagnostics, reader->location, "the manifest has more than %d permutations",
                     MOST_PERMUTATIONS);
        return;
    }
    manifest->permutation_count += (uint32_t)count;
    vec_push(reader->arena, &manifest->lines, line);
}

// A comment starts a word, outside quotes. Returns whether the quotes pair up.
static bool cut_comment(char *text) {
    bool is_quoted = false;
    char *end = text;
    for (; *end; end++) {
        is_quoted ^= *end == '"';
        if (!is_quoted && end[0] == '/' && end[1] == '/' && (end == text || strchr(BLANKS, end[-1])))
            break;
    }
    while (end > text && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return !is_quoted;
}

// ShaderMake makes one space of each run of blanks, inside quotes too.
static void squeeze_blanks(char *text) {
    char *end = text;
    while (*text) {
        size_t blanks = strspn(text, BLANKS);
        text += blanks;
        if (blanks && *text)
            *end++ = ' ';
        else if (*text)
            *end++ = *text++;
    }
    *end = '\0';
}

// ShaderMake looks for its directives anywhere in a line, in this order, and knows no comment after one.
static bool read_shadermake_directive(Reader *reader, const char *text) {
    static const char *const DIRECTIVES[] = {"#ifdef", "#if 1", "#if 0", "#endif", "#else"};
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++) {
        const char *found = strstr(text, DIRECTIVES[i]);
        if (!found)
            continue;
        const char *macro = i == 0 ? found + strlen(DIRECTIVES[i]) : "";
        const char *directive = arena_printf(reader->arena, "%s%s", DIRECTIVES[i], macro);
        if (found != text || strstr(macro, "//"))
            report_slip(reader, reader->location,
                        arena_printf(reader->arena, "ShaderMake reads this line as '%s'", directive));
        read_directive(reader, directive + 1);
        return true;
    }
    return false;
}

static void read_line(Reader *reader, char *text) {
    if (reader->is_shadermake && strncmp(text, "//", 2) != 0) {
        squeeze_blanks(text);
        if (read_shadermake_directive(reader, text))
            return;
    }
    bool quotes_pair = cut_comment(text);
    if (*text == '#') {
        read_directive(reader, text + 1);
    } else if (*text && is_active(reader)) {
        if (!quotes_pair)
            report_slip(reader, reader->location, "a quote is not closed");
        if (quotes_pair || reader->is_shadermake)
            read_shader_line(reader, text);
    }
}

static char *take_line(char **rest) {
    const char *end = strpbrk(*rest, "\r\n");
    bool is_pair = end && end[0] == '\r' && end[1] == '\n';
    char *line = strsep(rest, "\r\n");
    if (is_pair)
        ++*rest;
    return line;
}

Manifest read_manifest(Diagnostics *diagnostics, const SourceFile *file, const Request *request) {
    enum { MOST_ERRORS = 20 };
    Reader reader = {
        diagnostics->arena, diagnostics, &request->options.defines, request->build.shadermake, {file->path}};
    if (memchr(file->data, '\0', file->size)) {
        report_error(diagnostics, reader.location, "the manifest " UNKNOWN_ENCODING);
        return reader.manifest;
    }
    for (char *rest = arena_strdup(reader.arena, file->data);
         rest && diagnostics->error_count < MOST_ERRORS;) {
        char *text = take_line(&rest);
        size_t indent = strspn(text, BLANKS);
        reader.location = (Location){file->path, reader.location.line + 1, (uint32_t)indent + 1};
        read_line(&reader, text + indent);
    }
    if (reader.open.count)
        report_slip(&reader, vec_last(&reader.open).location, "this has no #endif");
    return reader.manifest;
}

const ManifestLine *manifest_line_of(const Manifest *manifest, uint32_t permutation) {
    uint32_t low = 0, high = manifest->lines.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(manifest->lines.items[middle].first_permutation <= permutation ? &low : &high) = middle;
    }
    return &manifest->lines.items[low];
}

typedef struct Splitter {
    Arena *arena;
    ManifestWords words;
    Bytes word;
    bool varies, is_quoted, has_quotes;
} Splitter;

static void end_word(Splitter *splitter) {
    if (splitter->word.count || splitter->has_quotes)
        vec_push(splitter->arena, &splitter->words, {splitter->word.items, splitter->varies});
    splitter->word = (Bytes){0};
    splitter->varies = splitter->has_quotes = false;
}

static void split(Splitter *splitter, const char *text, bool varies) {
    for (;; text++) {
        size_t plain = strcspn(text, splitter->is_quoted ? "\"" : "\" \t");
        bytes_append(splitter->arena, &splitter->word, text, plain);
        splitter->varies |= varies && plain;
        text += plain;
        if (!*text)
            return;
        splitter->has_quotes |= *text == '"';
        if (*text == '"')
            splitter->is_quoted = !splitter->is_quoted;
        else
            end_word(splitter);
    }
}

// The last braces of a line change fastest.
ManifestLine manifest_choice(Arena *arena, const ManifestLine *line, uint32_t permutation) {
    ManifestLine chosen = {line->location};
    vec_each(piece, &line->pieces)
        vec_push(arena, &chosen.pieces, *piece);
    for (uint32_t i = line->pieces.count, rest = permutation - line->first_permutation; i-- > 0;) {
        ManifestPiece *piece = &chosen.pieces.items[i];
        uint32_t count = piece->choices.count;
        *piece = (ManifestPiece){{piece->choices.items + rest % count, 1}, piece->is_chosen || count > 1};
        rest /= count;
    }
    return chosen;
}

ManifestWords manifest_words(Arena *arena, const ManifestLine *line, uint32_t permutation) {
    ManifestLine chosen = manifest_choice(arena, line, permutation);
    Splitter splitter = {arena};
    vec_each(piece, &chosen.pieces)
        split(&splitter, piece->choices.items[0], piece->is_chosen);
    end_word(&splitter);
    return splitter.words;
}
