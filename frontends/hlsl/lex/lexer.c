// Collects the preprocessor's tokens, and serves its requests for files and names.
#include "frontends/hlsl/lex/lexer.h"

#include "frontends/hlsl/lex/built_in_headers.h"
#include "frontends/limits.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_TOKEN_GUESS = 4 };

#define KEYWORD_NAME(kind, spelling) {spelling, TOKEN_##kind, 0},
static const Name known_words[] = {{"const", TOKEN_QUALIFIER, QUALIFIER_CONST},
                                   {"static", TOKEN_QUALIFIER, QUALIFIER_STATIC},
                                   {"uniform", TOKEN_QUALIFIER, QUALIFIER_UNIFORM},
                                   {"extern", TOKEN_QUALIFIER, QUALIFIER_EXTERN},
                                   {"groupshared", TOKEN_QUALIFIER, QUALIFIER_GROUPSHARED},
                                   {"in", TOKEN_QUALIFIER, QUALIFIER_IN},
                                   {"out", TOKEN_QUALIFIER, QUALIFIER_OUT},
                                   {"inout", TOKEN_QUALIFIER, QUALIFIER_IN | QUALIFIER_OUT},
                                   {"row_major", TOKEN_QUALIFIER, QUALIFIER_ROW_MAJOR},
                                   {"column_major", TOKEN_QUALIFIER, QUALIFIER_COLUMN_MAJOR},
                                   {"unorm", TOKEN_QUALIFIER, QUALIFIER_UNORM},
                                   {"snorm", TOKEN_QUALIFIER, QUALIFIER_SNORM},
                                   {"nointerpolation", TOKEN_QUALIFIER, QUALIFIER_NOINTERPOLATION},
                                   {"noperspective", TOKEN_QUALIFIER, QUALIFIER_NOPERSPECTIVE},
                                   {"export", TOKEN_QUALIFIER, QUALIFIER_EXPORT},
                                   {"inline", TOKEN_QUALIFIER, QUALIFIER_WITHOUT_EFFECT},
                                   {"volatile", TOKEN_QUALIFIER, QUALIFIER_WITHOUT_EFFECT},
                                   {"shared", TOKEN_IDENTIFIER, QUALIFIER_WITHOUT_EFFECT},
                                   {"center", TOKEN_IDENTIFIER, QUALIFIER_WITHOUT_EFFECT},
                                   {"precise", TOKEN_IDENTIFIER, QUALIFIER_PRECISE},
                                   {"linear", TOKEN_IDENTIFIER, QUALIFIER_LINEAR},
                                   {"centroid", TOKEN_IDENTIFIER, QUALIFIER_CENTROID},
                                   {"sample", TOKEN_IDENTIFIER, QUALIFIER_SAMPLE},
                                   {"point", TOKEN_IDENTIFIER, QUALIFIER_POINT},
                                   {"line", TOKEN_IDENTIFIER, QUALIFIER_LINE},
                                   {"triangle", TOKEN_IDENTIFIER, QUALIFIER_TRIANGLE},
                                   {"lineadj", TOKEN_IDENTIFIER, QUALIFIER_LINEADJ},
                                   {"triangleadj", TOKEN_IDENTIFIER, QUALIFIER_TRIANGLEADJ},
                                   {"vertices", TOKEN_IDENTIFIER, QUALIFIER_VERTICES},
                                   {"indices", TOKEN_IDENTIFIER, QUALIFIER_INDICES},
                                   {"primitives", TOKEN_IDENTIFIER, QUALIFIER_PRIMITIVES},
                                   {"payload", TOKEN_IDENTIFIER, QUALIFIER_PAYLOAD},
                                   {"globallycoherent", TOKEN_IDENTIFIER, QUALIFIER_GLOBALLYCOHERENT},
                                   {"reordercoherent", TOKEN_IDENTIFIER, QUALIFIER_REORDERCOHERENT},
                                   {"static_assert", TOKEN_STATIC_ASSERT, 0},
                                   {"decltype", TOKEN_DECLTYPE, 0},
                                   HLSL_KEYWORDS(KEYWORD_NAME)};

const Name *lexer_intern(Lexer *lexer, const char *text, size_t length) {
    Arena *arena = lexer->kept ? lexer->kept->arena : lexer->arena;
    KeyMap *words = lexer->kept ? &lexer->kept->words : &lexer->words;
    Word *word = keymap_get(words, text, length);
    if (!word) {
        word = arena_alloc(arena, sizeof *word + length + 1);
        *word = (Word){{memcpy(word + 1, text, length), TOKEN_IDENTIFIER}, (uint32_t)length};
        keymap_put(arena, words, text, length, word);
    }
    return &word->name;
}

