#include "targets/spirv_cl/back_end_state.h"

#include "support/platform/threads.h"
#include "targets/spirv_cl/fresh_functions_shim.h"

#include <llvm-c/Target.h>
#include <string.h>

static Mutex lock = NEW_MUTEX;

#ifdef KILN_SHARED_LLVM

static void begin_module(void) {
    llvm_want_fresh_functions(true);
}

static void end_module(void) {
    llvm_want_fresh_functions(false);
}

#else

extern char llvm_analysis[KILN_SPIRV_STATE_SIZE] __asm__("_ZN4llvm19SPIRVModuleAnalysis3MAIE");
void llvm_destroy_analysis(void *analysis) __asm__("_ZN4llvm5SPIRV18ModuleAnalysisInfoD2Ev");

// Its constructor is inlined, but the new object owns no memory, so its bytes serve as well.
static char new_analysis[KILN_SPIRV_STATE_SIZE];

static void begin_module(void) {
    memcpy(new_analysis, llvm_analysis, sizeof new_analysis);
}

static void end_module(void) {
    llvm_destroy_analysis(llvm_analysis);
    memcpy(llvm_analysis, new_analysis, sizeof new_analysis);
}

#endif

static void initialize_once(void) {
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
}

void acquire_spirv_back_end(void) {
    static Once once = NEW_ONCE;
    do_once(&once, initialize_once);
    mutex_lock(&lock);
    begin_module();
}

void release_spirv_back_end(void) {
    end_module();
    mutex_unlock(&lock);
}
