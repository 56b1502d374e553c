#include "ir/sroa_shim.h"

#ifdef KILN_SHARED_LLVM

// LLVM's own switch holds for all threads, so one that turns it must be alone in SROA.
#include <llvm/Support/CommandLine.h>
#include <shared_mutex>

extern "C" {
#include "support/escape.h"
}

static std::shared_mutex switch_lock;
static thread_local bool only_splits;

static void skip_promotion(bool skips) {
    static llvm::cl::Option *const option = llvm::cl::getRegisteredOptions().lookup("sroa-skip-mem2reg");
    static_cast<llvm::cl::opt<bool> *>(option)->setValue(skips);
}

static void release(void *) {
    if (only_splits) {
        skip_promotion(false);
        switch_lock.unlock();
    } else {
        switch_lock.unlock_shared();
    }
}

void llvm_begin_sroa(bool promotes) {
    only_splits = !promotes;
    if (only_splits) {
        switch_lock.lock();
        skip_promotion(true);
    } else {
        switch_lock.lock_shared();
    }
    note_lock(&only_splits, release);
}

void llvm_end_sroa(void) {
    forget_lock(&only_splits);
    release(nullptr);
}

#else

// The linker puts promote_if_wanted in place of LLVM's function, so that no thread waits for another.
#include <llvm/ADT/ArrayRef.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#define PROMOTE \
    "_ZN4llvm15PromoteMemToRegENS_8ArrayRefIPNS_10AllocaInstEEERNS_13DominatorTreeEPNS_15AssumptionCacheE"
decltype(llvm::PromoteMemToReg) promote_now __asm__("__real_" PROMOTE);
decltype(llvm::PromoteMemToReg) promote_if_wanted __asm__("__wrap_" PROMOTE);

static thread_local bool only_splits;

void promote_if_wanted(llvm::ArrayRef<llvm::AllocaInst *> slots, llvm::DominatorTree &tree,
                       llvm::AssumptionCache *assumptions) {
    if (!only_splits)
        promote_now(slots, tree, assumptions);
}

void llvm_begin_sroa(bool promotes) {
    only_splits = !promotes;
}

void llvm_end_sroa(void) {
    only_splits = false;
}

#endif
