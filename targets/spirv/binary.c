#include "targets/spirv/binary.h"

#include <string.h>

enum { MOST_WORDS = 0xffff, SMALL_KEY = 32, UNREGISTERED_GENERATOR = 0 };

Id new_id(Binary *binary) {
    return ++binary->last_id;
}

static uint32_t *start_instruction(Binary *binary, Section section, SpvOp op, size_t operands) {
    WordVec *words = &binary->sections[section];
    if (operands >= MOST_WORDS)
        report_error_at(binary->module, binary->site,
                        "a table or list is too long for one SPIR-V instruction");
    vec_reserve(binary->module->arena, words, (uint32_t)(words->count + operands + 1));
    uint32_t *first = &words->items[words->count];
    words->count += (uint32_t)operands + 1;
    *first = spirv_first_word(op, operands + 1);
    return first + 1;
}

static uint32_t *copy_words(uint32_t *to, Words words) {
    if (words.count)
        memcpy(to, words.items, words.count * sizeof *to);
    return to + words.count;
}

void write_words(Binary *binary, Section section, SpvOp op, Words operands) {
    copy_words(start_instruction(binary, section, op, operands.count), operands);
}

void write_with_text(Binary *binary, Section section, SpvOp op, Words before, const char *text, Words after) {
    size_t size = strlen(text) + 1, text_words = align_up(size, sizeof(uint32_t)) / sizeof(uint32_t);
    uint32_t *at =
        copy_words(start_instruction(binary, section, op, before.count + text_words + after.count), before);
    at[text_words - 1] = 0;
    memcpy(at, text, size);
    copy_words(at + text_words, after);
}

Id write_result(Binary *binary, Section section, SpvOp op, Id type, Words operands) {
    uint32_t *at = start_instruction(binary, section, op, operands.count + (type ? 2 : 1));
    if (type)
        *at++ = type;
    *at++ = new_id(binary);
    copy_words(at, operands);
    return binary->last_id;
}

Id shared_global(Binary *binary, SpvOp op, Id type, Words operands) {
    uint32_t small[SMALL_KEY];
    size_t count = operands.count + 2, size = count * sizeof(uint32_t);
    uint32_t *key = count <= SMALL_KEY ? small : arena_alloc(binary->module->arena, size);
    copy_words(copy_words(key, WORDS(op, type)), operands);
    Id id = (Id)keymap_get_number(&binary->known, key, size);
    if (!id) {
        id = write_result(binary, SECTION_GLOBALS, op, type, operands);
        keymap_put_number(binary->module->arena, &binary->known, key, size, id);
    }
    return id;
}

static bool is_first_time(Binary *binary, const void *key, size_t size) {
    if (keymap_get_number(&binary->known, key, size))
        return false;
    keymap_put_number(binary->module->arena, &binary->known, key, size, true);
    return true;
}

void set_execution_mode(Binary *binary, SpvOp op, Id entry, Words mode) {
    size_t size = (mode.count + 2) * sizeof(uint32_t);
    uint32_t *key = arena_alloc(binary->module->arena, size);
    copy_words(copy_words(key, WORDS(op, entry)), mode);
    if (is_first_time(binary, key, size))
        write_words(binary, SECTION_MODES, op, (Words){key + 1, mode.count + 1});
}

void need_capability(Binary *binary, uint32_t capability) {
    const uint32_t key[] = {SpvOpCapability, capability};
    if (is_first_time(binary, key, sizeof key))
        write_instruction(binary, SECTION_CAPABILITIES, SpvOpCapability, capability);
}

bool extension_is_named(const Options *options, const char *name) {
    vec_each(named, &options->spirv_extensions)
        if (strcmp(*named, name) == 0)
            return true;
    return false;
}

bool extension_is_allowed(const Options *options, const char *name) {
    bool is_khronos = strncmp(name, "SPV_KHR_", strlen("SPV_KHR_")) == 0;
    return !options->spirv_extensions.count || extension_is_named(options, name) ||
           (is_khronos && extension_is_named(options, "KHR"));
}

bool declare_extension(Binary *binary, const char *name) {
    bool is_new = is_first_time(binary, name, strlen(name));
    if (is_new)
        write_with_text(binary, SECTION_EXTENSIONS, SpvOpExtension, NO_WORDS, name, NO_WORDS);
    return is_new;
}

