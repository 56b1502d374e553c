// LLD's ELF linker, in process.
extern "C" {
#include "targets/amdgpu/lld_shim.h"
}

#include <lld/Common/Driver.h>
#include <llvm-c/Core.h>
#include <llvm/Support/raw_ostream.h>

#include <mutex>

LLD_HAS_DRIVER(elf)

bool lld_link(const char *const *arguments, unsigned count, char **message) {
    static std::mutex lld_is_not_reentrant;
    std::lock_guard<std::mutex> lock(lld_is_not_reentrant);
    std::string text;
    llvm::raw_string_ostream stream(text);
    bool linked =
        lld::lldMain({arguments, count}, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode == 0;
    *message = linked ? nullptr : LLVMCreateMessage(text.c_str());
    return linked;
}
