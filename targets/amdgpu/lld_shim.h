// LLD's ELF linker, in process.
#pragma once

#include <stdbool.h>

// Runs `ld.lld ARGUMENTS`. On failure, *message is LLD's complaint, for LLVMDisposeMessage.
bool lld_link(const char *const *arguments, unsigned count, char **message);
