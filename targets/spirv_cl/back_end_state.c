#include "targets/spirv_cl/back_end_state.h"

#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

extern char llvm_analysis[KILN_SPIRV_STATE_SIZE] __asm__("_ZN4llvm19SPIRVModuleAnalysis3MAIE");
void llvm_destroy_analysis(void *analysis) __asm__("_ZN4llvm5SPIRV18ModuleAnalysisInfoD2Ev");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Its constructor is inlined, but the new object owns no memory, so its bytes serve as well.
static char new_analysis[KILN_SPIRV_STATE_SIZE];
static bool is_initialized;

void acquire_spirv_back_end(void) {
    pthread_mutex_lock(&lock);
    if (is_initialized)
        return;
    is_initialized = true;
    memcpy(new_analysis, llvm_analysis, sizeof new_analysis);
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
}

void release_spirv_back_end(void) {
    llvm_destroy_analysis(llvm_analysis);
    memcpy(llvm_analysis, new_analysis, sizeof new_analysis);
    pthread_mutex_unlock(&lock);
}
