// Links an object into a loadable code object.
#pragma once

#include "ir/module.h"

void link_code_object(Module *module, const Bytes *object, Bytes *output);
