// -recompile: compiles again what a PDB file or a container's debug information holds.
#pragma once

#include "tools/common/command.h"

// The request has the options of the command line, which are applied after the recorded ones.
Status recompile(Compilation *compilation, Request *request, Bytes *source);
