// What a host must know to use a compiled module, after the target has chosen bindings and layouts.
// docs/reflection.md describes both forms.
#pragma once

#include "ir/module.h"

enum { REFLECTION_VERSION = 1 };

Bytes reflect_as_json(Module *module);

// Every name in the header starts with `prefix`, made an identifier.
Bytes reflect_as_header(Module *module, const char *prefix);

// Whether reflection lists it: the host binds it, and the code uses it or --keep-unused keeps it.
bool is_reflected(const Module *module, const Resource *resource);

uint32_t length_without_last_zeros(Bytes bytes);
