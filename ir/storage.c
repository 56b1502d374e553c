// Builds accesses of any type and alignment from accesses of whole units.
#include "ir/storage.h"

#include <llvm-c/Target.h>

bool is_aggregate_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

uint32_t member_count(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMCountStructElementTypes(type);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
}

LLVMTypeRef member_type(LLVMTypeRef type, uint32_t index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

uint64_t member_offset(Module *module, LLVMTypeRef type, uint32_t index) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(LLVMGetModuleDataLayout(module->llvm), type, index);
    return index * type_size(module, LLVMGetElementType(type));
}

static LLVMTypeRef integer_of_size(Module *module, uint32_t bytes) {
    return LLVMIntTypeInContext(module->context, bytes * 8);
}

static LLVMValueRef resize(Module *module, LLVMValueRef integer, LLVMTypeRef type) {
    return LLVMBuildIntCast2(module->builder, integer, type, false, "");
}

static LLVMValueRef shift(Module *module, LLVMOpcode direction, LLVMValueRef value, LLVMValueRef bits) {
    return LLVMIsNull(bits) ? value
                            : LLVMBuildBinOp(module->builder, direction, value,
                                             resize(module, bits, LLVMTypeOf(value)), "");
}

// Where in its unit an address lies, in bits.
static LLVMValueRef position_in_unit(Module *module, const Storage *storage, const Address *address) {
    if (address->alignment >= storage->unit)
        return const_i32(module, 0);
    Address within = {.constant = address->constant};
    vec_each(term, &address->terms)
        if (term->stride % storage->unit)
            vec_push(module->arena, &within.terms, *term);
    LLVMValueRef byte = LLVMBuildAnd(module->builder, build_offset(module, &within, 1),
                                     const_i32(module, storage->unit - 1), "");
    return LLVMBuildShl(module->builder, byte, const_i32(module, 3), "");
}

// The largest pieces of a scalar that do not straddle units.
static uint32_t piece_size(const Storage *storage, const Address *address, uint32_t size) {
    uint32_t piece = 1U << __builtin_ctz(size | address->alignment);
    return piece < storage->unit ? piece : storage->unit;
}

static LLVMValueRef load_pieces(Module *module, const Storage *storage, Address address, uint32_t size) {
    uint32_t piece = piece_size(storage, &address, size);
    LLVMValueRef whole = NULL;
    for (uint32_t done = 0; done < size; done += piece) {
        Address at = address_plus(address, done);
        LLVMValueRef unit = storage->load(module, storage, &at, integer_of_size(module, storage->unit));
        LLVMValueRef bits =
            resize(module, shift(module, LLVMLShr, unit, position_in_unit(module, storage, &at)),
                   integer_of_size(module, piece));
        bits = shift(module, LLVMShl, resize(module, bits, integer_of_size(module, size)),
                     const_i32(module, done * 8));
        whole = whole ? LLVMBuildOr(module->builder, whole, bits, "") : bits;
    }
    return whole;
}

static void store_piece(Module *module, const Storage *storage, const Address *address, LLVMValueRef piece) {
    LLVMTypeRef unit = integer_of_size(module, storage->unit);
    if (LLVMTypeOf(piece) == unit) {
        storage->store(module, storage, address, piece);
        return;
    }
    if (storage->store_part && storage->store_part(module, storage, address, piece))
        return;
    LLVMValueRef position = position_in_unit(module, storage, address);
    LLVMValueRef mask =
        shift(module, LLVMShl, resize(module, LLVMConstAllOnes(LLVMTypeOf(piece)), unit), position);
    LLVMValueRef others = LLVMBuildNot(module->builder, mask, ""),
                 bits = shift(module, LLVMShl, resize(module, piece, unit), position);
    if (storage->is_shared) {
        storage->update(module, storage, address, ATOMIC_AND, others, NULL);
        storage->update(module, storage, address, ATOMIC_OR, bits, NULL);
    } else {
        LLVMValueRef kept =
            LLVMBuildAnd(module->builder, storage->load(module, storage, address, unit), others, "");
        storage->store(module, storage, address, LLVMBuildOr(module->builder, kept, bits, ""));
    }
}

