// Makes a work-item's variables as plain to gdb as a C function's.
//
// declare_work_item
//     before:  the frame of `main` has its own variables
//     after:   it also has kiln_item, and the statics and the group-shared memory that it uses
//
// pin_variable_addresses
//     before:  #dbg_declare(%scratch[%item], "sum")
//     after:   store %scratch[%item], %slot     #dbg_declare(%slot, "sum", deref)
#include "ir/build.h"
#include "ir/debug/nodes_shim.h"
#include "ir/kernel_signature.h"
#include "ir/ops.h"
#include "targets/cpu/passes.h"

#include <string.h>

enum { AXES = 3, WORD_BITS = 32 };

#define TEXT(text) text, strlen(text)

typedef struct Declarer {
    Module *module;
    LLVMValueRef function, start;
    LLVMDIBuilderRef builder;
    KeyMap declared; // by address, function and call
} Declarer;

typedef Vec(DebugRecord) DebugRecords;

static DebugRecords declarations_in(Module *module, LLVMValueRef function) {
    DebugRecords records = {0};
    each_instruction_in(instruction, function)
        each_debug_record(record, instruction) if (record.is_address && record.value)
            vec_push(module->arena, &records, record);
    return records;
}

// Returns false if that had been noted.
static bool note_declared(Declarer *declarer, LLVMValueRef address, LLVMMetadataRef location) {
    DebugNode at = llvm_debug_node(location);
    const void *key[] = {address, llvm_debug_function(at.scope), at.inlined_at};
    if (keymap_get(&declarer->declared, (const void *)key, sizeof key))
        return false;
    keymap_put(declarer->module->arena, &declarer->declared, (const void *)key, sizeof key, address);
    return true;
}

// Declares it in the call that `location` lies in, and in all around that one.
static void declare_in_frames(Declarer *declarer, LLVMValueRef address, const DebugNode *variable,
                              LLVMMetadataRef location) {
    for (; location && note_declared(declarer, address, location);
         location = llvm_debug_node(location).inlined_at) {
        DebugNode at = llvm_debug_node(location);
        LLVMMetadataRef function = llvm_debug_function(at.scope);
        llvm_add_debug_declare(&(DebugRecord){
            .before = declarer->start,
            .value = address,
            .variable = LLVMDIBuilderCreateAutoVariable(declarer->builder, function, TEXT(variable->name),
                                                        NULL, 0, variable->type, false, LLVMDIFlagZero, 0),
            .location =
                LLVMDIBuilderCreateDebugLocation(declarer->module->context, 0, 0, function, at.inlined_at)});
    }
}

static void declare_where_used(Declarer *declarer, LLVMValueRef address, const DebugNode *variable,
                               LLVMValueRef pointer) {
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) && function_of(user) == declarer->function)
            declare_in_frames(declarer, address, variable, LLVMInstructionGetDebugLoc(user));
        else if (LLVMIsAConstantExpr(user))
            declare_where_used(declarer, address, variable, user);
    }
}

static LLVMMetadataRef describe_triple(LLVMDIBuilderRef builder, const char *name,
                                       const char *const names[AXES], LLVMMetadataRef part,
                                       uint64_t part_bits) {
    LLVMMetadataRef members[AXES];
    for (uint32_t i = 0; i < AXES; i++)
        members[i] = LLVMDIBuilderCreateMemberType(builder, NULL, TEXT(names[i]), NULL, 0, part_bits, 0,
                                                   i * part_bits, LLVMDIFlagZero, part);
    return LLVMDIBuilderCreateStructType(builder, NULL, TEXT(name), NULL, 0, AXES * part_bits, 0,
                                         LLVMDIFlagZero, NULL, members, AXES, 0, NULL, "", 0);
}

