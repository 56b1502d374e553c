// Replaces the pointers whose object is not known at compile time with an object's number and an offset.
//
//     before:  store %x, (%c ? @a : @b)[%i]
//     after:   switch (%c ? 1 : 2) { 1: store %x, @a[%i]     2: store %x, @b[%i] }
#include "ir/guard.h"
#include "ir/kernel_signature.h"
#include "ir/llvm_shim.h"
#include "ir/passes/memory/group_accesses.h"
#include "ir/passes/memory/pointer_identities.h"

// Pointers that may meet, and so the objects that any of them may point into.
typedef struct Family {
    struct Family *parent;
    ValueVec objects;
} Family;

typedef struct Split {
    LLVMValueRef object, offset; // object 0 is null
} Split;

typedef struct Legalizer {
    Module *module;
    Map families, splits, numbers;
    Family in_memory;    // what is loaded or made from an integer, and what is stored or made one
    bool may_be_foreign; // one of those may come from the host or another launch, and so from no object here
    uint32_t object_count;
    ValueVec open_phis;
} Legalizer;

static bool is_object(LLVMValueRef root) {
    return LLVMIsAAllocaInst(root) || LLVMIsAGlobalVariable(root) || LLVMIsAArgument(root);
}

static bool has_pointer_operand(LLVMValueRef instruction, unsigned index) {
    return is_memory_pointer(LLVMTypeOf(LLVMGetOperand(instruction, index)));
}

// Whether the instruction makes or uses a pointer other than by deriving from it or accessing through it.
static bool handles_pointer_as_value(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMSelect:
    case LLVMLoad:
    case LLVMIntToPtr: return is_memory_pointer(LLVMTypeOf(instruction));
    case LLVMICmp:
    case LLVMPtrToInt:
    case LLVMStore: return has_pointer_operand(instruction, 0);
    default: return false;
    }
}

static Family *head_of(Family *family) {
    while (family->parent)
        family = family->parent;
    return family;
}

static Family *family_of(Legalizer *legalizer, LLVMValueRef pointer) {
    Arena *arena = legalizer->module->arena;
    LLVMValueRef root = address_of(legalizer->module, pointer).root;
    if (LLVMIsALoadInst(root) || LLVMIsAIntToPtrInst(root))
        return head_of(&legalizer->in_memory);
    Family *family = map_get(&legalizer->families, root);
    if (family)
        return head_of(family);
    family = arena_new(arena, Family);
    if (is_object(root))
        vec_push(arena, &family->objects, root);
    if (is_object(root) || LLVMIsAInstruction(root)) // null joins no families
        map_put(arena, &legalizer->families, root, family);
    return family;
}

static void join(Arena *arena, Family *a, Family *b) {
    if (a == b)
        return;
    Family *larger = a->objects.count >= b->objects.count ? a : b, *smaller = larger == a ? b : a;
    smaller->parent = larger;
    vec_each(object, &smaller->objects)
        vec_push(arena, &larger->objects, *object);
}

static void join_operands(Legalizer *legalizer, LLVMValueRef instruction) {
    Arena *arena = legalizer->module->arena;
    if (LLVMIsAStoreInst(instruction) || LLVMIsAPtrToIntInst(instruction))
        join(arena, family_of(legalizer, LLVMGetOperand(instruction, 0)), head_of(&legalizer->in_memory));
    if (!LLVMIsAPHINode(instruction) && !LLVMIsASelectInst(instruction))
        return;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (has_pointer_operand(instruction, i))
            join(arena, family_of(legalizer, instruction),
                 family_of(legalizer, LLVMGetOperand(instruction, i)));
}

static LLVMValueRef number_of(Legalizer *legalizer, LLVMValueRef object) {
    if (!map_get(&legalizer->numbers, object))
        map_put(legalizer->module->arena, &legalizer->numbers, object,
                const_i32(legalizer->module, ++legalizer->object_count));
    return map_get(&legalizer->numbers, object);
}

// Inverted, the identity of null is object 0, and one that arguments share is above all other numbers.
static void number_by_identities(Legalizer *legalizer, const EntryPoint *kernel) {
    Module *module = legalizer->module;
    position_at_start(module, kernel->function);
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        const KernelArgument *argument = identity_argument(kernel, &kernel->arguments.items[i]);
        if (!argument)
            continue;
        LLVMValueRef pointer = LLVMGetParam(kernel->function, i),
                     identity = LLVMGetParam(kernel->function, argument - kernel->arguments.items);
        LLVMValueRef is_distinct =
            LLVMBuildICmp(module->builder, LLVMIntEQ, identity, const_i32(module, IDENTITY_DISTINCT), "");
        map_put(module->arena, &legalizer->numbers, pointer,
                LLVMBuildSelect(module->builder, is_distinct, number_of(legalizer, pointer),
                                LLVMBuildNot(module->builder, identity, ""), ""));
    }
}

