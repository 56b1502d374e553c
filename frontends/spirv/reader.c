// Checked access to an instruction's words, to ids and to their decorations.
#include "frontends/spirv/reader.h"

#include "formats/spirv/libspirv.h"

#include <string.h>

enum { MOST_WORK = 8 * 1000 * 1000 };

void refuse_module(Reader *r, const char *format, ...) {
    report_error(r->module->diagnostics, r->location, "%s", FORMAT_ARGUMENTS(r->arena, format));
    longjmp(r->way_out, 1);
}

void refuse_opcode(Reader *r) {
    refuse_module(r, "the SPIR-V instruction Op%s (%u) is not supported here", spvOpcodeString(opcode(r)),
                  opcode(r));
}

void require(Reader *r, bool holds) {
    if (!holds)
        refuse_module(r, "the SPIR-V is invalid: an operand of Op%s is wrong", spvOpcodeString(opcode(r)));
}

void spend(Reader *r, uint64_t work) {
    r->work += work;
    if (r->work > MOST_WORK)
        refuse_module(r, "inlining calls and splitting values makes more than %d instructions", MOST_WORK);
}

void need_model(Reader *r, uint32_t model, const char *what) {
    const Options *options = r->module->options;
    if (options->has_profile && options->shader_model < model && !is_for_vulkan(r))
        refuse_module(r, "%s needs shader model 6.%u, and -T asks for less", what, model % 10);
    if (r->module->interface.shader_model < model)
        r->module->interface.shader_model = model;
}

bool is_for_vulkan(const Reader *r) {
    return r->module->target->is_vulkan;
}

SpvOp opcode(const Reader *r) {
    return spirv_opcode(r->at);
}

uint32_t word_count(const Reader *r) {
    return spirv_length(r->at);
}

uint32_t word_of(Reader *r, const uint32_t *instruction, uint32_t position) {
    require(r, instruction && position < spirv_length(instruction));
    return instruction[position];
}

uint32_t word(Reader *r, uint32_t position) {
    return word_of(r, r->at, position);
}

const char *text_of(Reader *r, const uint32_t *instruction, uint32_t position) {
    word_of(r, instruction, position);
    const char *text = (const char *)(instruction + position);
    require(r, memchr(text, 0, (spirv_length(instruction) - position) * sizeof *instruction));
    return text;
}

Id *id_of(Reader *r, uint32_t id) {
    require(r, id && id < r->bound);
    return &r->ids[id];
}

const Type *type_of(Reader *r, uint32_t id) {
    require(r, id_of(r, id)->type);
    return r->ids[id].type;
}

const Type *own_type(Reader *r) {
    return type_of(r, word(r, 1));
}

Value value_of(Reader *r, uint32_t id) {
    require(r, id_of(r, id)->value.type);
    return r->ids[id].value;
}

Value operand(Reader *r, uint32_t position) {
    return value_of(r, word(r, position));
}

LLVMValueRef number(Reader *r, uint32_t position) {
    LLVMValueRef value = operand(r, position).llvm;
    require(r, value);
    return value;
}

uint32_t constant_of(Reader *r, uint32_t id) {
    LLVMValueRef value = value_of(r, id).llvm;
    require(r, value && LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) <= UINT32_MAX);
    return (uint32_t)LLVMConstIntGetZExtValue(value);
}

Place pointer(Reader *r, uint32_t position) {
    const Place *place = operand(r, position).place;
    require(r, place);
    return *place;
}

bool give_value(Reader *r, Value value) {
    value.type = own_type(r);
    require(r, has_parts(value.type)
                   ? value.parts != NULL
                   : !value.type->llvm || (value.llvm && LLVMTypeOf(value.llvm) == value.type->llvm));
    id_of(r, word(r, 2))->value = value;
    return true;
}

bool give(Reader *r, LLVMValueRef value) {
    return give_value(r, (Value){.llvm = value});
}

bool give_pair(Reader *r, LLVMValueRef first, LLVMValueRef second) {
    const Type *type = own_type(r);
    require(r, type->kind == SpvOpTypeStruct && type->count == 2 &&
                   type->members[0]->llvm == LLVMTypeOf(first) &&
                   type->members[1]->llvm == LLVMTypeOf(second));
    const Value parts[] = {{type->members[0], first}, {type->members[1], second}};
    return give_value(r, (Value){.parts = arena_copy(r->arena, parts, sizeof parts)});
}

// The map holds one more than the first operand, so that 0 means none.
void add_decoration(Reader *r, uint32_t id, uint32_t member, uint32_t position) {
    const uint32_t key[] = {id, member, word(r, position)};
    keymap_put_number(r->arena, &r->decorations, key, sizeof key,
                      position + 1 < word_count(r) ? (uint64_t)word(r, position + 1) + 1 : 1);
}

bool is_decorated(Reader *r, uint32_t id, uint32_t member, SpvDecoration which) {
    const uint32_t key[] = {id, member, which};
    return keymap_get_number(&r->decorations, key, sizeof key);
}

uint32_t decoration(Reader *r, uint32_t id, uint32_t member, SpvDecoration which, uint32_t otherwise) {
    const uint32_t key[] = {id, member, which};
    uint64_t found = keymap_get_number(&r->decorations, key, sizeof key);
    return found ? (uint32_t)(found - 1) : otherwise;
}

const char *member_name(Reader *r, const Type *type, uint32_t member) {
    const uint32_t key[] = {type->id, member};
    const char *name = keymap_get(&r->member_names, key, sizeof key);
    return name && *name ? name : arena_printf(r->arena, "member%u", member);
}
