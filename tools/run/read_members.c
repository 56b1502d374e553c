#include "tools/run/read_members.h"

#include "ir/addresses.h"
#include "ir/ops.h"
#include "ir/values.h"

static bool is_pointer_from_buffer(LLVMValueRef instruction) {
    return LLVMIsALoadInst(instruction) && is_memory_pointer(LLVMTypeOf(instruction)) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == SPACE_GLOBAL;
}

static bool reads_pointers(Module *module, LLVMValueRef function) {
    bool is_other_kernel = LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
                           !entry_of(module, function) && !LLVMGetFirstUse(function);
    if (!is_other_kernel && !LLVMIsDeclaration(function))
        each_instruction_in(instruction, function)
            if (is_pointer_from_buffer(instruction))
                return true;
    return false;
}

static void note_sampled(Module *module, ReadMembers *read, LLVMValueRef operation) {
    each_use(use, operation) {
        const Resource *texture = handle_resource(module, op_operand(LLVMGetUser(use), ACCESSED_HANDLE));
        if (texture)
            map_put(module->arena, &read->sampled, texture->name, texture);
    }
}

void find_read_members(Module *module, void *read_members) {
    ReadMembers *read = read_members;
    each_function(function, module->llvm) {
        read->reads_pointers |= reads_pointers(module, function);
        Op op = op_of_function(module, function);
        if (op_is(op, FAMILY_SAMPLING))
            note_sampled(module, read, function);
        if (op != OP_BUFFER_LOAD && op != OP_RAW_LOAD)
            continue;
        each_use(use, function) {
            LLVMValueRef call = LLVMGetUser(use);
            const Resource *resource = handle_resource(module, op_operand(call, ACCESSED_HANDLE));
            if (resource && !resource_is_buffer_of_rows(resource))
                continue;
            if (resource && op == OP_BUFFER_LOAD && resource->type->kind == DATA_STRUCT)
                map_put(module->arena, &read->members,
                        &resource->type->members.items[op_constant(call, buffer_path_start(op))], resource);
            else
                read->may_be_any = true;
        }
    }
}

bool is_member_read(const ReadMembers *read, const DataMember *member) {
    return read->may_be_any || map_get(&read->members, member);
}
