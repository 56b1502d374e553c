#include "support/text_shim.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemAlloc.h>

#include <cstring>
#include <string>

char *utf16_to_utf8(const char *data, size_t size, size_t *converted_size) {
    std::string text;
    if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef<char>(data, size), text))
        return nullptr;
    *converted_size = text.size();
    return static_cast<char *>(
        std::memcpy(llvm::safe_malloc(text.size() + 1), text.c_str(), text.size() + 1));
}
