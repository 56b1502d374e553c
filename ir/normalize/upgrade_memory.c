// Gives DXIL's variables the shared IR's forms: minimum precision gets 32 bits, tables move to constant
// memory, dxc's markers go, and a mesh payload becomes a resource of words.
#include "ir/llvm_shim.h"
#include "ir/minimum_precision.h"
#include "ir/normalize/reader.h"
#include "ir/normalize/retype_shim.h"
#include "ir/passes/memory/group_accesses.h"
#include "ir/storage.h"

#include <string.h>

enum { WORD_SIZE = 4, MOST_PAYLOAD_BYTES = 16384 };

static LLVMTypeRef without_halves(Module *module, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType2(without_halves(module, LLVMGetElementType(type)), LLVMGetArrayLength2(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return component_type(type) == module->f16 ? same_shape(type, module->f32) : type;
    LLVMTypeRef *members = arena_array(module->arena, LLVMTypeRef, member_count(type));
    bool has_changed = false;
    for (uint32_t i = 0; i < member_count(type); i++) {
        members[i] = without_halves(module, member_type(type, i));
        has_changed |= members[i] != member_type(type, i);
    }
    return has_changed ? LLVMStructTypeInContext(module->context, members, member_count(type), false) : type;
}

static LLVMValueRef widen_constant(Module *module, LLVMValueRef constant) {
    LLVMTypeRef type = without_halves(module, LLVMTypeOf(constant));
    LLVMBool is_inexact = false;
    if (type == LLVMTypeOf(constant))
        return constant;
    if (LLVMIsAConstantFP(constant))
        return const_float(type, LLVMConstRealGetDouble(constant, &is_inexact));
    if (LLVMIsUndef(constant) || LLVMGetTypeKind(type) != LLVMArrayTypeKind)
        return LLVMIsUndef(constant) ? LLVMGetUndef(type) : LLVMConstNull(type);
    LLVMValueRef *elements = arena_array(module->arena, LLVMValueRef, member_count(type));
    for (uint32_t i = 0; i < member_count(type); i++)
        elements[i] = widen_constant(module, LLVMGetAggregateElement(constant, i));
    return LLVMConstArray2(LLVMGetElementType(type), elements, member_count(type));
}

static void widen_instruction(Module *module, LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (LLVMIsConstant(LLVMGetOperand(instruction, i)))
            LLVMSetOperand(instruction, i, widen_constant(module, LLVMGetOperand(instruction, i)));
    if (component_type(LLVMTypeOf(instruction)) == module->f16) {
        llvm_set_type(instruction, without_halves(module, LLVMTypeOf(instruction)));
        if (LLVMIsACallInst(instruction) || can_have_minimum(module, instruction, SCALAR_MIN16_FLOAT))
            set_minimum(instruction, SCALAR_MIN16_FLOAT);
    }
    if (LLVMIsAAllocaInst(instruction))
        llvm_set_memory_type(instruction, without_halves(module, LLVMGetAllocatedType(instruction)));
    if (LLVMIsAGetElementPtrInst(instruction))
        llvm_set_memory_type(instruction, without_halves(module, LLVMGetGEPSourceElementType(instruction)));
}

// This leaves calls at odds with their declarations, until they are replaced.
static void widen_halves(Module *module) {
    each_global(global, module->llvm)
        llvm_set_initializer_and_type(global, widen_constant(module, LLVMGetInitializer(global)));
    each_function(function, module->llvm) {
        each_instruction_in(instruction, function)
            widen_instruction(module, instruction);
        each_instruction_in(cast, function)
            if ((LLVMIsAFPExtInst(cast) || LLVMIsAFPTruncInst(cast)) &&
                LLVMTypeOf(cast) == LLVMTypeOf(LLVMGetOperand(cast, 0)))
                replace_instruction(cast, LLVMGetOperand(cast, 0));
    }
}

static bool is_only_read(LLVMValueRef pointer) {
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) &&
            !((LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)) && is_only_read(user)))
            return false;
    }
    return true;
}

static void set_pointer_type(LLVMValueRef pointer, LLVMTypeRef type) {
    llvm_set_type(pointer, type);
    each_use(use, pointer)
        if (!LLVMIsALoadInst(LLVMGetUser(use)))
            set_pointer_type(LLVMGetUser(use), type);
}

