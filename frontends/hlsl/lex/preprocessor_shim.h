// Clang's preprocessor behind a C interface. It reads no file and prints nothing by itself.
#pragma once

#include "frontends/hlsl/lex/token.h"
#include "support/diagnostics.h"

#define BUILT_IN_FOLDER "/<built in>"

typedef struct Lexer Lexer;
typedef struct ClangPreprocessor ClangPreprocessor;

// `predefines` is source text that comes before the main file.
ClangPreprocessor *preprocessor_create(Lexer *lexer, const SourceFile *main_file, const char *predefines,
                                       const StringVec *include_folders);
void preprocessor_destroy(ClangPreprocessor *preprocessor);

// Hands each token to lexer_take_token, up to and including TOKEN_END.
void preprocessor_run(ClangPreprocessor *preprocessor);

// Where the token was written or, inside a macro, where the macro was used.
Location preprocessor_location(const ClangPreprocessor *preprocessor, uint32_t position);

// The stretch of positions that a token's own file has, or with #line only the token's.
typedef struct FileSpan {
    uint32_t position, start, end;
    Location location; // of `start`
} FileSpan;
FileSpan preprocessor_span(const ClangPreprocessor *preprocessor, uint32_t position, const FileSpan *last);

// What counts against frontends/limits.h.
typedef struct Effort {
    uint64_t steps, text_bytes;
} Effort;

// What the preprocessor asks of its caller.
// Takes the tokens from `text`, which is at `position`, for as long as they are plain. Returns the bytes
// read.
size_t lex_plain_code(Lexer *lexer, const char *text, uint32_t position, Effort *effort);
void lexer_note_macro(Lexer *lexer, const char *name, size_t length);
bool lexer_keeps_headers(const Lexer *lexer);
bool lexer_follows_line_directives(const Lexer *lexer);
bool lexer_expands_pasted_arguments(const Lexer *lexer);
const SourceFile *lexer_open(Lexer *lexer, const char *path);
const SourceFile *lexer_open_ignoring_case(Lexer *lexer, const char *spelling);
void lexer_enter_file(Lexer *lexer, const char *path);
void lexer_leave_file(Lexer *lexer);
bool lexer_found_other_case(const Lexer *lexer, const char *path); // and has not said so yet
void lexer_report_other_case(Lexer *lexer, Location at);
const Name *lexer_intern(Lexer *lexer, const char *text, size_t length);
const char *lexer_copy_text(Lexer *lexer, const char *text, size_t length);
bool lexer_take_token(Lexer *lexer, Token token); // false stops the run
void lexer_take_pragma(Lexer *lexer, const Token *tokens, size_t count);
void lexer_report(Lexer *lexer, Severity severity, Location at, const char *name, const char *message);
