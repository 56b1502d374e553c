// A SPIR-V module as it is being written: its sections, ids, and the types and constants so far.
#pragma once

#include "formats/spirv/instructions.h"
#include "ir/module.h"

typedef uint32_t Id;

// In the order of the file.
typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_CODE,
    SECTION_COUNT
} Section;

typedef struct Binary {
    Module *module;
    uint32_t version; // 10 to 16
    Id last_id;
    WordVec sections[SECTION_COUNT];
    KeyMap known;      // instructions that must appear only once, and their ids
    LLVMValueRef site; // the instruction being written, for messages
} Binary;

typedef struct Words {
    const uint32_t *items;
    size_t count;
} Words;

#define WORDS(...) ((Words){(const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))})
#define NO_WORDS ((Words){0})
#define WORDS_OF(vec) ((Words){(vec).items, (vec).count})

Id new_id(Binary *binary);
void write_words(Binary *binary, Section section, SpvOp op, Words operands);
void write_with_text(Binary *binary, Section section, SpvOp op, Words before, const char *text, Words after);
#define write_instruction(binary, section, op, ...) write_words(binary, section, op, WORDS(__VA_ARGS__))

// Writes an instruction with a new result id, which it returns. A `type` of 0 means that it has none.
Id write_result(Binary *binary, Section section, SpvOp op, Id type, Words operands);

// A type or constant, written the first time that it is asked for.
Id shared_global(Binary *binary, SpvOp op, Id type, Words operands);

void set_execution_mode(Binary *binary, SpvOp op, Id entry,
                        Words mode); // with its operands; once, however often it is set
void need_capability(Binary *binary, uint32_t capability);
// Nothing is needed from `core_version` on, unless that is 0. It is an error if -fspv-extension forbids it.
void need_extension(Binary *binary, const char *name, uint32_t core_version);
// For one that the source names itself, which -fspv-extension does not limit. Returns whether it is new.
bool declare_extension(Binary *binary, const char *name);
bool extension_is_named(const Options *options, const char *name);
bool extension_is_allowed(const Options *options, const char *name);
Id import_instructions(Binary *binary, const char *set);
Id string_id(Binary *binary, const char *text);

bool has_names(const Binary *binary);
void name_id(Binary *binary, Id id, const char *name); // unless names are stripped, or it is empty
#define decorate(binary, ...) write_instruction(binary, SECTION_DECORATIONS, SpvOpDecorate, __VA_ARGS__)
#define decorate_member(binary, ...) \
    write_instruction(binary, SECTION_DECORATIONS, SpvOpMemberDecorate, __VA_ARGS__)

Id void_type(Binary *binary);
Id bool_type(Binary *binary);
Id integer_type(Binary *binary, uint32_t bits, bool is_signed);
Id uint_type(Binary *binary);
Id float_type(Binary *binary, uint32_t bits);
Id vector_type(Binary *binary, Id component, uint32_t count); // one component gives a scalar
Id array_type(Binary *binary, Id element, uint32_t length);
Id pointer_type(Binary *binary, SpvStorageClass storage, Id pointee);
Id scalar_type(Binary *binary, Scalar scalar); // with its sign; bool is uint
Id uint_constant(Binary *binary, uint32_t value);

Bytes finish_binary(Binary *binary);
