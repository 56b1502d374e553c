// Reads DXIL's metadata without trusting its shape.
#include "ir/normalize/reader.h"

#include <string.h>

void reject_dxil(DxilReader *reader, const char *format, ...) {
    if (!reader->has_failed)
        report_error(reader->module->diagnostics, reader->file, "%s",
                     FORMAT_ARGUMENTS(reader->module->arena, format));
    reader->has_failed = true;
}

static ValueVec new_items(Module *module, uint32_t count) {
    return (ValueVec){arena_array(module->arena, LLVMValueRef, count), count, count};
}

ValueVec named_nodes(Module *module, LLVMModuleRef llvm, const char *name) {
    ValueVec items = new_items(module, LLVMGetNamedMetadataNumOperands(llvm, name));
    LLVMGetNamedMetadataOperands(llvm, name, items.items);
    return items;
}

ValueVec node_items(Module *module, LLVMValueRef node) {
    if (!node || !LLVMIsAMDNode(node))
        return (ValueVec){0};
    ValueVec items = new_items(module, LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, items.items);
    return items;
}

LLVMValueRef item_at(ValueVec items, uint32_t index) {
    return index < items.count ? items.items[index] : NULL;
}

uint64_t number_of_node(LLVMValueRef node) {
    return node && LLVMIsAConstantInt(node) && component_bits(LLVMTypeOf(node)) <= 64
               ? LLVMConstIntGetZExtValue(node)
               : 0;
}

uint32_t number_at(ValueVec items, uint32_t index) {
    return (uint32_t)number_of_node(item_at(items, index));
}

const char *text_of_node(Module *module, LLVMValueRef node) {
    unsigned length = 0;
    const char *text = node && LLVMIsAMDString(node) ? LLVMGetMDString(node, &length) : "";
    return arena_strndup(module->arena, text, length);
}

LLVMValueRef tagged_node(ValueVec tags, uint32_t tag) {
    for (uint32_t i = 0; i + 1 < tags.count; i += 2)
        if (number_at(tags, i) == tag)
            return tags.items[i + 1];
    return NULL;
}

LLVMValueRef dxil_attachment(Module *module, LLVMValueRef instruction, const char *kind) {
    return LLVMHasMetadata(instruction)
               ? LLVMGetMetadata(instruction,
                                 LLVMGetMDKindIDInContext(module->context, kind, (unsigned)strlen(kind)))
               : NULL;
}

DxOp dxil_opcode_of(LLVMValueRef value) {
    LLVMValueRef callee = called_function(value);
    return callee && strncmp(name_of(callee), "dx.op.", strlen("dx.op.")) == 0 && LLVMGetNumArgOperands(value)
               ? (DxOp)number_of_node(LLVMGetOperand(value, 0))
               : DXOP_NONE;
}
