// Puts a file's bytes into the program, so that an installed Kiln needs no files beside it.
#pragma once

#ifdef _WIN32
#define EMBEDDING_SECTION(name) ".rdata$" name ",\"dr\""
#else
#define EMBEDDING_SECTION(name) ".rodata." name ",\"a\""
#endif

// Defines NAME_start[] and NAME_end[], at file scope. A NUL follows the content.
#define EMBED_FILE(name, path) \
    __asm__(".pushsection " EMBEDDING_SECTION(#name) "\n" \
                                                     ".balign 16\n" #name "_start:\n" \
                                                     ".incbin \"" path "\"\n" #name "_end:\n" \
                                                     ".byte 0\n" \
                                                     ".popsection"); \
    extern const char name##_start[] __attribute__((visibility("hidden"))); \
    extern const char name##_end[] __attribute__((visibility("hidden")))

#define EMBEDDED_SIZE(name) ((size_t)(name##_end - name##_start))
