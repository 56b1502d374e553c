// Keeps a kernel's mistakes from harming the process that runs it.
//
// disarm_division
//     before:  %q = udiv %a, %b
//     after:   %q = udiv %a, (%b == 0 ? 1 : %b)
//
// check_bounds
//     before:  define @scale(%data) { store %x, %data[%i] }
//     after:   define @scale(%data, %size) { if (%i * 4 + 4 > %size) abandon(); store %x, %data[%i] }
#include "targets/cpu/group_function.h"

#include "ir/guard.h"
#include "ir/llvm_shim.h"
#include "ir/values.h"
#include "targets/cpu/passes.h"

#include <llvm-c/Target.h>
#include <string.h>

static void disarm_divisor(Module *module, LLVMValueRef division, bool is_signed) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (LLVMIsAConstantInt(divisor) && LLVMConstIntGetSExtValue(divisor) > 0)
        return;
    position_before(module, division);
    LLVMValueRef traps = LLVMBuildIsNull(builder, divisor, "");
    if (is_signed) {
        LLVMValueRef least = const_int(type, (uint64_t)1 << (component_bits(type) - 1));
        LLVMValueRef overflows =
            LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetOperand(division, 0), least, ""),
                         LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMConstAllOnes(type), ""), "");
        traps = LLVMBuildOr(builder, traps, overflows, "");
    }
    LLVMSetOperand(division, 1, LLVMBuildSelect(builder, traps, const_int(type, 1), divisor, ""));
}

// Makes integer division give some value where the processor would trap.
static void disarm_division(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (opcode == LLVMUDiv || opcode == LLVMURem || opcode == LLVMSDiv || opcode == LLVMSRem)
                disarm_divisor(module, instruction, opcode == LLVMSDiv || opcode == LLVMSRem);
        }
}

// Where a pointer stands in the object that it was derived from. The first two are i64.
enum { BOUND_OFFSET, BOUND_SIZE, BOUND_NAME, BOUND_COUNT };

typedef struct Bounds {
    LLVMValueRef parts[BOUND_COUNT];
} Bounds;

typedef struct Checker {
    Module *module;
    bool reports;
    Map bounds;       // by pointer
    ValueVec objects; // arguments and variables
} Checker;

static Bounds *remember(Checker *checker, LLVMValueRef pointer, Bounds bounds) {
    Bounds *kept = arena_copy(checker->module->arena, &bounds, sizeof bounds);
    map_put(checker->module->arena, &checker->bounds, pointer, kept);
    return kept;
}

static LLVMValueRef object_name(Checker *checker, const char *name) {
    return checker->reports ? add_constant_string(checker->module, name, SPACE_CONSTANT)
                            : const_i32(checker->module, 0);
}

static void add_object(Checker *checker, LLVMValueRef object, LLVMValueRef size, const char *name) {
    remember(checker, object,
             (Bounds){{const_int(checker->module->i64, 0), size, object_name(checker, name)}});
    vec_push(checker->module->arena, &checker->objects, object);
}

// Clang calls a kernel's local variable KERNEL.NAME, and inlining turns NAME into NAME.i.
static void add_variable(Checker *checker, LLVMValueRef variable, LLVMTypeRef type) {
    Module *module = checker->module;
    const char *name = name_of(variable);
    if (LLVMIsAGlobalVariable(variable) && strchr(name, '.'))
        name = strchr(name, '.') + 1;
    add_object(checker, variable, const_int(module->i64, type_size(module, type)),
               arena_strndup(module->arena, name, strcspn(name, ".")));
}

