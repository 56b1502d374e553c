#include "ir/sroa_shim.h"

#ifdef KILN_PORTABLE

#include "support/escape_shim.h"

// LLVM's own switch holds for all threads, so one that turns it must be alone in SROA.
#include <llvm/Support/CommandLine.h>
#include <shared_mutex>

static std::shared_mutex switch_lock;
static thread_local enum { NOT_RUNNING, PROMOTING, SPLITTING } state;

static void skip_promotion(bool skips) {
    static llvm::cl::Option *const option = llvm::cl::getRegisteredOptions().lookup("sroa-skip-mem2reg");
    static_cast<llvm::cl::opt<bool> *>(option)->setValue(skips);
}

void llvm_begin_sroa(bool promotes) {
    state = promotes ? PROMOTING : SPLITTING;
    if (promotes) {
        switch_lock.lock_shared();
    } else {
        switch_lock.lock();
        skip_promotion(true);
    }
    note_lock(&state, [](void *) { llvm_end_sroa(); });
}

void llvm_end_sroa(void) {
    forget_lock(&state);
    if (state == PROMOTING) {
        switch_lock.unlock_shared();
    } else if (state == SPLITTING) {
        skip_promotion(false);
        switch_lock.unlock();
    }
    state = NOT_RUNNING;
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
