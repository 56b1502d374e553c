// Digests that stand for a source's tokens; see InputKey.
#pragma once

#include "frontends/hlsl/lex/lexer.h"

// All that the parser can see of the tokens, without their positions.
Bytes tokens_as_key(const Lexer *lexer);

// Their positions, as messages would give them.
Bytes places_as_key(const Lexer *lexer);
