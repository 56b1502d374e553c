// A shared LLVM hides the object that back_end_state.c resets. Its stale labels are keyed by the addresses of
// machine functions, so here no address serves twice. That keeps a kilobyte for each function.
#ifdef KILN_SHARED_LLVM

#include <llvm/ADT/DenseSet.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/StackProtector.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

extern "C" {
#include "targets/spirv_cl/fresh_functions_shim.h"
}

namespace {

thread_local bool is_wanted;

struct FreshFunctions : llvm::FunctionPass {
    static inline char id;
    FreshFunctions() : FunctionPass(id) {}

    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
        usage.addRequired<llvm::MachineModuleInfoWrapperPass>();
        usage.setPreservesAll();
    }
    bool runOnFunction(llvm::Function &function) override {
        static llvm::DenseSet<const void *> used;
        static std::vector<void *> taken;
        llvm::MachineModuleInfo &module = getAnalysis<llvm::MachineModuleInfoWrapperPass>().getMMI();
        while (!used.insert(&module.getOrCreateMachineFunction(function)).second) {
            module.deleteMachineFunctionFor(function);
            taken.push_back(operator new(sizeof(llvm::MachineFunction)));
        }
        return false;
    }
};

// The stack protector is the last pass before machine functions are made.
void add_pass(llvm::TargetMachine &, llvm::PassManagerBase &, llvm::TargetPassConfig *passes) {
    if (is_wanted)
        passes->insertPass(&llvm::StackProtector::ID, new FreshFunctions);
}

// LLVM's list of them has no lock, so this joins it before any thread compiles.
const llvm::RegisterTargetPassConfigCallback
    CALLBACK(add_pass); // NOLINT(bugprone-throwing-static-initialization)

} // namespace

void llvm_want_fresh_functions(bool wants) {
    is_wanted = wants;
}

#endif
