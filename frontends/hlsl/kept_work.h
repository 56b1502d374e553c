// All that the front end leaves for later compilations.
#pragma once

#include "frontends/hlsl/lex/kept_headers.h"
#include "frontends/hlsl/parse/kept_prefixes.h"
#include "ir/module.h"

typedef struct HlslWork {
    Arena arena;
    KeptHeaders headers;
    KeptPrefixes prefixes;
    bool is_in_use; // still, if the last compilation escaped and left it half changed
} HlslWork;

// NULL if the module keeps no work. What the last compilation got from it is void from here on.
HlslWork *borrow_work(Module *module);
void return_work(HlslWork *work);
