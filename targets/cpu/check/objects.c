// Describes an entry point's variables and pointer arguments to the checker.
#include "targets/cpu/check/instrument.h"

#include "ir/debug/nodes_shim.h"
#include "ir/kernel_signature.h"
#include "ir/passes/optimize/promote_slots.h"

#include <llvm-c/Target.h>
#include <string.h>

static void add_scalars(Module *module, ScalarLayout *layout, LLVMTypeRef type, uint64_t offset) {
    LLVMTargetDataRef data = LLVMGetModuleDataLayout(module->llvm);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_scalars(module, layout, LLVMStructGetTypeAtIndex(type, i),
                        offset + LLVMOffsetOfElement(data, type, i));
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        for (uint64_t i = 0; i < LLVMGetArrayLength2(type); i++)
            add_scalars(module, layout, LLVMGetElementType(type),
                        offset + i * type_size(module, LLVMGetElementType(type)));
    } else {
        uint64_t bits = LLVMSizeOfTypeInBits(data, component_type(type));
        for (unsigned i = 0; i < component_count(type); i++)
            vec_push(module->arena, layout,
                     {(uint32_t)(offset + i * bits / 8), (uint32_t)align_up(bits, 8) / 8});
    }
}

ScalarLayout scalar_layout(Module *module, LLVMTypeRef type) {
    ScalarLayout layout = {0};
    add_scalars(module, &layout, type, 0);
    return layout;
}

void find_declarations(Instrumenter *instrumenter) {
    each_instruction_in(instruction, instrumenter->function)
        each_debug_record(record, instruction) if (record.is_address && record.value)
            map_put(instrumenter->module->arena, &instrumenter->declarations, record.value, record.variable);
}

// Without debug information: Clang calls a kernel's local variable KERNEL.NAME, and inlining makes NAME.i of
// NAME.
static CheckedObject name_variable(Instrumenter *instrumenter, LLVMValueRef variable, ObjectKind kind) {
    Module *module = instrumenter->module;
    DebugNode source =
        llvm_debug_node(LLVMIsAGlobalVariable(variable) ? llvm_debug_global(variable)
                                                        : map_get(&instrumenter->declarations, variable));
    const char *name = *source.name ? source.name : name_of(variable);
    if (LLVMIsAGlobalVariable(variable) && !began_as_shaders(module) && strchr(name, '.'))
        name = strchr(name, '.') + 1;
    size_t length = strcspn(name, ".");
    return (CheckedObject){length ? arena_strndup(module->arena, name, length) : NULL,
                           {arena_strdup(module->arena, source.file), source.line},
                           kind,
                           UNSET,
                           UNSET};
}

static CheckedObject describe_variable(Instrumenter *instrumenter, LLVMValueRef variable, ObjectKind kind,
                                       LLVMTypeRef type) {
    Module *module = instrumenter->module;
    CheckedObject object = name_variable(instrumenter, variable, kind);
    object.size = type_size(module, type);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        type = LLVMGetElementType(type);
        vec_push(module->arena, &object.strides, type_size(module, type));
    }
    if ((kind == OBJECT_PRIVATE || kind == OBJECT_GROUP) && object.size) {
        bytes_append_zeros(module->arena, &object.is_padding, type_size(module, type));
        memset(object.is_padding.items, true, object.is_padding.count);
        ScalarLayout layout = scalar_layout(module, type);
        vec_each(scalar, &layout)
            memset(object.is_padding.items + scalar->offset, false, scalar->size);
    }
    return object;
}

void check_vector_index(Instrumenter *instrumenter, LLVMValueRef instruction) {
    LLVMValueRef vector = LLVMGetOperand(instruction, 0),
                 index = LLVMGetOperand(instruction, (unsigned)LLVMGetNumOperands(instruction) - 1);
    bool is_variable =
        !LLVMIsConstant(index) && LLVMIsALoadInst(vector) && LLVMIsAAllocaInst(LLVMGetOperand(vector, 0));
    const char *name =
        is_variable ? name_variable(instrumenter, LLVMGetOperand(vector, 0), OBJECT_VALUE).name : NULL;
    position_before(instrumenter->module, instruction);
    check_index(instrumenter->module, instruction, (Site){.text = name}, index,
                component_count(LLVMTypeOf(vector)));
}

