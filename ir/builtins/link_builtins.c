// Gives OpenCL C's built-in functions a meaning in the shared IR.
//
// link_builtins
//     before:  %i = call @_Z13get_global_idj(0)
//     after:   %i = kiln.global_id().x + kiln.global_offset().x
//
// mistranslated_builtins
//     before:  %found = call @_Z3anyDv2_i(%v)
//     after:   %found = (%v.x | %v.y) < 0
#include "ir/builtins/builtins.h"

#include "ir/builtins/lowering.h"
#include "ir/passes/memory/program_variables.h"
#include "ir/passes/passes.h"

#include <string.h>

// The first four are also for the target that has the built-ins: its back end mistakes the scopes and
// orders of atomics and fences, and few of its drivers have integer dot products.
enum { MISTRANSLATED_FAMILIES = 4 };
static const Builtin *const FAMILIES[] = {
    MISTRANSLATED_BUILTINS, FENCE_BUILTINS,  ATOMIC_BUILTINS, INTEGER_DOT_BUILTINS, WORK_ITEM_BUILTINS,
    SUB_GROUP_BUILTINS,     MEMORY_BUILTINS, MATH_BUILTINS,   IMAGE_BUILTINS,       PRINTF_BUILTINS};

// libclc uses newer intrinsics than the dialect does, for what older ones mean too.
static const struct {
    const char *name, *replacement;
} INTRINSIC_SYNONYMS[] = {
    {"minimumnum", "llvm.minnum"},
    {"maximumnum", "llvm.maxnum"},
    {"rint", "llvm.roundeven"},
};

// What the graphics APIs lack, or need not round correctly.
static const struct {
    const char *intrinsic;
    unsigned bits;
    const char *function;
    bool is_rounding;
} EXACT_MATH[] = {
    {"fma", 32, "kiln_fma_f32", false},    {"sqrt", 64, "kiln_sqrt_f64", false},
    {"floor", 64, "kiln_floor_f64", true}, {"ceil", 64, "kiln_ceil_f64", true},
    {"trunc", 64, "kiln_trunc_f64", true}, {"roundeven", 64, "kiln_rint_f64", true},
};

LLVMValueRef refuse_builtin(BuiltinCall *call, const char *reason) {
    report_error_at(call->module, call->instruction, "'%s' %s", call->name.base, reason);
    return call->type == call->module->void_type ? call->instruction : LLVMGetPoison(call->type);
}

static bool row_matches(const Builtin *row, BuiltinCall *call) {
    size_t length = strcspn(row->name, "*");
    if (strncmp(row->name, call->name.base, length) != 0 || call->arguments.count < row->argument_count)
        return false;
    call->suffix = call->name.base + length;
    return row->name[length] == '*' || !*call->suffix;
}

static LLVMValueRef lower_by_table(BuiltinCall *call, const Builtin *table) {
    for (call->row = table; call->row->name; call->row++)
        if (row_matches(call->row, call))
            return call->row->lower(call);
    return NULL;
}

static ValueVec arguments_of(Module *module, LLVMValueRef call) {
    ValueVec arguments = {0};
    unsigned count = LLVMIsACallInst(call) ? LLVMGetNumArgOperands(call) : (unsigned)LLVMGetNumOperands(call);
    for (unsigned i = 0; i < count; i++)
        vec_push(module->arena, &arguments, LLVMGetOperand(call, i));
    return arguments;
}

// Puts the builder before the call.
static BuiltinCall describe_call(BuiltinLinker *linker, LLVMValueRef instruction) {
    Module *module = linker->module;
    position_before(module, instruction);
    return (BuiltinCall){linker,
                         module,
                         instruction,
                         demangle_builtin(module->arena, name_of(called_function(instruction))),
                         .type = LLVMTypeOf(instruction),
                         .arguments = arguments_of(module, instruction)};
}

