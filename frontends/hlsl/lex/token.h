// The tokens of a preprocessed HLSL source.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// X(kind, Clang's name, spelling)
#define HLSL_PUNCTUATORS(X) \
    X(LEFT_PAREN, l_paren, "(") \
    X(RIGHT_PAREN, r_paren, ")") \
    X(LEFT_BRACKET, l_square, "[") \
    X(RIGHT_BRACKET, r_square, "]") \
    X(LEFT_BRACE, l_brace, "{") \
    X(RIGHT_BRACE, r_brace, "}") \
    X(DOT, period, ".") \
    X(ELLIPSIS, ellipsis, "...") \
    X(COMMA, comma, ",") \
    X(SEMICOLON, semi, ";") \
    X(COLON, colon, ":") \
    X(SCOPE, coloncolon, "::") \
    X(QUESTION, question, "?") \
    X(HASH, hash, "#") \
    X(ARROW, arrow, "->") \
    X(TILDE, tilde, "~") \
    X(NOT, exclaim, "!") \
    X(INCREMENT, plusplus, "++") \
    X(DECREMENT, minusminus, "--") \
    X(STAR, star, "*") \
    X(SLASH, slash, "/") \
    X(PERCENT, percent, "%") \
    X(PLUS, plus, "+") \
    X(MINUS, minus, "-") \
    X(SHIFT_LEFT, lessless, "<<") \
    X(SHIFT_RIGHT, greatergreater, ">>") \
    X(AMPERSAND, amp, "&") \
    X(CARET, caret, "^") \
    X(PIPE, pipe, "|") \
    X(LESS, less, "<") \
    X(GREATER, greater, ">") \
    X(LESS_EQUAL, lessequal, "<=") \
    X(GREATER_EQUAL, greaterequal, ">=") \
    X(EQUAL, equalequal, "==") \
    X(NOT_EQUAL, exclaimequal, "!=") \
    X(AND, ampamp, "&&") \
    X(OR, pipepipe, "||") \
    X(ASSIGN, equal, "=") \
    X(STAR_ASSIGN, starequal, "*=") \
    X(SLASH_ASSIGN, slashequal, "/=") \
    X(PERCENT_ASSIGN, percentequal, "%=") \
    X(PLUS_ASSIGN, plusequal, "+=") \
    X(MINUS_ASSIGN, minusequal, "-=") \
    X(SHIFT_LEFT_ASSIGN, lesslessequal, "<<=") \
    X(SHIFT_RIGHT_ASSIGN, greatergreaterequal, ">>=") \
    X(AMPERSAND_ASSIGN, ampequal, "&=") \
    X(CARET_ASSIGN, caretequal, "^=") \
    X(PIPE_ASSIGN, pipeequal, "|=")

// X(kind, spelling)
#define HLSL_KEYWORDS(X) \
    X(AUTO, "auto") \
    X(BREAK, "break") \
    X(CASE, "case") \
    X(CBUFFER, "cbuffer") \
    X(CLASS, "class") \
    X(CONTINUE, "continue") \
    X(DECLTYPE, "__decltype") \
    X(DEFAULT, "default") \
    X(DISCARD, "discard") \
    X(DO, "do") \
    X(ELSE, "else") \
    X(ENUM, "enum") \
    X(FALSE, "false") \
    X(FOR, "for") \
    X(GOTO, "goto") \
    X(IF, "if") \
    X(INTERFACE, "interface") \
    X(NAMESPACE, "namespace") \
    X(OPERATOR, "operator") \
    X(PACKOFFSET, "packoffset") \
    X(REGISTER, "register") \
    X(RETURN, "return") \
    X(SAMPLER_STATE, "sampler_state") \
    X(SIGNED, "signed") \
    X(SIZEOF, "sizeof") \
    X(STATIC_ASSERT, "_Static_assert") \
    X(STRUCT, "struct") \
    X(SWITCH, "switch") \
    X(TBUFFER, "tbuffer") \
    X(TEMPLATE, "template") \
    X(THIS, "this") \
    X(TRUE, "true") \
    X(TYPEDEF, "typedef") \
    X(TYPENAME, "typename") \
    X(UNION, "union") \
    X(UNSIGNED, "unsigned") \
    X(USING, "using") \
    X(VOID, "void") \
    X(WHILE, "while")

