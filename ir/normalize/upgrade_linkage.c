// DXIL hands payloads and most parameters on by address, and the shared IR in blocks that are resources. So
// each side keeps its variable, and copies it to and from the block.
//
//     before:  define @bump(ptr %n) { store (load %n) + 1, %n }
//     after:   define @bump() { %n = alloca     store kiln.buffer_load(%block), %n
//                               store (load %n) + 1, %n     kiln.buffer_store(%block, load %n) }
#include "ir/link/bodies_shim.h"
#include "ir/normalize/library.h"
#include "ir/storage.h"

#include <string.h>

enum { MOST_PASSED_BYTES = 1 << 20 };
enum { IS_READ = 1, IS_WRITTEN = 2 };

// A variable and the block that it stands for.
typedef struct Passed {
    uint32_t resource;
    LLVMValueRef pointer;
    LLVMTypeRef memory;
    uint8_t *uses; // for each byte of the variable; NULL if all count as read and written
    bool goes_back;
} Passed;

typedef Vec(Passed) PassedVec;

typedef struct Copy {
    Module *module;
    const Passed *passed;
    bool is_to_block;
    ValueVec steps, path; // into the variable, and into the block
} Copy;

// Between the widths that minimum precision has in DXIL and in the shared IR.
static LLVMValueRef resized(Module *module, LLVMValueRef value, LLVMTypeRef type, Scalar scalar) {
    if (is_vector_type(LLVMTypeOf(value)) && !is_vector_type(type))
        value = LLVMBuildExtractElement(module->builder, value, const_i32(module, 0), "");
    if (is_vector_type(type) && !is_vector_type(LLVMTypeOf(value)))
        return LLVMBuildInsertElement(module->builder, LLVMGetPoison(type),
                                      resized(module, value, component_type(type), scalar),
                                      const_i32(module, 0), "");
    if (type == LLVMTypeOf(value))
        return value;
    return is_float_type(type)
               ? LLVMBuildFPCast(module->builder, value, type, "")
               : LLVMBuildIntCast2(module->builder, value, type, scalar_is_signed(scalar), "");
}

static void copy_scalar(Copy *copy, Scalar scalar, LLVMTypeRef memory) {
    Module *module = copy->module;
    const Passed *passed = copy->passed;
    LLVMValueRef address = LLVMBuildGEP2(module->builder, passed->memory, passed->pointer, copy->steps.items,
                                         copy->steps.count, "");
    ValueVec operands = {0};
    vec_push(module->arena, &operands, build_handle(module, passed->resource, NULL));
    LLVMTypeRef type = scalar_llvm_type(module, scalar);
    if (copy->is_to_block)
        vec_push(module->arena, &operands,
                 resized(module, LLVMBuildLoad2(module->builder, memory, address, ""), type, scalar));
    vec_each(step, &copy->path)
        vec_push(module->arena, &operands, *step);
    if (copy->is_to_block) {
        build_op_array(module, OP_BUFFER_STORE, NULL, operands.items, operands.count);
        return;
    }
    LLVMValueRef value = build_op_array(module, OP_BUFFER_LOAD, type, operands.items, operands.count);
    LLVMBuildStore(module->builder, resized(module, value, memory, scalar), address);
}

static void copy_part(Copy *copy, const DataType *type, LLVMTypeRef memory, uint64_t offset) {
    Module *module = copy->module;
    const uint8_t *uses = copy->passed->uses;
    if (!is_aggregate_type(memory)) {
        if (!uses || uses[offset] & (copy->is_to_block ? IS_WRITTEN : IS_READ | IS_WRITTEN))
            copy_scalar(copy, type->scalar, memory);
        return;
    }
    // The struct around a matrix's rows, and a vector of one, are no steps of a path.
    bool is_step = type->kind != DATA_SCALAR &&
                   !(type->kind == DATA_MATRIX && LLVMGetTypeKind(memory) == LLVMStructTypeKind);
    for (uint32_t i = 0; i < member_count(memory); i++) {
        vec_push(module->arena, &copy->steps, const_i32(module, i));
        if (is_step)
            vec_push(module->arena, &copy->path, const_i32(module, i));
        copy_part(copy, is_step ? data_step(module->arena, type, i) : type, member_type(memory, i),
                  offset + member_offset(module, memory, i));
        copy->steps.count--;
        copy->path.count -= is_step;
    }
}

