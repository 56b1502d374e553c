// What a module needs on its way to a back end, and LLVM's C API cannot do.
extern "C" {
#include "ir/back_end/retarget_shim.h"
}

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace {

class SpaceRemapper final : public ValueMapTypeRemapper {
    ArrayRef<unsigned> spaces;

  public:
    explicit SpaceRemapper(ArrayRef<unsigned> spaces) : spaces(spaces) {}

    unsigned remap_space(unsigned space) const {
        return space < spaces.size() ? spaces[space] : space;
    }

    Type *remapType(Type *type) override {
        return rebuild(type, false);
    }

    // A target's pointers may be narrower, but the sizes and offsets in the code assume 64 bits.
    Type *with_same_layout(Type *type) {
        return rebuild(type, true);
    }

  private:
    Type *rebuild(Type *type, bool keeps_layout) {
        if (type->isPointerTy() && keeps_layout)
            return Type::getInt64Ty(type->getContext());
        if (type->isPointerTy())
            return PointerType::get(type->getContext(), remap_space(type->getPointerAddressSpace()));
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(rebuild(part, keeps_layout));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (auto *array = dyn_cast<ArrayType>(type))
            return ArrayType::get(parts[0], array->getNumElements());
        if (auto *vector = dyn_cast<VectorType>(type))
            return VectorType::get(parts[0], vector->getElementCount());
        if (auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
    }
};

GlobalVariable *remapped_twin(GlobalVariable &old, SpaceRemapper &types) {
    auto *twin = new GlobalVariable(*old.getParent(), types.remapType(old.getValueType()), old.isConstant(),
                                    old.getLinkage(), nullptr, "", &old, old.getThreadLocalMode(),
                                    types.remap_space(old.getAddressSpace()));
    twin->copyAttributesFrom(&old);
    twin->takeName(&old);
    return twin;
}

Function *remapped_twin(Function &old, SpaceRemapper &types, ValueToValueMapTy &values) {
    auto *type = cast<FunctionType>(types.remapType(old.getFunctionType()));
    Function *twin = Function::Create(type, old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), twin);
    twin->copyAttributesFrom(&old);
    twin->copyMetadata(&old, 0);
    twin->takeName(&old);
    twin->updateAfterNameChange(); // or an intrinsic would not know that it is one
    twin->splice(twin->begin(), &old);
    for (auto [from, to] : zip(old.args(), twin->args())) {
        to.takeName(&from);
        values[&from] = &to;
    }
    return twin;
}

} // namespace

void remap_address_spaces(LLVMModuleRef c_module, const unsigned *spaces, unsigned count) {
    Module &module = *unwrap(c_module);
    SpaceRemapper types({spaces, count});
    ValueToValueMapTy values;
    SmallVector<GlobalValue *> replaced;
    for (GlobalVariable &global : module.globals())
        values[replaced.emplace_back(&global)] = remapped_twin(global, types);
    for (Function &function : module)
        values[replaced.emplace_back(&function)] = remapped_twin(function, types, values);

    ValueMapper mapper(values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types);
    for (GlobalValue *old : replaced)
        if (auto *global = dyn_cast<GlobalVariable>(old); global && global->hasInitializer())
            cast<GlobalVariable>(values[old])->setInitializer(mapper.mapConstant(*global->getInitializer()));
    for (Function &function : module)
        for (Instruction &instruction : instructions(function)) {
            mapper.remapInstruction(instruction);
            if (auto *variable = dyn_cast<AllocaInst>(&instruction))
                variable->setAllocatedType(types.with_same_layout(variable->getAllocatedType()));
            if (auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
                address->setSourceElementType(types.with_same_layout(address->getSourceElementType()));
                address->setResultElementType(types.with_same_layout(address->getResultElementType()));
            }
            mapper.remapDbgRecordRange(&module, instruction.getDbgRecordRange());
        }

    values.clear();
    for (GlobalValue *old : replaced) {
        old->replaceAllUsesWith(PoisonValue::get(old->getType()));
        old->eraseFromParent();
    }
    for (Function &function : make_early_inc_range(module))
        if (std::optional<Function *> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
            function.replaceAllUsesWith(*renamed);
            function.eraseFromParent();
        }
}

void retarget_debug_records(LLVMValueRef c_function) {
    Function &function = *unwrap<Function>(c_function);
    SmallVector<DbgVariableRecord *> records;
    for (Instruction &instruction : instructions(function))
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
            records.push_back(&record);
    for (DbgVariableRecord *record : records) {
        unsigned space = 0;
        const DIExpression *plain = DIExpression::extractAddressClass(record->getExpression(), space);
        record->setExpression(plain ? const_cast<DIExpression *>(plain)
                                    : DIExpression::get(function.getContext(), {}));
        auto *value = dyn_cast_or_null<Instruction>(record->getVariableLocationOp(0));
        bool declares = record->isDbgDeclare() && isa_and_nonnull<AllocaInst>(value);
        if (!declares && !(value && value->getParent() == record->getParent() &&
                           !value->comesBefore(record->getInstruction())))
            continue;
        BasicBlock::iterator place = declares ? function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()
                                              : std::next(value->getIterator());
        record->removeFromParent();
        place->getParent()->insertDbgRecordBefore(record, place);
    }
}

void fold_constant_operands(LLVMValueRef c_function) {
    Function &function = *unwrap<Function>(c_function);
    for (Instruction &instruction : instructions(function))
        for (Use &operand : instruction.operands())
            if (auto *constant = dyn_cast<Constant>(operand); constant && !constant->getType()->isPointerTy())
                operand.set(ConstantFoldConstant(constant, function.getDataLayout()));
}