static LLVMValueRef offset_of_gep(Module *module, LLVMValueRef gep) {
    LLVMValueRef offset = const_int(module->i64, 0);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, (unsigned)i), step = NULL;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
            step = const_int(module->i64,
                             LLVMOffsetOfElement(LLVMGetModuleDataLayout(module->llvm), type, member));
            type = LLVMStructGetTypeAtIndex(type, member);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            step = build_binary(module, LLVMMul,
                                LLVMBuildIntCast2(module->builder, index, module->i64, true, ""),
                                const_int(module->i64, type_size(module, type)));
        }
        offset = build_binary(module, LLVMAdd, offset, step);
    }
    return offset;
}

static Bounds select_bounds(Module *module, LLVMValueRef condition, const Bounds *if_true,
                            const Bounds *if_false) {
    Bounds chosen;
    for (unsigned i = 0; i < BOUND_COUNT; i++)
        chosen.parts[i] =
            LLVMBuildSelect(module->builder, condition, if_true->parts[i], if_false->parts[i], "");
    return chosen;
}

// For a pointer that came out of memory or an integer, its address says which object it is in.
static Bounds search_objects(Checker *checker, LLVMValueRef pointer) {
    Module *module = checker->module;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef zero = const_int(module->i64, 0);
    Bounds found = {{zero, zero, object_name(checker, "")}};
    if (!LLVMIsAInstruction(pointer))
        return found;
    position_before(module, LLVMGetNextInstruction(pointer));
    vec_each(object, &checker->objects) {
        Bounds candidate = *(Bounds *)map_get(&checker->bounds, *object);
        candidate.parts[BOUND_OFFSET] =
            LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, pointer, module->i64, ""),
                         LLVMBuildPtrToInt(builder, *object, module->i64, ""), "");
        found = select_bounds(module,
                              LLVMBuildICmp(builder, LLVMIntULT, candidate.parts[BOUND_OFFSET],
                                            candidate.parts[BOUND_SIZE], ""),
                              &candidate, &found);
    }
    return found;
}

static const Bounds *bounds_of(Checker *checker, LLVMValueRef pointer);

static const Bounds *bounds_of_phi(Checker *checker, LLVMValueRef phi) {
    Module *module = checker->module;
    LLVMTypeRef types[BOUND_COUNT] = {module->i64, module->i64, LLVMTypeOf(object_name(checker, ""))};
    Bounds *bounds = remember(checker, phi, (Bounds){0});
    position_before(module, phi);
    for (unsigned part = 0; part < BOUND_COUNT; part++)
        bounds->parts[part] = LLVMBuildPhi(module->builder, types[part], "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Bounds incoming = *bounds_of(checker, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        for (unsigned part = 0; part < BOUND_COUNT; part++)
            LLVMAddIncoming(bounds->parts[part], &incoming.parts[part], &from, 1);
    }
    return bounds;
}

static const Bounds *bounds_of(Checker *checker, LLVMValueRef pointer) {
    Module *module = checker->module;
    const Bounds *known = map_get(&checker->bounds, pointer);
    if (known)
        return known;
    switch (opcode_of(pointer)) {
    case LLVMPHI: return bounds_of_phi(checker, pointer);
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return bounds_of(checker, LLVMGetOperand(pointer, 0));
    case LLVMSelect: {
        const Bounds *if_true = bounds_of(checker, LLVMGetOperand(pointer, 1)),
                     *if_false = bounds_of(checker, LLVMGetOperand(pointer, 2));
        position_before(module, pointer);
        return remember(checker, pointer,
                        select_bounds(module, LLVMGetOperand(pointer, 0), if_true, if_false));
    }
    case LLVMGetElementPtr: {
        Bounds bounds = *bounds_of(checker, LLVMGetOperand(pointer, 0));
        if (LLVMIsAInstruction(pointer))
            position_before(module, pointer);
        bounds.parts[BOUND_OFFSET] =
            build_binary(module, LLVMAdd, bounds.parts[BOUND_OFFSET], offset_of_gep(module, pointer));
        return remember(checker, pointer, bounds);
    }
    default: return remember(checker, pointer, search_objects(checker, pointer));
    }
}

