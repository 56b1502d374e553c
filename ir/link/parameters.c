// Turns the blocks that linked functions pass into variables of the caller. A variable holds scalars in the
// order in which DXIL passes them, so the two sides need not agree on how they are grouped.
//
//     before:  kiln.buffer_store(%block, 1)     kiln.call_import(0)     %n = kiln.buffer_load(%block)
//     after:   store 1, %variable     call @bump(%variable)     %n = load %variable
#include "ir/link/bodies_shim.h"
#include "ir/link/linker.h"

// Minimum precision keeps only 16 bits of an integer, since DXIL may not say which sign it has.
static LLVMTypeRef kept_scalar(Module *module, Scalar scalar) {
    return scalar_is_minimal(scalar) && !scalar_is_float(scalar) ? module->i16
                                                                 : scalar_llvm_type(module, scalar);
}

static LLVMTypeRef variable_type(Module *module, const DataType *type) {
    if (type->kind == DATA_ARRAY)
        return LLVMArrayType2(variable_type(module, type->element), type->length);
    if (type->kind != DATA_STRUCT) {
        LLVMTypeRef scalar = kept_scalar(module, type->scalar);
        return type->rows * type->columns == 1 ? scalar
                                               : LLVMArrayType2(scalar, (uint64_t)type->rows * type->columns);
    }
    LLVMTypeRef *members = arena_array(module->arena, LLVMTypeRef, type->members.count);
    for (uint32_t i = 0; i < type->members.count; i++)
        members[i] = variable_type(module, type->members.items[i].type);
    return LLVMStructTypeInContext(module->context, members, type->members.count, false);
}

// DXIL does not tell a result by address from a first parameter, so a void result is left out.
static const KernelArgument *first_passed(const EntryPoint *record) {
    const KernelArgument *result = record->arguments.items;
    return result + (result->resource == UNSET && result->type->scalar == SCALAR_VOID);
}

#define each_passed(argument, record) \
    for (const KernelArgument *argument = first_passed(record); \
         argument < (record)->arguments.items + (record)->arguments.count; argument++)

bool can_call_directly(Module *module, const EntryPoint *import, const EntryPoint *definition) {
    const KernelArgument *taken = first_passed(definition),
                         *end = definition->arguments.items + definition->arguments.count;
    each_passed(given, import) {
        if (taken == end || (given->resource == UNSET) != (taken->resource == UNSET) ||
            variable_type(module, given->type) != variable_type(module, taken->type))
            return false;
        if (given->resource == UNSET &&
            ((given == import->arguments.items) != (taken == definition->arguments.items) ||
             (given->type->scalar == SCALAR_BOOL) != (taken->type->scalar == SCALAR_BOOL)))
            return false;
        taken++;
    }
    return taken == end;
}

static LLVMValueRef cast_integer(Module *module, LLVMValueRef value, LLVMTypeRef type, Scalar scalar) {
    return type == LLVMTypeOf(value)
               ? value
               : LLVMBuildIntCast2(module->builder, value, type, scalar_is_signed(scalar), "");
}

// Where a path leads: a number, and the row and column in it if the path goes on.
typedef struct Reached {
    const DataType *type;
    LLVMValueRef address, row, column;
} Reached;

static Reached follow_path(Module *module, LLVMValueRef access, const DataType *type, LLVMValueRef address) {
    unsigned step = buffer_path_start(op_of(module, access)), end = op_operand_count(access);
    for (; type->kind == DATA_STRUCT || type->kind == DATA_ARRAY; step++) {
        address = LLVMBuildGEP2(module->builder, variable_type(module, type), address,
                                VALUE_LIST(const_i32(module, 0), op_operand(access, step)), "");
        type = data_step(module->arena, type, type->kind == DATA_STRUCT ? op_constant(access, step) : 0);
    }
    LLVMValueRef row = type->kind == DATA_MATRIX && step < end ? op_operand(access, step++) : NULL;
    return (Reached){type, address, row, step < end ? op_operand(access, step) : NULL};
}

