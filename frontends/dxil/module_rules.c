#include "frontends/dxil/module_rules.h"

#include <llvm-c/Analysis.h>
#include <string.h>

enum { NEWEST_VALIDATOR = 110, FIRST_MODEL_WITH_VECTORS = 69 };

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void check_versions(DxilReader *reader) {
    Module *module = reader->module;
    ValueVec version = node_items(module, item_at(named_nodes(module, module->llvm, "dx.version"), 0));
    uint32_t minor = module->interface.shader_model % 10, validator = module->interface.validator_version;
    if (strcmp(LLVMGetTarget(module->llvm), "dxil-ms-dx") != 0)
        reject_dxil(reader, "the module's triple is '%s', not that of DXIL", LLVMGetTarget(module->llvm));
    else if (!validator && named_nodes(module, module->llvm, "dx.valver").count)
        reject_dxil(reader, "the module is for validator 0.0, which means that only a linker is to read it");
    else if (validator > NEWEST_VALIDATOR || (validator && validator < 100 + minor))
        reject_dxil(reader, "the module is for validator %u.%u, which %s", validator / 100, validator % 100,
                    validator > NEWEST_VALIDATOR ? "is later than this one"
                                                 : "does not know its shader model");
    else if (number_at(version, 0) != 1 || number_at(version, 1) != minor)
        reject_dxil(reader, "DXIL %u.%u does not go with shader model 6.%u", number_at(version, 0),
                    number_at(version, 1), minor);
}

// By function, a bit for its kind of shader.
static Map kinds_of_entries(DxilReader *reader) {
    Module *module = reader->module;
    Map kinds = {0};
    ValueVec records = named_nodes(module, module->llvm, "dx.entryPoints");
    vec_each(record, &records) {
        ValueVec fields = node_items(module, *record);
        uint64_t kind = reader->entry ? shader_kind(reader->entry->stage)
                                      : number_of_node(tagged_node(
                                            node_items(module, item_at(fields, ENTRY_TAGS)), ENTRY_TAG_KIND));
        LLVMValueRef function = item_at(fields, ENTRY_FUNCTION);
        if (function && (kind > KIND_NODE || !LLVMIsAFunction(function) || LLVMIsDeclaration(function)))
            reject_dxil(reader, "the entry point '%s' has no code or no stage",
                        text_of_node(module, item_at(fields, ENTRY_NAME)));
        else if (function)
            map_put_number(module->arena, &kinds, function, 1U << kind);
    }
    return kinds;
}

static const char *problem_with_operation(Module *module, LLVMValueRef call, uint32_t kinds) {
    const char *name = name_of(called_function(call)) + strlen("dx.op.");
    LLVMValueRef opcode = LLVMGetNumArgOperands(call) ? LLVMIsAConstantInt(LLVMGetOperand(call, 0)) : NULL;
    if (!opcode || number_of_node(opcode) >= DXOP_COUNT)
        return "has no valid opcode";
    const DxOpInfo *info = dxop_info(number_of_node(opcode));
    if (!info) // one that only converted bytecode has
        return NULL;
    if (strlen(info->function) != strcspn(name, ".") || !starts_with(name, info->function))
        return "has the opcode of another operation";
    if (!has_dxil_signature(module, call,
                            number_of_node(opcode) == DXOP_CREATE_HANDLE_FOR_LIBRARY ? "HH" : info->types))
        return "has the wrong types";
    if (info->shader_model > module->interface.shader_model)
        return "needs a later shader model";
    return kinds && !(kinds & info->shader_kinds) ? "is not available in this stage" : NULL;
}

static const char *problem_with_type(const Module *module, LLVMTypeRef type) {
    unsigned bits = LLVMGetTypeKind(component_type(type)) == LLVMIntegerTypeKind ? component_bits(type) : 1;
    if (bits != 1 && bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return "an integer of a width that DXIL lacks";
    return is_vector_type(type) && !module->interface.is_library &&
                   module->interface.shader_model < FIRST_MODEL_WITH_VECTORS
               ? "a vector, which needs shader model 6.9 outside a library"
               : NULL;
}

static const char *problem_with_instruction(const Module *module, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMIndirectBr:
    case LLVMInvoke:
    case LLVMResume:
    case LLVMLandingPad:
    case LLVMVAArg:
    case LLVMFence:
    case LLVMIntToPtr:
    case LLVMPtrToInt: return "an instruction that DXIL lacks";
    case LLVMUnreachable: return module->interface.is_library ? NULL : "an unreachable instruction";
    case LLVMUDiv:
    case LLVMURem:
    case LLVMSDiv:
    case LLVMSRem:
        if (LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) && LLVMIsNull(LLVMGetOperand(instruction, 1)))
            return "a division by zero";
        break;
    case LLVMCall:
        if (!called_function(instruction))
            return "a call through a pointer";
        break;
    default: break;
    }
    return problem_with_type(module, LLVMTypeOf(instruction));
}

static void check_function(DxilReader *reader, LLVMValueRef function, uint32_t kinds) {
    Module *module = reader->module;
    const char *name = name_of(function), *problem;
    if (LLVMIsDeclaration(function) && !starts_with(name, "dx.op.") && !starts_with(name, "llvm.lifetime.") &&
        (!module->interface.is_library || starts_with(name, "llvm.")))
        reject_dxil(reader, "'%s' is declared, and is no operation of DXIL", name);
    each_instruction_in(instruction, function) {
        if ((problem = problem_with_instruction(module, instruction)))
            reject_dxil(reader, "'%s' has %s", name, problem);
        else if (called_function(instruction) &&
                 starts_with(name_of(called_function(instruction)), "dx.op.") &&
                 (problem = problem_with_operation(module, instruction, kinds)))
            reject_dxil(reader, "in '%s', a call of '%s' %s", name, name_of(called_function(instruction)),
                        problem);
    }
}

void check_dxil_module(DxilReader *reader) {
    Module *module = reader->module;
    char *message = NULL;
    if (LLVMVerifyModule(module->llvm, LLVMReturnStatusAction, &message))
        reject_dxil(reader, "the DXIL is malformed: %.*s", (int)strcspn(message, "\n"), message);
    LLVMDisposeMessage(message);
    check_versions(reader);
    Map kinds = kinds_of_entries(reader);
    each_function(function, module->llvm)
        if (!reader->has_failed)
            check_function(reader, function, (uint32_t)map_get_number(&kinds, function));
}
