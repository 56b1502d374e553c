//     before:  %next = load ptr addrspace(1), %node.next
//     after:   %next = kiln.buffer_load(kiln.handle(words), %node + 8)
#include "ir/passes/memory/device_addresses.h"

#include "ir/kernel_signature.h"
#include "ir/passes/memory/group_accesses.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/storage.h"

enum { WORD_SIZE = 4, MOST_WORDS = 4, WIDE_WORD = 0 };

// Where a pointer may lead. A generic one may have both bits, and null has none.
enum { INTO_GLOBAL = 1, INTO_OTHER = 2 };

typedef struct Lowerer {
    Storage storage;
    Module *module;
    EntryPoint *kernel;
    Map kinds, numbers; // by root
    uint32_t stored_kinds,
        cast_kinds; // of the generic pointers that go into private memory, and into integers
    ValueVec open_phis;
    bool is_coherent;
    uint32_t pointees[MOST_WORDS + 1]; // resources plus one, by their count of words
} Lowerer;

static unsigned space_of(LLVMValueRef pointer) {
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static bool is_pointer(LLVMValueRef value) {
    return is_memory_pointer(LLVMTypeOf(value));
}

static uint32_t kinds_of(const Lowerer *lowerer, LLVMValueRef pointer) {
    LLVMValueRef root = address_of(lowerer->module, pointer).root;
    if (space_of(root) == SPACE_GENERIC)
        return (uint32_t)map_get_number(&lowerer->kinds, root);
    return space_of(root) == SPACE_GLOBAL ? INTO_GLOBAL : INTO_OTHER;
}

static uint32_t kinds_from_operands(const Lowerer *lowerer, LLVMValueRef root) {
    if (LLVMIsAIntToPtrInst(root))
        return INTO_GLOBAL | lowerer->cast_kinds;
    if (LLVMIsALoadInst(root)) // a copy from a buffer may have brought it anywhere
        return INTO_GLOBAL |
               (kinds_of(lowerer, LLVMGetOperand(root, 0)) & INTO_OTHER ? lowerer->stored_kinds : 0);
    uint32_t kinds = 0;
    for (int i = 0; i < LLVMGetNumOperands(root); i++)
        if (is_pointer(LLVMGetOperand(root, i)))
            kinds |= kinds_of(lowerer, LLVMGetOperand(root, i));
    return kinds;
}

static bool add_kinds(uint32_t *known, uint32_t kinds) {
    bool grows = kinds & ~*known;
    *known |= kinds;
    return grows;
}

static void trace_generic_pointers(Lowerer *lowerer) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        each_instruction_in(instruction, lowerer->kernel->function) {
            bool escapes = LLVMIsAStoreInst(instruction) || LLVMIsAPtrToIntInst(instruction);
            LLVMValueRef pointer = escapes ? LLVMGetOperand(instruction, 0) : instruction;
            if (!is_pointer(pointer) || space_of(pointer) != SPACE_GENERIC)
                continue;
            uint32_t known = (uint32_t)map_get_number(&lowerer->kinds, pointer);
            if (escapes) {
                has_changed |=
                    add_kinds(LLVMIsAStoreInst(instruction) ? &lowerer->stored_kinds : &lowerer->cast_kinds,
                              kinds_of(lowerer, pointer));
            } else if (add_kinds(&known, kinds_from_operands(lowerer, pointer))) {
                map_put_number(lowerer->module->arena, &lowerer->kinds, pointer, known);
                has_changed = true;
            }
        }
    }
}

static bool is_address(const Lowerer *lowerer, LLVMValueRef value) {
    return is_pointer(value) && kinds_of(lowerer, value) & INTO_GLOBAL;
}

static LLVMValueRef number_before(Lowerer *lowerer, LLVMValueRef pointer, LLVMValueRef user);

