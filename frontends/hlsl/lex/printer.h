// Writes preprocessed tokens as source text, with #line directives.
#pragma once

#include "frontends/hlsl/lex/lexer.h"

Bytes print_tokens(Lexer *lexer);
