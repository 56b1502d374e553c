// Small facts about LLVM values, and constants and metadata to attach to them.
#include "ir/values.h"

#include "ir/build.h"

#include <string.h>

LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool is_width_change(LLVMValueRef value) {
    return LLVMIsATruncInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
}

bool marks_lifetime(LLVMValueRef value) {
    const char *name = intrinsic_name(value);
    return name && strncmp(name, "lifetime", strlen("lifetime")) == 0;
}

LLVMValueRef add_constant_string(Module *module, const char *text, unsigned space) {
    LLVMValueRef content = LLVMConstStringInContext2(module->context, text, strlen(text), false);
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(module->llvm, LLVMTypeOf(content), CONSTANT_STRING_NAME, space);
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

void set_metadata(Module *module, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node) {
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(module->context, kind, (unsigned)strlen(kind)),
                    LLVMMetadataAsValue(module->context, node));
}

void set_metadata_list(Module *module, LLVMValueRef instruction, const char *kind, LLVMMetadataRef *items,
                       size_t count) {
    set_metadata(module, instruction, kind, LLVMMDNodeInContext2(module->context, items, count));
}
