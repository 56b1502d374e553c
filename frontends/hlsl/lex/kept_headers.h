// Keeps what preprocessing a header or a main file gave, so that a later compilation need not lex it.
//
// A reading of a header holds its tokens and the macros that it set. It stands in for the header wherever
// each word in it is the same macro, or none, and each of its includes finds the same text. Whatever else a
// reading could depend on, such as __COUNTER__ or a message, spoils it, and that header is lexed each time.
#pragma once

#include "frontends/hlsl/lex/kept_headers_shim.h"

// Zero-initialize all but the arena, which outlives the compilations.
typedef struct KeptHeaders {
    Arena *arena;
    KeyMap words; // the lexer's, so that tokens mean the same in every run
    KeyMap files; // by path
    uint32_t run;
    Vec(Token) tokens; // room for those of a run
} KeptHeaders;

// These frame one run of the preprocessor, and the others are called between them.
void begin_header_log(Lexer *lexer, const SourceFile *main_file);
void end_header_log(Lexer *lexer);

void log_pragma(Lexer *lexer, const Token *tokens, size_t count);