static LLVMValueRef make_number(Lowerer *lowerer, LLVMValueRef root) {
    Module *module = lowerer->module;
    LLVMBuilderRef builder = module->builder;
    if (LLVMIsAConstantExpr(root) && LLVMGetConstOpcode(root) == LLVMIntToPtr)
        return LLVMBuildIntCast2(builder, LLVMGetOperand(root, 0), module->i64, false, "");
    if (!LLVMIsAInstruction(root))
        return const_int(module->i64, 0);
    position_before(module, root);
    switch (LLVMGetInstructionOpcode(root)) {
    case LLVMPHI:
        vec_push(module->arena, &lowerer->open_phis, root);
        return LLVMBuildPhi(builder, module->i64, "");
    case LLVMSelect: {
        LLVMValueRef chosen = number_before(lowerer, LLVMGetOperand(root, 1), root),
                     other = number_before(lowerer, LLVMGetOperand(root, 2), root);
        return LLVMBuildSelect(builder, LLVMGetOperand(root, 0), chosen, other, "");
    }
    case LLVMIntToPtr: // frozen, since the operand may yet be replaced
        return LLVMBuildFreeze(
            builder, LLVMBuildIntCast2(builder, LLVMGetOperand(root, 0), module->i64, false, ""), "");
    default:
        report_error_at(module, root, "this target cannot tell what this pointer points into");
        return const_int(module->i64, 0);
    }
}

// Leaves the builder before `user`.
static LLVMValueRef number_before(Lowerer *lowerer, LLVMValueRef pointer, LLVMValueRef user) {
    Module *module = lowerer->module;
    Address address = address_of(module, pointer);
    if (kinds_of(lowerer, pointer) & INTO_OTHER && !module->diagnostics->error_count)
        report_error_at(module, user,
                        "a device address cannot mix with a pointer into other memory; "
                        "give this pointer its address space");
    if (!map_get(&lowerer->numbers, address.root)) {
        LLVMValueRef made = make_number(lowerer, address.root);
        map_put(module->arena, &lowerer->numbers, address.root, made);
    }
    position_before(module, user);
    LLVMValueRef sum = map_get(&lowerer->numbers, address.root);
    vec_each(term, &address.terms) {
        LLVMValueRef index = LLVMBuildIntCast2(module->builder, term->index, module->i64, true, "");
        sum = build_binary(
            module, LLVMAdd, sum,
            build_binary(module, LLVMMul, index, const_int(module->i64, (uint64_t)term->stride)));
    }
    return build_binary(module, LLVMAdd, sum, const_int(module->i64, (uint64_t)address.constant));
}

// Memory, as words at an address. An access's root is that address, cast to a pointer.

static LLVMValueRef pointee_handle(Module *module, const Storage *storage, uint32_t words) {
    Lowerer *lowerer = (Lowerer *)storage;
    if (!lowerer->pointees[words]) {
        Resource *pointee =
            interface_add_resource(module->arena, &module->interface, "words", RESOURCE_POINTEE);
        pointee->type =
            data_vector(module->arena, words == WIDE_WORD ? SCALAR_U64 : SCALAR_U32, words ? words : 1);
        pointee->alignment = words == WIDE_WORD ? 2 * WORD_SIZE : WORD_SIZE;
        pointee->layout = LAYOUT_OPENCL;
        pointee->has_fixed_layout = pointee->is_writable = true;
        pointee->is_coherent = lowerer->is_coherent;
        lowerer->pointees[words] = module->interface.resources.count;
    }
    return build_handle(module, lowerer->pointees[words] - 1, NULL);
}

static LLVMValueRef word_address(Module *module, const Address *address, uint32_t word) {
    Address at = address_plus(*address, (uint64_t)word * WORD_SIZE);
    LLVMValueRef words =
        LLVMBuildZExt(module->builder, build_offset(module, &at, WORD_SIZE), module->i64, "");
    return build_binary(module, LLVMAdd, LLVMGetOperand(address->root, 0),
                        build_binary(module, LLVMMul, words, const_int(module->i64, WORD_SIZE)));
}

static uint32_t word_count(LLVMTypeRef type) {
    return component_count(type) * component_bits(type) / (8 * WORD_SIZE);
}

static LLVMValueRef load_words(Module *module, const Storage *storage, const Address *address,
                               LLVMTypeRef type) {
    uint32_t count = word_count(type);
    LLVMValueRef *words = arena_array(module->arena, LLVMValueRef, count);
    for (uint32_t first = 0; first < count; first += MOST_WORDS) {
        uint32_t length = count - first < MOST_WORDS ? count - first : MOST_WORDS;
        LLVMValueRef handle = pointee_handle(module, storage, length);
        LLVMValueRef chunk = build_op(module, OP_BUFFER_LOAD, vector_of(module->i32, length), handle,
                                      word_address(module, address, first));
        for (uint32_t i = 0; i < length; i++)
            words[first + i] = build_component(module, chunk, i);
    }
    return LLVMBuildBitCast(module->builder, build_vector(module, words, count), type, "");
}

