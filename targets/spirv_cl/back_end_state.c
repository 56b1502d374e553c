#include "targets/spirv_cl/back_end_state.h"

#include "support/platform/threads.h"

#include <llvm-c/Target.h>
#include <string.h>

extern char llvm_analysis[KILN_SPIRV_STATE_SIZE] __asm__("_ZN4llvm19SPIRVModuleAnalysis3MAIE");
void llvm_destroy_analysis(void *analysis) __asm__("_ZN4llvm5SPIRV18ModuleAnalysisInfoD2Ev");

static Mutex lock = NEW_MUTEX;

// Its constructor is inlined, but the new object owns no memory, so its bytes serve as well.
static char new_analysis[KILN_SPIRV_STATE_SIZE];

static void initialize_once(void) {
    memcpy(new_analysis, llvm_analysis, sizeof new_analysis);
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
}

void acquire_spirv_back_end(void) {
    static Once once = NEW_ONCE;
    do_once(&once, initialize_once);
    mutex_lock(&lock);
}

void release_spirv_back_end(void) {
    llvm_destroy_analysis(llvm_analysis);
    memcpy(llvm_analysis, new_analysis, sizeof new_analysis);
    mutex_unlock(&lock);
}
