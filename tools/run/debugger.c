#include "tools/run/debugger.h"

#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/OrcEE.h>
#include <string.h>

void prefer_debuggable_code(Options *options) {
    vec_each(word, &options->recorded_words)
        if (strncmp(*word, "-O", strlen("-O")) == 0)
            return;
    if (options->debug_info)
        options->opt_level = OPT_NONE;
}

static LLVMOrcObjectLayerRef announcing_layer(void *user, LLVMOrcExecutionSessionRef session,
                                              const char *triple) {
    (void)user, (void)triple;
    LLVMOrcObjectLayerRef layer =
        LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManagerReserveAlloc(session, true);
    LLVMOrcRTDyldObjectLinkingLayerRegisterJITEventListener(layer, LLVMCreateGDBRegistrationListener());
    return layer;
}

LLVMOrcLLJITBuilderRef jit_builder_for(const Options *options) {
    if (!options->debug_info)
        return NULL;
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, announcing_layer, NULL);
    return builder;
}
