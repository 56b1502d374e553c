// Calls LLVM's bitcode reader with the callbacks that its C API lacks.
#include "formats/dxil/bitcode_shim.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

using namespace llvm;

static void keep_pointee(Metadata **metadata, unsigned type_id, const GetTypeByIDTy &type_of,
                         const GetContainedTypeIDTy &contained_id) {
    auto *constant = dyn_cast<ConstantAsMetadata>(*metadata);
    if (constant && constant->getType()->isPointerTy() && !isa<Function>(constant->getValue()))
        if (Type *pointee = type_of(contained_id(type_id, 0)); pointee && pointee->isSized())
            *metadata = ConstantAsMetadata::get(UndefValue::get(pointee));
}

static void keep_global_and_pointee(Metadata **metadata, unsigned type_id, const GetTypeByIDTy &type_of,
                                    const GetContainedTypeIDTy &contained_id) {
    auto *constant = dyn_cast<ConstantAsMetadata>(*metadata);
    auto *global = constant ? dyn_cast<GlobalVariable>(constant->getValue()->stripPointerCasts()) : nullptr;
    keep_pointee(metadata, type_id, type_of, contained_id);
    if (global)
        *metadata = MDTuple::get(global->getContext(), {*metadata, ConstantAsMetadata::get(global)});
}

static const char POINTEES[] = "kiln.pointees";

static void note_pointees(Value *value, unsigned type_id, const GetTypeByIDTy &type_of,
                          const GetContainedTypeIDTy &contained_id) {
    auto *function = dyn_cast<Function>(value);
    if (!function || function->isIntrinsic())
        return;
    SmallVector<Metadata *> pointees;
    for (Type *type : function->getFunctionType()->params()) {
        Type *pointee = type->isPointerTy()
                            ? type_of(contained_id(contained_id(type_id, pointees.size() + 1), 0))
                            : nullptr;
        pointees.push_back(pointee && pointee->isSized() ? ConstantAsMetadata::get(UndefValue::get(pointee))
                                                         : nullptr);
    }
    if (any_of(pointees, [](const Metadata *pointee) { return pointee != nullptr; }))
        function->setMetadata(POINTEES, MDTuple::get(function->getContext(), pointees));
}

LLVMMetadataRef llvm_pointees(LLVMValueRef function) {
    return wrap(unwrap<Function>(function)->getMetadata(POINTEES));
}

// LLVM's function would also take the empty operands out of DXIL's own metadata.
static void strip_variables(Module &module) {
    SmallVector<std::pair<NamedMDNode *, MDNode *>> aside;
    for (NamedMDNode &named : module.named_metadata())
        if (!named.getName().starts_with("llvm.dbg.")) {
            for (MDNode *node : named.operands())
                aside.emplace_back(&named, node);
            named.clearOperands();
        }
    stripNonLineTableDebugInfo(module);
    for (auto [named, node] : aside)
        named->addOperand(node);
}

// LLVM checks debug information when the last of a module is read, and finds fault with DXIL's variables.
static Error read_with_lines_only(Module &module) {
    for (Function &function : module)
        if (Error error = function.materialize())
            return error;
    if (module.getNamedMetadata("llvm.dbg.cu"))
        strip_variables(module);
    return module.materializeAll();
}

static LLVMModuleRef read_with(ParserCallbacks callbacks, LLVMContextRef context, const char *data,
                               size_t size, const char *data_layout, bool keeps_variables, char **error) {
    callbacks.DataLayout = [=](StringRef, StringRef) { return std::optional<std::string>(data_layout); };
    auto module = getLazyBitcodeModule(MemoryBufferRef(StringRef(data, size), ""), *unwrap(context), false,
                                       false, callbacks);
    Error problem = !module           ? module.takeError()
                    : keeps_variables ? (*module)->materializeAll()
                                      : read_with_lines_only(**module);
    if (!problem)
        return wrap(module->release());
    *error = LLVMCreateMessage(toString(std::move(problem)).c_str());
    return nullptr;
}

LLVMModuleRef llvm_read_dxil(LLVMContextRef context, const char *data, size_t size, const char *data_layout,
                             char **error) {
    ParserCallbacks callbacks;
    callbacks.MDType = keep_pointee;
    return read_with(callbacks, context, data, size, data_layout, true, error);
}

LLVMModuleRef llvm_read_linked_dxil(LLVMContextRef context, const char *data, size_t size,
                                    const char *data_layout, char **error) {
    ParserCallbacks callbacks;
    callbacks.MDType = keep_global_and_pointee;
    callbacks.ValueType = note_pointees;
    return read_with(callbacks, context, data, size, data_layout, false, error);
}