static void build_fault(Checker *checker, const Bounds *bounds, LLVMValueRef access_size) {
    Module *module = checker->module;
    LLVMValueRef record = LLVMGetNamedGlobal(module->llvm, FAULT_RECORD),
                 abandon = LLVMGetNamedFunction(module->llvm, ABANDON_FUNCTION);
    if (!record) {
        record = LLVMAddGlobalInAddressSpace(module->llvm, LLVMArrayType2(module->i8, sizeof(KilnCpuFault)),
                                             FAULT_RECORD, SPACE_GLOBAL);
        abandon = LLVMAddFunction(module->llvm, ABANDON_FUNCTION,
                                  LLVMFunctionType(module->void_type, NULL, 0, false));
        add_function_attribute(module, abandon, "noreturn");
        add_function_attribute(module, abandon, "cold");
    }
    LLVMValueRef item = build_nullary_op(module, OP_GLOBAL_ID, vector_of(module->i32, 3));
    const struct {
        size_t offset;
        LLVMValueRef value;
    } fields[] = {
        {offsetof(KilnCpuFault, status), const_i32(module, KILN_CPU_OUT_OF_BOUNDS)},
        {offsetof(KilnCpuFault, work_item[0]), build_component(module, item, 0)},
        {offsetof(KilnCpuFault, work_item[1]), build_component(module, item, 1)},
        {offsetof(KilnCpuFault, work_item[2]), build_component(module, item, 2)},
        {offsetof(KilnCpuFault, object), bounds->parts[BOUND_NAME]},
        {offsetof(KilnCpuFault, offset), bounds->parts[BOUND_OFFSET]},
        {offsetof(KilnCpuFault, object_size), bounds->parts[BOUND_SIZE]},
        {offsetof(KilnCpuFault, access_size), access_size},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        LLVMBuildStore(module->builder, fields[i].value,
                       build_byte_offset(module, record, const_int(module->i64, fields[i].offset)));
    LLVMBuildCall2(module->builder, LLVMGlobalGetValueType(abandon), abandon, NULL, 0, "");
}

static void check_access(Checker *checker, LLVMValueRef access, unsigned operand, LLVMValueRef size) {
    Module *module = checker->module;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef pointer = LLVMGetOperand(access, operand);
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    bool is_variable = space == SPACE_PRIVATE || space == SPACE_LOCAL ||
                       LLVMIsAGlobalVariable(llvm_underlying_object(pointer));
    if (!checker->reports && !is_variable)
        return;
    const Bounds *bounds = bounds_of(checker, pointer);
    position_before(module, access);
    // The offsets that fit are those below size - access + 1, or none if the object is too small.
    LLVMValueRef spare = LLVMBuildSub(builder, size, const_int(module->i64, 1), "");
    LLVMValueRef limit = LLVMBuildSelect(
        builder, LLVMBuildICmp(builder, LLVMIntUGT, bounds->parts[BOUND_SIZE], spare, ""),
        LLVMBuildSub(builder, bounds->parts[BOUND_SIZE], spare, ""), const_int(module->i64, 0), "");
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULT, bounds->parts[BOUND_OFFSET], limit, "");
    if (fits == const_int(module->i1, 1))
        return;
    if (checker->reports) {
        Guard guard = begin_guard(module, access, LLVMBuildNot(builder, fits, ""));
        build_fault(checker, bounds, size);
        end_guard(module, &guard, NULL, NULL);
        return;
    }
    Guard guard = begin_guard(module, access, fits);
    LLVMValueRef guarded = LLVMInstructionClone(access);
    LLVMInsertIntoBuilder(builder, guarded);
    replace_instruction(
        access, end_guard(module, &guard, LLVMTypeOf(access) == module->void_type ? NULL : guarded, NULL));
}

static LLVMValueRef stored_size(Module *module, LLVMValueRef value) {
    return const_int(module->i64,
                     LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module->llvm), LLVMTypeOf(value)));
}