// Only a debugger reads it, so the stores are volatile.
static void declare_item(Declarer *declarer) {
    static const char *const AXIS_NAMES[] = {"x", "y", "z"}, *const ID_NAMES[] = {"global", "local", "group"};
    static const Op IDS[] = {OP_GLOBAL_ID, OP_LOCAL_ID, OP_GROUP_ID};
    Module *module = declarer->module;
    LLVMTypeRef words = LLVMArrayType2(module->i32, COUNT_OF(IDS) * AXES);
    LLVMValueRef item = llvm_entry_alloca(declarer->function, words, "kiln_item");
    LLVMPositionBuilderBefore(module->builder, declarer->start);
    LLVMSetCurrentDebugLocation2(module->builder, NULL);
    for (uint32_t i = 0; i < COUNT_OF(IDS) * AXES; i++) {
        LLVMValueRef id = build_nullary_op(module, IDS[i / AXES], vector_of(module->i32, AXES));
        LLVMValueRef word = build_byte_offset(module, item, const_int(module->i64, i * sizeof(uint32_t)));
        LLVMSetVolatile(LLVMBuildStore(module->builder, build_component(module, id, i % AXES), word), true);
    }
    LLVMMetadataRef type = LLVMDIBuilderCreateBasicType(declarer->builder, TEXT("uint"), WORD_BITS,
                                                        ENCODING_UNSIGNED, LLVMDIFlagZero);
    type = describe_triple(declarer->builder, "KilnId", AXIS_NAMES, type, WORD_BITS);
    const DebugNode variable = {
        .name = "kiln_item",
        .type = describe_triple(declarer->builder, "KilnItem", ID_NAMES, type, (uint64_t)AXES * WORD_BITS)};
    each_instruction_in(instruction, declarer->function)
        declare_in_frames(declarer, item, &variable, LLVMInstructionGetDebugLoc(instruction));
}

// LLVM keeps a variable's place for certain only if that is a slot of the stack. A variable that has another
// address anywhere is therefore reached through a slot everywhere.
static void pin_addresses(Module *module, LLVMValueRef function) {
    DebugRecords records = declarations_in(module, function);
    KeyMap slots = {0};
    vec_each(record, &records) {
        const void *key[] = {record->variable, llvm_debug_node(record->location).inlined_at};
        if (LLVMIsAAllocaInst(record->value) || LLVMIsUndef(record->value) ||
            keymap_get(&slots, (const void *)key, sizeof key))
            continue;
        LLVMValueRef slot = llvm_entry_alloca(function, LLVMTypeOf(record->value), "");
        keymap_put(module->arena, &slots, (const void *)key, sizeof key, slot);
        DebugRecord through_slot = *record;
        through_slot.before = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function));
        through_slot.value = slot;
        through_slot.indirections++;
        llvm_add_debug_declare(&through_slot);
    }
    LLVMSetCurrentDebugLocation2(module->builder, NULL);
    vec_each(record, &records) {
        const void *key[] = {record->variable, llvm_debug_node(record->location).inlined_at};
        LLVMValueRef slot = keymap_get(&slots, (const void *)key, sizeof key);
        if (!slot)
            continue;
        llvm_erase_debug_record(record->record);
        // Where work-items take turns, each turn computes the address anew but need not pass the declaration.
        bool is_computed = LLVMIsAInstruction(record->value) && !LLVMIsAPHINode(record->value) &&
                           !LLVMIsAAllocaInst(record->value);
        LLVMPositionBuilderBefore(module->builder,
                                  is_computed ? LLVMGetNextInstruction(record->value) : record->before);
        LLVMSetCurrentDebugLocation2(module->builder, NULL);
        LLVMSetVolatile(LLVMBuildStore(module->builder, record->value, slot), true);
    }
}

static void declare_in_kernel(Module *module, LLVMValueRef function) {
    Declarer declarer = {module, function, first_after_allocas(function), LLVMCreateDIBuilder(module->llvm)};
    DebugRecords records = declarations_in(module, function);
    vec_each(record, &records) {
        DebugNode variable = llvm_debug_node(record->variable);
        if (variable.is_static && LLVMIsAAllocaInst(record->value) &&
            note_declared(&declarer, record->value, record->location))
            declare_where_used(&declarer, record->value, &variable, record->value);
    }
    each_global(global, module->llvm) {
        DebugNode variable = llvm_debug_node(llvm_debug_global(global));
        if (variable.type && LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL)
            declare_where_used(&declarer, global, &variable, global);
    }
    declare_item(&declarer);
    LLVMDisposeDIBuilder(declarer.builder);
    pin_addresses(module, function); // so that each work-item keeps its own across a barrier
}

static void declare_work_item(Module *module) {
    vec_each(entry, &module->interface.entries)
        if (LLVMGetSubprogram(entry->function))
            declare_in_kernel(module, entry->function);
}

static void pin_variable_addresses(Module *module) {
    vec_each(entry, &module->interface.entries)
        pin_addresses(module, entry->function);
}

bool is_for_debugger(const Module *module) {
    return module->options->debug_info && module->options->opt_level <= OPT_DEBUG && !module->check_plan;
}

const Pass declare_work_item_pass = {"declare_work_item", declare_work_item, FORM_KERNELS};
const Pass pin_variable_addresses_pass = {"pin_variable_addresses", pin_variable_addresses,
                                          .is_chained = true};