static void store_words(Module *module, const Storage *storage, const Address *address, LLVMValueRef value) {
    uint32_t count = word_count(LLVMTypeOf(value));
    LLVMValueRef words = LLVMBuildBitCast(module->builder, value, vector_of(module->i32, count), "");
    for (uint32_t first = 0; first < count; first += MOST_WORDS) {
        uint32_t length = count - first < MOST_WORDS ? count - first : MOST_WORDS;
        LLVMValueRef handle = pointee_handle(module, storage, length),
                     chunk = build_slice(module, words, first, length);
        build_op(module, OP_BUFFER_STORE, NULL, handle, chunk, word_address(module, address, first));
    }
}

static LLVMValueRef update_word(Module *module, const Storage *storage, const Address *address, Atomic atomic,
                                LLVMValueRef value, LLVMValueRef compare) {
    LLVMValueRef handle = pointee_handle(module, storage, LLVMTypeOf(value) == module->i64 ? WIDE_WORD : 1);
    return build_op(module, OP_BUFFER_ATOMIC, LLVMTypeOf(value), handle, const_i32(module, atomic), value,
                    compare, word_address(module, address, 0));
}

// Gives the access a pointer whose root is aligned to a word, and returns that root.
static LLVMValueRef reroot_access(Lowerer *lowerer, LLVMValueRef access) {
    Module *module = lowerer->module;
    LLVMBuilderRef builder = module->builder;
    int operand = pointer_operand(access);
    LLVMValueRef number = number_before(lowerer, LLVMGetOperand(access, operand), access), within = NULL;
    if (LLVMGetAlignment(access) < WORD_SIZE) {
        within = build_binary(module, LLVMAnd, number, const_int(module->i64, WORD_SIZE - 1));
        number = build_binary(module, LLVMSub, number, within);
    }
    LLVMValueRef root = LLVMBuildIntToPtr(builder, LLVMBuildFreeze(builder, number, ""),
                                          LLVMPointerTypeInContext(module->context, SPACE_GLOBAL), "");
    LLVMSetOperand(access, operand, within ? build_byte_offset(module, root, within) : root);
    return root;
}

// The kernel

// Afterwards an address comes only from an integer, and memory holds only integers.
static void load_and_store_integers(Lowerer *lowerer) {
    Module *module = lowerer->module;
    LLVMBuilderRef builder = module->builder;
    each_instruction_in(access, lowerer->kernel->function) {
        position_before(module, access);
        LLVMValueRef stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
        if (stored && (is_address(lowerer, stored) || is_null_pointer(stored))) {
            LLVMSetOperand(access, 0, build_pointer_bits(module, stored));
        } else if (LLVMIsALoadInst(access) && is_address(lowerer, access)) {
            LLVMValueRef integer = LLVMBuildLoad2(builder, module->i64, LLVMGetOperand(access, 0), ""),
                         pointer = LLVMBuildIntToPtr(builder, integer, LLVMTypeOf(access), "");
            LLVMSetAlignment(integer, LLVMGetAlignment(access));
            LLVMSetVolatile(integer, LLVMGetVolatile(access));
            map_put_number(module->arena, &lowerer->kinds, pointer, kinds_of(lowerer, access));
            LLVMReplaceAllUsesWith(access, pointer);
            LLVMSetOperand(access, 0,
                           LLVMGetPoison(LLVMPointerTypeInContext(module->context, SPACE_GENERIC)));
        }
    }
}

static void take_addresses_as_arguments(Module *module, EntryPoint *kernel) {
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, kernel->arguments.count);
    for (uint32_t i = 0; i < kernel->arguments.count; i++)
        types[i] = kernel->arguments.items[i].kind == ARGUMENT_GLOBAL
                       ? module->i64
                       : LLVMTypeOf(LLVMGetParam(kernel->function, i));
    LLVMValueRef old = change_kernel_parameters(module, kernel, types);
    position_at_start(module, kernel->function);
    for (uint32_t i = 0; i < kernel->arguments.count; i++)
        if (kernel->arguments.items[i].kind == ARGUMENT_GLOBAL)
            LLVMReplaceAllUsesWith(LLVMGetParam(old, i),
                                   LLVMBuildIntToPtr(module->builder, LLVMGetParam(kernel->function, i),
                                                     LLVMTypeOf(LLVMGetParam(old, i)), ""));
    LLVMDeleteFunction(old);
}

