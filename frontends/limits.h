// The limits that HLSL and OpenCL C share.
#pragma once

enum {
    // Tokens and macro expansions, also those inside directives and macro arguments.
    MAX_PREPROCESSOR_STEPS = 1 << 23,
    MAX_PREPROCESSOR_TEXT = 1 << 28, // the bytes of those tokens, and all that # and ## copy
    MAX_RECORD_NESTING = 128,
    MAX_NESTED_FIELDS = 1 << 18,
};
