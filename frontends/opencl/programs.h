// Joins the files of one program, as clLinkProgram does.
#pragma once

#include "ir/module.h"

// Moves all of `added`, which Clang made of the file at `path`, into the module; or reports why not.
void join_program(Module *module, LLVMModuleRef added, const char *path);