// One test may serve many branches, and each needs a pin of its own.
static void pin_users(Module *module, LLVMValueRef test) {
    each_use(use, test) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user))
            continue;
        position_before(module, user);
        LLVMValueRef pin = build_nullary_op(module, OP_LOOP_PIN, module->i1);
        if (LLVMGetICmpPredicate(test) != LLVMIntEQ)
            pin = LLVMBuildNot(module->builder, pin, "");
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
            if (LLVMGetOperandUse(user, i) == use)
                LLVMSetOperand(user, i, pin);
    }
}

// dxc loads zeros that optimizers cannot see through. Those of dx.break keep blocks inside their loops.
static void remove_marker(Module *module, LLVMValueRef pointer, bool is_break) {
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user))
            remove_marker(module, user, is_break);
        each_use(test, user)
            if (is_break && LLVMIsAICmpInst(LLVMGetUser(test)))
                pin_users(module, LLVMGetUser(test));
        replace_instruction(user, LLVMConstNull(LLVMTypeOf(user)));
    }
}

static void upgrade_global(Module *module, LLVMValueRef global) {
    llvm_remove_dead_constant_users(global);
    llvm_expand_constant_users(global);
    bool is_table = LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_PRIVATE && is_only_read(global);
    if (is_table && strncmp(name_of(global), "dx.", strlen("dx.")) == 0)
        remove_marker(module, global, strcmp(name_of(global), BREAK_CONDITION) == 0);
    if (!LLVMGetFirstUse(global)) {
        LLVMDeleteGlobal(global);
        return;
    }
    const char *name = name_of(global);
    if (strncmp(name, "\1?", 2) == 0) {
        name = arena_strndup(module->arena, name + 2, strcspn(name + 2, "@"));
        LLVMSetValueName2(global, name, strlen(name));
    }
    LLVMSetLinkage(global, LLVMInternalLinkage);
    if (!LLVMGetInitializer(global))
        LLVMSetInitializer(global, LLVMGetUndef(LLVMGlobalGetValueType(global)));
    if (is_table) {
        LLVMSetGlobalConstant(global, true);
        set_pointer_type(global, LLVMPointerTypeInContext(module->context, SPACE_CONSTANT));
    }
}

void upgrade_variables(DxilReader *reader) {
    Module *module = reader->module;
    each_global(global, module->llvm)
        upgrade_global(module, global);
    if (!module->interface.native_16bit_types)
        widen_halves(module);
}

typedef struct PayloadStorage {
    Storage storage;
    uint32_t resource;
} PayloadStorage;

// The path to a word: the payload's one member, then the element.
#define WORD_PATH(address, word) const_i32(module, 0), word_index(module, address, word)

static LLVMValueRef word_index(Module *module, const Address *address, uint32_t word) {
    Address at = address_plus(*address, (uint64_t)word * WORD_SIZE);
    return build_offset(module, &at, WORD_SIZE);
}

static LLVMValueRef payload_handle(Module *module, const Storage *storage) {
    return build_handle(module, ((const PayloadStorage *)storage)->resource, NULL);
}

static uint32_t word_count(LLVMTypeRef type) {
    return component_bits(type) * component_count(type) / 32;
}

static LLVMValueRef load_words(Module *module, const Storage *storage, const Address *address,
                               LLVMTypeRef type) {
    LLVMValueRef *words = arena_array(module->arena, LLVMValueRef, word_count(type));
    for (uint32_t i = 0; i < word_count(type); i++)
        words[i] = build_op(module, OP_BUFFER_LOAD, module->i32, payload_handle(module, storage),
                            WORD_PATH(address, i));
    return LLVMBuildBitCast(module->builder, build_vector(module, words, word_count(type)), type, "");
}

static void store_words(Module *module, const Storage *storage, const Address *address, LLVMValueRef value) {
    uint32_t count = word_count(LLVMTypeOf(value));
    LLVMValueRef words = LLVMBuildBitCast(module->builder, value, vector_of(module->i32, count), "");
    for (uint32_t i = 0; i < count; i++)
        build_op(module, OP_BUFFER_STORE, NULL, payload_handle(module, storage),
                 build_component(module, words, i), WORD_PATH(address, i));
}