static void copy_passed(DxilReader *reader, const Passed *passed, bool is_to_block) {
    Module *module = reader->module;
    Copy copy = {module, passed, is_to_block};
    vec_push(module->arena, &copy.steps, const_i32(module, 0));
    if (type_size(module, passed->memory) > MOST_PASSED_BYTES)
        reject_dxil(reader, "a parameter has more than %d bytes", MOST_PASSED_BYTES);
    else
        copy_part(&copy, module->interface.resources.items[passed->resource].type, passed->memory, 0);
}

static Passed new_variable(Module *module, uint32_t resource, LLVMTypeRef type) {
    LLVMTypeRef memory = unpacked_type(module, type);
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(module->builder));
    return (Passed){resource, llvm_entry_alloca(function, memory, ""), memory};
}

// These two move a matrix that DXIL passes as a value.
static void send_value(DxilReader *reader, uint32_t resource, LLVMValueRef value) {
    Passed passed = new_variable(reader->module, resource, LLVMTypeOf(value));
    store_unpacked(reader->module, value, passed.pointer);
    copy_passed(reader, &passed, true);
}

static LLVMValueRef receive_value(DxilReader *reader, uint32_t resource, LLVMTypeRef type) {
    Passed passed = new_variable(reader->module, resource, type);
    copy_passed(reader, &passed, false);
    return load_unpacked(reader->module, type, passed.pointer);
}

static LLVMTypeRef value_type(Module *module, const KernelArgument *argument) {
    const DataType *type = argument->type;
    return argument->resource != UNSET   ? module->void_type
           : type->scalar == SCALAR_BOOL ? vector_of(module->i1, type->columns)
                                         : data_llvm_type(module, type);
}

static Passed passed_operand(Module *module, LLVMValueRef call, unsigned index, uint32_t resource) {
    LLVMValueRef pointer = LLVMGetOperand(call, index), root = llvm_underlying_object(pointer);
    return (Passed){resource, pointer,
                    unpacked_type(module, pointee_type(module, called_function(call), index)),
                    .goes_back = !LLVMIsAGlobalVariable(root) || !LLVMIsGlobalConstant(root)};
}

static void upgrade_import_call(DxilReader *reader, uint32_t import, LLVMValueRef call) {
    Module *module = reader->module;
    const KernelArgument *result = module->interface.imports.items[import].arguments.items;
    ValueVec operands = {0};
    PassedVec variables = {0};
    position_before(module, call);
    vec_push(module->arena, &operands, const_i32(module, import));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        const KernelArgument *argument = &result[i + 1];
        LLVMValueRef given = LLVMGetOperand(call, i);
        if (argument->resource == UNSET) {
            vec_push(module->arena, &operands,
                     resized(module, given, value_type(module, argument), argument->type->scalar));
        } else if (argument->is_writable) {
            vec_push(module->arena, &variables, passed_operand(module, call, i, argument->resource));
            copy_passed(reader, &vec_last(&variables), true);
        } else {
            send_value(reader, argument->resource, given);
        }
    }
    LLVMValueRef value =
        build_op_array(module, OP_CALL_IMPORT, value_type(module, result), operands.items, operands.count);
    vec_each(variable, &variables)
        if (variable->goes_back)
            copy_passed(reader, variable, false);
    if (result->resource != UNSET)
        value = receive_value(reader, result->resource, LLVMTypeOf(call));
    replace_instruction(call, LLVMTypeOf(call) == module->void_type
                                  ? NULL
                                  : resized(module, value, LLVMTypeOf(call), result->type->scalar));
}

