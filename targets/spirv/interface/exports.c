// An exported function. As with dxc, each parameter is a pointer to a variable of the caller's, and the
// result is a value.
#include "targets/spirv/writer.h"

static const Resource *block_of(const Writer *writer, const KernelArgument *argument) {
    return argument->resource == UNSET ? NULL
                                       : &writer->module->interface.resources.items[argument->resource];
}

// `value` is the type that the code has for an argument that has no block.
static Id passed_type(Writer *writer, const KernelArgument *argument, LLVMTypeRef value) {
    if (block_of(writer, argument))
        return data_type_id(writer, argument->type, block_of(writer, argument));
    bool has_signs = argument->type->kind <= DATA_VECTOR && argument->type->scalar != SCALAR_BOOL;
    return value == writer->module->void_type ? void_type(&writer->binary)
           : has_signs                        ? declared_type_id(writer, argument->type)
                                              : type_id(writer, value);
}

static Id returned_type(Writer *writer) {
    return passed_type(writer, writer->entry->arguments.items,
                       LLVMGetReturnType(LLVMGlobalGetValueType(writer->entry->function)));
}

void begin_export(Writer *writer, Id id, const char *name) {
    Binary *binary = &writer->binary;
    const EntryPoint *entry = writer->entry;
    WordVec types = {0};
    vec_push(writer->module->arena, &types, returned_type(writer));
    LLVMValueRef value = LLVMGetFirstParam(entry->function);
    for (uint32_t i = 1; i < entry->arguments.count; i++) {
        const KernelArgument *argument = &entry->arguments.items[i];
        bool is_value = !block_of(writer, argument);
        Id type = passed_type(writer, argument, is_value ? LLVMTypeOf(value) : NULL);
        vec_push(writer->module->arena, &types, pointer_type(binary, SpvStorageClassFunction, type));
        value = is_value ? LLVMGetNextParam(value) : value;
    }
    emit_void(writer, SpvOpFunction, types.items[0], id, SpvFunctionControlMaskNone,
              shared_global(binary, SpvOpTypeFunction, 0, WORDS_OF(types)));
    name_id(binary, id, name);
    writer->parameters = arena_array(writer->module->arena, Id, types.count);
    for (uint32_t i = 1; i < types.count; i++) {
        writer->parameters[i] =
            write_result(binary, SECTION_CODE, SpvOpFunctionParameter, types.items[i], NO_WORDS);
        name_id(binary, writer->parameters[i], entry->arguments.items[i].name);
    }
}

// It comes last among the declarations of the first block.
void receive_parameters(Writer *writer) {
    const EntryPoint *entry = writer->entry;
    LLVMValueRef value = LLVMGetFirstParam(entry->function);
    if (block_of(writer, entry->arguments.items))
        writer->parameters[0] =
            declare_variable(writer, SpvStorageClassFunction, returned_type(writer), NULL).id;
    for (uint32_t i = 0; i < entry->arguments.count; i++) {
        const KernelArgument *argument = &entry->arguments.items[i];
        if (block_of(writer, argument)) {
            ResourceState *state = resource_state(writer, block_of(writer, argument));
            state->type = passed_type(writer, argument, NULL);
            state->main = (Variable){writer->parameters[i], SpvStorageClassFunction};
        } else if (i) {
            Id type = passed_type(writer, argument, LLVMTypeOf(value));
            map_put_number(writer->module->arena, &writer->values, value,
                           retype(writer, emit(writer, SpvOpLoad, type, writer->parameters[i]), type,
                                  result_type(writer, value)));
            value = LLVMGetNextParam(value);
        }
    }
}

void write_return(Writer *writer, LLVMValueRef instruction) {
    LLVMValueRef value = LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    if (value)
        emit_void(writer, SpvOpReturnValue,
                  retype(writer, value_id(writer, value), result_type(writer, value), returned_type(writer)));
    else if (writer->entry->stage == STAGE_LIBRARY && block_of(writer, writer->entry->arguments.items))
        emit_void(writer, SpvOpReturnValue,
                  emit(writer, SpvOpLoad, returned_type(writer), writer->parameters[0]));
    else
        write_words(&writer->binary, SECTION_CODE, SpvOpReturn, NO_WORDS);
}

void write_export(Writer *writer) {
    const EntryPoint *entry = writer->entry;
    write_function(writer, entry->function, writer->entry_id, entry->name);
    write_with_text(&writer->binary, SECTION_DECORATIONS, SpvOpDecorate,
                    WORDS(writer->entry_id, SpvDecorationLinkageAttributes), entry->name,
                    WORDS(SpvLinkageTypeExport));
}
