// Reads LLVM's debug metadata and debug records, of which its C API shows little.
#pragma once

#include <llvm-c/DebugInfo.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

enum { // DWARF's
    TAG_ARRAY = 0x1,
    TAG_CLASS = 0x2,
    TAG_ENUMERATION = 0x4,
    TAG_BLOCK = 0xb,
    TAG_MEMBER = 0xd,
    TAG_STRUCT = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_BASIC = 0x24,
    TAG_CONST = 0x26,
    TAG_FUNCTION = 0x2e,
    TAG_VOLATILE = 0x35,
};
enum {
    ENCODING_BOOL = 2,
    ENCODING_FLOAT = 4,
    ENCODING_SIGNED,
    ENCODING_SIGNED_CHAR,
    ENCODING_UNSIGNED,
};
enum { BYTE_BITS = 8 };

// A type, scope, variable, range or location. What it does not have is zero, and texts are empty.
typedef struct DebugNode {
    uint32_t tag;
    const char *name, *file;
    uint32_t line, column, encoding, argument, element_count;
    uint64_t bits, offset; // of a bit-field, the offset is its word's. `bits` is a range's length
    bool is_static, is_vector, is_bit_field;
    bool only_changes_file; // a block that stands for an #include within a function
    LLVMMetadataRef scope, type, inlined_at;
} DebugNode;

DebugNode llvm_debug_node(LLVMMetadataRef node);
// A composite's member or range. Of a function's type, the result and then the parameters.
LLVMMetadataRef llvm_debug_element(LLVMMetadataRef node, uint32_t index);
LLVMMetadataRef llvm_debug_function(LLVMMetadataRef scope); // the one around it
LLVMMetadataRef llvm_debug_global(LLVMValueRef global);     // its variable, or NULL
LLVMMetadataRef llvm_distinct_location(LLVMMetadataRef location);
// Whether `location` lies in the variable's scope, within the call that `declared_at` lies in.
bool llvm_sees_variable(LLVMMetadataRef location, LLVMMetadataRef variable, LLVMMetadataRef declared_at);

typedef struct DebugRecord {
    LLVMDbgRecordRef record;
    LLVMValueRef before; // the instruction that follows
    LLVMValueRef value;  // NULL unless it is the whole variable, or its address, just as it is
    bool is_address;
    uint32_t indirections; // loads that lead from `value` to the address
    LLVMMetadataRef variable, location;
} DebugRecord;

// Gives the records that stand before an instruction, in turn. Start with only `before` set.
bool llvm_next_debug_record(DebugRecord *out);
void llvm_erase_debug_record(LLVMDbgRecordRef record);
void llvm_add_debug_declare(const DebugRecord *record);

#define each_debug_record(item, instruction) \
    for (DebugRecord item = {.before = (instruction)}; llvm_next_debug_record(&(item));)

LLVM_C_EXTERN_C_END
