#include "formats/dxil/debug_sources.h"

#include "formats/dxil/bitcode_shim.h"
#include "formats/dxil/inflate_shim.h"
#include "formats/dxil/program_database.h"

#include <string.h>

enum { WORD_SIZE = 4, MOST_INFLATION = 1100 };

static const char DAMAGED[] = "its SRCI part, which holds the sources, is damaged";

// These two read zeros and nothing past the end.
static uint32_t word_at(Bytes bytes, uint64_t offset) {
    uint32_t word = 0;
    if (offset + sizeof word <= bytes.count)
        memcpy(&word, bytes.items + offset, sizeof word);
    return word;
}

static Bytes span_of(Bytes bytes, uint64_t offset, uint64_t size) {
    if (offset > bytes.count)
        return (Bytes){0};
    return (Bytes){bytes.items + offset, size < bytes.count - offset ? size : bytes.count - offset};
}

static const char *text_of(Arena *arena, Bytes bytes) {
    return arena_strndup(arena, bytes.count ? bytes.items : "", bytes.count);
}

// Each entry starts with its own size, and has the size of its text, with the terminator, in its third word.
static bool read_entries(Arena *arena, Bytes entries, uint32_t count, uint32_t header_size,
                         StringVec *texts) {
    for (uint64_t at = 0; texts->count < count; at += word_at(entries, at)) {
        if (word_at(entries, at) < header_size)
            return false;
        vec_push(arena, texts, text_of(arena, span_of(entries, at + header_size, word_at(entries, at + 8))));
    }
    return true;
}

static bool read_contents(Arena *arena, Bytes section, StringVec *contents) {
    enum { COMPRESSION = 4, SIZE = 8, INFLATED_SIZE = 12, COUNT = 16, ENTRIES = 20, ENTRY_HEADER = 12 };
    Bytes entries = span_of(section, ENTRIES, word_at(section, SIZE));
    uint32_t size = word_at(section, INFLATED_SIZE);
    if (word_at(section, COMPRESSION) >> 16) {
        char *inflated = size / MOST_INFLATION <= entries.count ? arena_alloc(arena, size + 1ULL) : NULL;
        if (!inflated || !inflate_bytes(entries.items, entries.count, inflated, size))
            return false;
        entries = (Bytes){inflated, size};
    }
    return read_entries(arena, entries, word_at(section, COUNT), ENTRY_HEADER, contents);
}

// Pairs of an option's name, without its dash, and its value.
static void read_arguments(Arena *arena, Bytes section, StringVec *arguments) {
    enum { SIZE = 4, COUNT = 8, PAIRS = 12 };
    Bytes pairs = span_of(section, PAIRS, word_at(section, SIZE));
    const char *next = text_of(arena, (Bytes){0}), *end = next;
    if (pairs.count) {
        next = memcpy(arena_alloc(arena, pairs.count + 2ULL), pairs.items, pairs.count);
        end = next + pairs.count;
    }
    for (uint32_t i = 0; i < word_at(section, COUNT) && next < end; i++) {
        const char *name = next, *value = name + strlen(name) + 1;
        next = value + strlen(value) + 1;
        bool is_joined = *name && (value[-2] == '=' || strcmp(name, "W") == 0 || strcmp(name, "Wno-") == 0);
        if (*name && strcmp(name, "<input>") != 0)
            vec_push(arena, arguments, arena_printf(arena, "-%s%s", name, is_joined ? value : ""));
        if (*value && !is_joined)
            vec_push(arena, arguments, value);
    }
}

