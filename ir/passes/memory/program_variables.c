#include "ir/passes/memory/program_variables.h"

#include "ir/addresses.h"
#include "ir/kernel_signature.h"
#include "ir/passes/memory/flatten_memory.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/values.h"

#include <string.h>

enum { WORD_SIZE = 4, MOST_BYTES = 1 << 28 };

typedef struct Tracer {
    Module *module;
    Map seen;
    ValueVec pending;
} Tracer;

static void follow(Tracer *tracer, LLVMValueRef pointer) {
    if (map_get(&tracer->seen, pointer))
        return;
    map_put(tracer->module->arena, &tracer->seen, pointer, pointer);
    vec_push(tracer->module->arena, &tracer->pending, pointer);
}

// A copy's first argument is its target.
static bool only_reads(LLVMValueRef call, unsigned operand) {
    static const char *const READERS[] = {"vload", "prefetch", "atomic_load"};
    const char *name = name_of(called_function(call));
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        if (strstr(name, READERS[i]))
            return true;
    return operand > 0 && (strstr(name, "llvm.mem") || strstr(name, "async_work_group"));
}

static bool call_may_write(Tracer *tracer, LLVMValueRef call, LLVMValueRef pointer) {
    LLVMValueRef callee = called_function(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (LLVMGetOperand(call, i) != pointer)
            continue;
        if (callee && !LLVMIsDeclaration(callee) && i < LLVMCountParams(callee))
            follow(tracer, LLVMGetParam(callee, i));
        else if (!callee || !only_reads(call, i))
            return true;
    }
    return false;
}

static bool may_be_written(Module *module, LLVMValueRef variable) {
    Tracer tracer = {module};
    for (follow(&tracer, variable); tracer.pending.count;) {
        LLVMValueRef pointer = vec_pop(&tracer.pending);
        each_use(use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            switch (opcode_of(user)) {
            case LLVMLoad:
            case LLVMICmp: break;
            case LLVMGetElementPtr:
            case LLVMAddrSpaceCast:
            case LLVMPHI:
            case LLVMSelect: follow(&tracer, user); break;
            case LLVMRet:
                each_use(call, function_of(user))
                    follow(&tracer, LLVMGetUser(call));
                break;
            case LLVMCall:
                if (call_may_write(&tracer, user, pointer))
                    return true;
                break;
            default: return true;
            }
        }
    }
    return false;
}

static ValueVec variables_to_move(Module *module) {
    ValueVec candidates = {0}, chosen = {0};
    bool needs_addresses = module->options->device_addresses;
    each_global(global, module->llvm)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_GLOBAL && !LLVMIsDeclaration(global) &&
            (needs_addresses || !LLVMIsGlobalConstant(global)))
            vec_push(module->arena, &candidates, global);
    if (needs_addresses || !candidates.count)
        return candidates;
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            promote_all_variables(module, function); // or each parameter would seem to escape
    vec_each(global, &candidates)
        if (may_be_written(module, *global))
            vec_push(module->arena, &chosen, *global);
    return chosen;
}

ProgramVariables lay_out_program_variables(Module *module) {
    ProgramVariables variables = {0};
    Bytes *content = &module->interface.program_variables;
    ValueVec moved = variables_to_move(module);
    vec_each(global, &moved) {
        uint32_t alignment = LLVMGetAlignment(*global) > WORD_SIZE ? LLVMGetAlignment(*global) : WORD_SIZE;
        uint64_t offset = align_up(content->count, alignment),
                 end = align_up(offset + type_size(module, LLVMGlobalGetValueType(*global)), WORD_SIZE);
        if (end > MOST_BYTES) {
            report_error_at(module, NULL,
                            "variables at program scope may have at most %d bytes on this target",
                            MOST_BYTES);
            break;
        }
        bytes_append_zeros(module->arena, content, end - content->count);
        bool has_numbers =
            write_constant(module, LLVMGetInitializer(*global), (uint8_t *)content->items + offset);
        vec_push(module->arena, &variables,
                 {arena_strdup(module->arena, name_of(*global)), (uint32_t)offset, !has_numbers});
    }
    return variables;
}

static LLVMValueRef buffer_parameter(Module *module, EntryPoint *kernel) {
    if (!find_launch_word(kernel, LAUNCH_PROGRAM_VARIABLES, 0)) {
        LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, kernel->arguments.count + 1);
        LLVMGetParamTypes(LLVMGlobalGetValueType(kernel->function), types);
        types[kernel->arguments.count] = LLVMPointerTypeInContext(module->context, SPACE_GLOBAL);
        KernelArgument *buffer =
            interface_add_argument(module->arena, kernel, "program_variables", ARGUMENT_GLOBAL);
        buffer->type = data_vector(module->arena, SCALAR_U8, 1);
        buffer->launch_value = LAUNCH_PROGRAM_VARIABLES;
        LLVMDeleteFunction(change_kernel_parameters(module, kernel, types));
    }
    return LLVMGetParam(kernel->function, kernel->arguments.count - 1);
}

static void replace_variable(Module *module, const ProgramVariable *variable, LLVMValueRef global) {
    ValueVec users = {0};
    llvm_expand_constant_users(global);
    each_use(use, global)
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            vec_push(module->arena, &users, LLVMGetUser(use));
    if (users.count && variable->starts_with_pointer)
        report_error_at(module, users.items[0], "'%s' needs an initial value without pointers on this target",
                        variable->name);
    vec_each(user, &users) {
        EntryPoint *kernel = entry_of(module, function_of(*user));
        LLVMValueRef buffer = buffer_parameter(module, kernel);
        position_at_start(module, kernel->function);
        LLVMValueRef place = build_byte_offset(module, buffer, const_i32(module, variable->offset));
        for (int i = 0; i < LLVMGetNumOperands(*user); i++)
            if (LLVMGetOperand(*user, i) == global)
                LLVMSetOperand(*user, i, place);
    }
}

void pass_program_variables(Module *module, const ProgramVariables *variables) {
    vec_each(variable, variables) {
        LLVMValueRef global = LLVMGetNamedGlobal(module->llvm, variable->name);
        if (global)
            replace_variable(module, variable, global);
    }
}