void lexer_note_macro(Lexer *lexer, const char *name, size_t length) {
    ((Word *)lexer_intern(lexer, name, length))->has_been_macro = true;
}

const Name *intern_name(Lexer *lexer, const char *text) {
    return lexer_intern(lexer, text, strlen(text));
}

// Kept tokens are compared by address.
const char *lexer_copy_text(Lexer *lexer, const char *text, size_t length) {
    return lexer->kept ? lexer_intern(lexer, text, length)->text : arena_strndup(lexer->arena, text, length);
}

const char *token_kind_spelling(TokenKind kind) {
#define PUNCTUATOR_SPELLING(kind, clang_name, spelling) [TOKEN_##kind] = spelling,
#define KEYWORD_SPELLING(kind, spelling) [TOKEN_##kind] = spelling,
    static const char *const spellings[] = {
        [TOKEN_END] = "end of file", HLSL_PUNCTUATORS(PUNCTUATOR_SPELLING) HLSL_KEYWORDS(KEYWORD_SPELLING)};
    return spellings[kind];
}

const char *token_spelling(const Token *token) {
    if (token_is_word(token))
        return token->name->text;
    return token->text ? token->text : token_kind_spelling(token->kind);
}

// `*text` is what follows a backslash, and moves past the escape.
static long read_escape(const char **text) {
    enum { OCTAL_DIGITS = 3 };
    static const char escapes[] = "abfnrtv", replacements[] = "\a\b\f\n\r\t\v";
    char first = *(*text)++, *end;
    if (first == 'x' && !isxdigit((unsigned char)**text))
        return LONG_MAX;
    if (first == 'x') {
        long value = strtol(*text, &end, 16);
        *text = end;
        return value;
    }
    if (first >= '0' && first <= '7') {
        int value = first - '0';
        for (int i = 1; i < OCTAL_DIGITS && **text >= '0' && **text <= '7'; i++)
            value = value * 8 + *(*text)++ - '0';
        return value;
    }
    const char *escape = strchr(escapes, first);
    return escape ? replacements[escape - escapes] : first;
}

Bytes token_characters(Arena *arena, const Token *token) {
    size_t length = strlen(token->text);
    Bytes value = {arena_alloc(arena, length)};
    for (const char *next = token->text + 1; next < token->text + length - 1;) {
        char character = *next++;
        value.items[value.count++] = character == '\\' ? (char)read_escape(&next) : character;
    }
    return value;
}

bool has_bad_escape(const Token *token) {
    for (const char *next = token->text; (next = strchr(next, '\\'));) {
        next++;
        if (read_escape(&next) > UCHAR_MAX)
            return true;
    }
    return false;
}

const char *token_string_value(Arena *arena, const Token *token) {
    return token_characters(arena, token).items;
}

Location token_location(Lexer *lexer, const Token *token) {
    Location location = preprocessor_location(lexer->preprocessor, token->position);
    if (location.file && !map_get(&lexer->file_names, location.file))
        map_put(lexer->arena, &lexer->file_names, location.file, arena_strdup(lexer->arena, location.file));
    location.file = location.file ? map_get(&lexer->file_names, location.file) : NULL;
    return location;
}

bool lexer_keeps_headers(const Lexer *lexer) {
    return lexer->kept != NULL;
}

bool lexer_follows_line_directives(const Lexer *lexer) {
    return !lexer->ignores_line_directives;
}

bool lexer_expands_pasted_arguments(const Lexer *lexer) {
    return lexer->expands_pasted_arguments;
}

// Files

const SourceFile *lexer_open(Lexer *lexer, const char *path) {
    static const char PREFIX[] = BUILT_IN_FOLDER "/";
    Sources *sources = lexer->diagnostics->sources;
    if (strncmp(path, PREFIX, strlen(PREFIX)) != 0)
        return sources_open(sources, path);
    for (const BuiltInHeader *header = BUILT_IN_HEADERS; header->name; header++)
        if (strcmp(header->name, path + strlen(PREFIX)) == 0)
            return sources_add_built_in(sources, path, header->text);
    return NULL;
}

