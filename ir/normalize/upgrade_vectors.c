// Rewrites the vectors of shader model 6.9 to the scalar DXIL of earlier models, which the upgrade reads.
//
//     before:  %y = dx.op.unary.v8f32(13, %x)
//     after:   %y0 = dx.op.unary.f32(13, %x0)     and seven more
#include "ir/normalize/reader.h"
#include "ir/passes/optimize/llvm_passes.h"

#include <string.h>

enum { CHANNELS = 4, MOST_ARGUMENTS = 12 };
enum { BUFFER_HANDLE = 1, BUFFER_INDEX, BUFFER_OFFSET, BUFFER_VALUE };

typedef struct Splitter {
    DxilReader *reader;
    Module *module;
    LLVMValueRef call;
    Map functions; // by type
} Splitter;

static unsigned precise_kind(Module *module) {
    return LLVMGetMDKindIDInContext(module->context, "dx.precise", strlen("dx.precise"));
}

static LLVMValueRef call_scalar(Splitter *splitter, LLVMTypeRef result, LLVMValueRef *arguments,
                                unsigned count) {
    Module *module = splitter->module;
    LLVMTypeRef parameters[MOST_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    if (!map_get(&splitter->functions, type))
        map_put(module->arena, &splitter->functions, type,
                LLVMAddFunction(module->llvm, "dx.op.scalar", type));
    LLVMValueRef call =
        LLVMBuildCall2(module->builder, type, map_get(&splitter->functions, type), arguments, count, "");
    LLVMSetMetadata(call, precise_kind(module), LLVMGetMetadata(splitter->call, precise_kind(module)));
    return call;
}

static LLVMValueRef call_for_component(Splitter *splitter, unsigned component) {
    LLVMValueRef arguments[MOST_ARGUMENTS];
    unsigned count = LLVMGetNumArgOperands(splitter->call);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = build_component(splitter->module, LLVMGetOperand(splitter->call, i), component);
    return call_scalar(splitter, component_type(LLVMTypeOf(splitter->call)), arguments, count);
}

// The builder stays before the call.
static void replace_vector(Module *module, LLVMValueRef vector, const LLVMValueRef *components) {
    unsigned count = component_count(LLVMTypeOf(vector));
    each_use(use, vector) {
        LLVMValueRef user = LLVMIsAExtractElementInst(LLVMGetUser(use));
        LLVMValueRef index = user ? LLVMIsAConstantInt(LLVMGetOperand(user, 1)) : NULL;
        if (index && LLVMConstIntGetZExtValue(index) < count)
            replace_instruction(user, components[LLVMConstIntGetZExtValue(index)]);
    }
    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(vector));
    for (unsigned i = 0; i < count && LLVMGetFirstUse(vector); i++)
        whole = LLVMBuildInsertElement(module->builder, whole, components[i], const_i32(module, i), "");
    LLVMReplaceAllUsesWith(vector, whole);
}

// The opcode, the handle and the address of the components from `first` on. A raw buffer has no offset.
static void address_piece(Splitter *splitter, DxOp op, LLVMTypeRef scalar, unsigned first,
                          LLVMValueRef *arguments) {
    Module *module = splitter->module;
    arguments[0] = const_i32(module, op);
    for (unsigned i = BUFFER_HANDLE; i <= BUFFER_OFFSET; i++)
        arguments[i] = LLVMGetOperand(splitter->call, i);
    LLVMValueRef *bytes = &arguments[LLVMIsUndef(arguments[BUFFER_OFFSET]) ? BUFFER_INDEX : BUFFER_OFFSET];
    uint32_t size = component_bits(stored_type(splitter->reader, scalar)) / 8;
    *bytes = LLVMBuildAdd(module->builder, *bytes, const_i32(module, first * size), "");
}

static LLVMValueRef mask_of(Module *module, unsigned left) {
    return const_int(module->i8, (1U << (left < CHANNELS ? left : CHANNELS)) - 1);
}

