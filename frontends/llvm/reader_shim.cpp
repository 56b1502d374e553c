#include "frontends/llvm/reader_shim.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

// parseAssembly would verify a module that has debug information, and abort if it is broken.
static LLVMModuleRef parse_text(LLVMContext &context, MemoryBufferRef text, ParseErrorHandler *on_error,
                                void *user) {
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
    SMDiagnostic error;
    auto module = std::make_unique<Module>("kiln", context);
    if (!LLParser(text.getBuffer(), sources, error, module.get(), nullptr, context)
             .Run(/*UpgradeDebugInfo=*/false))
        return wrap(module.release());
    on_error(user, error.getLineNo(), error.getColumnNo() + 1, error.getMessage().str().c_str());
    return nullptr;
}

LLVMModuleRef llvm_parse(LLVMContextRef context, const char *data, size_t size, ParseErrorHandler *on_error,
                         void *user) {
    MemoryBufferRef buffer(StringRef(data, size), "");
    const auto *bytes = reinterpret_cast<const unsigned char *>(data);
    if (size < sizeof(uint32_t) || !isBitcode(bytes, bytes + size))
        return parse_text(*unwrap(context), buffer, on_error, user);
    Expected<std::unique_ptr<Module>> module = parseBitcodeFile(buffer, *unwrap(context));
    if (module)
        return wrap(module->release());
    on_error(user, 0, 0, ("the bitcode is damaged: " + toString(module.takeError())).c_str());
    return nullptr;
}

bool llvm_bitcode_triple_starts_with(const char *data, size_t size, const char *prefix) {
    auto triple = expectedToOptional(getBitcodeTargetTriple(MemoryBufferRef(StringRef(data, size), "")));
    return triple && StringRef(*triple).starts_with(prefix);
}
