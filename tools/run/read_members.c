#include "tools/run/read_members.h"

#include "ir/ops.h"

void find_read_members(Module *module, void *read_members) {
    ReadMembers *read = read_members;
    each_function(function, module->llvm) {
        Op op = op_of_function(module, function);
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