static void store_pieces(Module *module, const Storage *storage, Address address, LLVMValueRef whole,
                         uint32_t size) {
    uint32_t piece = piece_size(storage, &address, size);
    for (uint32_t done = 0; done < size; done += piece) {
        Address at = address_plus(address, done);
        store_piece(module, storage, &at,
                    resize(module, shift(module, LLVMLShr, whole, const_i32(module, done * 8)),
                           integer_of_size(module, piece)));
    }
}

// The type in which the storage can move all of `type` at once; or NULL.
static LLVMTypeRef direct_type(Module *module, const Storage *storage, const Address *address,
                               LLVMTypeRef type) {
    uint32_t bits = component_bits(type), total = bits * component_count(type), unit_bits = storage->unit * 8;
    if (bits % unit_bits == 0 && address->alignment * 8 >= bits && !(bits & (bits - 1)))
        return type;
    bool is_whole_units = bits % 8 == 0 && total % unit_bits == 0 && address->alignment >= storage->unit;
    return is_whole_units ? vector_of(integer_of_size(module, storage->unit), total / unit_bits) : NULL;
}

// LLVM packs a vector of bools into bits.
static LLVMTypeRef bits_type(Module *module, LLVMTypeRef type) {
    return LLVMIntTypeInContext(module->context, component_bits(type) * component_count(type));
}

static uint32_t stored_size(Module *module, LLVMTypeRef type) {
    return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module->llvm), type);
}

static bool has_byte_components(LLVMTypeRef type) {
    return is_vector_type(type) && component_bits(type) % 8 == 0;
}

LLVMValueRef load_from_storage(Module *module, const Storage *storage, Address address, LLVMTypeRef type) {
    LLVMBuilderRef builder = module->builder;
    if (is_aggregate_type(type)) {
        LLVMValueRef aggregate = LLVMGetPoison(type);
        for (uint32_t i = 0; i < member_count(type); i++) {
            Address at = address_plus(address, member_offset(module, type, i));
            aggregate = LLVMBuildInsertValue(
                builder, aggregate, load_from_storage(module, storage, at, member_type(type, i)), i, "");
        }
        return aggregate;
    }
    LLVMTypeRef direct = direct_type(module, storage, &address, type);
    if (direct)
        return LLVMBuildBitCast(builder, storage->load(module, storage, &address, direct), type, "");
    if (has_byte_components(type)) {
        LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, component_count(type));
        for (uint32_t i = 0; i < component_count(type); i++)
            components[i] = load_from_storage(
                module, storage, address_plus(address, member_offset(module, type, i)), component_type(type));
        return build_vector(module, components, component_count(type));
    }
    LLVMValueRef bits = load_pieces(module, storage, address, stored_size(module, type));
    return LLVMBuildBitCast(builder, resize(module, bits, bits_type(module, type)), type, "");
}

// An aggregate's members, taken from the insertions that made it where there are any.
static LLVMValueRef *members_of(Module *module, LLVMValueRef aggregate) {
    uint32_t count = member_count(LLVMTypeOf(aggregate));
    LLVMValueRef *members = arena_array(module->arena, LLVMValueRef, count);
    for (; LLVMIsAInsertValueInst(aggregate) && LLVMGetNumIndices(aggregate) == 1;
         aggregate = LLVMGetOperand(aggregate, 0))
        if (!members[*LLVMGetIndices(aggregate)])
            members[*LLVMGetIndices(aggregate)] = LLVMGetOperand(aggregate, 1);
    for (uint32_t i = 0; i < count; i++)
        if (!members[i])
            members[i] = LLVMBuildExtractValue(module->builder, aggregate, i, "");
    return members;
}

