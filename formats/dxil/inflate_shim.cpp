#include "formats/dxil/inflate_shim.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Error.h>

using namespace llvm;

bool inflate_bytes(const char *data, size_t data_size, char *result, size_t size) {
    size_t given = size;
    return compression::zlib::isAvailable() &&
           !errorToBool(compression::zlib::decompress(arrayRefFromStringRef(StringRef(data, data_size)),
                                                      reinterpret_cast<uint8_t *>(result), given)) &&
           given == size;
}
