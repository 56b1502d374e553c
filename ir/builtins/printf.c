// Brings printf calls to the form that the C library's printf takes.
//
// call_c_printf
//     before:  kiln.printf("%v2d", <2 x i32> %v)
//     after:   call @printf("%d,%d", %v.x, %v.y)
#include "ir/builtins/printf.h"

#include "ir/builtins/lowering.h"
#include "ir/values.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

// %[flags][width][.precision][vN][length]letter
typedef struct Conversion {
    const char *modifiers; // flags, width and precision
    unsigned width;        // of the vector, or 1
    unsigned bits;         // that h or hh narrow an integer to, or 0
    char letter;
} Conversion;

static const char *constant_string(Module *module, LLVMValueRef pointer) {
    while (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    LLVMValueRef content = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
    if (content && LLVMIsNull(content))
        return "";
    if (!content || !LLVMIsAConstantDataSequential(content) || !LLVMIsConstantString(content))
        return NULL;
    size_t length = 0;
    const char *text = LLVMGetAsString(content, &length);
    return arena_strndup(module->arena, text, length);
}

// `text` is just past the %. Returns what follows the conversion.
static const char *parse_conversion(Arena *arena, const char *text, Conversion *conversion) {
    const char *at = text + strspn(text, "-+ #0");
    at += strspn(at, DIGITS);
    if (*at == '.')
        at += 1 + strspn(at + 1, DIGITS);
    *conversion = (Conversion){arena_strndup(arena, text, (size_t)(at - text)), 1};
    if (*at == 'v') {
        conversion->width = (unsigned)strtoul(at + 1, NULL, 10);
        at += 1 + strspn(at + 1, DIGITS);
    }
    if (at[0] == 'h' && at[1] != 'l')
        conversion->bits = at[1] == 'h' ? 8 : 16;
    at += strspn(at, "hl");
    conversion->letter = *at;
    return *at ? at + 1 : at;
}

static void append_string(Arena *arena, Bytes *format, const Conversion *conversion, const char *string) {
    const char *precision = strchr(conversion->modifiers, '.');
    int width = (int)strtol(conversion->modifiers + strspn(conversion->modifiers, "-+ #0"), NULL, 10);
    const char *padded = arena_printf(arena, "%*.*s", strchr(conversion->modifiers, '-') ? -width : width,
                                      precision ? (int)strtol(precision + 1, NULL, 10) : -1, string);
    for (; *padded; padded++)
        bytes_append(arena, format, *padded == '%' ? "%%" : padded, *padded == '%' ? 2 : 1);
}

// Undoes C's promotion, so that printing a float needs no device with doubles.
static LLVMValueRef narrowest_float(Module *module, LLVMValueRef value) {
    if (LLVMIsAFPExtInst(value))
        value = LLVMGetOperand(value, 0);
    return LLVMTypeOf(value) == module->f16 ? LLVMBuildFPExt(module->builder, value, module->f32, "") : value;
}

static LLVMValueRef printable_integer(Module *module, const Conversion *conversion, LLVMValueRef value) {
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return LLVMBuildPtrToInt(module->builder, value, module->i64, "");
    if (conversion->bits && conversion->bits < component_bits(LLVMTypeOf(value)))
        value = LLVMBuildTrunc(module->builder, value,
                               LLVMIntTypeInContext(module->context, conversion->bits), "");
    bool is_signed = strchr("di", conversion->letter) && LLVMTypeOf(value) != module->i1;
    return LLVMTypeOf(value) == module->i64 && conversion->letter != 'c'
               ? value
               : LLVMBuildIntCast2(module->builder, value, module->i32, is_signed, "");
}

// Returns what is wrong, or NULL.
static const char *append_conversion(Module *module, FlatPrintf *flat, Bytes *format,
                                     const Conversion *conversion, LLVMValueRef value) {
    Arena *arena = module->arena;
    if (conversion->letter == 's') {
        const char *string = constant_string(module, value);
        if (string)
            append_string(arena, format, conversion, string);
        return string ? NULL : "%s needs a string literal";
    }
    bool wants_float = strchr("fFeEgGaA", conversion->letter) != NULL;
    if (!conversion->letter || (!wants_float && !strchr("diouxXcp", conversion->letter)))
        return "the format has an unknown conversion";
    if (wants_float != is_float_type(LLVMTypeOf(value)) ||
        conversion->width != component_count(LLVMTypeOf(value)))
        return arena_printf(arena, "an argument's type does not fit its conversion '%c'", conversion->letter);
    for (unsigned i = 0; i < conversion->width; i++) {
        LLVMValueRef component = build_component(module, value, i);
        component = wants_float ? narrowest_float(module, component)
                                : printable_integer(module, conversion, component);
        vec_push(arena, &flat->arguments, component);
        bool is_pointer = conversion->letter == 'p';
        bytes_printf(arena, format, "%s%s%%%s%s%c", i ? "," : "", is_pointer ? "0x" : "",
                     conversion->modifiers, component_bits(LLVMTypeOf(component)) == 64 ? "l" : "",
                     is_pointer ? 'x' : conversion->letter);
    }
    return NULL;
}

FlatPrintf flatten_printf(Module *module, LLVMValueRef call, const char *format,
                          const LLVMValueRef *arguments, unsigned count) {
    FlatPrintf flat = {0};
    Bytes text = {0};
    const char *problem = NULL;
    for (unsigned used = 0; *format && !problem;) {
        size_t plain = strncmp(format, "%%", 2) == 0 ? 2 : strcspn(format, "%");
        bytes_append(module->arena, &text, format, plain);
        format += plain;
        if (plain)
            continue;
        Conversion conversion;
        format = parse_conversion(module->arena, format + 1, &conversion);
        problem = used < count ? append_conversion(module, &flat, &text, &conversion, arguments[used++])
                               : "the format has more conversions than there are arguments";
    }
    if (problem)
        report_error_at(module, call, "printf: %s", problem);
    flat.format = text.items ? text.items : "";
    return flat;
}

FlatPrintf flatten_printf_op(Module *module, LLVMValueRef call) {
    ValueVec given = {0};
    for (unsigned i = PRINTF_ARGUMENTS; i < op_operand_count(call); i++)
        vec_push(module->arena, &given, op_operand(call, i));
    position_before(module, call);
    return flatten_printf(module, call, module->interface.strings.items[op_constant(call, PRINTF_STRING)],
                          given.items, given.count);
}

FlatPrintf promoted_printf_op(Module *module, LLVMValueRef call) {
    FlatPrintf flat = flatten_printf_op(module, call);
    vec_each(argument, &flat.arguments)
        if (LLVMTypeOf(*argument) == module->f32)
            *argument = LLVMBuildFPExt(module->builder, *argument, module->f64, "");
    return flat;
}

void call_c_printf(Module *module, unsigned format_space) {
    ValueVec calls = calls_to(module, OP_PRINTF);
    LLVMTypeRef string = LLVMPointerTypeInContext(module->context, format_space);
    LLVMValueRef callee =
        calls.count ? LLVMAddFunction(module->llvm, "printf", LLVMFunctionType(module->i32, &string, 1, true))
                    : NULL;
    vec_each(call, &calls) {
        FlatPrintf flat = promoted_printf_op(module, *call);
        ValueVec operands = {0};
        vec_push(module->arena, &operands, add_constant_string(module, flat.format, format_space));
        vec_each(argument, &flat.arguments)
            vec_push(module->arena, &operands, *argument);
        build_direct_call(module, callee, operands.items, operands.count);
        replace_instruction(*call, NULL);
    }
}

static LLVMValueRef lower_printf(BuiltinCall *call) {
    Module *module = call->module;
    const char *format = constant_string(module, call->arguments.items[0]);
    if (!format)
        return refuse_builtin(call, "needs a string literal as its format");
    FlatPrintf flat = flatten_printf(module, call->instruction, format, call->arguments.items + 1,
                                     call->arguments.count - 1);
    ValueVec operands = {0};
    vec_push(module->arena, &operands, const_i32(module, module->interface.strings.count));
    vec_push(module->arena, &module->interface.strings, flat.format);
    vec_each(argument, &flat.arguments)
        vec_push(module->arena, &operands, *argument);
    build_op_array(module, OP_PRINTF, NULL, operands.items, operands.count);
    return const_i32(module, 0);
}

const Builtin PRINTF_BUILTINS[] = {{"printf", lower_printf, 1}, {0}};

static void call_printf_of_c(Module *module) {
    call_c_printf(module, SPACE_CONSTANT);
}

const Pass call_c_printf_pass = {"call_c_printf", call_printf_of_c};