static void split_load(Splitter *splitter, LLVMTypeRef vector) {
    Module *module = splitter->module;
    LLVMTypeRef scalar = component_type(vector), members[] = {scalar, scalar, scalar, scalar, module->i32};
    LLVMTypeRef result = LLVMStructTypeInContext(module->context, members, COUNT_OF(members), false);
    unsigned count = component_count(vector);
    LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, count), piece = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (i % CHANNELS == 0) {
            LLVMValueRef arguments[] = {[BUFFER_VALUE] = mask_of(module, count - i), const_i32(module, 0)};
            address_piece(splitter, DXOP_RAW_LOAD, scalar, i, arguments);
            piece = call_scalar(splitter, result, arguments, COUNT_OF(arguments));
        }
        components[i] = LLVMBuildExtractValue(module->builder, piece, i % CHANNELS, "");
    }
    each_use(use, splitter->call) {
        LLVMValueRef member = LLVMIsAExtractValueInst(LLVMGetUser(use));
        if (member && LLVMTypeOf(member) == vector)
            replace_vector(module, member, components);
        if (member)
            replace_instruction(member, LLVMGetFirstUse(member)
                                            ? LLVMBuildExtractValue(module->builder, piece, CHANNELS, "")
                                            : NULL);
    }
}

static void split_store(Splitter *splitter, LLVMValueRef vector) {
    Module *module = splitter->module;
    LLVMTypeRef scalar = component_type(LLVMTypeOf(vector));
    for (unsigned first = 0, count = component_count(LLVMTypeOf(vector)); first < count; first += CHANNELS) {
        LLVMValueRef arguments[] = {[BUFFER_VALUE + CHANNELS] = mask_of(module, count - first),
                                    const_i32(module, 0)};
        address_piece(splitter, DXOP_RAW_STORE, scalar, first, arguments);
        for (unsigned i = 0; i < CHANNELS; i++)
            arguments[BUFFER_VALUE + i] =
                first + i < count ? build_component(module, vector, first + i) : LLVMGetUndef(scalar);
        call_scalar(splitter, module->void_type, arguments, COUNT_OF(arguments));
    }
}

static LLVMValueRef reduce(Splitter *splitter, DxOp op, LLVMValueRef vector) {
    Module *module = splitter->module;
    LLVMValueRef result = NULL;
    module->fast_math =
        LLVMGetMetadata(splitter->call, precise_kind(module)) ? LLVMFastMathNone : RELAXED_MATH;
    for (unsigned i = 0; i < component_count(LLVMTypeOf(vector)); i++) {
        LLVMValueRef term = build_component(module, vector, i);
        if (op == DXOP_VECTOR_DOT)
            term = build_binary(module, LLVMFMul, term,
                                build_component(module, LLVMGetOperand(splitter->call, 2), i));
        LLVMOpcode opcode = op == DXOP_VECTOR_DOT ? LLVMFAdd : op == DXOP_VECTOR_AND ? LLVMAnd : LLVMOr;
        result = result ? build_binary(module, opcode, result, term) : term;
    }
    return result;
}

// Lanes match in a vector where they match in each component.
static void split_match(Splitter *splitter, unsigned count) {
    Module *module = splitter->module;
    LLVMValueRef words[CHANNELS] = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef lanes = call_for_component(splitter, i);
        for (unsigned j = 0; j < CHANNELS; j++) {
            LLVMValueRef word = LLVMBuildExtractValue(module->builder, lanes, j, "");
            words[j] = i ? build_binary(module, LLVMAnd, words[j], word) : word;
        }
    }
    each_use(use, splitter->call)
        if (LLVMIsAExtractValueInst(LLVMGetUser(use)))
            replace_instruction(LLVMGetUser(use), words[*LLVMGetIndices(LLVMGetUser(use))]);
}

static bool has_members(LLVMTypeRef type, unsigned count, LLVMTypeRef last) {
    bool fits = LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == count;
    for (unsigned i = count != CHANNELS; fits && i < count; i++)
        fits = LLVMStructGetTypeAtIndex(type, i) == last;
    return fits;
}

// The type of the call's vectors, or NULL if it has none or they differ in length.
static LLVMTypeRef vector_of_call(LLVMValueRef call) {
    LLVMTypeRef vector = LLVMTypeOf(call);
    if (LLVMGetTypeKind(vector) == LLVMStructTypeKind && LLVMCountStructElementTypes(vector))
        vector = LLVMStructGetTypeAtIndex(vector, 0);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, i));
        if (is_vector_type(type) && is_vector_type(vector) &&
            component_count(type) != component_count(vector))
            return NULL;
        vector = is_vector_type(type) ? type : vector;
    }
    return is_vector_type(vector) && component_bits(vector) ? vector : NULL;
}