#define HLSL_TOKEN_KIND(kind, ...) TOKEN_##kind,
typedef enum TokenKind {
    TOKEN_END,
    TOKEN_UNKNOWN,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    HLSL_PUNCTUATORS(HLSL_TOKEN_KIND)
    // From here on, tokens are words and have a name.
    TOKEN_IDENTIFIER,
    TOKEN_QUALIFIER,
    HLSL_KEYWORDS(HLSL_TOKEN_KIND)
} TokenKind;

typedef uint32_t Qualifiers;
enum {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_STATIC = 1 << 1,
    QUALIFIER_UNIFORM = 1 << 2,
    QUALIFIER_EXTERN = 1 << 3,
    QUALIFIER_GROUPSHARED = 1 << 4,
    QUALIFIER_PRECISE = 1 << 5,
    QUALIFIER_IN = 1 << 6,
    QUALIFIER_OUT = 1 << 7,
    QUALIFIER_ROW_MAJOR = 1 << 8,
    QUALIFIER_COLUMN_MAJOR = 1 << 9,
    QUALIFIER_UNORM = 1 << 10,
    QUALIFIER_SNORM = 1 << 11,
    QUALIFIER_LINEAR = 1 << 12,
    QUALIFIER_CENTROID = 1 << 13,
    QUALIFIER_NOINTERPOLATION = 1 << 14,
    QUALIFIER_NOPERSPECTIVE = 1 << 15,
    QUALIFIER_SAMPLE = 1 << 16,
    QUALIFIER_POINT = 1 << 17,
    QUALIFIER_LINE = 1 << 18,
    QUALIFIER_TRIANGLE = 1 << 19,
    QUALIFIER_LINEADJ = 1 << 20,
    QUALIFIER_TRIANGLEADJ = 1 << 21,
    QUALIFIER_VERTICES = 1 << 22,
    QUALIFIER_INDICES = 1 << 23,
    QUALIFIER_PRIMITIVES = 1 << 24,
    QUALIFIER_PAYLOAD = 1 << 25,
    QUALIFIER_GLOBALLYCOHERENT = 1 << 26,
    QUALIFIER_EXPORT = 1 << 27,
    QUALIFIER_WITHOUT_EFFECT = 1 << 28, // inline, volatile, shared, center

    // On a type that the source calls min16float, min10float and so on, where Kiln computes it as another.
    QUALIFIER_SPELLED_MIN16 = 1 << 29,
    QUALIFIER_SPELLED_BELOW_MIN16 = 1 << 30,
    QUALIFIER_REORDERCOHERENT = INT32_MIN,

    QUALIFIERS_OF_TYPES = QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR | QUALIFIER_UNORM | QUALIFIER_SNORM,
    QUALIFIERS_OF_TYPEDEFS =
        QUALIFIER_CONST | QUALIFIER_PRECISE | QUALIFIER_GLOBALLYCOHERENT | QUALIFIER_REORDERCOHERENT,
    QUALIFIERS_OF_INTERPOLATION = QUALIFIER_LINEAR | QUALIFIER_CENTROID | QUALIFIER_NOINTERPOLATION |
                                  QUALIFIER_NOPERSPECTIVE | QUALIFIER_SAMPLE,
    QUALIFIERS_OF_PRIMITIVES =
        QUALIFIER_POINT | QUALIFIER_LINE | QUALIFIER_TRIANGLE | QUALIFIER_LINEADJ | QUALIFIER_TRIANGLEADJ,
    QUALIFIERS_OF_MESH_OUTPUTS = QUALIFIER_VERTICES | QUALIFIER_INDICES | QUALIFIER_PRIMITIVES,
};

// A word. Equal words share one Name.
typedef struct Name {
    const char *text;
    TokenKind kind;
    Qualifiers qualifiers; // with TOKEN_IDENTIFIER, only where a type follows: `sample` may name a variable
} Name;

enum {
    TOKEN_FLAG_JOINED = 1 << 0,    // the first half of `>>`, which is split so that templates can close
    TOKEN_FLAG_ROW_MAJOR = 1 << 1, // the #pragma pack_matrix in force
    TOKEN_FLAG_COLUMN_MAJOR = 1 << 2,
    TOKEN_FLAG_PRAGMA = 1 << 3, // part of a pragma, which begins with a TOKEN_HASH
};

typedef struct Token {
    uint8_t kind; // TokenKind
    uint8_t flags;
    uint32_t position; // the preprocessor's; see token_location
    union {
        const Name *name;
        const char *text; // of literals as written, and of unknown characters
    };
} Token;

static inline bool token_is_word(const Token *token) {
    return token->kind >= TOKEN_IDENTIFIER;
}