static void check_instruction(Checker *checker, LLVMValueRef instruction) {
    Module *module = checker->module;
    if (LLVMIsALoadInst(instruction)) {
        check_access(checker, instruction, 0, stored_size(module, instruction));
    } else if (LLVMIsAStoreInst(instruction)) {
        check_access(checker, instruction, 1, stored_size(module, LLVMGetOperand(instruction, 0)));
    } else if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) {
        check_access(checker, instruction, 0, stored_size(module, LLVMGetOperand(instruction, 1)));
    } else if (LLVMIsAMemIntrinsic(instruction) && checker->reports) {
        position_before(module, instruction);
        LLVMValueRef length =
            LLVMBuildZExtOrBitCast(module->builder, LLVMGetOperand(instruction, 2), module->i64, "");
        for (unsigned operand = 0; operand < (LLVMIsAMemSetInst(instruction) ? 1 : 2); operand++)
            check_access(checker, instruction, operand, length);
    }
}

static bool is_pointer_argument(const KernelArgument *argument) {
    return argument->kind == ARGUMENT_GLOBAL || argument->kind == ARGUMENT_CONSTANT ||
           argument->kind == ARGUMENT_LOCAL;
}

static void add_argument_objects(Checker *checker, EntryPoint *kernel) {
    Module *module = checker->module;
    uint32_t count = kernel->arguments.count;
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(LLVMGetParam(kernel->function, i));
        if (!is_pointer_argument(&kernel->arguments.items[i]))
            continue;
        types[kernel->arguments.count] = module->i64;
        KernelArgument *size = interface_add_argument(
            module->arena, kernel, arena_printf(module->arena, "%s_size", kernel->arguments.items[i].name),
            ARGUMENT_VALUE);
        size->type = data_vector(module->arena, SCALAR_U64, 1);
        size->launch_value = LAUNCH_BYTE_SIZE;
    }
    LLVMDeleteFunction(change_kernel_parameters(module, kernel, types));
    for (uint32_t i = 0, next_size = count; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel->function, i);
        if (is_pointer_argument(&kernel->arguments.items[i]))
            add_object(checker, parameter, LLVMGetParam(kernel->function, next_size++),
                       kernel->arguments.items[i].name);
        else if (byval_type(kernel->function, i))
            add_variable(checker, parameter, byval_type(kernel->function, i));
    }
}

// Guards accesses to variables. With `reports`, guards those through arguments too, for which the
// kernel gains a size argument each, and a failed check ends the work-item with a fault record.
static void check_kernel(Module *module, EntryPoint *kernel, bool reports) {
    Checker checker = {module, reports};
    if (reports)
        add_argument_objects(&checker, kernel);
    ValueVec variables = {0}, instructions = {0};
    each_global(global, module->llvm)
        if (!LLVMIsDeclaration(global) &&
            strncmp(name_of(global), CONSTANT_STRING_NAME, strlen(CONSTANT_STRING_NAME)) != 0)
            vec_push(module->arena, &variables, global);
    vec_each(global, &variables)
        add_variable(&checker, *global, LLVMGlobalGetValueType(*global));
    each_instruction_in(instruction, kernel->function) {
        if (LLVMIsAAllocaInst(instruction))
            add_variable(&checker, instruction, LLVMGetAllocatedType(instruction));
        vec_push(module->arena, &instructions, instruction);
    }
    vec_each(instruction, &instructions)
        check_instruction(&checker, *instruction);
}

// Under Direct3D's rule a stray index is harmless and silent. In OpenCL C it is a mistake to report.
static void check_bounds(Module *module) {
    vec_each(entry, &module->interface.entries)
        check_kernel(module, entry, !began_as_shaders(module));
}

const Pass disarm_division_pass = {"disarm_division", disarm_division};
const Pass check_bounds_pass = {"check_bounds", check_bounds, FORM_KERNELS};
