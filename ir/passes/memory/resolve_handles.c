// Traces every handle back to its resource. A handle that went through a phi, a select or memory
// travels as two integers instead: which origin, and which index into it.
//
//     before:  kiln.buffer_store(%odd ? kiln.handle(1) : kiln.handle(0), %x, %i)
//     after:   if (%odd) kiln.buffer_store(kiln.handle(1), %x, %i)
//              else kiln.buffer_store(kiln.handle(0), %x, %i)
#include "ir/build.h"
#include "ir/inline_spirv.h"
#include "ir/llvm_shim.h"
#include "ir/passes/optimize/dead_code.h"
#include "ir/passes/passes.h"
#include "ir/verify.h"

// An origin is a resource's index, or the resource count plus a ray query's number.
typedef struct Pair {
    LLVMValueRef origin, index;
} Pair;

typedef struct Resolver {
    Module *module;
    LLVMValueRef function;
    Map pairs;
    ValueVec queries;
    ValueVec open_phis; // whose pairs have no inputs yet
    ValueVec escapes;   // stores of handles, and casts of them to integers
    ValueVec carriers;  // all instructions that merely carry a handle
} Resolver;

static bool is_handle(const Module *module, LLVMValueRef value) {
    return LLVMTypeOf(value) == module->handle_type;
}

static bool is_direct(Module *module, LLVMValueRef handle) {
    Op op = op_of(module, handle);
    return op == OP_HANDLE || op == OP_RAY_QUERY;
}

static uint32_t origin_of(Resolver *resolver, LLVMValueRef direct) {
    if (op_of(resolver->module, direct) == OP_HANDLE)
        return op_constant(direct, HANDLE_RESOURCE);
    uint32_t number = 0;
    while (number < resolver->queries.count && resolver->queries.items[number] != direct)
        number++;
    if (number == resolver->queries.count)
        vec_push(resolver->module->arena, &resolver->queries, direct);
    return resolver->module->interface.resources.count + number;
}

static LLVMValueRef second_word(Module *module, LLVMValueRef pointer) {
    return LLVMBuildGEP2(module->builder, module->i32, pointer, VALUE_LIST(const_i32(module, 1)), "");
}

static Pair pair_of(Resolver *resolver, LLVMValueRef handle);

static Pair make_pair(Resolver *resolver, LLVMValueRef handle) {
    Module *module = resolver->module;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef zero = const_i32(module, 0);
    if (!LLVMIsAInstruction(handle))
        return (Pair){zero, zero};
    if (LLVMIsASelectInst(handle)) {
        Pair a = pair_of(resolver, LLVMGetOperand(handle, 1)),
             b = pair_of(resolver, LLVMGetOperand(handle, 2));
        position_before(module, handle);
        return (Pair){LLVMBuildSelect(builder, LLVMGetOperand(handle, 0), a.origin, b.origin, ""),
                      LLVMBuildSelect(builder, LLVMGetOperand(handle, 0), a.index, b.index, "")};
    }
    position_before(module, handle);
    LLVMValueRef source = LLVMGetNumOperands(handle) ? LLVMGetOperand(handle, 0) : NULL;
    switch (LLVMGetInstructionOpcode(handle)) {
    case LLVMPHI:
        vec_push(module->arena, &resolver->open_phis, handle);
        return (Pair){LLVMBuildPhi(builder, module->i32, ""), LLVMBuildPhi(builder, module->i32, "")};
    case LLVMLoad:
        return (Pair){LLVMBuildLoad2(builder, module->i32, source, ""),
                      LLVMBuildLoad2(builder, module->i32, second_word(module, source), "")};
    case LLVMIntToPtr:
        return (Pair){LLVMBuildTrunc(builder, source, module->i32, ""),
                      LLVMBuildTrunc(builder, LLVMBuildLShr(builder, source, const_int(module->i64, 32), ""),
                                     module->i32, "")};
    default: break;
    }
    if (!is_direct(module, handle))
        return (Pair){zero, zero};
    LLVMValueRef index = op_of(module, handle) == OP_HANDLE ? op_operand(handle, HANDLE_INDEX) : zero;
    if (index != zero && op_constant(handle, HANDLE_NONUNIFORM))
        index = build_op(module, OP_NONUNIFORM, module->i32, index);
    return (Pair){const_i32(module, origin_of(resolver, handle)), index};
}