// A call that does not have its operation's shape stays, and the upgrade refuses it.
static void split_call(Splitter *splitter, DxOp op, LLVMTypeRef vector) {
    Module *module = splitter->module;
    LLVMValueRef call = splitter->call;
    LLVMTypeRef result = LLVMTypeOf(call);
    unsigned count = component_count(vector);
    if (!has_dxil_signature(module, call, dxop_info(op)->types))
        return;
    if (op == DXOP_VECTOR_LOAD && has_members(result, 2, module->i32)) {
        split_load(splitter, vector);
    } else if (op == DXOP_VECTOR_STORE) {
        split_store(splitter, LLVMGetOperand(call, BUFFER_VALUE));
    } else if (op == DXOP_WAVE_MATCH && has_members(result, CHANNELS, module->i32)) {
        split_match(splitter, count);
    } else if (op == DXOP_VECTOR_DOT || op == DXOP_VECTOR_AND || op == DXOP_VECTOR_OR) {
        if (result != component_type(vector) || LLVMTypeOf(LLVMGetOperand(call, 1)) != vector ||
            is_float_type(vector) != (op == DXOP_VECTOR_DOT))
            return;
        LLVMReplaceAllUsesWith(call, reduce(splitter, op, LLVMGetOperand(call, 1)));
    } else if (is_vector_type(result) && LLVMGetNumArgOperands(call) <= MOST_ARGUMENTS) {
        LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, count);
        for (unsigned i = 0; i < count; i++)
            components[i] = call_for_component(splitter, i);
        replace_vector(module, call, components);
    } else {
        return;
    }
    if (!LLVMGetFirstUse(call))
        LLVMInstructionEraseFromParent(call);
}

static LLVMValueRef bool_at(Module *module, LLVMValueRef array, LLVMValueRef index) {
    return LLVMBuildGEP2(module->builder, LLVMGetAllocatedType(array), array,
                         VALUE_LIST(const_i32(module, 0), index), "");
}

// dxc indexes a vector of bools in memory. To LLVM that has a bit for each, which no pointer reaches.
static void unpack_bools(Module *module, LLVMValueRef variable) {
    LLVMTypeRef vector = LLVMGetAllocatedType(variable);
    unsigned count = component_count(vector);
    LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, count);
    position_before(module, variable);
    LLVMValueRef array = LLVMBuildAlloca(module->builder, LLVMArrayType2(module->i1, count), "");
    each_use(use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        position_before(module, user);
        if (LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) == 3) {
            replace_instruction(user, bool_at(module, array, LLVMGetOperand(user, 2)));
        } else if (LLVMIsALoadInst(user) && LLVMTypeOf(user) == vector) {
            for (unsigned i = 0; i < count; i++)
                components[i] = LLVMBuildLoad2(module->builder, module->i1,
                                               bool_at(module, array, const_i32(module, i)), "");
            replace_instruction(user, build_vector(module, components, count));
        } else if (LLVMIsAStoreInst(user) && LLVMTypeOf(LLVMGetOperand(user, 0)) == vector) {
            for (unsigned i = 0; i < count; i++)
                LLVMBuildStore(module->builder, build_component(module, LLVMGetOperand(user, 0), i),
                               bool_at(module, array, const_i32(module, i)));
            replace_instruction(user, NULL);
        }
    }
    replace_instruction(variable, array);
}

static bool holds_bools(Module *module, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMIsAAllocaInst(instruction) ? LLVMGetAllocatedType(instruction) : NULL;
    return type && is_vector_type(type) && component_count(type) > 1 && component_type(type) == module->i1;
}

void upgrade_vectors(DxilReader *reader) {
    Module *module = reader->module;
    Splitter splitter = {reader, module};
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function))
            continue;
        run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
        ValueVec bools = {0};
        each_instruction_in(variable, function)
            if (holds_bools(module, variable))
                vec_push(module->arena, &bools, variable);
        vec_each(variable, &bools)
            unpack_bools(module, *variable);
        run_llvm_pass(module, LLVM_PASS_SCALARIZE, function);
        ValueVec calls = {0};
        each_instruction_in(call, function)
            if (is_dxil_call(call) && LLVMGetNumArgOperands(call) && vector_of_call(call))
                vec_push(module->arena, &calls, call);
        vec_each(call, &calls) {
            uint64_t opcode = number_of_node(LLVMGetOperand(*call, 0));
            position_before(module, splitter.call = *call);
            if (dxop_info(opcode))
                split_call(&splitter, (DxOp)opcode, vector_of_call(*call));
        }
        each_block(block, function)
            EACH_LLVM(LLVMValueRef, chain, LLVMGetLastInstruction(block), LLVMGetPreviousInstruction) {
                if (LLVMIsAInsertElementInst(chain) && !LLVMGetFirstUse(chain))
                    LLVMInstructionEraseFromParent(chain);
            }
    }
}
