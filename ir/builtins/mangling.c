// The names of OpenCL C's built-in functions, which carry their parameter types in Itanium mangling.
#include "ir/builtins/mangling.h"

#include "support/vec.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 8 };

typedef struct Demangler {
    Arena *arena;
    const char *next;
    Vec(MangledType) substitutions;
    bool has_failed;
} Demangler;

static bool accept(Demangler *demangler, const char *text) {
    size_t length = strlen(text);
    if (strncmp(demangler->next, text, length) != 0)
        return false;
    demangler->next += length;
    return true;
}

static uint32_t read_number(Demangler *demangler) {
    char *end = NULL;
    uint32_t number = (uint32_t)strtoul(demangler->next, &end, 10);
    demangler->next = end;
    return number;
}

// Skips a name that follows its length, and returns where it starts.
static const char *skip_counted_name(Demangler *demangler) {
    uint32_t length = read_number(demangler);
    const char *start = demangler->next;
    if (length == 0 || strnlen(start, length) < length)
        demangler->has_failed = true;
    else
        demangler->next += length;
    return start;
}

static MangledType read_substitution(Demangler *demangler) {
    uint32_t index = isdigit((unsigned char)*demangler->next) ? read_number(demangler) + 1 : 0;
    if (accept(demangler, "_") && index < demangler->substitutions.count)
        return demangler->substitutions.items[index];
    demangler->has_failed = true;
    return (MangledType){0};
}

static bool accept_qualifiers(Demangler *demangler, uint32_t *address_space) {
    const char *start = demangler->next;
    if (accept(demangler, "U3AS") && *demangler->next)
        *address_space = (uint32_t)(*demangler->next++ - '0');
    accept(demangler, "V");
    accept(demangler, "K");
    return demangler->next != start;
}

static MangledType read_type(Demangler *demangler, uint32_t depth) {
    const char *start = demangler->next;
    MangledType type = {.width = 1};
    uint32_t address_space = 0;
    if (depth > MAX_NESTING || !*start) {
        demangler->has_failed = true;
    } else if (accept(demangler, "S")) {
        return read_substitution(demangler);
    } else if (accept(demangler, "P")) {
        type = read_type(demangler, depth + 1);
        type.is_pointer = true;
    } else if (accept(demangler, "U7_Atomic")) {
        type = read_type(demangler, depth + 1);
    } else if (accept_qualifiers(demangler, &address_space)) {
        type = read_type(demangler, depth + 1);
        type.address_space = address_space;
    } else if (accept(demangler, "Dv")) {
        uint32_t width = read_number(demangler);
        accept(demangler, "_");
        type = read_type(demangler, depth + 1);
        type.width = width;
    } else if (isdigit((unsigned char)*start)) {
        skip_counted_name(demangler);
        type.scalar = arena_strndup(demangler->arena, start, (size_t)(demangler->next - start));
    } else {
        if (!accept(demangler, "Dh"))
            demangler->next++;
        type.scalar = arena_strndup(demangler->arena, start, (size_t)(demangler->next - start));
        return type;
    }
    vec_push(demangler->arena, &demangler->substitutions, type);
    return type;
}

BuiltinName demangle_builtin(Arena *arena, const char *symbol) {
    Demangler demangler = {.arena = arena, .next = symbol};
    BuiltinName unmangled = {.base = symbol};
    if (!accept(&demangler, "_Z"))
        return unmangled;
    const char *base = skip_counted_name(&demangler);
    BuiltinName name = {.base = arena_strndup(arena, base, (size_t)(demangler.next - base))};
    accept(&demangler, "v");
    while (*demangler.next && !demangler.has_failed && name.parameter_count < MAX_BUILTIN_PARAMETERS)
        name.parameters[name.parameter_count++] = read_type(&demangler, 0);
    return demangler.has_failed || *demangler.next ? unmangled : name;
}

// A vector type that was written before is written again as its position among the vector types.
static void append_vector(Arena *arena, Bytes *text, StringVec *seen, MangledType type) {
    const char *vector = arena_printf(arena, "Dv%u_%s", type.width, type.scalar);
    uint32_t position = 0;
    while (position < seen->count && strcmp(seen->items[position], vector) != 0)
        position++;
    if (position == seen->count) {
        vec_push(arena, seen, vector);
        bytes_append_text(arena, text, vector);
    } else {
        bytes_append_text(arena, text, position ? arena_printf(arena, "S%u_", position - 1) : "S_");
    }
}

const char *mangle_builtin(Arena *arena, const BuiltinName *name) {
    Bytes text = {0};
    StringVec seen = {0};
    bytes_printf(arena, &text, "_Z%zu%s%s", strlen(name->base), name->base, name->parameter_count ? "" : "v");
    for (uint32_t i = 0; i < name->parameter_count; i++) {
        MangledType type = name->parameters[i];
        if (type.is_pointer)
            bytes_append_text(arena, &text, "P");
        if (type.width > 1)
            append_vector(arena, &text, &seen, type);
        else
            bytes_append_text(arena, &text, type.scalar);
    }
    return text.items;
}

bool is_mangled_signed(MangledType type) {
    return type.scalar && strchr("acsil", type.scalar[0]);
}

bool is_mangled_half(MangledType type) {
    return type.scalar && strcmp(type.scalar, "Dh") == 0;
}
