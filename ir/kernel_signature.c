// Changes the parameters of an entry point's function.
#include "ir/kernel_signature.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

LLVMTypeRef byval_type(LLVMValueRef function, unsigned parameter) {
    unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(function, parameter + 1, byval);
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static void copy_attributes(Module *module, LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index) {
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = arena_array(module->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

LLVMValueRef move_entry_body(Module *module, EntryPoint *entry, LLVMTypeRef *types, unsigned count) {
    LLVMValueRef old = entry->function;
    LLVMSetValueName2(old, "", 0);
    entry->function =
        LLVMAddFunction(module->llvm, entry->name, LLVMFunctionType(module->void_type, types, count, false));
    LLVMSetFunctionCallConv(entry->function, LLVMGetFunctionCallConv(old));
    copy_attributes(module, old, entry->function, LLVMAttributeFunctionIndex);
    if (LLVMGetSubprogram(old))
        LLVMSetSubprogram(entry->function, LLVMGetSubprogram(old));
    each_block(block, old) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(entry->function, block);
    }
    return old;
}

LLVMValueRef change_kernel_parameters(Module *module, EntryPoint *kernel, LLVMTypeRef *types) {
    LLVMValueRef old = move_entry_body(module, kernel, types, kernel->arguments.count);
    for (unsigned i = 0; i < kernel->arguments.count; i++) {
        const char *name = kernel->arguments.items[i].name;
        LLVMSetValueName2(LLVMGetParam(kernel->function, i), name, strlen(name));
        if (i < LLVMCountParams(old) && LLVMTypeOf(LLVMGetParam(old, i)) == types[i]) {
            copy_attributes(module, old, kernel->function, i + 1);
            LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(kernel->function, i));
        }
    }
    return old;
}

void add_launch_words(Module *module, EntryPoint *kernel, StringVec names, LaunchValue value) {
    if (!names.count)
        return;
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, kernel->arguments.count + names.count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(kernel->function), types);
    vec_each(name, &names) {
        types[kernel->arguments.count] = module->i32;
        KernelArgument *word = interface_add_argument(module->arena, kernel, *name, ARGUMENT_VALUE);
        word->type = data_vector(module->arena, SCALAR_U32, 1);
        word->launch_value = value;
    }
    LLVMDeleteFunction(change_kernel_parameters(module, kernel, types));
}

const KernelArgument *find_launch_word(const EntryPoint *kernel, LaunchValue value, uint32_t rank) {
    vec_each(argument, &kernel->arguments)
        if (argument->launch_value == value && rank-- == 0)
            return argument;
    return NULL;
}

void add_parameter_attribute(Module *module, LLVMValueRef function, unsigned parameter, const char *name,
                             uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, parameter + 1, LLVMCreateEnumAttribute(module->context, kind, value));
}

void position_at_start(Module *module, LLVMValueRef function) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    position_before(module, first);
}

LLVMValueRef build_byte_offset(Module *module, LLVMValueRef pointer, LLVMValueRef offset) {
    return LLVMBuildGEP2(module->builder, module->i8, pointer, &offset, 1, "");
}

LLVMValueRef build_field_load(Module *module, LLVMTypeRef type, LLVMValueRef record, uint64_t offset) {
    return LLVMBuildLoad2(module->builder, type,
                          build_byte_offset(module, record, const_int(module->i64, offset)), "");
}

uint32_t load_arguments_from_block(Module *module, EntryPoint *kernel, LLVMValueRef old, LLVMValueRef block) {
    uint64_t size = 0;
    position_at_start(module, kernel->function);
    for (unsigned i = 0; i < kernel->arguments.count; i++) {
        LLVMValueRef parameter = LLVMGetParam(old, i);
        LLVMTypeRef type = byval_type(old, i) ? byval_type(old, i) : LLVMTypeOf(parameter);
        size = align_up(size, LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module->llvm), type));
        kernel->arguments.items[i].offset = (uint32_t)size;
        LLVMValueRef value = NULL;
        if (byval_type(old, i)) { // each work-item may change its own copy
            value = llvm_entry_alloca(kernel->function, type, kernel->arguments.items[i].name);
            LLVMBuildMemCpy(module->builder, value, 1,
                            build_byte_offset(module, block, const_int(module->i64, size)), 1,
                            const_int(module->i64, type_size(module, type)));
        } else {
            value = build_field_load(module, type, block, size);
        }
        LLVMReplaceAllUsesWith(parameter, value);
        size += type_size(module, type);
    }
    LLVMDeleteFunction(old);
    return (uint32_t)size;
}