void need_extension(Binary *binary, const char *name, uint32_t core_version) {
    if ((core_version && binary->version >= core_version) || !declare_extension(binary, name))
        return;
    if (!extension_is_allowed(binary->module->options, name))
        report_error_at(binary->module, binary->site,
                        "this needs the extension %s, which no -fspv-extension allows", name);
}

static Id shared_text(Binary *binary, Section section, SpvOp op, const char *key, const char *text) {
    Id id = (Id)keymap_get_number(&binary->known, key, strlen(key));
    if (!id) {
        id = new_id(binary);
        write_with_text(binary, section, op, WORDS(id), text, NO_WORDS);
        keymap_put_number(binary->module->arena, &binary->known, key, strlen(key), id);
    }
    return id;
}

Id import_instructions(Binary *binary, const char *set) {
    return shared_text(binary, SECTION_IMPORTS, SpvOpExtInstImport, set, set);
}

Id string_id(Binary *binary, const char *text) {
    return shared_text(binary, SECTION_SOURCES, SpvOpString,
                       arena_printf(binary->module->arena, "\"%s", text), text);
}

bool has_names(const Binary *binary) {
    return !binary->module->options->strip_debug || binary->module->options->keeps_spirv_names;
}

void name_id(Binary *binary, Id id, const char *name) {
    if (name && *name && has_names(binary))
        write_with_text(binary, SECTION_NAMES, SpvOpName, WORDS(id), name, NO_WORDS);
}

Id void_type(Binary *binary) {
    return shared_global(binary, SpvOpTypeVoid, 0, NO_WORDS);
}

Id bool_type(Binary *binary) {
    return shared_global(binary, SpvOpTypeBool, 0, NO_WORDS);
}

Id integer_type(Binary *binary, uint32_t bits, bool is_signed) {
    if (bits != 32)
        need_capability(binary, bits == 64   ? SpvCapabilityInt64
                                : bits == 16 ? SpvCapabilityInt16
                                             : SpvCapabilityInt8);
    return shared_global(binary, SpvOpTypeInt, 0, WORDS(bits, is_signed));
}

Id uint_type(Binary *binary) {
    return integer_type(binary, 32, false);
}

Id float_type(Binary *binary, uint32_t bits) {
    if (bits != 32)
        need_capability(binary, bits == 64 ? SpvCapabilityFloat64 : SpvCapabilityFloat16);
    return shared_global(binary, SpvOpTypeFloat, 0, WORDS(bits));
}

Id vector_type(Binary *binary, Id component, uint32_t count) {
    return count == 1 ? component : shared_global(binary, SpvOpTypeVector, 0, WORDS(component, count));
}

Id array_type(Binary *binary, Id element, uint32_t length) {
    return shared_global(binary, SpvOpTypeArray, 0, WORDS(element, uint_constant(binary, length)));
}

Id pointer_type(Binary *binary, SpvStorageClass storage, Id pointee) {
    return shared_global(binary, SpvOpTypePointer, 0, WORDS(storage, pointee));
}

Id scalar_type(Binary *binary, Scalar scalar) {
    uint32_t bits = scalar_size(scalar) * 8;
    return scalar_is_float(scalar) ? float_type(binary, bits)
                                   : integer_type(binary, bits, scalar_is_signed(scalar));
}

Id uint_constant(Binary *binary, uint32_t value) {
    return shared_global(binary, SpvOpConstant, uint_type(binary), WORDS(value));
}

Bytes finish_binary(Binary *binary) {
    const uint32_t header[] = {SpvMagicNumber, binary->version / 10 << 16 | binary->version % 10 << 8,
                               UNREGISTERED_GENERATOR, binary->last_id + 1, 0};
    uint32_t words = COUNT_OF(header);
    for (Section section = 0; section < SECTION_COUNT; section++)
        words += binary->sections[section].count;
    Bytes bytes = {0};
    vec_reserve(binary->module->arena, &bytes, words * (uint32_t)sizeof(uint32_t) + 1);
    bytes_append(binary->module->arena, &bytes, header, sizeof header);
    for (Section section = 0; section < SECTION_COUNT; section++)
        bytes_append(binary->module->arena, &bytes, binary->sections[section].items,
                     binary->sections[section].count * sizeof(uint32_t));
    return bytes;
}
