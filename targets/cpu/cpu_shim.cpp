// What the CPU target needs of LLVM and its C API lacks.
extern "C" {
#include "targets/cpu/cpu_shim.h"
}

#include <llvm/IR/BasicBlock.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/Metadata.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>

static std::unique_ptr<llvm::MCSubtargetInfo> describe(const char *triple, const char *processor,
                                                       const char *features) {
    std::string error;
    llvm::Triple parsed(triple);
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(parsed, error);
    return std::unique_ptr<llvm::MCSubtargetInfo>(target->createMCSubtargetInfo(parsed, processor, features));
}

bool is_known_processor(const char *triple, const char *name) {
    return describe(triple, "", "")->isCPUStringValid(name) &&
           (llvm::Triple(triple).getArch() != llvm::Triple::x86_64 ||
            describe(triple, name, "")->checkFeatures("+64bit"));
}

void each_feature_beyond(const char *triple, const char *processor, const char *features,
                         const char *baseline, void (*visit)(void *user, const char *name), void *user) {
    auto chosen = describe(triple, processor, features), least = describe(triple, baseline, "");
    for (const llvm::SubtargetFeatureKV &feature : chosen->getAllProcessorFeatures())
        if (chosen->hasFeature(feature.Value) && !least->hasFeature(feature.Value))
            visit(user, feature.Key);
}

LLVMMetadataRef llvm_mark_loop_parallel(LLVMValueRef back_branch) {
    using namespace llvm;
    auto *branch = unwrap<Instruction>(back_branch);
    LLVMContext &context = branch->getContext();
    MDNode *accesses = MDNode::getDistinct(context, {});
    MDNode *option = MDNode::get(context, {MDString::get(context, "llvm.loop.parallel_accesses"), accesses});
    MDNode *loop = MDNode::getDistinct(context, {nullptr, option});
    loop->replaceOperandWith(0, loop);
    branch->setMetadata(LLVMContext::MD_loop, loop);
    return wrap(accesses);
}

void llvm_copy_debug_records(LLVMValueRef original, LLVMBasicBlockRef block, ValueTranslator *translate,
                             const void *user) {
    using namespace llvm;
    for (const DbgVariableRecord &record :
         filterDbgVars(unwrap<Instruction>(original)->getDbgRecordRange())) {
        DbgVariableRecord *copy = record.clone();
        for (unsigned i = 0; i < copy->getNumVariableLocationOps(); i++)
            if (Value *value = copy->getVariableLocationOp(i))
                copy->replaceVariableLocationOp(i, unwrap(translate(user, wrap(value))));
        unwrap(block)->insertDbgRecordBefore(copy, unwrap(block)->end());
    }
}