// As an integer, a pointer is its object's number times 2^32, plus the object's start, plus its offset. The
// start keeps objects apart in the low word. Each object owns the 2^32 integers from MARGIN before its
// multiple, so any integer is a pointer, and comes back unchanged.
enum { MARGIN = 1 << 30 };

// Below MARGIN, aligned, 0 for null, and different for all numbers that differ in their low 17 bits.
static LLVMValueRef start_of(Module *module, LLVMValueRef object) {
    enum { SCATTER = 81007 }; // odd, and near 2^17 over the golden ratio
    LLVMValueRef scattered =
        LLVMBuildMul(module->builder, object, const_i32(module, SCATTER * OBJECT_ALIGNMENT), "");
    return LLVMBuildAnd(module->builder, scattered, const_i32(module, MARGIN - 1), "");
}

static LLVMValueRef encode(Module *module, Split split) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef high = LLVMBuildShl(builder, LLVMBuildZExt(builder, split.object, module->i64, ""),
                                     const_int(module->i64, 32), "");
    LLVMValueRef first = LLVMBuildSub(builder, high, const_int(module->i64, MARGIN), "");
    LLVMValueRef start = LLVMBuildAdd(builder, start_of(module, split.object), const_i32(module, MARGIN), "");
    LLVMValueRef low = LLVMBuildAdd(builder, split.offset, start, "");
    return LLVMBuildAdd(builder, first, LLVMBuildZExt(builder, low, module->i64, ""), "");
}

static Split decode(Module *module, LLVMValueRef integer) {
    LLVMBuilderRef builder = module->builder;
    integer = LLVMBuildIntCast2(builder, integer, module->i64, false, "");
    LLVMValueRef rounded = LLVMBuildAdd(builder, integer, const_int(module->i64, MARGIN), "");
    LLVMValueRef high = LLVMBuildLShr(builder, rounded, const_int(module->i64, 32), "");
    LLVMValueRef object = LLVMBuildTrunc(builder, high, module->i32, ""),
                 low = LLVMBuildTrunc(builder, integer, module->i32, "");
    return (Split){object, LLVMBuildSub(builder, low, start_of(module, object), "")};
}

static Split split_before(Legalizer *legalizer, LLVMValueRef pointer, LLVMValueRef user);

static Split make_split(Legalizer *legalizer, LLVMValueRef root) {
    Module *module = legalizer->module;
    LLVMBuilderRef builder = module->builder;
    if (is_object(root) || !LLVMIsAInstruction(root))
        return (Split){is_object(root) ? number_of(legalizer, root) : const_i32(module, 0),
                       const_i32(module, 0)};
    position_before(module, root);
    switch (LLVMGetInstructionOpcode(root)) {
    case LLVMPHI:
        vec_push(module->arena, &legalizer->open_phis, root);
        return (Split){LLVMBuildPhi(builder, module->i32, ""), LLVMBuildPhi(builder, module->i32, "")};
    case LLVMSelect: {
        Split chosen = split_before(legalizer, LLVMGetOperand(root, 1), root),
              other = split_before(legalizer, LLVMGetOperand(root, 2), root);
        return (Split){LLVMBuildSelect(builder, LLVMGetOperand(root, 0), chosen.object, other.object, ""),
                       LLVMBuildSelect(builder, LLVMGetOperand(root, 0), chosen.offset, other.offset, "")};
    }
    case LLVMIntToPtr: return decode(module, LLVMGetOperand(root, 0));
    default:
        report_error_at(module, root, "this target cannot tell what this pointer points into");
        return (Split){const_i32(module, 0), const_i32(module, 0)};
    }
}

static const Split *split_of_root(Legalizer *legalizer, LLVMValueRef root) {
    Arena *arena = legalizer->module->arena;
    if (!map_get(&legalizer->splits, root)) {
        Split made = make_split(legalizer, root);
        map_put(arena, &legalizer->splits, root, arena_copy(arena, &made, sizeof made));
    }
    return map_get(&legalizer->splits, root);
}

// Leaves the builder before `user`.
static Split split_before(Legalizer *legalizer, LLVMValueRef pointer, LLVMValueRef user) {
    Module *module = legalizer->module;
    Address address = address_of(module, pointer);
    const Split *known = split_of_root(legalizer, address.root);
    position_before(module, user);
    if (!LLVMIsNull(known->offset))
        vec_push(module->arena, &address.terms, (AddressTerm){known->offset, 1});
    return (Split){known->object, build_offset(module, &address, 1)};
}

