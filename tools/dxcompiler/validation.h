// What IDxcValidator checks. docs/libdxcompiler.md lists the rules.
#pragma once

#include "driver/compile.h"
#include "tools/dxcompiler/objects.h"

// Each leaves its findings in the compilation's diagnostics, and gives dxc's status for them. They run as
// guests.
HRESULT validate_container(Compilation *compilation, Bytes bytes);
HRESULT validate_root_signature(Compilation *compilation, Bytes bytes);
HRESULT validate_bitcode(Compilation *compilation, Bytes bitcode);
