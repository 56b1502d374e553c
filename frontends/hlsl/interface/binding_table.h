// dxc's binding tables: comma-separated rows that give registers to the resources that name none.
#pragma once

#include "ir/module.h"

// `origin` is the file or the macro, for messages.
void apply_binding_table(Module *module, const char *origin, const char *text);