const SourceFile *lexer_open_ignoring_case(Lexer *lexer, const char *spelling) {
    Sources *sources = lexer->diagnostics->sources;
    const SourceFile *file = NULL;
    for (uint32_t i = lexer->open_files.count; i-- > 0 && !file;) {
        const char *includer = lexer->open_files.items[i], *slash = strrchr(includer, '/');
        int folder_length = slash ? (int)(slash + 1 - includer) : 0;
        file = sources_open_ignoring_case(
            sources, arena_printf(lexer->arena, "%.*s%s", folder_length, includer, spelling));
    }
    vec_each(folder, lexer->include_folders)
        if (!file)
            file =
                sources_open_ignoring_case(sources, arena_printf(lexer->arena, "%s/%s", *folder, spelling));
    size_t length = strlen(spelling), found_length = file ? strlen(file->path) : 0;
    if (file && (found_length < length || strcmp(file->path + found_length - length, spelling) != 0))
        lexer->file_of_other_case = file;
    return file;
}

bool lexer_found_other_case(const Lexer *lexer, const char *path) {
    return lexer->file_of_other_case && strcmp(lexer->file_of_other_case->path, path) == 0;
}

void lexer_report_other_case(Lexer *lexer, Location at) {
    lexer_report(lexer, SEVERITY_WARNING, at, "nonportable-include-path",
                 arena_printf(lexer->arena, "the file is named '%s', which differs in letter case",
                              lexer->file_of_other_case->path));
    lexer->file_of_other_case = NULL;
}

void lexer_enter_file(Lexer *lexer, const char *path) {
    vec_push(lexer->arena, &lexer->open_files, arena_strdup(lexer->arena, path));
}

void lexer_leave_file(Lexer *lexer) {
    if (lexer->open_files.count)
        lexer->open_files.count--;
    if (lexer->open_files.count == 1)
        lexer->included_tokens = lexer->tokens.count;
}

// Diagnostics

static Severity severity_after(const Lexer *lexer, uint32_t token_index, const char *name, bool is_lenient) {
    if (lexer->diagnostics->hide_warnings)
        return SEVERITY_IGNORED;
    uint32_t count = lexer->warning_pragmas.count;
    while (count && lexer->warning_pragmas.items[count - 1]->first_token > token_index)
        count--;
    for (const WarningPragma *pragma = count ? lexer->warning_pragmas.items[count - 1] : NULL; pragma;
         pragma = pragma->outer)
        if (pragma->name && strcmp(pragma->name, name) == 0)
            return pragma->severity;
    return (is_lenient ? lenient_severity : warning_severity)(lexer->diagnostics, name);
}

Severity warning_severity_at(const Lexer *lexer, const Token *token, const char *name, bool is_lenient) {
    return severity_after(lexer, (uint32_t)(token - lexer->tokens.items), name, is_lenient);
}

bool is_from_macro(const Token *token) {
    return token->position >> 31; // as Clang encodes a location
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names;
}

// Clang calls these an extension and undefined; in HLSL they are the rule.
static const char *const SILENT_WARNINGS[] = {"microsoft-include", "expansion-to-defined", NULL};

static Severity preprocessor_severity(const Lexer *lexer, const char *name) {
    // -WX makes errors only of those that dxc's far older Clang has too.
    static const char *const strict[] = {
        "#warnings", "macro-redefined",          "builtin-macro-redefined", "extra-tokens",
        "comment",   "backslash-newline-escape", "invalid-pp-token",        NULL};
    return is_among(name, SILENT_WARNINGS)
               ? SEVERITY_IGNORED
               : severity_after(lexer, lexer->tokens.count, name, !is_among(name, strict));
}

void lexer_report(Lexer *lexer, Severity severity, Location at, const char *name, const char *message) {
    if (!is_among(name, SILENT_WARNINGS))
        spoil_open_readings(lexer);
    if (severity == SEVERITY_WARNING)
        severity = preprocessor_severity(lexer, name);
    if (severity != SEVERITY_NOTE)
        lexer->hides_notes = severity == SEVERITY_IGNORED;
    if (!lexer->hides_notes)
        report(lexer->diagnostics, severity, at, *name ? name : NULL, message);
}

// Pragmas

static bool is_word(const Token *token, const char *text) {
    return token_is_word(token) && strcmp(token->name->text, text) == 0;
}

