// Options that ask for stricter arithmetic than the IR was made with. A source's front end would have left
// the permissions out; here they are taken back.
#pragma once

#include "ir/module.h"

void apply_strict_options(Module *module);