static void finish_phi(Legalizer *legalizer, LLVMValueRef phi) {
    const Split *merged = map_get(&legalizer->splits, phi);
    Map by_block = {0}; // a block that comes twice must bring the same values
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        Split *incoming = map_get(&by_block, from);
        if (!incoming) {
            incoming = arena_new(legalizer->module->arena, Split);
            *incoming =
                split_before(legalizer, LLVMGetIncomingValue(phi, i), LLVMGetBasicBlockTerminator(from));
            map_put(legalizer->module->arena, &by_block, from, incoming);
        }
        LLVMAddIncoming(merged->object, &incoming->object, &from, 1);
        LLVMAddIncoming(merged->offset, &incoming->offset, &from, 1);
    }
}

// Memory holds pointers as integers.
static LLVMValueRef through_integer(Module *module, LLVMValueRef access) {
    LLVMBuilderRef builder = module->builder;
    position_before(module, access);
    if (LLVMIsAStoreInst(access)) {
        LLVMValueRef integer = build_pointer_bits(module, LLVMGetOperand(access, 0));
        LLVMSetOperand(access, 0, integer);
        return LLVMIsAInstruction(integer);
    }
    LLVMValueRef integer = LLVMBuildLoad2(builder, module->i64, LLVMGetOperand(access, 0), "");
    LLVMValueRef pointer = LLVMBuildIntToPtr(builder, integer, LLVMTypeOf(access), "");
    replace_instruction(access, pointer);
    return pointer;
}

static LLVMValueRef compare_pointers(Legalizer *legalizer, LLVMValueRef comparison) {
    Module *module = legalizer->module;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    Split left = split_before(legalizer, LLVMGetOperand(comparison, 0), comparison);
    Split right = split_before(legalizer, LLVMGetOperand(comparison, 1), comparison);
    if (LLVMIsNull(right.object))
        return LLVMBuildICmp(module->builder, predicate, left.object, right.object, "");
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        LLVMValueRef objects = LLVMBuildICmp(module->builder, predicate, left.object, right.object, ""),
                     offsets = LLVMBuildICmp(module->builder, predicate, left.offset, right.offset, "");
        return build_binary(module, predicate == LLVMIntEQ ? LLVMAnd : LLVMOr, objects, offsets);
    }
    return LLVMBuildICmp(module->builder, predicate, encode(module, left), encode(module, right), "");
}

static LLVMValueRef access_object(Module *module, LLVMValueRef access, LLVMValueRef object,
                                  LLVMValueRef offset) {
    LLVMValueRef copy = LLVMInstructionClone(access);
    LLVMSetOperand(copy, pointer_operand(access),
                   LLVMBuildGEP2(module->builder, module->i8, object, &offset, 1, ""));
    LLVMInsertIntoBuilder(module->builder, copy);
    return LLVMIsAStoreInst(access) ? NULL : copy;
}

// The builder stands before `anchor`. The last object needs no test.
static LLVMValueRef access_any(Legalizer *legalizer, LLVMValueRef access, LLVMValueRef anchor, Split split,
                               const LLVMValueRef *objects, uint32_t count) {
    Module *module = legalizer->module;
    if (count == 1)
        return access_object(module, access, objects[0], split.offset);
    Guard guard = begin_guard(
        module, anchor,
        LLVMBuildICmp(module->builder, LLVMIntEQ, split.object, number_of(legalizer, objects[0]), ""));
    LLVMValueRef first = access_object(module, access, objects[0], split.offset);
    LLVMValueRef other =
        access_any(legalizer, access, guard_otherwise(module, &guard), split, objects + 1, count - 1);
    return end_guard(module, &guard, first, other);
}

static void legalize_access(Legalizer *legalizer, LLVMValueRef access) {
    Module *module = legalizer->module;
    LLVMValueRef pointer = LLVMGetOperand(access, pointer_operand(access));
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    const Family *family = family_of(legalizer, pointer);
    ValueVec objects = {0};
    vec_each(object, &family->objects)
        if (space == SPACE_GENERIC || space == LLVMGetPointerAddressSpace(LLVMTypeOf(*object)))
            vec_push(module->arena, &objects, *object);
    if (!objects.count || (legalizer->may_be_foreign && family == head_of(&legalizer->in_memory))) {
        report_error_at(module, access, "this pointer %s from no argument or variable%s",
                        objects.count ? "may come" : "comes",
                        module->target->has_device_addresses
                            ? "; a pointer from a buffer needs --device-addresses"
                            : ", and this target has no addresses");
        return;
    }
    Split split = split_before(legalizer, pointer, access);
    LLVMValueRef result = access_any(legalizer, access, access, split, objects.items, objects.count);
    if (result)
        LLVMReplaceAllUsesWith(access, result);
}

