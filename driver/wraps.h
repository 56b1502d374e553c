// Replaces a function through the linker's --wrap.
#pragma once

// Declares the function `name` as real_`own`, and begins the definition of its replacement.
#define WRAP(Result, own, name, ...) \
    Result real_##own(__VA_ARGS__) __asm__("__real_" #name); \
    Result own(__VA_ARGS__) __asm__("__wrap_" #name); \
    Result own(__VA_ARGS__)
