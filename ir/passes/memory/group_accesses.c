#include "ir/passes/memory/group_accesses.h"

AccessGroups group_accesses(Module *module) {
    legalize_copies(module);
    AccessGroups groups = {0};
    Map positions = {0};
    each_function(function, module->llvm) {
        shorten_pointer_chains(module, function);
        legalize_pointers(module, function);
        each_instruction_in(instruction, function) {
            if (pointer_operand(instruction) < 0)
                continue;
            Access access = describe_access(module, instruction);
            if (!map_get_number(&positions, access.address.root)) {
                vec_push(module->arena, &groups, (AccessGroup){access.address.root});
                map_put_number(module->arena, &positions, access.address.root, groups.count);
            }
            vec_push(module->arena,
                     &groups.items[map_get_number(&positions, access.address.root) - 1].accesses, access);
        }
    }
    return groups;
}
