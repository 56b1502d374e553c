// What kept_headers.c and Clang's preprocessor tell each other.
#pragma once

#include "frontends/hlsl/lex/preprocessor_shim.h"

// Clang's token, at an offset in its macro's file.
typedef struct MacroToken {
    uint16_t kind, flags;
    uint32_t offset, length;
    const Name *name; // or NULL
} MacroToken;

// A definition, as Clang needs it to define the macro again.
typedef struct KeptMacro {
    const uint32_t *file_start; // the position of its file in the run at hand
    uint32_t offset, end_offset, parameter_count, token_count;
    bool is_function_like, has_c99_varargs, has_gnu_varargs, pastes_comma;
    const MacroToken *tokens; // the parameters, then the body
} KeptMacro;

// Every Name is the start of one.
typedef struct Word {
    Name name;
    uint32_t length;
    bool has_been_macro;    // in any run
    uint32_t last_test;     // in the log, counted from one
    const Name *definition; // its text as a macro, in the run at hand; or NULL
    const KeptMacro *macro; // if a header defined it
} Word;

typedef struct FoundFile {
    const char *path; // or NULL
    uint64_t identity;
} FoundFile;

// What the preprocessor tells. Positions are those of Token.
bool must_log_test(const Lexer *lexer, const Word *word); // allocates nothing
void log_test(Lexer *lexer, Word *word);
// `text` is NULL for #undef. `macro` has no file yet, and lasts only for the call.
void log_definition(Lexer *lexer, Word *word, const char *text, size_t length, const KeptMacro *macro);
void log_include(Lexer *lexer, const char *spelling, bool is_angled, FoundFile found);
void log_once(Lexer *lexer);
bool log_entry(Lexer *lexer, FoundFile found, uint32_t start); // returns whether the file is done with
bool log_exit(Lexer *lexer);                                   // likewise, of the file that it returns to
void spoil_open_readings(Lexer *lexer);
void stop_header_log(Lexer *lexer); // the macros can no longer be followed

// What it is asked.
typedef struct HeaderObserver HeaderObserver;
HeaderObserver *preprocessor_observer(ClangPreprocessor *preprocessor);
uint32_t observer_file_position(const HeaderObserver *observer, uint32_t position);
// As an #include would, inside the files that start at `includers`.
FoundFile observer_find(HeaderObserver *observer, const uint32_t *includers, uint32_t count,
                        const char *spelling, bool is_angled);
uint32_t observer_place_found(HeaderObserver *observer, uint32_t includer); // gives its start
void observer_set_macro(HeaderObserver *observer, const Word *word);
Effort *observer_effort(HeaderObserver *observer);

#ifdef __cplusplus
extern "C++" {
namespace clang {
class Preprocessor;
class Token;
} // namespace clang
class PreprocessorWatch;

// The preprocessor owns the result.
HeaderObserver *attach_header_observer(Lexer *lexer, clang::Preprocessor &preprocessor);
void observe_effort_of(HeaderObserver *observer, PreprocessorWatch *watch);
void observe_token(HeaderObserver *observer, const clang::Token &token);
void observe_end(HeaderObserver *observer); // of the main file
void observe_own_pragma(HeaderObserver *observer);
}
#endif