static Pair pair_of(Resolver *resolver, LLVMValueRef handle) {
    const Pair *known = map_get(&resolver->pairs, handle);
    if (known)
        return *known;
    Pair pair = make_pair(resolver, handle);
    map_put(resolver->module->arena, &resolver->pairs, handle,
            arena_copy(resolver->module->arena, &pair, sizeof pair));
    return pair;
}

static void close_phis(Resolver *resolver) {
    while (resolver->open_phis.count) {
        LLVMValueRef phi = vec_pop(&resolver->open_phis);
        Pair merged = pair_of(resolver, phi);
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Pair input = pair_of(resolver, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
            LLVMAddIncoming(merged.origin, &input.origin, &from, 1);
            LLVMAddIncoming(merged.index, &input.index, &from, 1);
        }
    }
}

// Adds the handles that may have been put where `load` reads. If none was stored to that very
// variable, it was filled by a copy, and any escaped handle may be there.
static void add_escaped_sources(Resolver *resolver, LLVMValueRef load, ValueVec *waiting) {
    LLVMValueRef variable = LLVMIsALoadInst(load) ? llvm_underlying_object(LLVMGetOperand(load, 0)) : NULL;
    uint32_t before = waiting->count;
    vec_each(escape, &resolver->escapes)
        if (LLVMIsAStoreInst(*escape) && llvm_underlying_object(LLVMGetOperand(*escape, 1)) == variable)
            vec_push(resolver->module->arena, waiting, LLVMGetOperand(*escape, 0));
    if (waiting->count == before)
        vec_each(escape, &resolver->escapes)
            vec_push(resolver->module->arena, waiting, LLVMGetOperand(*escape, 0));
}

static WordVec possible_origins(Resolver *resolver, LLVMValueRef call, unsigned slot) {
    Module *module = resolver->module;
    WordVec origins = {0};
    ValueVec waiting = {0};
    Map seen = {0};
    vec_push(module->arena, &waiting, LLVMGetOperand(call, slot));
    while (waiting.count) {
        LLVMValueRef handle = vec_pop(&waiting);
        if (!LLVMIsAInstruction(handle) || map_get(&seen, handle))
            continue;
        map_put(module->arena, &seen, handle, handle);
        if (is_direct(module, handle)) {
            const Resource *resource = handle_resource(module, handle);
            // One variable may hold handles of many types.
            if ((resource && map_get(&seen, resource)) || !can_take_handle(module, call, slot, resource))
                continue;
            if (resource)
                map_put(module->arena, &seen, resource, resource);
            vec_push(module->arena, &origins, origin_of(resolver, handle));
        } else if (LLVMIsALoadInst(handle) || LLVMIsAIntToPtrInst(handle)) {
            add_escaped_sources(resolver, handle, &waiting);
        } else {
            for (int i = LLVMGetNumOperands(handle); i--;)
                if (is_handle(module, LLVMGetOperand(handle, i)))
                    vec_push(module->arena, &waiting, LLVMGetOperand(handle, i));
        }
    }
    return origins;
}

static LLVMValueRef rebuild_handle(Resolver *resolver, uint32_t origin, LLVMValueRef index) {
    const Interface *interface = &resolver->module->interface;
    if (origin >= interface->resources.count)
        return resolver->queries.items[origin - interface->resources.count];
    return build_handle(resolver->module, origin,
                        interface->resources.items[origin].array_length ? index : NULL);
}