static void upgrade_import(DxilReader *reader, uint32_t import) {
    LLVMValueRef function = reader->module->interface.imports.items[import].function;
    reader->module->interface.imports.items[import].function = NULL;
    each_use(use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (called_function(call) == function &&
            LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function))
            upgrade_import_call(reader, import, call);
    }
}

// The call stays, for upgrade_stage_op, and its last operand becomes the handle of the block.
static void upgrade_sent_payload(DxilReader *reader, LLVMValueRef call, KeyMap *blocks) {
    Module *module = reader->module;
    DxOp op = dxil_opcode_of(call);
    if (op != DXOP_TRACE_RAY && op != DXOP_CALL_SHADER && op != DXOP_REPORT_HIT)
        return;
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    const DataType *type =
        passed_type(reader, pointee_type(module, called_function(call), last), (ValueVec){0});
    if (!type || type->kind != DATA_STRUCT) {
        reject_dxil(reader, "the DXIL is malformed: a payload is no struct");
        return;
    }
    const uintptr_t key[] = {(uintptr_t)type, op};
    if (!keymap_get_number(blocks, key, sizeof key))
        keymap_put_number(module->arena, blocks, key, sizeof key,
                          1 + add_passed_block(reader,
                                               op == DXOP_TRACE_RAY     ? RESOURCE_RAY_PAYLOAD
                                               : op == DXOP_CALL_SHADER ? RESOURCE_CALLABLE_DATA
                                                                        : RESOURCE_HIT_ATTRIBUTES,
                                               type));
    Passed payload = passed_operand(module, call, last, keymap_get_number(blocks, key, sizeof key) - 1);
    position_before(module, call);
    copy_passed(reader, &payload, true);
    LLVMSetOperand(call, last, build_handle(module, payload.resource, NULL));
    position_before(module, LLVMGetNextInstruction(call));
    if (payload.goes_back && op != DXOP_REPORT_HIT)
        copy_passed(reader, &payload, false);
}

static void note_uses(Module *module, const Passed *passed, LLVMValueRef pointer) {
    uint64_t size = type_size(module, passed->memory);
    Address address = address_of(module, pointer);
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)) {
            note_uses(module, passed, user);
            continue;
        }
        bool is_one = (LLVMIsALoadInst(user) || LLVMIsAStoreInst(user)) && !address.terms.count &&
                      (uint64_t)address.constant < size;
        for (uint64_t at = is_one ? address.constant : 0, end = is_one ? at + 1 : size; at < end; at++)
            passed->uses[at] |= LLVMIsALoadInst(user) ? IS_READ : IS_WRITTEN;
    }
}

// Only what the code touches is copied, since a payload's other members may not be its to read.
static Passed receive_variable(DxilReader *reader, LLVMValueRef old, unsigned index, uint32_t resource) {
    Module *module = reader->module;
    Passed passed = new_variable(module, resource, pointee_type(module, old, index));
    LLVMReplaceAllUsesWith(LLVMGetParam(old, index), passed.pointer);
    if (type_size(module, passed.memory) <= MOST_PASSED_BYTES) {
        passed.uses = arena_alloc(module->arena, type_size(module, passed.memory) + 1);
        note_uses(module, &passed, passed.pointer);
    }
    passed.goes_back = module->interface.resources.items[resource].kind != RESOURCE_HIT_ATTRIBUTES;
    copy_passed(reader, &passed, false);
    return passed;
}

static bool ends_hit(LLVMValueRef instruction) {
    DxOp op = instruction ? dxil_opcode_of(instruction) : DXOP_NONE;
    return op == DXOP_IGNORE_HIT || op == DXOP_ACCEPT_HIT_AND_END;
}

