// Writes preprocessed tokens as source text, with #line directives.
#pragma once

#include "frontends/hlsl/lex/lexer.h"

Bytes print_tokens(Lexer *lexer);

// All that the parser can see of the tokens, without their positions.
Bytes tokens_as_key(const Lexer *lexer);

// Their positions, as messages would give them.
Bytes places_as_key(const Lexer *lexer);
