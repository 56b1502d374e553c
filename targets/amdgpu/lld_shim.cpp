// LLD's ELF linker, in process.
extern "C" {
#include "targets/amdgpu/lld_shim.h"
}

#include <lld/Common/Driver.h>
#include <llvm-c/Core.h>
#include <llvm/Support/raw_ostream.h>

LLD_HAS_DRIVER(elf)

char *lld_link(const char *input, const char *output) {
    std::string complaint;
    llvm::raw_string_ostream stream(complaint);
    lld::Result result =
        lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1", input, "-o", output}, stream,
                     stream, {{lld::Gnu, &lld::elf::link}});
    return result.retCode == 0 ? nullptr : LLVMCreateMessage(complaint.c_str());
}