// A function that an any-hit shader calls may end it.
static bool may_leave(Module *module, const EntryPoint *entry, LLVMValueRef instruction) {
    if (LLVMIsAReturnInst(instruction))
        return !ends_hit(LLVMGetPreviousInstruction(instruction));
    return ends_hit(instruction) ||
           (entry->stage == STAGE_ANY_HIT && op_of(module, instruction) == OP_CALL_IMPORT);
}

static void upgrade_return(DxilReader *reader, const EntryPoint *entry, LLVMValueRef exit) {
    Module *module = reader->module;
    const KernelArgument *result = entry->arguments.items;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(entry->function));
    LLVMValueRef value = LLVMGetNumOperands(exit) ? LLVMGetOperand(exit, 0) : NULL;
    position_before(module, exit);
    if (value && result->resource != UNSET)
        send_value(reader, result->resource, value);
    if (type == module->void_type)
        LLVMBuildRetVoid(module->builder);
    else
        LLVMBuildRet(module->builder,
                     value ? resized(module, value, type, result->type->scalar) : LLVMConstNull(type));
    LLVMInstructionEraseFromParent(exit);
}

static LLVMValueRef declare_again(Module *module, const EntryPoint *entry) {
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, entry->arguments.count);
    unsigned count = 0;
    for (uint32_t i = 1; i < entry->arguments.count; i++)
        if (entry->arguments.items[i].resource == UNSET)
            types[count++] = value_type(module, &entry->arguments.items[i]);
    LLVMTypeRef result =
        entry->arguments.count ? value_type(module, entry->arguments.items) : module->void_type;
    LLVMSetValueName2(entry->function, "", 0);
    return LLVMAddFunction(module->llvm, entry->name, LLVMFunctionType(result, types, count, false));
}

static PassedVec receive_parameters(DxilReader *reader, const EntryPoint *entry, LLVMValueRef old) {
    Module *module = reader->module;
    PassedVec variables = {0};
    LLVMValueRef next = LLVMGetFirstParam(entry->function);
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        const KernelArgument *argument = entry->arguments.count ? &entry->arguments.items[i + 1] : NULL;
        uint32_t resource = argument ? argument->resource : i ? entry->hit_attributes : entry->payload;
        LLVMValueRef parameter = LLVMGetParam(old, i);
        if (!argument || argument->is_writable) {
            vec_push(module->arena, &variables, receive_variable(reader, old, i, resource));
        } else if (resource != UNSET) {
            LLVMReplaceAllUsesWith(parameter, receive_value(reader, resource, LLVMTypeOf(parameter)));
        } else {
            LLVMReplaceAllUsesWith(parameter,
                                   resized(module, next, LLVMTypeOf(parameter), argument->type->scalar));
            next = LLVMGetNextParam(next);
        }
    }
    return variables;
}

static void upgrade_definition(DxilReader *reader, EntryPoint *entry) {
    Module *module = reader->module;
    LLVMValueRef old = entry->function;
    entry->function = declare_again(module, entry);
    llvm_move_body(old, entry->function);
    position_before(module, first_after_allocas(entry->function));
    PassedVec variables = receive_parameters(reader, entry, old);
    each_instruction_in(instruction, entry->function) {
        position_before(module, instruction);
        bool leaves = may_leave(module, entry, instruction);
        vec_each(variable, &variables)
            if (leaves && variable->goes_back)
                copy_passed(reader, variable, true);
        if (LLVMIsAReturnInst(instruction) || LLVMIsAUnreachableInst(instruction))
            upgrade_return(reader, entry, instruction);
    }
    fold_aggregates(entry->function);
}

void upgrade_signatures(DxilReader *reader) {
    Module *module = reader->module;
    for (uint32_t i = 0; i < module->interface.imports.count; i++)
        upgrade_import(reader, i);
    each_function(function, module->llvm) {
        KeyMap blocks = {0};
        each_instruction_in(instruction, function)
            upgrade_sent_payload(reader, instruction, &blocks);
    }
    vec_each(entry, &module->interface.entries)
        if (!reader->has_failed)
            upgrade_definition(reader, entry);
}