// Repeats `call` once for each origin. The copies are added to `calls`, for their other handles.
static void switch_on_origin(Resolver *resolver, LLVMValueRef call, unsigned slot, WordVec origins,
                             ValueVec *calls) {
    Module *module = resolver->module;
    Pair pair = pair_of(resolver, LLVMGetOperand(call, slot));
    LLVMBasicBlockRef head = LLVMGetInstructionParent(call), tail = split_block_before(call);
    position_before(module, call);
    bool has_result = LLVMTypeOf(call) != module->void_type;
    LLVMValueRef result = has_result ? LLVMBuildPhi(module->builder, LLVMTypeOf(call), "") : NULL,
                 choice = NULL;
    vec_each(origin, &origins) {
        LLVMBasicBlockRef arm = LLVMInsertBasicBlockInContext(module->context, tail, "");
        LLVMPositionBuilderAtEnd(module->builder, head);
        if (choice)
            LLVMAddCase(choice, const_i32(module, *origin), arm);
        else
            choice = LLVMBuildSwitch(module->builder, pair.origin, arm, origins.count);
        LLVMPositionBuilderAtEnd(module->builder, arm);
        LLVMValueRef copy = LLVMInstructionClone(call);
        LLVMSetOperand(copy, slot, rebuild_handle(resolver, *origin, pair.index));
        LLVMInsertIntoBuilder(module->builder, copy);
        LLVMBuildBr(module->builder, tail);
        if (result)
            LLVMAddIncoming(result, &copy, &arm, 1);
        vec_push(module->arena, calls, copy);
    }
    replace_instruction(call, result);
}

static void resolve_call(Resolver *resolver, LLVMValueRef call, ValueVec *calls) {
    Module *module = resolver->module;
    for (unsigned slot = 0; slot < op_operand_count(call); slot++) {
        LLVMValueRef handle = LLVMGetOperand(call, slot);
        if (!is_handle(module, handle) || is_direct(module, handle))
            continue;
        WordVec origins = possible_origins(resolver, call, slot);
        if (!origins.count) {
            report_error_at(module, call, "a resource is used that was never assigned");
            return;
        }
        if (origins.count > 1) {
            switch_on_origin(resolver, call, slot, origins, calls);
            return;
        }
        LLVMValueRef index = pair_of(resolver, handle).index;
        position_before(module, call);
        LLVMSetOperand(call, slot, rebuild_handle(resolver, origins.items[0], index));
    }
}

static void rewrite_escape(Resolver *resolver, LLVMValueRef escape) {
    Module *module = resolver->module;
    LLVMBuilderRef builder = module->builder;
    Pair pair = pair_of(resolver, LLVMGetOperand(escape, 0));
    position_before(module, escape);
    if (LLVMIsAStoreInst(escape)) {
        LLVMBuildStore(builder, pair.origin, LLVMGetOperand(escape, 1));
        LLVMBuildStore(builder, pair.index, second_word(module, LLVMGetOperand(escape, 1)));
        return;
    }
    LLVMValueRef high = LLVMBuildShl(builder, LLVMBuildZExt(builder, pair.index, module->i64, ""),
                                     const_int(module->i64, 32), "");
    LLVMReplaceAllUsesWith(
        escape, LLVMBuildOr(builder, high, LLVMBuildZExt(builder, pair.origin, module->i64, ""), ""));
}

static void check_stage(Module *module, const EntryPoint *entry, LLVMValueRef call, Op op) {
    if (entry && !(op_info(op)->stages & 1U << entry->stage))
        report_error_at(module, call, "the operation '%s' is not available in a shader of stage %s",
                        op_info(op)->name, stage_name(entry->stage));
}

static void resolve_function(Module *module, LLVMValueRef function) {
    Resolver resolver = {module, function};
    const EntryPoint *entry = entry_of(module, function);
    ValueVec calls = {0};
    each_instruction_in(instruction, function) {
        Op op = op_of(module, instruction);
        if (op != OP_NONE) {
            check_stage(module, entry, instruction, op);
            vec_push(module->arena, &calls, instruction);
        } else if (is_handle(module, instruction)) {
            vec_push(module->arena, &resolver.carriers, instruction);
        } else if ((LLVMIsAStoreInst(instruction) || LLVMIsAPtrToIntInst(instruction)) &&
                   is_handle(module, LLVMGetOperand(instruction, 0))) {
            vec_push(module->arena, &resolver.escapes, instruction);
        }
    }
    while (calls.count)
        resolve_call(&resolver, vec_pop(&calls), &calls);
    vec_each(escape, &resolver.escapes)
        rewrite_escape(&resolver, *escape);
    close_phis(&resolver);
    vec_each(escape, &resolver.escapes)
        LLVMInstructionEraseFromParent(*escape);
    vec_each(carrier, &resolver.carriers)
        replace_instruction(*carrier, LLVMGetPoison(module->handle_type));
    if (resolver.carriers.count || resolver.escapes.count)
        remove_dead_code(module, function);
}

