// Which SPIR-V built-in stands for a stage input or output, and the type that Vulkan gives it.
#pragma once

#include "targets/spirv/writer.h"

typedef struct Builtin {
    SpvBuiltIn id;
    Scalar scalar; // VOID where the element's own type serves
    uint32_t components, array_length;
    SpvCapability capability; // or 0
    const char *extension;    // or NULL
    uint32_t core_version;    // of the extension, or 0
} Builtin;

bool is_stage_input(Stage stage, const SignatureElement *element);

Builtin spelled_builtin(const Writer *writer, uint32_t id, bool is_input); // of vk::ext_builtin_*
void need_builtin(Writer *writer, const Builtin *builtin);

// Returns false for an element that takes a location instead.
bool find_builtin(Writer *writer, const SignatureElement *element, Builtin *builtin);
