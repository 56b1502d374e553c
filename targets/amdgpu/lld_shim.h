// LLD's ELF linker, in process, for one thread at a time.
#pragma once

// Returns NULL, or the cause of a failure, for LLVMDisposeMessage.
char *lld_link(const char *input, const char *output);