static void take_diagnostic_pragma(Lexer *lexer, const Token *tokens, size_t count) {
    const WarningPragma *current = lexer->warning_pragmas.count ? vec_last(&lexer->warning_pragmas) : NULL;
    WarningPragma pragma = {.first_token = lexer->tokens.count, .outer = current};
    if (is_word(tokens, "push")) {
        vec_push(lexer->arena, &lexer->pushed_warning_pragmas, current);
    } else if (is_word(tokens, "pop") && lexer->pushed_warning_pragmas.count) {
        pragma.outer = vec_pop(&lexer->pushed_warning_pragmas);
    } else if (count > 1 && tokens[1].kind == TOKEN_STRING && strncmp(tokens[1].text, "\"-W", 3) == 0) {
        pragma.name = token_string_value(lexer->arena, &tokens[1]) + 2;
        pragma.severity = is_word(tokens, "ignored")   ? SEVERITY_IGNORED
                          : is_word(tokens, "warning") ? SEVERITY_WARNING
                                                       : SEVERITY_ERROR;
    }
    vec_push(lexer->arena, &lexer->warning_pragmas, arena_copy(lexer->arena, &pragma, sizeof pragma));
}

void follow_pragma(Lexer *lexer, const Token *tokens, size_t count) {
    if (count < 3)
        return;
    if (is_word(tokens, "pack_matrix") && is_word(&tokens[2], "row_major"))
        lexer->matrix_flags = TOKEN_FLAG_ROW_MAJOR;
    else if (is_word(tokens, "pack_matrix") && is_word(&tokens[2], "column_major"))
        lexer->matrix_flags = TOKEN_FLAG_COLUMN_MAJOR;
    else if (is_word(tokens, "dxc") && is_word(&tokens[1], "diagnostic"))
        take_diagnostic_pragma(lexer, tokens + 2, count - 2);
}

void lexer_take_pragma(Lexer *lexer, const Token *tokens, size_t count) {
    for (size_t i = 0; lexer->keeps_pragmas && count && i <= count; i++) {
        Token token = i ? tokens[i - 1] : (Token){.kind = TOKEN_HASH, .position = tokens->position};
        token.flags |= TOKEN_FLAG_PRAGMA;
        vec_push(lexer->arena, &lexer->tokens, token);
    }
    if (lexer->log)
        log_pragma(lexer, tokens, count);
    follow_pragma(lexer, tokens, count);
}

// Tokens

static void append(Lexer *lexer, Token token) {
    token.flags |= lexer->matrix_flags;
    vec_push(lexer->arena, &lexer->tokens, token);
}

// To C's preprocessor `1.0.xx` and `2.rgb` are single numbers.
static void append_number(Lexer *lexer, Token token) {
    const char *dot = strrchr(token.text, '.');
    if (!dot || !dot[1] || dot[1 + strspn(dot + 1, "xyzwrgba")]) {
        append(lexer, token);
        return;
    }
    token.text = lexer_copy_text(lexer, token.text, (size_t)(dot - token.text));
    append(lexer, token);
    append(lexer, (Token){.kind = TOKEN_DOT, .position = token.position});
    append(
        lexer,
        (Token){.kind = TOKEN_IDENTIFIER, .position = token.position, .name = intern_name(lexer, dot + 1)});
}

bool lexer_take_token(Lexer *lexer, Token token) {
    if (token.kind == TOKEN_SHIFT_RIGHT) {
        append(lexer, (Token){.kind = TOKEN_GREATER, .flags = TOKEN_FLAG_JOINED, .position = token.position});
        token.kind = TOKEN_GREATER;
    }
    if (token.kind == TOKEN_NUMBER)
        append_number(lexer, token);
    else
        append(lexer, token);
    return token.kind != TOKEN_END;
}

void lexer_run(Lexer *lexer, const SourceFile *file, const char *predefines) {
    for (size_t i = 0; i < COUNT_OF(known_words); i++)
        *(Name *)intern_name(lexer, known_words[i].text) = known_words[i];
    if (lexer->kept)
        begin_header_log(lexer, file);
    vec_reserve(lexer->arena, &lexer->tokens,
                (uint32_t)(file->size / BYTES_PER_TOKEN_GUESS % MAX_PREPROCESSOR_STEPS));
    lexer->preprocessor = preprocessor_create(lexer, file, predefines, lexer->include_folders);
    preprocessor_run(lexer->preprocessor);
    if (lexer->kept)
        end_header_log(lexer);
}

void lexer_close(Lexer *lexer) {
    preprocessor_destroy(lexer->preprocessor);
    lexer->preprocessor = NULL;
}