static LLVMValueRef update_word(Module *module, const Storage *storage, const Address *address, Atomic atomic,
                                LLVMValueRef value, LLVMValueRef compare) {
    if (LLVMTypeOf(value) != module->i32)
        report_error_at(module, NULL, "a 64-bit atomic operation on a payload cannot be read from DXIL");
    return build_op(module, OP_BUFFER_ATOMIC, LLVMTypeOf(value), payload_handle(module, storage),
                    const_i32(module, atomic), value, compare, WORD_PATH(address, 0));
}

static LLVMValueRef new_payload_variable(Module *module, uint32_t size, unsigned space) {
    return LLVMAddGlobalInAddressSpace(
        module->llvm, LLVMArrayType2(module->i32, align_up(size, WORD_SIZE) / WORD_SIZE), "", space);
}

static bool is_used_only_in(LLVMValueRef global, LLVMValueRef function) {
    each_use(use, global)
        if (LLVMIsAInstruction(LLVMGetUser(use)) && function_of(LLVMGetUser(use)) != function)
            return false;
    return true;
}

// Returns the variable that stands for the payload. One that is not all of a groupshared variable is copied.
static LLVMValueRef isolate_payload(DxilReader *reader, LLVMValueRef call) {
    Module *module = reader->module;
    uint32_t size = reader->state->payload_size;
    if (reader->entry->stage == STAGE_MESH) {
        LLVMValueRef variable =
            new_payload_variable(module, size, LLVMGetPointerAddressSpace(LLVMTypeOf(call)));
        LLVMReplaceAllUsesWith(call, variable);
        return variable;
    }
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    LLVMValueRef source = LLVMGetOperand(call, last);
    bool is_shared = LLVMGetPointerAddressSpace(LLVMTypeOf(source)) == SPACE_LOCAL;
    LLVMSetOperand(call, last, LLVMGetPoison(LLVMTypeOf(source)));
    if (is_shared && LLVMIsAGlobalVariable(source) && is_used_only_in(source, reader->entry->function) &&
        type_size(module, LLVMGlobalGetValueType(source)) <= size)
        return source;
    LLVMValueRef variable = new_payload_variable(module, size, SPACE_LOCAL);
    position_before(module, call);
    if (is_shared)
        build_op(module, OP_BARRIER, NULL, const_i32(module, BARRIER_SYNC | BARRIER_GROUP_MEMORY));
    LLVMBuildMemCpy(module->builder, variable, 1, source, 1, const_i32(module, size));
    return variable;
}

static LLVMValueRef find_payload_call(DxilReader *reader) {
    bool is_mesh = reader->entry->stage == STAGE_MESH;
    if (!stage_has(reader->entry->stage, MESH_PIPELINE))
        return NULL;
    each_instruction_in(call, reader->entry->function) {
        if (dxil_opcode_of(call) == (is_mesh ? DXOP_GET_MESH_PAYLOAD : DXOP_DISPATCH_MESH) &&
            is_memory_pointer(
                LLVMTypeOf(is_mesh ? call : LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1))))
            return call;
    }
    return NULL;
}

void upgrade_payload(DxilReader *reader) {
    Module *module = reader->module;
    LLVMValueRef call = find_payload_call(reader);
    if (!call || reader->state->payload_size > MOST_PAYLOAD_BYTES)
        return;
    DataType *type = data_struct(module->arena, "Payload");
    uint32_t words = (uint32_t)align_up(reader->state->payload_size, WORD_SIZE) / WORD_SIZE;
    if (words)
        data_add_member(module->arena, type, "words",
                        data_array(module->arena, data_vector(module->arena, SCALAR_U32, 1), words));
    PayloadStorage payload = {{WORD_SIZE, true, load_words, store_words, update_word},
                              module->interface.resources.count};
    Resource *resource =
        interface_add_resource(module->arena, &module->interface, "payload", RESOURCE_TASK_PAYLOAD);
    resource->type = type;
    resource->is_incoming = reader->entry->stage == STAGE_MESH;
    resource->is_writable = !resource->is_incoming;
    reader->state->payload = payload.resource;
    if (resource->is_incoming)
        reader->entry->payload = payload.resource;
    LLVMValueRef variable = isolate_payload(reader, call);
    AccessGroups groups = group_accesses(module);
    vec_each(group, &groups)
        if (group->root == variable)
            lower_accesses(module, &payload.storage, group);
    erase_derived_pointers(variable);
    if (!LLVMGetFirstUse(variable))
        LLVMDeleteGlobal(variable);
}