ValueVec promote_watched_variables(Instrumenter *instrumenter) {
    Module *module = instrumenter->module;
    ValueVec slots = {0}, unwritten = {0};
    position_at_start(module, instrumenter->function);
    each_instruction(slot, LLVMGetEntryBasicBlock(instrumenter->function)) {
        if (!LLVMIsAAllocaInst(slot) || !is_promotable(slot))
            continue;
        LLVMValueRef value = LLVMBuildFreeze(module->builder, LLVMConstNull(LLVMGetAllocatedType(slot)), "");
        each_use(use, slot) // a declaration in a loop stores undef
            if (LLVMIsUndef(LLVMGetOperand(LLVMGetUser(use), 0)))
                LLVMSetOperand(LLVMGetUser(use), 0, value);
        LLVMBuildStore(module->builder, value, slot);
        map_put_number(module->arena, &instrumenter->objects, value,
                       add_object(module, name_variable(instrumenter, slot, OBJECT_VALUE)));
        vec_push(module->arena, &slots, slot);
        vec_push(module->arena, &unwritten, value);
    }
    const Cfg cfg = cfg_build(module->arena, instrumenter->function);
    promote_slots(module, &cfg, slots);
    return unwritten;
}

static void declare(Instrumenter *instrumenter, LLVMValueRef pointer, CheckedObject description) {
    Module *module = instrumenter->module;
    uint32_t object = add_object(module, description);
    map_put_number(module->arena, &instrumenter->objects, pointer, object);
    call_hook(module, HOOK_DECLARE, const_i32(module, object), pointer);
}

static ObjectKind kind_in_space(LLVMValueRef pointer) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    return space == SPACE_LOCAL ? OBJECT_GROUP : space == SPACE_GLOBAL ? OBJECT_GLOBAL : OBJECT_UNWATCHED;
}

static void declare_argument(Instrumenter *instrumenter, const EntryPoint *entry, uint32_t index) {
    Module *module = instrumenter->module;
    const KernelArgument *argument = &entry->arguments.items[index];
    LLVMValueRef parameter = LLVMGetParam(entry->function, index);
    CheckedObject object = {argument->name, argument->location, OBJECT_UNWATCHED, UNSET, UNSET};
    if (argument->kind == ARGUMENT_GLOBAL || argument->kind == ARGUMENT_CONSTANT ||
        argument->kind == ARGUMENT_LOCAL) {
        uint64_t stride = layout_element_stride(&module->layouts, argument->type, LAYOUT_OPENCL);
        object.kind = kind_in_space(parameter);
        object.argument = index;
        vec_push(module->arena, &object.strides, stride ? stride : 1);
    } else if (byval_type(entry->function, index)) {
        object.size = type_size(module, byval_type(entry->function, index));
    } else {
        return;
    }
    declare(instrumenter, parameter, object);
}

void declare_objects(Instrumenter *instrumenter, const EntryPoint *entry) {
    Module *module = instrumenter->module;
    position_at_start(module, entry->function);
    for (uint32_t i = 0; i < entry->arguments.count; i++)
        declare_argument(instrumenter, entry, i);
    each_global(global, module->llvm)
        if (!LLVMIsDeclaration(global) && LLVMGetFirstUse(global))
            declare(instrumenter, global,
                    describe_variable(instrumenter, global, kind_in_space(global),
                                      LLVMGlobalGetValueType(global)));
    each_instruction(slot, LLVMGetEntryBasicBlock(entry->function))
        if (LLVMIsAAllocaInst(slot))
            declare(instrumenter, slot,
                    describe_variable(instrumenter, slot, OBJECT_PRIVATE, LLVMGetAllocatedType(slot)));
}
