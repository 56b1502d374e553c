#include "ir/verify.h"

#include "ir/build.h"
#include "ir/ops.h"

#include <llvm-c/Analysis.h>
#include <string.h>

static bool has_type_class(Module *module, LLVMTypeRef type, char type_class, LLVMTypeRef result) {
    bool is_integer = LLVMGetTypeKind(component_type(type)) == LLVMIntegerTypeKind;
    switch (type_class) {
    case '-': return true;
    case 'v': return type == module->void_type;
    case 'b': return component_type(type) == module->i1;
    case 'i': return is_integer;
    case 'k': return type == module->i32;
    case 'f': return is_float_type(type);
    case 'n': return is_integer || is_float_type(type);
    case 'h': return type == module->handle_type;
    case '=': return type == result;
    default: return type != module->void_type;
    }
}

static const char *check_operands(Module *module, LLVMValueRef call, const OpInfo *info) {
    LLVMTypeRef result = LLVMTypeOf(call);
    if (!has_type_class(module, result, info->result[0], NULL))
        return "the result has the wrong type";
    unsigned index = 0, count = op_operand_count(call);
    for (const char *spec = info->operands; *spec;) {
        int length = (int)strcspn(spec, " ");
        bool repeats = spec[1] == '*';
        if (index == count)
            return repeats ? NULL : arena_printf(module->arena, "operand %.*s is missing", length, spec);
        LLVMValueRef operand = op_operand(call, index++);
        bool fits = operand ? has_type_class(module, LLVMTypeOf(operand), spec[0], result) : spec[1] == '?';
        if (!fits || (spec[0] == 'k' && !LLVMIsAConstantInt(operand)))
            return arena_printf(module->arena, "operand %.*s has the wrong type", length, spec);
        if (!repeats)
            spec += length + (spec[length] == ' ');
    }
    return index == count ? NULL : "there are too many operands";
}

static const char *check_path(Module *module, LLVMValueRef call, Op op, LLVMTypeRef moved) {
    const Resource *resource = handle_resource(module, op_operand(call, 0));
    if (!resource)
        return NULL;
    const DataType *type = resource->type;
    unsigned first = buffer_path_start(op) + (resource->kind == RESOURCE_STRUCTURED_BUFFER);
    if (!type || first > op_operand_count(call))
        return "the resource has no member path";
    for (unsigned i = first; i < op_operand_count(call); i++) {
        if (type->kind == DATA_STRUCT &&
            (!LLVMIsAConstantInt(op_operand(call, i)) || op_constant(call, i) >= type->members.count))
            return "the path names no member";
        type = data_step(module->arena, type, op_constant(call, i));
    }
    bool is_leaf = type->kind != DATA_STRUCT && type->kind != DATA_ARRAY;
    return is_leaf && (!moved || data_llvm_type(module, type) == moved) ? NULL
                                                                        : "the path leads to another type";
}

static const char *check_index(LLVMValueRef call, uint32_t count) {
    return op_constant(call, 0) < count ? NULL : "the interface has no such record";
}

static const char *check_against_interface(Module *module, LLVMValueRef function, LLVMValueRef call, Op op) {
    const Interface *interface = &module->interface;
    switch (op) {
    case OP_HANDLE: return check_index(call, interface->resources.count);
    case OP_SPEC_CONSTANT: return check_index(call, interface->spec_constants.count);
    case OP_CALL_IMPORT: return check_index(call, interface->imports.count);
    case OP_SPIRV_INSTRUCTION:
    case OP_PRINTF: return check_index(call, interface->strings.count);
    case OP_BUFFER_LOAD: return check_path(module, call, op, LLVMTypeOf(call));
    case OP_BUFFER_STORE: return check_path(module, call, op, LLVMTypeOf(op_operand(call, 1)));
    case OP_BUFFER_ATOMIC: return check_path(module, call, op, NULL);
    default: break;
    }
    const EntryPoint *entry = op_is(op, FAMILY_STAGE_IO) ? entry_of(module, function) : NULL;
    return entry ? check_index(call, entry->elements.count) : NULL;
}

static const char *describe(Module *module, LLVMValueRef call, const char *problem) {
    char *text = LLVMPrintValueToString(call);
    problem = arena_printf(module->arena, "%s: %s", problem, text + strspn(text, " "));
    LLVMDisposeMessage(text);
    return problem;
}

static const char *check_calls(Module *module, bool handles) {
    each_function(function, module->llvm) {
        each_instruction_in(call, function) {
            Op op = op_of(module, call);
            if (op == OP_NONE || (op == OP_HANDLE) != handles)
                continue;
            const char *problem = check_operands(module, call, op_info(op));
            problem = problem ? problem : check_against_interface(module, function, call, op);
            if (problem)
                return describe(module, call, problem);
        }
    }
    return NULL;
}

static bool is_whole_entry(const Interface *interface, const EntryPoint *entry) {
    enum { MOST_COLUMNS = 4 };
    vec_each(element, &entry->elements)
        if (!element->rows || !element->columns || element->columns > MOST_COLUMNS)
            return false;
    vec_each(argument, &entry->arguments)
        if (!argument->name)
            return false;
    return entry->name && entry->function &&
           (entry->payload == UNSET || entry->payload < interface->resources.count) &&
           (entry->hit_attributes == UNSET || entry->hit_attributes < interface->resources.count);
}

static const char *check_interface(Module *module) {
    const Interface *interface = &module->interface;
    vec_each(entry, &interface->entries)
        if (!is_whole_entry(interface, entry))
            return "an entry point's record is incomplete";
    vec_each(resource, &interface->resources) {
        bool needs_type = resource->kind == RESOURCE_STRUCTURED_BUFFER ||
                          resource->kind == RESOURCE_TEXTURE || resource->kind == RESOURCE_CONSTANT_BUFFER;
        if (!resource->name || (needs_type && !resource->type))
            return "a resource's record is incomplete";
    }
    return NULL;
}

const char *verify_module(Module *module) {
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(module->llvm, LLVMReturnStatusAction, &message);
    const char *problem = is_broken ? arena_strdup(module->arena, message) : NULL;
    LLVMDisposeMessage(message);
    if (problem)
        return problem;
    if ((problem = check_interface(module)))
        return problem;
    each_function(function, module->llvm)
        if (strncmp(name_of(function), "kiln.", 5) == 0 && LLVMIsDeclaration(function) &&
            op_of_function(module, function) == OP_NONE)
            return arena_printf(module->arena, "'%s' is no operation", name_of(function));
    // Handles first: the other checks look through them.
    problem = check_calls(module, true);
    return problem ? problem : check_calls(module, false);
}
