#include "tools/run/addresses.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Each mark is this plus the index of its address. No float, index or count looks like it.
static const uint64_t FIRST_MARK = 0x7ffca5d1b36e0000;

static const char *read_address(Arena *arena, const char *text, NamedAddress *address) {
    size_t length = strcspn(text, "+,{} ");
    char *end = (char *)text + length;
    *address = (NamedAddress){arena_strndup(arena, text, length)};
    if (*end == '+' && isdigit((unsigned char)end[1]))
        address->offset = strtoull(end + 1, &end, 0);
    return end;
}

StringVec mark_addresses(Arena *arena, const StringVec *arguments, NamedAddresses *addresses) {
    StringVec marked = {0};
    vec_each(argument, arguments) {
        Bytes text = {0};
        const char *rest = *argument;
        bool may_be_file = strpbrk(rest + strcspn(rest, "="), "/\\");
        for (const char *sign;
             !may_be_file && (sign = strchr(rest, '@')) && sign > *argument && strchr("=,{ :", sign[-1]);) {
            bytes_printf(arena, &text, "%.*s%" PRIu64, (int)(sign - rest), rest,
                         FIRST_MARK + addresses->count);
            vec_push(arena, addresses, {0});
            rest = read_address(arena, sign + 1, &vec_last(addresses));
        }
        bytes_append_text(arena, &text, rest);
        vec_push(arena, &marked, text.items ? text.items : "");
    }
    return marked;
}

void find_marks(Launch *launch, const Datum *holder, const NamedAddresses *addresses, const Array *targets) {
    for (size_t at = 0; holder->bytes && at + sizeof(uint64_t) <= holder->size; at += sizeof(uint32_t)) {
        uint64_t index;
        memcpy(&index, holder->bytes + at, sizeof index);
        if ((index -= FIRST_MARK) < addresses->count)
            vec_push(launch->module->arena, &launch->relocations,
                     {holder, at, targets[index].bytes, targets[index].size, addresses->items[index].offset});
    }
}
