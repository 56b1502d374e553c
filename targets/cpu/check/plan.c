// Fills the checker's tables, and builds the calls to it.
#include "targets/cpu/check/instrument.h"

#include "ir/builtins/library.h"

#include <string.h>

enum { MOST_HOOK_OPERANDS = 6 };

CheckPlan *check_plan_of(Module *module) {
    if (!module->check_plan) {
        module->check_plan = arena_new(module->arena, CheckPlan);
        add_object(module, (CheckedObject){.argument = UNSET, .resource = UNSET});
    }
    return module->check_plan;
}

uint32_t line_of(Module *module, Location location) {
    CheckPlan *plan = check_plan_of(module);
    const char *key = arena_printf(module->arena, "%u %s", location.line, location.file ? location.file : "");
    if (!keymap_get_number(&plan->line_numbers, key, strlen(key))) {
        vec_push(module->arena, &plan->lines, location);
        keymap_put_number(module->arena, &plan->line_numbers, key, strlen(key), plan->lines.count);
    }
    return (uint32_t)keymap_get_number(&plan->line_numbers, key, strlen(key)) - 1;
}

uint32_t add_object(Module *module, CheckedObject object) {
    CheckPlan *plan = check_plan_of(module);
    vec_push(module->arena, &plan->objects, object);
    return plan->objects.count - 1;
}

uint32_t object_of_resource(Module *module, LLVMValueRef handle) {
    Map *known = &check_plan_of(module)->resource_objects;
    const Resource *resource = handle_resource(module, handle);
    if (!map_get_number(known, resource))
        map_put_number(module->arena, known, resource,
                       add_object(module, (CheckedObject){resource->name, resource->location, OBJECT_RESOURCE,
                                                          UNSET, op_constant(handle, HANDLE_RESOURCE)}));
    return (uint32_t)map_get_number(known, resource);
}

LLVMValueRef add_site(Module *module, LLVMValueRef instruction, Site site) {
    CheckPlan *plan = check_plan_of(module);
    site.location = location_of(module, instruction);
    site.line = line_of(module, site.location);
    vec_push(module->arena, &plan->sites, site);
    return const_int(module->i64, plan->sites.count - 1);
}

LLVMValueRef call_hook_array(Module *module, Hook hook, const LLVMValueRef *operands, unsigned count) {
#define X(enumerator, name) HOOK_PREFIX #name,
    static const char *const NAMES[] = {EACH_HOOK(X)};
#undef X
    LLVMTypeRef types[MOST_HOOK_OPERANDS];
    LLVMValueRef words[MOST_HOOK_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        types[i] = module->i64;
        words[i] = !operands[i] ? const_int(module->i64, 0)
                   : LLVMGetTypeKind(LLVMTypeOf(operands[i])) == LLVMPointerTypeKind
                       ? LLVMBuildPtrToInt(module->builder, operands[i], module->i64, "")
                       : LLVMBuildZExtOrBitCast(module->builder, operands[i], module->i64, "");
    }
    LLVMValueRef callee = LLVMGetNamedFunction(module->llvm, NAMES[hook]);
    if (!callee) {
        LLVMTypeRef result = hook == HOOK_ACCESS ? module->i64 : module->void_type;
        callee = LLVMAddFunction(module->llvm, NAMES[hook], LLVMFunctionType(result, types, count, false));
        add_function_attribute(module, callee, "nounwind");
    }
    return build_direct_call(module, callee, words, count);
}

void check_index(Module *module, LLVMValueRef instruction, Site site, LLVMValueRef index, uint64_t length) {
    if (LLVMIsAConstantInt(index) && LLVMConstIntGetZExtValue(index) < length)
        return;
    call_hook(module, HOOK_INDEX, add_site(module, instruction, site),
              LLVMBuildIntCast2(module->builder, index, module->i64, true, ""),
              const_int(module->i64, length));
}