static void store_to_storage(Module *module, const Storage *storage, Address address, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsUndef(value))
        return;
    if (is_aggregate_type(type)) {
        LLVMValueRef *members = members_of(module, value);
        for (uint32_t i = 0; i < member_count(type); i++)
            store_to_storage(module, storage, address_plus(address, member_offset(module, type, i)),
                             members[i]);
        return;
    }
    LLVMTypeRef direct = direct_type(module, storage, &address, type);
    if (direct) {
        storage->store(module, storage, &address, LLVMBuildBitCast(module->builder, value, direct, ""));
    } else if (has_byte_components(type)) {
        for (uint32_t i = 0; i < component_count(type); i++)
            store_to_storage(module, storage, address_plus(address, member_offset(module, type, i)),
                             build_component(module, value, i));
    } else {
        uint32_t size = stored_size(module, type);
        LLVMValueRef bits = LLVMBuildBitCast(module->builder, value, bits_type(module, type), "");
        if (LLVMIsAConstantExpr(bits)) // the builder does not know the order of a vector's bits
            bits = llvm_fold_constant(module->llvm, bits);
        store_pieces(module, storage, address, resize(module, bits, integer_of_size(module, size)), size);
    }
}

static LLVMValueRef lower_compare_exchange(Module *module, const Storage *storage, const Access *access) {
    LLVMValueRef expected = LLVMGetOperand(access->instruction, 1);
    LLVMValueRef old = storage->update(module, storage, &access->address, ATOMIC_COMPARE_EXCHANGE,
                                       LLVMGetOperand(access->instruction, 2), expected);
    LLVMValueRef pair =
        LLVMBuildInsertValue(module->builder, LLVMGetPoison(LLVMTypeOf(access->instruction)), old, 0, "");
    return LLVMBuildInsertValue(module->builder, pair,
                                LLVMBuildICmp(module->builder, LLVMIntEQ, old, expected, ""), 1, "");
}

static LLVMValueRef lower_atomic(Module *module, const Storage *storage, const Access *access) {
    bool has_width = component_bits(access->type) >= 32 && component_bits(access->type) >= storage->unit * 8;
    if (has_width && LLVMIsAAtomicCmpXchgInst(access->instruction))
        return lower_compare_exchange(module, storage, access);
    for (Atomic atomic = ATOMIC_ADD; has_width && atomic < COUNT_OF(ATOMIC_INSTRUCTIONS); atomic++) {
        LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access->instruction);
        if (operation != ATOMIC_INSTRUCTIONS[atomic] && operation != LLVMAtomicRMWBinOpSub)
            continue;
        LLVMValueRef value = LLVMBuildBitCast(module->builder, LLVMGetOperand(access->instruction, 1),
                                              bits_type(module, access->type), "");
        if (operation == LLVMAtomicRMWBinOpSub)
            value = LLVMBuildNeg(module->builder, value, "");
        return LLVMBuildBitCast(module->builder,
                                storage->update(module, storage, &access->address, atomic, value, NULL),
                                access->type, "");
    }
    report_error_at(module, access->instruction,
                    "this target has no such atomic operation for this type or variable");
    return LLVMGetPoison(LLVMTypeOf(access->instruction));
}

static bool holds_only_numbers(LLVMTypeRef type) {
    if (!is_aggregate_type(type))
        return component_bits(type) > 0;
    for (uint32_t i = 0; i < member_count(type) && (!i || LLVMGetTypeKind(type) == LLVMStructTypeKind); i++)
        if (!holds_only_numbers(member_type(type, i)))
            return false;
    return true;
}

void lower_accesses(Module *module, const Storage *storage, const AccessGroup *group) {
    vec_each(stale, &group->accesses) {
        // Lowering an earlier access may have replaced one of this one's indices.
        Access access = describe_access(module, stale->instruction);
        LLVMValueRef instruction = access.instruction, result = NULL;
        position_before(module, instruction);
        if (!holds_only_numbers(access.type)) {
            report_error_at(
                module, instruction,
                "this target cannot keep resources, or structs with pointers, in memory like this");
            return;
        }
        if (LLVMIsALoadInst(instruction))
            result = load_from_storage(module, storage, access.address, access.type);
        else if (LLVMIsAStoreInst(instruction))
            store_to_storage(module, storage, access.address, LLVMGetOperand(instruction, 0));
        else
            result = lower_atomic(module, storage, &access);
        replace_instruction(instruction, result);
    }
    erase_derived_pointers(group->root);
}
