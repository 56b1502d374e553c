#include "ir/llvm_shim.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

LLVMAttributeRef llvm_memory_attribute(LLVMContextRef context, HiddenAccess access) {
    static const ModRefInfo ACCESSES[] = {ModRefInfo::NoModRef, ModRefInfo::Ref, ModRefInfo::ModRef};
    return wrap(Attribute::getWithMemoryEffects(*unwrap(context),
                                                MemoryEffects::inaccessibleMemOnly(ACCESSES[access])));
}

void llvm_describe_operation(LLVMValueRef function, HiddenAccess access, bool is_convergent,
                             bool is_speculatable) {
    LLVMContext &context = unwrap(function)->getContext();
    AttrBuilder attributes(context);
    attributes.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::WillReturn);
    attributes.addAttribute(Attribute::NoBuiltin); // spares LLVM a search among the C library's names
    if (is_convergent)
        attributes.addAttribute(Attribute::Convergent);
    if (is_speculatable)
        attributes.addAttribute(Attribute::Speculatable);
    if (access != HIDDEN_AND_VISIBLE)
        attributes.addAttribute(unwrap(llvm_memory_attribute(wrap(&context), access)));
    unwrap<Function>(function)->addFnAttrs(attributes);
}

const char *llvm_intrinsic_base_name(unsigned id) {
    return Intrinsic::getBaseName(id)
        .data(); // NOLINT(bugprone-suspicious-stringview-data-usage): ends in NUL
}

LLVMValueRef llvm_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                  const LLVMValueRef *operands, unsigned count) {
    ArrayRef<Value *> arguments(unwrap(const_cast<LLVMValueRef *>(operands)), count);
    return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), id, arguments));
}

LLVMValueRef llvm_known_component(LLVMValueRef vector, unsigned index) {
    return wrap(findScalarElement(unwrap(vector), index));
}

void llvm_replace_fast_math(LLVMValueRef instruction, LLVMFastMathFlags flags) {
    unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
    LLVMSetFastMathFlags(instruction, flags);
}

LLVMValueRef llvm_simplify(LLVMValueRef instruction) {
    auto *original = unwrap<Instruction>(instruction);
    return wrap(simplifyInstruction(original, SimplifyQuery(original->getDataLayout())));
}

LLVMValueRef llvm_fold_constant(LLVMModuleRef module, LLVMValueRef constant) {
    return wrap(ConstantFoldConstant(unwrap<Constant>(constant), unwrap(module)->getDataLayout()));
}

bool llvm_is_dead(LLVMValueRef instruction) {
    return isInstructionTriviallyDead(unwrap<Instruction>(instruction));
}

LLVMValueRef llvm_entry_alloca(LLVMValueRef function, LLVMTypeRef type, const char *name) {
    BasicBlock &entry = unwrap<Function>(function)->getEntryBlock();
    IRBuilder<> builder(&entry, entry.begin());
    builder.SetCurrentDebugLocation(DebugLoc());
    return wrap(builder.CreateAlloca(unwrap(type), nullptr, name ? name : ""));
}

LLVMBasicBlockRef llvm_split_block(LLVMValueRef first_of_tail) {
    auto *first = unwrap<Instruction>(first_of_tail);
    return wrap(first->getParent()->splitBasicBlock(first));
}

void llvm_gather_edges(LLVMBasicBlockRef block, LLVMBasicBlockRef *sources, unsigned count) {
    SplitBlockPredecessors(unwrap(block), {reinterpret_cast<BasicBlock **>(sources), count}, "");
}

LLVMValueRef llvm_underlying_object(LLVMValueRef pointer) {
    return wrap(getUnderlyingObject(unwrap(pointer), /*MaxLookup=*/0));
}

void llvm_erase_named_metadata(LLVMModuleRef module, const char *name) {
    if (NamedMDNode *node = unwrap(module)->getNamedMetadata(name))
        node->eraseFromParent();
}

void llvm_delete_body(LLVMValueRef function) {
    unwrap<Function>(function)->deleteBody();
}

void llvm_remove_dead_constant_users(LLVMValueRef constant) {
    unwrap<Constant>(constant)->removeDeadConstantUsers();
}

void llvm_expand_constant_users(LLVMValueRef constant) {
    convertUsersOfConstantsToInstructions(unwrap<Constant>(constant));
}

bool llvm_inline_call(LLVMValueRef call) {
    InlineFunctionInfo info;
    return InlineFunction(*unwrap<CallBase>(call), info, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                          /*InsertLifetime=*/false)
        .isSuccess();
}

LLVMMetadataRef llvm_loop_metadata(LLVMContextRef context_ref, const char *option) {
    LLVMContext &context = *unwrap(context_ref);
    MDNode *loop =
        MDNode::getDistinct(context, {nullptr, MDNode::get(context, MDString::get(context, option))});
    loop->replaceOperandWith(0, loop);
    return wrap(loop);
}

bool llvm_loop_has_option(LLVMValueRef back_branch, const char *option) {
    MDNode *loop = unwrap<Instruction>(back_branch)->getMetadata(LLVMContext::MD_loop);
    return loop && findOptionMDForLoopID(loop, option);
}

