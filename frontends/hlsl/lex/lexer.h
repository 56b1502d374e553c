// Turns a source into an array of tokens, and keeps what its pragmas said.
#pragma once

#include "frontends/hlsl/lex/kept_headers.h"

// A `#pragma dxc diagnostic`, in force from one token on.
typedef struct WarningPragma {
    uint32_t first_token;
    const char *name;
    Severity severity;
    const struct WarningPragma *outer; // the one in force before it
} WarningPragma;

// Set the members before `tokens`, and zero the rest.
struct Lexer {
    Diagnostics *diagnostics;
    Arena *arena;
    const StringVec *include_folders;
    KeptHeaders *kept;  // or NULL
    bool keeps_pragmas; // among the tokens, to be printed
    bool ignores_line_directives, expands_pasted_arguments;

    Vec(Token) tokens; // ends with TOKEN_END
    ClangPreprocessor *preprocessor;
    uint32_t included_tokens; // up to the end of the main file's last include
    struct HeaderLog *log;    // while the preprocessor runs, if headers are kept
    KeyMap words;             // unless they are
    Map file_names;           // copies that outlive the preprocessor
    StringVec open_files;
    const SourceFile *file_of_other_case; // found for the #include being read
    Vec(const WarningPragma *) warning_pragmas;
    Vec(const WarningPragma *) pushed_warning_pragmas;
    uint8_t matrix_flags;
    bool hides_notes;
};

// Fills `tokens`. Locations stay available until lexer_close.
void lexer_run(Lexer *lexer, const SourceFile *file, const char *predefines);
void lexer_close(Lexer *lexer);

void follow_pragma(Lexer *lexer, const Token *tokens, size_t count);

const Name *intern_name(Lexer *lexer, const char *text);
Location token_location(Lexer *lexer, const Token *token);
const char *token_spelling(const Token *token);
const char *token_kind_spelling(TokenKind kind);

// The content of a string or character literal, with escapes replaced.
const char *token_string_value(Arena *arena, const Token *token);
bool has_bad_escape(const Token *token);                  // one without digits, or past a character
Bytes token_characters(Arena *arena, const Token *token); // the same, past any NUL among them

// What the command line and the pragmas before `token` make of the warning called `name`.
Severity warning_severity_at(const Lexer *lexer, const Token *token, const char *name, bool is_lenient);
bool is_from_macro(const Token *token);
