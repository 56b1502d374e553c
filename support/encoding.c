#include "support/encoding.h"

#include <string.h>

bool has_wide_characters(const SourceFile *file) {
    enum { WIDEST_CHARACTER = 4 };
    size_t first_nul = strnlen(file->data, WIDEST_CHARACTER);
    for (size_t i = first_nul; first_nul < WIDEST_CHARACTER && i < file->size; i++)
        if (file->data[i])
            return true;
    return false;
}