static LLVMValueRef scalar_address(Module *module, const Reached *reached, uint32_t row, uint32_t column) {
    const DataType *type = reached->type;
    if (type->rows * type->columns == 1)
        return reached->address;
    LLVMValueRef across = reached->column ? reached->column : const_i32(module, column),
                 down = reached->row ? reached->row : const_i32(module, row);
    bool by_column = type->kind == DATA_MATRIX && !type->row_major;
    LLVMValueRef start = LLVMBuildMul(module->builder, by_column ? across : down,
                                      const_i32(module, by_column ? type->rows : type->columns), "");
    LLVMValueRef index = LLVMBuildAdd(module->builder, start, by_column ? down : across, "");
    return LLVMBuildGEP2(module->builder, variable_type(module, type), reached->address,
                         VALUE_LIST(const_i32(module, 0), index), "");
}

// `stored` is NULL for a load, whose value it gives.
static LLVMValueRef move_row(Module *module, const Reached *reached, uint32_t row, LLVMTypeRef type,
                             LLVMValueRef stored) {
    Scalar scalar = reached->type->scalar;
    LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, component_count(type));
    for (uint32_t i = 0; i < component_count(type); i++) {
        LLVMValueRef address = scalar_address(module, reached, row, i);
        if (stored)
            LLVMBuildStore(
                module->builder,
                cast_integer(module, build_component(module, stored, i), kept_scalar(module, scalar), scalar),
                address);
        else
            components[i] = cast_integer(
                module, LLVMBuildLoad2(module->builder, kept_scalar(module, scalar), address, ""),
                component_type(type), scalar);
    }
    return stored ? NULL : build_vector(module, components, component_count(type));
}

static void access_variable(Module *module, LLVMValueRef access, const DataType *content,
                            LLVMValueRef variable) {
    position_before(module, access);
    Reached reached = follow_path(module, access, content, variable);
    LLVMValueRef stored = op_of(module, access) == OP_BUFFER_STORE ? op_operand(access, STORE_VALUE) : NULL;
    LLVMTypeRef type = LLVMTypeOf(stored ? stored : access);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind) {
        replace_instruction(access, move_row(module, &reached, 0, type, stored));
        return;
    }
    LLVMValueRef matrix = stored ? NULL : LLVMGetPoison(type);
    for (uint32_t row = 0; row < reached.type->rows; row++) {
        LLVMValueRef line = move_row(module, &reached, row, LLVMGetElementType(type),
                                     stored ? LLVMBuildExtractValue(module->builder, stored, row, "") : NULL);
        matrix = stored ? NULL : LLVMBuildInsertValue(module->builder, matrix, line, row, "");
    }
    replace_instruction(access, matrix);
}

static void replace_block(Module *module, LLVMValueRef function, uint32_t block, LLVMValueRef variable) {
    ValueVec handles = {0};
    each_instruction_in(instruction, function)
        if (op_of(module, instruction) == OP_HANDLE && op_constant(instruction, HANDLE_RESOURCE) == block)
            vec_push(module->arena, &handles, instruction);
    vec_each(handle, &handles) {
        for (LLVMUseRef use; (use = LLVMGetFirstUse(*handle));) {
            LLVMValueRef user = LLVMGetUser(use);
            Op op = op_of(module, user);
            if ((op != OP_BUFFER_LOAD && op != OP_BUFFER_STORE) ||
                op_operand(user, ACCESSED_HANDLE) != *handle) {
                report_error_at(module, user, "a linked function's parameter can only be read and written");
                return;
            }
            access_variable(module, user, module->interface.resources.items[block].type, variable);
        }
        LLVMInstructionEraseFromParent(*handle);
    }
}

