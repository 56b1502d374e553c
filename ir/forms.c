#include "ir/forms.h"

#include "ir/addresses.h"
#include "ir/build.h"
#include "ir/ops.h"

enum { MOST_COMPONENTS = 4 };

static bool is_inlined(Module *module, LLVMValueRef instruction) {
    (void)module;
    return !called_function(instruction) || LLVMIsDeclaration(called_function(instruction));
}

static bool has_direct_handles(Module *module, LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMTypeOf(operand) == module->handle_type && op_of(module, operand) != OP_HANDLE &&
            op_of(module, operand) != OP_RAY_QUERY)
            return false;
    }
    return true;
}

static bool goes_by_address(Module *module, LLVMValueRef instruction) {
    Op op = op_of(module, instruction);
    if (!op_is(op, FAMILY_PATH) && op != OP_BUFFER_STRIDE)
        return true;
    const Resource *resource = handle_resource(module, op_operand(instruction, ACCESSED_HANDLE));
    return resource && !resource_is_bound(resource);
}

// A kernel's resources come from its signature, used or not.
static bool has_marked_resource(Module *module, LLVMValueRef instruction) {
    const Resource *resource = handle_resource(module, instruction);
    return !resource || resource->is_used || resource->kernel != UNSET;
}

static bool reaches_flat_memory(Module *module, LLVMValueRef instruction) {
    (void)module;
    if (LLVMIsAGetElementPtrInst(instruction))
        return LLVMGetNumOperands(instruction) == 3 &&
               (LLVMIsAAllocaInst(LLVMGetOperand(instruction, 0)) ||
                LLVMIsAGlobalVariable(LLVMGetOperand(instruction, 0)));
    if (!LLVMIsAAllocaInst(instruction))
        return !is_memory_pointer(LLVMTypeOf(instruction));
    LLVMTypeRef type = LLVMGetAllocatedType(instruction);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind && component_bits(LLVMGetElementType(type));
}

static bool has_legal_type(Module *module, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction), part = component_type(type);
    return component_count(type) <= MOST_COMPONENTS &&
           (LLVMGetTypeKind(part) != LLVMIntegerTypeKind || part == module->i1 || part == module->i16 ||
            part == module->i32 || part == module->i64);
}

static const struct {
    Form form;
    bool (*holds)(Module *module, LLVMValueRef instruction);
    const char *breach;
} RULES[] = {
    {FORM_INLINED, is_inlined, "it has calls, which inline_all removes"},
    {FORM_DIRECT_HANDLES, has_direct_handles, "it has indirect handles, which resolve_handles removes"},
    {FORM_BUFFERS_BY_ADDRESS, goes_by_address, "it has member paths, which lower_buffer_paths removes"},
    {FORM_FLAT_MEMORY, reaches_flat_memory, "it has pointers or variables that flatten_memory rewrites"},
    {FORM_LEGAL_TYPES, has_legal_type, "it has types that legalize_types rewrites"},
    {FORM_MARKED_RESOURCES, has_marked_resource, "it needs mark_used_resources, whose marks saved IR lacks"},
};

static const char *breach_in_entry(const EntryPoint *entry, uint32_t forms) {
    if (forms & FORM_KERNELS && !entry->is_kernel)
        return "it has shaders, which buffers_to_pointers makes kernels of";
    if (forms & FORM_SHADERS && entry->is_kernel)
        return "it has kernels, which pointers_to_buffers makes shaders of";
    for (uint32_t i = 0; entry->is_kernel && i < entry->arguments.count; i++) {
        const KernelArgument *argument = &entry->arguments.items[i];
        if (argument->kind != ARGUMENT_IMAGE)
            continue;
        if (forms & FORM_LINKED_IMAGES && argument->resource == UNSET)
            return "it has images, which link_builtins gives resources";
        if (forms & FORM_KERNELS && argument->resource != UNSET &&
            !is_memory_pointer(LLVMTypeOf(LLVMGetParam(entry->function, i))))
            return "it has images, which buffers_to_pointers passes as pointers";
    }
    return NULL;
}

const char *breach_of_forms(Module *module, uint32_t forms) {
    if (forms & FORM_SHADERS && module->interface.root_signature)
        return "it is a root signature";
    vec_each(entry, &module->interface.entries)
        if (breach_in_entry(entry, forms))
            return breach_in_entry(entry, forms);
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        if (!(forms & RULES[i].form))
            continue;
        each_function(function, module->llvm)
            each_instruction_in(instruction, function)
                if (!RULES[i].holds(module, instruction))
                    return RULES[i].breach;
    }
    return NULL;
}