static LLVMTypeRef without_handles(Module *module, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType2(without_handles(module, LLVMGetElementType(type)), LLVMGetArrayLength2(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return type == module->handle_type ? module->i64 : type;
    unsigned count = LLVMCountStructElementTypes(type);
    LLVMTypeRef *members = arena_array(module->arena, LLVMTypeRef, count);
    bool has_changed = false;
    for (unsigned i = 0; i < count; i++) {
        members[i] = without_handles(module, LLVMStructGetTypeAtIndex(type, i));
        has_changed |= members[i] != LLVMStructGetTypeAtIndex(type, i);
    }
    return has_changed ? LLVMStructTypeInContext(module->context, members, count, LLVMIsPackedStruct(type))
                       : type;
}

// A code generator may refuse the handles' address space even in a type that nothing loads.
static void retype_variables(Module *module, LLVMValueRef function) {
    each_instruction_in(old, function) {
        bool is_variable = LLVMIsAAllocaInst(old) != NULL;
        if (!is_variable && !LLVMIsAGetElementPtrInst(old))
            continue;
        LLVMTypeRef own = is_variable ? LLVMGetAllocatedType(old) : LLVMGetGEPSourceElementType(old),
                    type = without_handles(module, own);
        if (type == own)
            continue;
        ValueVec operands = {0};
        for (int i = 0; i < LLVMGetNumOperands(old); i++)
            vec_push(module->arena, &operands, LLVMGetOperand(old, i));
        position_before(module, old);
        replace_instruction(old, is_variable ? LLVMBuildArrayAlloca(module->builder, type, operands.items[0],
                                                                    derived_name(module->arena, old))
                                             : LLVMBuildGEP2(module->builder, type, operands.items[0],
                                                             operands.items + 1, operands.count - 1, ""));
    }
}

// A handle is non-uniform if its index is computed from a marked value.
static void settle_nonuniform(Module *module) {
    ValueVec markers = calls_to(module, OP_NONUNIFORM), waiting = {0};
    Map seen = {0};
    vec_each(marker, &markers)
        vec_push(module->arena, &waiting, *marker);
    while (waiting.count) {
        LLVMValueRef value = vec_pop(&waiting);
        each_use(use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (op_of(module, user) == OP_HANDLE) {
                LLVMSetOperand(user, 2, const_int(module->i1, true));
                continue;
            }
            if (LLVMIsAStoreInst(user))
                user = llvm_underlying_object(LLVMGetOperand(user, 1));
            if (!map_get(&seen, user)) {
                map_put(module->arena, &seen, user, user);
                vec_push(module->arena, &waiting, user);
            }
        }
    }
    vec_each(marker, &markers)
        replace_instruction(*marker, op_operand(*marker, 0));
}

static const char *check_input(Module *module) {
    bool is_for_vulkan = module->interface.spirv_types.count;
    vec_each(resource, &module->interface.resources)
        is_for_vulkan |= is_spirv_resource(resource) || resource->stands_for_type;
    return is_for_vulkan && !module->target->is_vulkan ? "this IR has types or variables that only Vulkan has"
                                                       : verify_operations(module);
}

static void resolve_handles(Module *module) {
    const char *problem = module->is_from_ir ? check_input(module) : NULL;
    if (problem) {
        report_error_at(module, NULL, "%s", problem);
        return;
    }
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function))
            continue;
        resolve_function(module, function);
        if (module->target->has_pointers)
            retype_variables(module, function);
    }
    settle_nonuniform(module);
}

const Pass resolve_handles_pass = {"resolve_handles", resolve_handles, FORM_INLINED, FORM_DIRECT_HANDLES};
