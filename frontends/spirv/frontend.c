// The course of reading a module: its header, the validator, the declarations, and one entry point's code.
#include "frontends/spirv/frontend.h"

#include "formats/spirv/validate.h"
#include "frontends/spirv/reader.h"
#include "ir/verify.h"

#include <string.h>

enum { NEWEST_VERSION = 0x10600, NEWEST_VULKAN = 13, MOST_IDS = 0x400000, OLDEST_MODEL = 60 };

bool is_spirv(const SourceFile *source) {
    uint32_t first = 0;
    if (source->size >= sizeof first)
        memcpy(&first, source->data, sizeof first);
    return first == SpvMagicNumber || __builtin_bswap32(first) == SpvMagicNumber;
}

static void take_words(Reader *r, const SourceFile *source) {
    size_t count = source->size / sizeof(uint32_t), end = HEADER_WORDS;
    if (!is_spirv(source))
        refuse_module(r, "this is not SPIR-V: it does not start with the magic number");
    uint32_t *words =
        arena_array(r->arena, uint32_t, count + HEADER_WORDS); // zeros end a last, short instruction
    memcpy(words, source->data, source->size);
    bool is_swapped = words[0] != SpvMagicNumber;
    for (size_t i = 0; is_swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    each_spirv_instruction(at, words, count)
        end = at_next;
    if (end != count || source->size % sizeof *words)
        refuse_module(r, "the SPIR-V is damaged or cut short, at byte %zu",
                      (end < count ? end : count) * sizeof *words);
    if (words[VERSION_WORD] > NEWEST_VERSION)
        refuse_module(r, "this is SPIR-V %u.%u; Kiln reads up to 1.6", words[VERSION_WORD] >> 16,
                      spirv_minor_version(words));
    if (words[BOUND_WORD] > MOST_IDS)
        refuse_module(r, "the SPIR-V is invalid: it has more than %d ids", MOST_IDS);
    r->words = words;
    r->end = words + count;
    r->bound = words[BOUND_WORD];
}

static void validate(Reader *r) {
    const char *problem = spirv_validate(r->arena, r->words, r->end - r->words,
                                         (SpirvRules){NEWEST_VULKAN, .has_scalar_blocks = true})
                              .problem;
    if (!problem)
        return;
    size_t length = strlen(problem);
    while (length && problem[length - 1] == '\n')
        length--;
    refuse_module(r, "the SPIR-V is invalid: %.*s", (int)length, problem);
}

// As in Vulkan, a number that no constant has is no error.
static void check_settings(Reader *r) {
    vec_each(setting, &r->module->options->spec_constants)
        if (!map_get(&r->used_settings, *setting) && (*setting)[strspn(*setting, "0123456789")] != '=')
            refuse_module(r, "--spec %s names no specialization constant; give NAME=VALUE or ID=VALUE",
                          *setting);
}

static void read_declarations(Reader *r) {
    for (const uint32_t *at = r->words + HEADER_WORDS; at < r->end && spirv_opcode(at) != SpvOpFunction;
         at += spirv_length(at)) {
        r->at = at;
        if (!read_declaration(r))
            refuse_opcode(r);
    }
}

static void read_module(Reader *r, const SourceFile *source) {
    const Location file = r->location;
    take_words(r, source);
    check_capabilities(r);
    validate(r);
    survey_module(r);
    choose_entry(r);
    read_declarations(r);
    r->location = file;
    check_settings(r);
    read_modes(r);
    emit_entry(r);
    close_lines(r);
    r->location = file;
    const char *problem = verify_input(r->module);
    if (problem)
        refuse_module(r, "the SPIR-V cannot be translated: %s", problem);
}

static void read_spirv(Module *module, const SourceFile *source) {
    Reader *r = arena_new(module->arena, Reader);
    *r = (Reader){module, module->arena, module->builder, .location = {source->path},
                  .fast_math = module->options->ieee_strict ? LLVMFastMathNone : RELAXED_MATH};
    module->interface.shader_model = OLDEST_MODEL;
    if (setjmp(r->way_out))
        close_lines(r);
    else
        read_module(r, source);
}

const Frontend spirv_frontend = {read_spirv, .asks_for_vulkan = true};