// Old values are erased only at the end, since splits may refer to them until then.
static ValueVec replace_uses(Legalizer *legalizer, LLVMValueRef function, const ValueVec *handlers) {
    Module *module = legalizer->module;
    ValueVec old = {0};
    each_instruction_in(instruction, function) {
        int pointer = pointer_operand(instruction);
        if (pointer >= 0 && !is_object(address_of(module, LLVMGetOperand(instruction, pointer)).root))
            vec_push(module->arena, &old, instruction);
    }
    // In order, or a chain of selects would be followed by recursion.
    vec_each(access, &old)
        split_of_root(legalizer, address_of(module, LLVMGetOperand(*access, pointer_operand(*access))).root);
    // Last first: each splits its block, and so moves only the instructions up to the next access.
    for (uint32_t i = old.count; i--;)
        legalize_access(legalizer, old.items[i]);
    vec_each(handler, handlers) {
        if (LLVMIsAICmpInst(*handler)) {
            LLVMReplaceAllUsesWith(*handler, compare_pointers(legalizer, *handler));
        } else if (LLVMIsAPtrToIntInst(*handler)) {
            LLVMValueRef integer =
                encode(module, split_before(legalizer, LLVMGetOperand(*handler, 0), *handler));
            LLVMReplaceAllUsesWith(
                *handler, LLVMBuildIntCast2(module->builder, integer, LLVMTypeOf(*handler), false, ""));
        }
        vec_push(module->arena, &old, *handler);
    }
    return old;
}

// It has no meaning, and a correct program never runs it. Inlining a call that passes null leaves such code.
static void drop_null_access(LLVMValueRef access) {
    LLVMValueRef pointer = LLVMGetOperand(access, pointer_operand(access));
    replace_instruction(access, LLVMIsAStoreInst(access) ? NULL : LLVMConstNull(LLVMTypeOf(access)));
    while (LLVMIsAInstruction(pointer) && !LLVMGetFirstUse(pointer)) {
        LLVMValueRef derived = pointer;
        pointer = LLVMGetOperand(derived, 0);
        LLVMInstructionEraseFromParent(derived);
    }
}

static bool is_read_from_buffer(Module *module, LLVMValueRef integer) {
    LLVMValueRef root = LLVMIsALoadInst(integer) ? address_of(module, LLVMGetOperand(integer, 0)).root : NULL;
    return root && (LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == SPACE_GLOBAL ||
                    LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == SPACE_CONSTANT);
}

// By now, all pointers in memory are integers.
static bool has_foreign_pointers(Module *module, const ValueVec *handlers) {
    bool makes_integers = false, takes_integers = false;
    vec_each(handler, handlers) {
        makes_integers |= LLVMIsAPtrToIntInst(*handler) != NULL;
        takes_integers |= LLVMIsAIntToPtrInst(*handler) != NULL;
        if (LLVMIsAIntToPtrInst(*handler) && is_read_from_buffer(module, LLVMGetOperand(*handler, 0)))
            return true;
    }
    return takes_integers && !makes_integers;
}

void legalize_pointers(Module *module, LLVMValueRef function) {
    ValueVec handlers = {0};
    bool has_unknown_object = false;
    each_instruction_in(instruction, function) {
        int pointer = pointer_operand(instruction);
        LLVMValueRef root =
            pointer < 0 ? NULL : address_of(module, LLVMGetOperand(instruction, pointer)).root;
        if (root && (LLVMIsNull(root) || LLVMIsUndef(root))) {
            drop_null_access(instruction);
            continue;
        }
        has_unknown_object |= root && !is_object(root);
        if (!handles_pointer_as_value(instruction))
            continue;
        LLVMValueRef handler = root ? through_integer(module, instruction) : instruction;
        if (handler)
            vec_push(module->arena, &handlers, handler);
    }
    if (!handlers.count && !has_unknown_object)
        return;
    Legalizer legalizer = {.module = module, .may_be_foreign = has_foreign_pointers(module, &handlers)};
    const EntryPoint *entry = entry_of(module, function);
    if (entry && entry->is_kernel)
        number_by_identities(&legalizer, entry);
    vec_each(handler, &handlers)
        join_operands(&legalizer, *handler);
    ValueVec old = replace_uses(&legalizer, function, &handlers);
    for (uint32_t i = 0; i < legalizer.open_phis.count; i++)
        finish_phi(&legalizer, legalizer.open_phis.items[i]);
    vec_each(value, &old)
        for (int i = 0; i < LLVMGetNumOperands(*value); i++)
            LLVMSetOperand(*value, i, LLVMGetPoison(LLVMTypeOf(LLVMGetOperand(*value, i))));
    vec_each(value, &old) {
        if (is_memory_pointer(LLVMTypeOf(*value)))
            erase_derived_pointers(*value);
        replace_instruction(*value, LLVMGetFirstUse(*value) ? LLVMGetPoison(LLVMTypeOf(*value)) : NULL);
    }
}
