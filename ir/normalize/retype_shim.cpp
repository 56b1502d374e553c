#include "ir/normalize/retype_shim.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

void llvm_set_type(LLVMValueRef value, LLVMTypeRef type) {
    unwrap(value)->mutateType(unwrap(type));
}

void llvm_set_memory_type(LLVMValueRef alloca_or_gep, LLVMTypeRef type) {
    auto *gep = dyn_cast<GetElementPtrInst>(unwrap(alloca_or_gep));
    if (!gep) {
        unwrap<AllocaInst>(alloca_or_gep)->setAllocatedType(unwrap(type));
        return;
    }
    gep->setSourceElementType(unwrap(type));
    gep->setResultElementType(
        GetElementPtrInst::getIndexedType(unwrap(type), SmallVector<Value *>(gep->indices())));
}

void llvm_set_initializer_and_type(LLVMValueRef global, LLVMValueRef initializer) {
    unwrap<GlobalVariable>(global)->replaceInitializer(unwrap<Constant>(initializer));
}

void llvm_drop_poison_flags(LLVMValueRef instruction) {
    unwrap<Instruction>(instruction)->dropPoisonGeneratingFlags();
}

void llvm_drop_attachments(LLVMValueRef instruction) {
    unwrap<Instruction>(instruction)->dropUnknownNonDebugMetadata();
}
