#include "ir/debug/nodes_shim.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instruction.h>

using namespace llvm;

// Metadata keeps a NUL after each text.
static const char *c_text(StringRef text) {
    return text.empty() ? "" : text.data();
}

static void read_type(const DIType &type, DebugNode &out) {
    out.line = type.getLine();
    out.bits = type.getSizeInBits();
    out.offset = type.getOffsetInBits();
    out.is_vector = type.isVector();
    if (const auto *basic = dyn_cast<DIBasicType>(&type)) {
        out.encoding = basic->getEncoding();
    } else if (const auto *derived = dyn_cast<DIDerivedType>(&type)) {
        out.type = wrap(derived->getBaseType());
        out.is_bit_field = derived->isBitField() && derived->getTag() == dwarf::DW_TAG_member;
        if (const auto *word =
                out.is_bit_field ? dyn_cast_or_null<ConstantInt>(derived->getStorageOffsetInBits()) : nullptr)
            out.offset = word->getZExtValue();
    } else if (const auto *composite = dyn_cast<DICompositeType>(&type)) {
        out.type = wrap(composite->getBaseType());
        out.element_count = composite->getElements().size();
    } else if (const auto *signature = dyn_cast<DISubroutineType>(&type)) {
        out.element_count = signature->getTypeArray().size();
    }
}

static void read_scope(const DIScope &scope, DebugNode &out) {
    out.name = c_text(scope.getName());
    out.file = c_text(scope.getFilename());
    out.scope = wrap(scope.getScope());
    out.only_changes_file = isa<DILexicalBlockFile>(scope);
    if (const auto *type = dyn_cast<DIType>(&scope)) {
        read_type(*type, out);
    } else if (const auto *function = dyn_cast<DISubprogram>(&scope)) {
        out.line = function->getLine();
        out.type = wrap(function->getType());
    } else if (const auto *block = dyn_cast<DILexicalBlock>(&scope)) {
        out.line = block->getLine();
        out.column = block->getColumn();
    }
}

DebugNode llvm_debug_node(LLVMMetadataRef c_node) {
    const Metadata *node = unwrap(c_node);
    DebugNode out{};
    out.name = out.file = "";
    if (const auto *tagged = dyn_cast_or_null<DINode>(node))
        out.tag = tagged->getTag();
    if (const auto *location = dyn_cast_or_null<DILocation>(node)) {
        out.file = c_text(location->getFilename());
        out.line = location->getLine();
        out.column = location->getColumn();
        out.scope = wrap(location->getScope());
        out.inlined_at = wrap(location->getInlinedAt());
    } else if (const auto *scope = dyn_cast_or_null<DIScope>(node)) {
        read_scope(*scope, out);
    } else if (const auto *variable = dyn_cast_or_null<DIVariable>(node)) {
        const auto *local = dyn_cast<DILocalVariable>(variable);
        out.name = c_text(variable->getName());
        out.file = c_text(variable->getFilename());
        out.line = variable->getLine();
        out.scope = wrap(variable->getScope());
        out.type = wrap(variable->getType());
        out.argument = local ? local->getArg() : 0;
        out.is_static = !local || (local->getFlags() & DINode::FlagStaticMember);
    } else if (const auto *range = dyn_cast_or_null<DISubrange>(node)) {
        if (const auto *count = dyn_cast_if_present<ConstantInt *>(range->getCount()))
            out.bits = count->getZExtValue();
    }
    return out;
}

LLVMMetadataRef llvm_debug_element(LLVMMetadataRef node, uint32_t index) {
    if (const auto *signature = dyn_cast<DISubroutineType>(unwrap(node)))
        return wrap(signature->getTypeArray()[index]);
    return wrap(unwrap<DICompositeType>(node)->getElements()[index]);
}

LLVMMetadataRef llvm_debug_function(LLVMMetadataRef scope) {
    return wrap(unwrap<DILocalScope>(scope)->getSubprogram());
}

LLVMMetadataRef llvm_debug_global(LLVMValueRef global) {
    SmallVector<DIGlobalVariableExpression *, 1> described;
    unwrap<GlobalVariable>(global)->getDebugInfo(described);
    return described.empty() ? nullptr : wrap(described.front()->getVariable());
}

LLVMMetadataRef llvm_distinct_location(LLVMMetadataRef c_location) {
    const auto *at = unwrap<DILocation>(c_location);
    return wrap(DILocation::getDistinct(at->getContext(), at->getLine(), at->getColumn(), at->getScope(),
                                        at->getInlinedAt()));
}

bool llvm_sees_variable(LLVMMetadataRef location, LLVMMetadataRef variable, LLVMMetadataRef declared_at) {
    const DILocation *at = cast_or_null<DILocation>(unwrap(location));
    while (at && at->getInlinedAt() != unwrap<DILocation>(declared_at)->getInlinedAt())
        at = at->getInlinedAt();
    const DIScope *scope = at ? at->getScope() : nullptr;
    while (scope && scope != unwrap<DILocalVariable>(variable)->getScope())
        scope = scope->getScope();
    return scope;
}

// Returns false if the expression does more than load. Clang's naming of the address space does not count.
static bool count_loads(const DIExpression *expression, uint32_t &loads) {
    unsigned space = 0;
    expression = DIExpression::extractAddressClass(expression, space);
    loads = expression ? expression->getNumElements() : 0;
    return !loads || all_of(expression->getElements(), [](uint64_t op) { return op == dwarf::DW_OP_deref; });
}

bool llvm_next_debug_record(DebugRecord *out) {
    auto records = unwrap<Instruction>(out->before)->getDbgRecordRange();
    auto next = out->record ? std::next(unwrap(out->record)->getIterator()) : records.begin();
    while (next != records.end() && !isa<DbgVariableRecord>(*next))
        ++next;
    if (next == records.end())
        return false;
    auto &record = cast<DbgVariableRecord>(*next);
    const bool is_plain = !record.hasArgList() && count_loads(record.getExpression(), out->indirections);
    out->record = wrap(&*next);
    out->value = is_plain ? wrap(record.getVariableLocationOp(0)) : nullptr;
    out->is_address = record.isDbgDeclare();
    out->variable = wrap(record.getVariable());
    out->location = wrap(record.getDebugLoc().get());
    return true;
}

void llvm_erase_debug_record(LLVMDbgRecordRef record) {
    unwrap(record)->eraseFromParent();
}

void llvm_add_debug_declare(const DebugRecord *record) {
    auto *before = unwrap<Instruction>(record->before);
    const SmallVector<uint64_t> loads(record->indirections, dwarf::DW_OP_deref);
    before->getParent()->insertDbgRecordBefore(
        DbgVariableRecord::createDVRDeclare(unwrap(record->value), unwrap<DILocalVariable>(record->variable),
                                            DIExpression::get(before->getContext(), loads),
                                            unwrap<DILocation>(record->location)),
        before->getIterator());
}
