// Root signatures, as they meet a module's options and resources.
#pragma once

#include "formats/dxil/root_signature.h"
#include "ir/module.h"

// Parses and checks the text, or reports why not and returns false.
bool read_root_signature(Module *module, const char *text, Location location, bool is_local,
                         RootSignature *signature);

// Reports it if the signature does not bind a resource that `stage` uses.
void check_root_binding(Module *module, const RootSignature *signature, Stage stage,
                        const Resource *resource);

// Text that binds a kernel's resources: its values by a root descriptor, and the rest by one table.
const char *root_signature_for_kernel(Module *module, const EntryPoint *kernel);