// It takes the values first, and then the addresses.
LLVMValueRef make_callable(Module *module, const EntryPoint *definition) {
    LLVMValueRef copy = llvm_clone_function(definition->function);
    unsigned values = LLVMCountParams(copy), count = values;
    LLVMTypeRef *types = arena_array(module->arena, LLVMTypeRef, definition->arguments.count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(copy), types);
    each_passed(argument, definition) if (argument->resource != UNSET) types[count++] =
        LLVMPointerTypeInContext(module->context, SPACE_PRIVATE);
    LLVMValueRef callable = LLVMAddFunction(
        module->llvm, arena_printf(module->arena, "%s.linked", definition->name),
        LLVMFunctionType(LLVMGetReturnType(LLVMGlobalGetValueType(copy)), types, count, false));
    llvm_move_body(copy, callable);
    LLVMSetLinkage(callable, LLVMInternalLinkage);
    for (unsigned i = 0; i < values; i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(copy, i), LLVMGetParam(callable, i));
    LLVMDeleteFunction(copy);
    each_passed(argument, definition) if (argument->resource != UNSET)
        replace_block(module, callable, argument->resource, LLVMGetParam(callable, values++));
    return callable;
}

static LLVMValueRef with_sign_of(Module *module, LLVMValueRef value, Scalar from, Scalar to) {
    if (from == to || kept_scalar(module, to) == scalar_llvm_type(module, to))
        return value;
    LLVMTypeRef type = LLVMTypeOf(value);
    return cast_integer(module, cast_integer(module, value, same_shape(type, module->i16), from), type, to);
}

// A long vector is an array in HLSL's code, and a vector in DXIL's.
static LLVMValueRef regrouped(Module *module, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type)
        return value;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef whole = LLVMGetPoison(type);
    for (uint32_t i = 0; i < (is_vector_type(type) ? component_count(type) : LLVMGetArrayLength2(type)); i++)
        whole = is_vector_type(type)
                    ? LLVMBuildInsertElement(builder, whole, LLVMBuildExtractValue(builder, value, i, ""),
                                             const_i32(module, i), "")
                    : LLVMBuildInsertValue(builder, whole, build_component(module, value, i), i, "");
    return whole;
}

static LLVMValueRef converted(Module *module, LLVMValueRef value, Scalar from, Scalar to, LLVMTypeRef type) {
    if (is_vector_type(type))
        value = regrouped(module, value, type);
    bool is_array = LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMArrayTypeKind;
    return regrouped(module, is_array ? value : with_sign_of(module, value, from, to), type);
}

static void replace_call(Module *module, LLVMValueRef call, const EntryPoint *import,
                         const EntryPoint *definition, LLVMValueRef callable, ValueVec variables) {
    const KernelArgument *taken = first_passed(definition);
    ValueVec operands = {0};
    position_before(module, call);
    each_passed(given, import) {
        if (given->resource == UNSET && given != import->arguments.items)
            vec_push(module->arena, &operands,
                     converted(module, op_operand(call, CALL_IMPORT_VALUES + operands.count),
                               given->type->scalar, taken->type->scalar,
                               LLVMTypeOf(LLVMGetParam(callable, operands.count))));
        taken++;
    }
    vec_each(variable, &variables)
        vec_push(module->arena, &operands, *variable);
    LLVMValueRef result = LLVMBuildCall2(module->builder, LLVMGlobalGetValueType(callable), callable,
                                         operands.items, operands.count, "");
    replace_instruction(call, LLVMTypeOf(call) == module->void_type
                                  ? NULL
                                  : converted(module, result, definition->arguments.items->type->scalar,
                                              import->arguments.items->type->scalar, LLVMTypeOf(call)));
}

void call_directly(Module *module, LLVMValueRef caller, uint32_t import, const EntryPoint *definition,
                   LLVMValueRef callable) {
    const EntryPoint *record = &module->interface.imports.items[import];
    ValueVec variables = {0};
    each_passed(argument, record) {
        if (argument->resource == UNSET)
            continue;
        vec_push(module->arena, &variables,
                 llvm_entry_alloca(caller, variable_type(module, argument->type), ""));
        replace_block(module, caller, argument->resource, vec_last(&variables));
    }
    each_instruction_in(call, caller)
        if (op_of(module, call) == OP_CALL_IMPORT && op_constant(call, CALL_IMPORT_IMPORT) == import)
            replace_call(module, call, record, definition, callable, variables);
}