static void lower_call(BuiltinLinker *linker, LLVMValueRef instruction, const char *symbol) {
    Module *module = linker->module;
    BuiltinCall call = describe_call(linker, instruction);
    // A user's own declaration may share a built-in's name, but only built-ins are mangled.
    bool is_mangled = call.name.base != symbol;
    bool is_builtin = is_mangled || strncmp(symbol, "__", 2) == 0 || strcmp(symbol, "printf") == 0;
    LLVMValueRef result = NULL;
    for (size_t family = 0; is_builtin && !result && family < COUNT_OF(FAMILIES); family++)
        result = lower_by_table(&call, FAMILIES[family]);
    if (!result && is_mangled)
        result = call_libclc(&call);
    if (!result)
        result = refuse_builtin(&call, "is not defined, and is no built-in function that Kiln supports");
    replace_instruction(instruction, call.type == module->void_type ? NULL : result);
}

static bool is_unresolved(Module *module, LLVMValueRef callee) {
    return callee && LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee) &&
           op_of_function(module, callee) == OP_NONE;
}

static void add_unresolved_calls(Module *module, LLVMValueRef function, ValueVec *calls) {
    each_instruction_in(instruction, function)
        if (is_unresolved(module, called_function(instruction)))
            vec_push(module->arena, calls, instruction);
}

// `settled` holds the functions whose calls are already in the form that libclc has.
static void lower_calls(BuiltinLinker *linker, Map *settled) {
    Module *module = linker->module;
    ValueVec calls = {0};
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function) || map_get(settled, function))
            continue;
        map_put(module->arena, settled, function, function);
        add_unresolved_calls(module, function, &calls);
    }
    vec_each(call, &calls)
        lower_call(linker, *call, name_of(called_function(*call)));
}

LLVMValueRef call_for_each_component(Module *module, Library *library, const char *symbol,
                                     LLVMValueRef call) {
    unsigned width = component_count(LLVMTypeOf(call));
    LLVMValueRef *results = arena_array(module->arena, LLVMValueRef, width);
    for (unsigned i = 0; i < width; i++) {
        ValueVec operands = arguments_of(module, call);
        vec_each(operand, &operands)
            *operand = build_component(module, *operand, i);
        results[i] = library_call_array(module, library, symbol, operands.items, operands.count);
    }
    return build_vector(module, results, width);
}

static void replace_synonym(Module *module, LLVMValueRef call, const char *name) {
    for (size_t i = 0; i < COUNT_OF(INTRINSIC_SYNONYMS); i++)
        if (strcmp(name, INTRINSIC_SYNONYMS[i].name) == 0) {
            ValueVec operands = arguments_of(module, call);
            position_before(module, call);
            replace_instruction(call,
                                build_intrinsic_array(module, INTRINSIC_SYNONYMS[i].replacement,
                                                      LLVMTypeOf(call), operands.items, operands.count));
            return;
        }
}

static void replace_inexact(Module *module, Library *library, LLVMValueRef call, const char *name) {
    for (size_t i = 0; i < COUNT_OF(EXACT_MATH); i++)
        if (strcmp(name, EXACT_MATH[i].intrinsic) == 0 &&
            component_bits(LLVMTypeOf(call)) == EXACT_MATH[i].bits &&
            !(EXACT_MATH[i].is_rounding && module->target->rounds_doubles)) {
            position_before(module, call);
            replace_instruction(call, call_for_each_component(module, library, EXACT_MATH[i].function, call));
            return;
        }
}

static void settle_intrinsics(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if (intrinsic_name(instruction))
                replace_synonym(module, instruction, intrinsic_name(instruction));
    if (!module->target->lacks_exact_fma)
        return;
    Library exact_math = {LIBRARY_EXACT_MATH};
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if (intrinsic_name(instruction))
                replace_inexact(module, &exact_math, instruction, intrinsic_name(instruction));
    library_link(module, &exact_math);
}