static const char *read_source_part(Arena *arena, Bytes part, DebugSources *sources) {
    enum { CONTENTS, NAMES, ARGUMENTS };
    enum { HEADER_SIZE = 8, NAME_COUNT = 4, FIRST_NAME = 10, NAME_HEADER = 16 };
    StringVec names = {0}, contents = {0};
    uint64_t at = HEADER_SIZE;
    for (uint32_t i = 0; i < word_at(part, WORD_SIZE) >> 16; i++, at += word_at(part, at)) {
        Bytes section = span_of(span_of(part, at, word_at(part, at)), HEADER_SIZE, UINT32_MAX);
        uint32_t kind = word_at(part, at + WORD_SIZE) >> 16;
        if (!section.count || (kind == CONTENTS && !read_contents(arena, section, &contents)) ||
            (kind == NAMES && !read_entries(arena, span_of(section, FIRST_NAME, UINT32_MAX),
                                            word_at(section, NAME_COUNT), NAME_HEADER, &names)))
            return DAMAGED;
        if (kind == ARGUMENTS)
            read_arguments(arena, section, &sources->arguments);
    }
    for (uint32_t i = 0; i < names.count && names.count == contents.count; i++)
        vec_push(arena, &sources->files, {names.items[i], contents.items[i], strlen(contents.items[i])});
    return names.count == contents.count ? NULL : DAMAGED;
}

// The strings of all the nodes of a name.
static StringVec named_texts(Arena *arena, LLVMModuleRef llvm, const char *name) {
    StringVec texts = {0};
    unsigned count = LLVMGetNamedMetadataNumOperands(llvm, name);
    LLVMValueRef *nodes = arena_array(arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(llvm, name, nodes);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef *items = arena_array(arena, LLVMValueRef, LLVMGetMDNodeNumOperands(nodes[i]));
        LLVMGetMDNodeOperands(nodes[i], items);
        for (unsigned j = 0, size = 0; j < LLVMGetMDNodeNumOperands(nodes[i]); j++) {
            const char *text =
                items[j] && LLVMIsAMDString(items[j]) ? LLVMGetMDString(items[j], &size) : NULL;
            vec_push(arena, &texts, text ? arena_strndup(arena, text, size) : "");
        }
    }
    return texts;
}

static const char *read_module(Arena *arena, const char *bitcode, size_t size, DebugSources *sources) {
    char *error = NULL;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef llvm = llvm_read_linked_dxil(context, bitcode, size, "", &error);
    const char *problem = llvm ? NULL : arena_printf(arena, "its debug module is corrupt: %s", error);
    if (llvm) {
        StringVec files = named_texts(arena, llvm, "dx.source.contents"),
                  main = named_texts(arena, llvm, "dx.source.mainFileName");
        for (uint32_t i = 0; i + 1 < files.count; i += 2)
            vec_push(arena, &sources->files,
                     {files.items[i], files.items[i + 1], strlen(files.items[i + 1])});
        sources->main_file = main.count ? main.items[0] : NULL;
        sources->arguments = named_texts(arena, llvm, "dx.source.args");
    }
    LLVMDisposeMessage(error);
    LLVMContextDispose(context);
    return problem;
}

const char *read_debug_sources(Arena *arena, Bytes input, DebugSources *sources) {
    *sources = (DebugSources){0};
    const char *problem = NULL, *bitcode = input.items;
    size_t size = input.count;
    if (is_program_database(input) && !read_program_database(arena, input, &input, &(Digest){0}))
        return "the PDB file is damaged";
    if (!is_container(input.items, input.count)) {
        sources->has_module =
            program_bitcode(&(ContainerPart){.data = bitcode, .size = input.count}, &bitcode, &size) ||
            (size > 2 && memcmp(bitcode, "BC", 2) == 0);
        return sources->has_module ? read_module(arena, bitcode, size, sources)
                                   : "this is no PDB file, container or debug module";
    }
    if ((problem = read_container(arena, input.items, input.count, &sources->container)))
        return problem;
    sources->whole = input;
    const ContainerPart *texts = find_part(&sources->container, "SRCI"),
                        *module = find_part(&sources->container, "ILDB");
    sources->has_module = module != NULL;
    if (texts)
        problem = read_source_part(arena, part_content(texts), sources);
    else if (module)
        problem = program_bitcode(module, &bitcode, &size) ? read_module(arena, bitcode, size, sources)
                                                           : "its ILDB part holds no bitcode";
    if (!sources->main_file && sources->files.count)
        sources->main_file = sources->files.items[0].path;
    return problem;
}
