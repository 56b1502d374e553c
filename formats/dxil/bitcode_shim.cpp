// Calls LLVM's bitcode reader with the callbacks that its C API lacks.
#include "formats/dxil/bitcode_shim.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

using namespace llvm;

static void keep_pointee(Metadata **metadata, unsigned type_id, const GetTypeByIDTy &type_of,
                         const GetContainedTypeIDTy &contained_id) {
    auto *constant = dyn_cast<ConstantAsMetadata>(*metadata);
    if (constant && constant->getType()->isPointerTy() && !isa<Function>(constant->getValue()))
        if (Type *pointee = type_of(contained_id(type_id, 0)); pointee && pointee->isSized())
            *metadata = ConstantAsMetadata::get(UndefValue::get(pointee));
}

LLVMModuleRef llvm_read_dxil(LLVMContextRef context, const char *data, size_t size, const char *data_layout,
                             char **error) {
    ParserCallbacks callbacks([=](StringRef, StringRef) { return std::optional<std::string>(data_layout); });
    callbacks.MDType = keep_pointee;
    auto module = parseBitcodeFile(MemoryBufferRef(StringRef(data, size), ""), *unwrap(context), callbacks);
    if (module)
        return wrap(module->release());
    *error = LLVMCreateMessage(toString(module.takeError()).c_str());
    return nullptr;
}