void replace_intrinsics_with_libclc(Module *module, const char *const *names, size_t count) {
    BuiltinLinker linker = {module, .libclc = {LIBRARY_LIBCLC}};
    each_function(function, module->llvm)
        each_instruction_in(instruction, function) {
            const char *name = intrinsic_name(instruction);
            size_t i = 0;
            while (name && i < count && strcmp(name, names[i]) != 0)
                i++;
            if (!name || i == count)
                continue;
            LLVMTypeRef type = LLVMTypeOf(instruction);
            BuiltinCall call = {&linker, module,       instruction,
                                {name},  .type = type, .arguments = arguments_of(module, instruction)};
            while (call.name.parameter_count < call.arguments.count)
                call.name.parameters[call.name.parameter_count++] =
                    (MangledType){component_bits(type) == 64 ? "d" : "f", component_count(type)};
            position_before(module, instruction);
            replace_instruction(instruction, call_libclc(&call));
        }
    library_link(module, &linker.libclc);
}

static void lower_mistranslated_builtins(Module *module) {
    BuiltinLinker linker = {module, {LIBRARY_SUPPLEMENT}};
    ValueVec calls = {0};
    round_division_correctly(module); // a driver would need to be given the option again
    each_function(function, module->llvm)
        add_unresolved_calls(module, function, &calls);
    vec_each(instruction, &calls) {
        BuiltinCall call = describe_call(&linker, *instruction);
        LLVMValueRef result = NULL;
        for (size_t family = 0; call.name.parameter_count && !result && family < MISTRANSLATED_FAMILIES;
             family++)
            result = lower_by_table(&call, FAMILIES[family]);
        if (!result && call.name.parameter_count)
            result = lower_by_table(&call, UNTRANSLATED_BUILTINS);
        if (result)
            replace_instruction(*instruction, call.type == module->void_type ? NULL : result);
    }
    library_link(module, &linker.supplement);
}

const Pass mistranslated_builtins_pass = {"mistranslated_builtins", lower_mistranslated_builtins};

// Events, queues and the like. No built-in that Kiln has looks at one.
static bool is_inert(LLVMTypeRef type) {
    static const char *const NAMES[] = {"spirv.Event", "spirv.DeviceEvent", "spirv.Queue", "spirv.ReserveId"};
    for (size_t i = 0; LLVMGetTypeKind(type) == LLVMTargetExtTypeKind && i < COUNT_OF(NAMES); i++)
        if (strcmp(LLVMGetTargetExtTypeName(type), NAMES[i]) == 0)
            return true;
    return false;
}

// No code generator has values of these types, and only the optimizer would take them away.
static void drop_inert_values(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function) {
            if (LLVMIsAStoreInst(instruction) && is_inert(LLVMTypeOf(LLVMGetOperand(instruction, 0))))
                replace_instruction(instruction, NULL);
            else if (is_inert(LLVMTypeOf(instruction)))
                replace_instruction(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
        }
}

static void link_builtins(Module *module) {
    bool has_kernels = false;
    vec_each(entry, &module->interface.entries)
        has_kernels |= entry->is_kernel;
    if (!has_kernels)
        return;
    ProgramVariables variables =
        module->target->has_pointers ? (ProgramVariables){0} : lay_out_program_variables(module);
    // Inlining first shows each call its actual images, samplers, strings and address spaces.
    if (!run_inner_pass(module, &inline_all_pass))
        return;
    pass_program_variables(module, &variables);
    BuiltinLinker linker = {module, {LIBRARY_SUPPLEMENT}, {LIBRARY_LIBCLC}};
    if (!module->target->has_pointers)
        round_division_correctly(module);
    vec_each(entry, &module->interface.entries)
        prepare_image_arguments(module, entry);
    Map settled = {0};
    bool has_supplement = false;
    for (lower_calls(&linker, &settled); library_link(module, &linker.supplement); has_supplement = true)
        lower_calls(&linker, &settled);
    // The supplement has barriers and ids, which targets lower only in a kernel's own body.
    if (has_supplement && !run_inner_pass(module, &inline_all_pass))
        return;
    drop_inert_values(module);
    library_link(module, &linker.libclc);
    settle_intrinsics(module);
    each_function(function, module->llvm)
        if (is_unresolved(module, function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
}

const Pass link_builtins_pass = {"link_builtins", link_builtins, .gives = FORM_LINKED_IMAGES};