static void finish_phi(Lowerer *lowerer, LLVMValueRef phi) {
    Map by_block = {0}; // a block that comes twice must bring the same value
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef number = map_get(&by_block, from);
        number =
            number ? number
                   : number_before(lowerer, LLVMGetIncomingValue(phi, i), LLVMGetBasicBlockTerminator(from));
        map_put(lowerer->module->arena, &by_block, from, number);
        LLVMAddIncoming(map_get(&lowerer->numbers, phi), &number, &from, 1);
    }
}

// Returns the integer instruction for a comparison or cast of addresses, or NULL for any other instruction.
static LLVMValueRef on_numbers(Lowerer *lowerer, LLVMValueRef instruction) {
    LLVMBuilderRef builder = lowerer->module->builder;
    bool compares = LLVMIsAICmpInst(instruction) != NULL;
    if (!compares && !LLVMIsAPtrToIntInst(instruction))
        return NULL;
    LLVMValueRef left = LLVMGetOperand(instruction, 0), right = LLVMGetOperand(instruction, compares);
    if (!is_address(lowerer, left) && !is_address(lowerer, right))
        return NULL;
    left = number_before(lowerer, left, instruction);
    if (!compares)
        return LLVMBuildIntCast2(builder, left, LLVMTypeOf(instruction), false, "");
    right = number_before(lowerer, right, instruction);
    return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), left, right, "");
}

static bool needs_coherence(Module *module, LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return op_of(module, instruction) == OP_BARRIER &&
           op_constant(instruction, BARRIER_FLAGS) & BARRIER_DEVICE_MEMORY;
}

static void erase_addresses(Module *module, const ValueVec *old) {
    vec_each(value, old) {
        each_use(use, *value)
            if (LLVMIsACallInst(LLVMGetUser(use)) || LLVMIsAInsertValueInst(LLVMGetUser(use)))
                report_error_at(module, LLVMGetUser(use),
                                "this target cannot express how this pointer is used");
        LLVMReplaceAllUsesWith(*value, LLVMGetPoison(LLVMTypeOf(*value)));
    }
    vec_each(value, old)
        LLVMInstructionEraseFromParent(*value);
}

void use_device_addresses(Module *module, EntryPoint *kernel) {
    if (!module->target->has_device_addresses) {
        report_error(module->diagnostics, kernel->location, "this target has no device addresses");
        return;
    }
    legalize_copies(module);
    promote_all_variables(module, kernel->function);
    take_addresses_as_arguments(module, kernel);
    Lowerer lowerer = {{WORD_SIZE, true, load_words, store_words, update_word}, module, kernel};
    trace_generic_pointers(&lowerer);
    load_and_store_integers(&lowerer);
    ValueVec code = {0}, old = {0};
    AccessGroups groups = {0};
    each_instruction_in(instruction, kernel->function)
        vec_push(module->arena, &code, instruction);
    vec_each(at, &code) {
        int pointer = pointer_operand(*at);
        LLVMValueRef replacement = on_numbers(&lowerer, *at);
        lowerer.is_coherent |= needs_coherence(module, *at);
        if (replacement)
            LLVMReplaceAllUsesWith(*at, replacement);
        if (replacement || is_address(&lowerer, *at)) {
            vec_push(module->arena, &old, *at);
        } else if (pointer >= 0 && is_address(&lowerer, LLVMGetOperand(*at, pointer))) {
            vec_push(module->arena, &groups, {reroot_access(&lowerer, *at)});
            vec_push(module->arena, &vec_last(&groups).accesses, {*at});
        }
    }
    for (uint32_t i = 0; i < lowerer.open_phis.count; i++)
        finish_phi(&lowerer, lowerer.open_phis.items[i]);
    erase_addresses(module, &old);
    vec_each(group, &groups) {
        lower_accesses(module, &lowerer.storage, group);
        if (!LLVMGetFirstUse(group->root))
            LLVMInstructionEraseFromParent(group->root);
    }
}
