#include "support/text_shim.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemAlloc.h>

#include <cstring>
#include <string>

static char *copy_of(const std::string &text) {
    return static_cast<char *>(
        std::memcpy(llvm::safe_malloc(text.size() + 1), text.c_str(), text.size() + 1));
}

char *utf16_to_utf8(const char *data, size_t size, size_t *converted_size) {
    std::string text;
    if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef<char>(data, size), text))
        return nullptr;
    *converted_size = text.size();
    return copy_of(text);
}

char *wide_to_utf8(const wchar_t *text, size_t length) {
    std::string converted;
    return llvm::convertWideToUTF8(std::wstring(text, length), converted) ? copy_of(converted) : nullptr;
}

void utf8_to_wide(const char *text, wchar_t *wide) {
    char *end = reinterpret_cast<char *>(wide);
    const llvm::UTF8 *fault = nullptr;
    llvm::ConvertUTF8toWide(sizeof *wide, llvm::StringRef(text), end, fault);
}
