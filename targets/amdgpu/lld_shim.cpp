// LLD's ELF linker, in process.
extern "C" {
#include "targets/amdgpu/lld_shim.h"
}

#include <lld/Common/Driver.h>
#include <llvm-c/Core.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <future>
#include <mutex>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

static std::string path_of(int descriptor) {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

static bool run_lld(int input, int output, std::string &complaint) {
    static std::mutex lld_is_not_reentrant;
    std::lock_guard<std::mutex> lock(lld_is_not_reentrant);
    std::string from = path_of(input), to = path_of(output);
    llvm::raw_string_ostream stream(complaint);
    return lld::lldMain(
               {"ld.lld", "-shared", "--no-undefined", "--threads=1", from.c_str(), "-o", to.c_str()}, stream,
               stream, {{lld::Gnu, &lld::elf::link}})
               .retCode == 0;
}

bool lld_link(int input, const int ends[2], LLVMMemoryBufferRef *result) {
    auto reader =
        std::async(std::launch::async, [ends] { return llvm::MemoryBuffer::getOpenFile(ends[0], "", -1); });
    std::string complaint;
    bool is_linked = run_lld(input, ends[1], complaint);
    close(ends[1]);
    auto output = reader.get();
    close(ends[0]);
    if (is_linked && output) {
        *result = llvm::wrap(output->release());
        return true;
    }
    if (!output)
        complaint = output.getError().message();
    *result = LLVMCreateMemoryBufferWithMemoryRangeCopy(complaint.data(), complaint.size(), "");
    return false;
}