uint32_t llvm_loop_unroll_count(LLVMValueRef back_branch) {
    MDNode *loop = unwrap<Instruction>(back_branch)->getMetadata(LLVMContext::MD_loop);
    MDNode *option = loop ? findOptionMDForLoopID(loop, "llvm.loop.unroll.count") : nullptr;
    auto *count = option && option->getNumOperands() == 2
                      ? mdconst::dyn_extract_or_null<ConstantInt>(option->getOperand(1))
                      : nullptr;
    return count ? count->getLimitedValue(UINT32_MAX) : 0;
}

void llvm_leave_unrolling_to_optimizer(LLVMValueRef back_branch) {
    auto *branch = unwrap<Instruction>(back_branch);
    LLVMContext &context = branch->getContext();
    auto option = [&](const char *name) { return MDNode::get(context, MDString::get(context, name)); };
    branch->setMetadata(LLVMContext::MD_loop,
                        makePostTransformationMetadata(
                            context, branch->getMetadata(LLVMContext::MD_loop), {"llvm.loop.unroll."},
                            {option("llvm.loop.unroll.enable"), option("llvm.loop.unroll.runtime.disable")}));
}

unsigned llvm_block_number(LLVMBasicBlockRef block) {
    return unwrap(block)->getNumber();
}

unsigned llvm_block_number_limit(LLVMValueRef function) {
    return unwrap<Function>(function)->getMaxBlockNumber();
}

bool llvm_has_side_effects(LLVMValueRef instruction) {
    return unwrap<Instruction>(instruction)->mayHaveSideEffects();
}

bool llvm_is_same_operation(LLVMValueRef instruction, LLVMValueRef other) {
    const auto *second = dyn_cast<Instruction>(unwrap(other));
    return second && unwrap<Instruction>(instruction)->isSameOperationAs(second);
}

bool llvm_computes_same(LLVMValueRef instruction, LLVMValueRef other) {
    const auto *first = unwrap<Instruction>(instruction), *second = unwrap<Instruction>(other);
    if (first->isIdenticalToWhenDefined(second))
        return true;
    bool may_swap = isa<CmpInst>(first) ? isa<CmpInst>(second) && llvm_predicate(instruction, true) ==
                                                                      llvm_predicate(other, false)
                                        : first->isCommutative() && first->isSameOperationAs(second);
    return may_swap && first->getOperand(0) == second->getOperand(1) &&
           first->getOperand(1) == second->getOperand(0) &&
           equal(drop_begin(first->operand_values(), 2), drop_begin(second->operand_values(), 2));
}

void llvm_intersect_flags(LLVMValueRef instruction, LLVMValueRef other) {
    unwrap<Instruction>(instruction)->andIRFlags(unwrap(other));
    if (llvm_annotation(instruction) != llvm_annotation(other))
        llvm_set_annotation(instruction, nullptr);
}

const char *llvm_annotation(LLVMValueRef value) {
    auto *instruction = dyn_cast<Instruction>(unwrap(value));
    MDNode *node = instruction ? instruction->getMetadata(LLVMContext::MD_annotation) : nullptr;
    auto *text = node && node->getNumOperands() ? dyn_cast_or_null<MDString>(node->getOperand(0)) : nullptr;
    return text ? text->getString().data() : nullptr;
}

void llvm_set_annotation(LLVMValueRef instruction, const char *text) {
    LLVMContext &context = unwrap(instruction)->getContext();
    unwrap<Instruction>(instruction)
        ->setMetadata(LLVMContext::MD_annotation,
                      text ? MDNode::get(context, MDString::get(context, text)) : nullptr);
}

LLVMValueRef llvm_before_builder(LLVMBuilderRef builder) {
    BasicBlock::iterator point = unwrap(builder)->GetInsertPoint();
    return point == unwrap(builder)->GetInsertBlock()->begin() ? nullptr : wrap(&*std::prev(point));
}

bool llvm_is_commutative(LLVMValueRef instruction) {
    return unwrap<Instruction>(instruction)->isCommutative();
}

bool llvm_is_target_intrinsic(LLVMValueRef function) {
    return unwrap<Function>(function)->isTargetIntrinsic();
}

bool llvm_is_convergent(LLVMValueRef call) {
    return unwrap<CallBase>(call)->isConvergent();
}

unsigned llvm_predicate(LLVMValueRef comparison, bool with_operands_swapped) {
    const auto *compare = unwrap<CmpInst>(comparison);
    return with_operands_swapped ? compare->getSwappedPredicate() : compare->getPredicate();
}

MemoryUse llvm_memory_use(LLVMValueRef instruction) {
    const auto *user = unwrap<Instruction>(instruction);
    if (const auto *call = dyn_cast<CallBase>(user)) {
        MemoryEffects effects = call->getMemoryEffects();
        return effects.doesNotAccessMemory() ? MEMORY_UNUSED
               : effects.onlyReadsMemory()   ? MEMORY_READ
                                             : MEMORY_WRITTEN;
    }
    return user->mayWriteToMemory()    ? MEMORY_WRITTEN
           : user->mayReadFromMemory() ? MEMORY_READ
                                       : MEMORY_UNUSED;
}

void llvm_remove_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor) {
    unwrap(block)->removePredecessor(unwrap(predecessor), true);
}

void llvm_clear_incoming(LLVMValueRef phi) {
    unwrap<PHINode>(phi)->removeIncomingValueIf([](unsigned) { return true; }, /*DeletePHIIfEmpty=*/false);
}

void llvm_move_phis(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    for (PHINode &phi : make_early_inc_range(unwrap(from)->phis()))
        phi.moveBefore(*unwrap(to), unwrap(to)->end());
}
