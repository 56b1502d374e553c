#include "ir/link/bodies_shim.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

LLVMValueRef llvm_clone_function(LLVMValueRef function) {
    ValueToValueMapTy copies;
    return wrap(CloneFunction(unwrap<Function>(function), copies));
}

void llvm_move_body(LLVMValueRef from, LLVMValueRef to) {
    auto *source = unwrap<Function>(from), *target = unwrap<Function>(to);
    target->splice(target->end(), source);
    target->addFnAttrs(AttrBuilder(source->getContext(), source->getAttributes().getFnAttrs()));
    target->setSubprogram(source->getSubprogram());
    source->setSubprogram(nullptr);
}

void llvm_move_module(LLVMModuleRef from, LLVMModuleRef to) {
    Module *source = unwrap(from), *target = unwrap(to);
    for (Function &function : make_early_inc_range(*source)) {
        Function *twin = target->getFunction(function.getName());
        if (twin && twin->isDeclaration() && function.isDeclaration()) {
            function.replaceAllUsesWith(twin);
            continue;
        }
        function.removeFromParent();
        target->getFunctionList().push_back(&function);
    }
    for (GlobalVariable &global : make_early_inc_range(source->globals())) {
        global.removeFromParent();
        target->insertGlobalVariable(&global);
    }
    for (NamedMDNode &named : source->named_metadata()) {
        NamedMDNode *joined = target->getOrInsertNamedMetadata(named.getName());
        for (MDNode *node : named.operands())
            if (!is_contained(joined->operands(), node))
                joined->addOperand(node);
    }
}
