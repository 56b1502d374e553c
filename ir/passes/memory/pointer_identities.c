// `mask != input` and `if (bias)` ask about the launch, and bindings have no addresses to answer with.
// Comparisons within one buffer, as in `p < end`, and tests of alignment need nothing.
#include "ir/passes/memory/pointer_identities.h"

#include "ir/addresses.h"
#include "ir/kernel_signature.h"
#include "ir/values.h"

// A pointer's origin is the parameter that it comes from, one of these, or NULL for variables alone.
static const char FROM_NULL, FROM_SEVERAL;
typedef const void *Origin;

typedef struct Tracer {
    Module *module;
    Map origins;
    ValueVec changed;
} Tracer;

bool is_buffer_argument(const KernelArgument *argument) {
    return argument->kind == ARGUMENT_GLOBAL || argument->kind == ARGUMENT_CONSTANT;
}

static Origin merge(Origin a, Origin b) {
    return !a ? b : !b || a == b ? a : &FROM_SEVERAL;
}

static Origin origin_of(const Tracer *tracer, LLVMValueRef pointer) {
    if (!LLVMIsConstant(pointer))
        return map_get(&tracer->origins, pointer);
    return LLVMIsAGlobalVariable(address_of(tracer->module, pointer).root) ? NULL : &FROM_NULL;
}

static void add_origin(Tracer *tracer, LLVMValueRef pointer, Origin origin) {
    Origin known = map_get(&tracer->origins, pointer);
    if (merge(known, origin) == known)
        return;
    map_put(tracer->module->arena, &tracer->origins, pointer, (void *)merge(known, origin));
    vec_push(tracer->module->arena, &tracer->changed, pointer);
}

static bool may_point_into_buffer(LLVMValueRef value) {
    if (!is_memory_pointer(LLVMTypeOf(value)))
        return false;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(value));
    return space != SPACE_PRIVATE && space != SPACE_LOCAL;
}

static void trace_origins(Tracer *tracer, const EntryPoint *kernel) {
    for (uint32_t i = 0; i < kernel->arguments.count; i++)
        if (is_buffer_argument(&kernel->arguments.items[i]))
            add_origin(tracer, LLVMGetParam(kernel->function, i), LLVMGetParam(kernel->function, i));
    each_instruction_in(pointer, kernel->function) {
        if (!may_point_into_buffer(pointer))
            continue;
        if (LLVMIsALoadInst(pointer) || LLVMIsAIntToPtrInst(pointer))
            add_origin(tracer, pointer, &FROM_SEVERAL);
        for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
            if (may_point_into_buffer(LLVMGetOperand(pointer, i)))
                add_origin(tracer, pointer, origin_of(tracer, LLVMGetOperand(pointer, i)));
    }
    while (tracer->changed.count) {
        LLVMValueRef pointer = vec_pop(&tracer->changed);
        each_use(use, pointer)
            if (may_point_into_buffer(LLVMGetUser(use)))
                add_origin(tracer, LLVMGetUser(use), origin_of(tracer, pointer));
    }
}

static bool may_differ_in_origin(const Tracer *tracer, LLVMValueRef a, LLVMValueRef b) {
    return merge(origin_of(tracer, a), origin_of(tracer, b)) == &FROM_SEVERAL;
}

// The pointer that an integer of any width was cast from, or NULL.
static LLVMValueRef pointer_behind(LLVMValueRef integer) {
    while (is_width_change(integer))
        integer = LLVMGetOperand(integer, 0);
    return LLVMIsAPtrToIntInst(integer) ? LLVMGetOperand(integer, 0) : NULL;
}

static bool keeps_only_alignment(LLVMValueRef user) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    if (opcode == LLVMTrunc)
        return component_bits(LLVMTypeOf(user)) <= (unsigned)__builtin_ctz(OBJECT_ALIGNMENT);
    if (!LLVMIsABinaryOperator(user) || !LLVMIsAConstantInt(LLVMGetOperand(user, 1)))
        return false;
    uint64_t constant = LLVMConstIntGetZExtValue(LLVMGetOperand(user, 1));
    if (opcode == LLVMURem || opcode == LLVMSRem)
        return constant && OBJECT_ALIGNMENT % constant == 0;
    return opcode == LLVMAnd && constant < OBJECT_ALIGNMENT;
}

// Whether anything looks at more of this integer than the offset that it holds.
static bool shows_buffer(const Tracer *tracer, LLVMValueRef address, unsigned depth) {
    enum { MOST_STEPS = 8 };
    each_use(use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAIntToPtrInst(user) || keeps_only_alignment(user))
            continue;
        if (!(LLVMIsABinaryOperator(user) || is_width_change(user)) || depth == MOST_STEPS)
            return true;
        bool subtracts = LLVMGetInstructionOpcode(user) == LLVMSub;
        LLVMValueRef left = subtracts ? pointer_behind(LLVMGetOperand(user, 0)) : NULL,
                     right = subtracts ? pointer_behind(LLVMGetOperand(user, 1)) : NULL;
        if (left && right ? may_differ_in_origin(tracer, left, right) : shows_buffer(tracer, user, depth + 1))
            return true;
    }
    return false;
}

static bool observes_identities(Module *module, const EntryPoint *kernel) {
    ValueVec observers = {0};
    each_instruction_in(instruction, kernel->function)
        if ((LLVMIsAICmpInst(instruction) || LLVMIsAPtrToIntInst(instruction)) &&
            LLVMGetFirstUse(instruction) && may_point_into_buffer(LLVMGetOperand(instruction, 0)))
            vec_push(module->arena, &observers, instruction);
    Tracer tracer = {module};
    if (observers.count)
        trace_origins(&tracer, kernel);
    vec_each(observer, &observers) {
        LLVMValueRef pointer = LLVMGetOperand(*observer, 0);
        if (LLVMIsAICmpInst(*observer) ? may_differ_in_origin(&tracer, pointer, LLVMGetOperand(*observer, 1))
                                       : origin_of(&tracer, pointer) && shows_buffer(&tracer, *observer, 0))
            return true;
    }
    return false;
}

void add_identity_arguments(Module *module, EntryPoint *kernel) {
    if (!observes_identities(module, kernel))
        return;
    StringVec names = {0};
    vec_each(argument, &kernel->arguments)
        if (is_buffer_argument(argument))
            vec_push(module->arena, &names, arena_printf(module->arena, "%s_identity", argument->name));
    add_launch_words(module, kernel, names, LAUNCH_IDENTITY);
}

const KernelArgument *identity_argument(const EntryPoint *kernel, const KernelArgument *pointer) {
    uint32_t rank = 0;
    for (const KernelArgument *earlier = kernel->arguments.items; earlier < pointer; earlier++)
        rank += is_buffer_argument(earlier);
    return is_buffer_argument(pointer) ? find_launch_word(kernel, LAUNCH_IDENTITY, rank) : NULL;
}
