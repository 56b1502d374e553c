#include "targets/dxil/module/numbering.h"

#include "targets/dxil/module/builder.h"

bool dx_is_null(const DxValue *constant) {
    if (constant->kind != DX_AGGREGATE)
        return constant->kind == DX_ZERO || (constant->kind == DX_SCALAR && !constant->bits);
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (!dx_is_null(constant->operands[i]))
            return false;
    return true;
}

bool dx_is_plain_data(const DxValue *constant) {
    if (constant->kind != DX_AGGREGATE || constant->type->kind != DX_ARRAY)
        return false;
    const DxType *element = constant->type->element;
    if (element->size < (element->kind == DX_FLOAT ? 32 : 8))
        return false;
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (constant->operands[i]->kind != DX_SCALAR)
            return false;
    return true;
}

// How many of a constant's or a symbol's operands are values in the bitcode too.
static uint32_t listed_operand_count(const DxValue *value) {
    return value->operand_count && (dx_is_null(value) || dx_is_plain_data(value)) ? 0 : value->operand_count;
}

// Returns whether the current numbering meets the slot's owner for the first time.
static bool first_visit(const DxNumbering *numbering, DxSlot *slot) {
    bool is_first = slot->epoch != numbering->module->epoch;
    slot->epoch = numbering->module->epoch;
    return is_first;
}

static void collect_type(DxNumbering *numbering, DxType *type) {
    if (!first_visit(numbering, &type->slot))
        return;
    if (type->element)
        collect_type(numbering, type->element);
    for (uint32_t i = 0; type->members && i < type->size; i++)
        collect_type(numbering, type->members[i]);
    type->slot.id = numbering->types.count;
    vec_push(numbering->module->arena, &numbering->types, type);
}

static void collect_value(DxNumbering *numbering, DxValue *value) {
    if (!first_visit(numbering, &value->slot))
        return;
    collect_type(numbering, value->type);
    for (uint32_t i = 0, count = listed_operand_count(value); i < count; i++)
        collect_value(numbering, value->operands[i]);
    DxValueVec *list = value->kind == DX_GLOBAL     ? &numbering->globals
                       : value->kind == DX_FUNCTION ? &numbering->functions
                                                    : &numbering->constants;
    vec_push(numbering->module->arena, list, value);
}

static void collect_node(DxNumbering *numbering, DxNode *node) {
    if (!node || !first_visit(numbering, &node->slot))
        return;
    if (node->value)
        collect_value(numbering, node->value);
    for (uint32_t i = 0; i < node->count; i++)
        collect_node(numbering, node->items[i]);
    node->slot.id = numbering->nodes.count;
    vec_push(numbering->module->arena, &numbering->nodes, node);
}

static bool is_local(const DxNode *node) {
    return node->value && node->value->kind >= DX_ARGUMENT;
}

// The module holds only the types and the symbols of an instruction's constants.
static void collect_operand(DxNumbering *numbering, DxValue *operand) {
    if (dx_is_constant(operand)) {
        collect_type(numbering, operand->type);
        for (uint32_t i = 0; i < operand->operand_count; i++)
            collect_operand(numbering, operand->operands[i]);
    } else if (operand->kind < DX_ARGUMENT) {
        collect_value(numbering, operand);
    } else if (operand->kind == DX_WRAPPED_NODE) {
        numbering->has_wrapped_nodes = true;
        if (!is_local(operand->node))
            collect_node(numbering, operand->node);
    }
}

static void collect_instruction(DxNumbering *numbering, DxValue *instruction) {
    collect_type(numbering, instruction->type);
    if (instruction->kind == DX_CALL)
        collect_value(numbering, &instruction->callee->value);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        collect_operand(numbering, instruction->operands[i]);
    if (instruction->place) {
        collect_node(numbering, instruction->place->scope);
        collect_node(numbering, instruction->place->inlined_at);
    }
    if (instruction->attachment_kind)
        collect_node(numbering, instruction->node);
}

static void number_values(const DxValueVec *values, uint32_t *next) {
    vec_each(value, values)
        (*value)->slot.id = (*next)++;
}

DxNumbering dx_number_module(DxModule *module, const DxNamedNodes *metadata, bool with_bodies) {
    DxNumbering numbering = {module, with_bodies, .epoch = ++module->epoch};
    vec_each(definition, &module->definitions)
        collect_value(&numbering, &(*definition)->value);
    collect_type(&numbering, dx_derived_type(module, DX_METADATA, NULL, 0));
    if (with_bodies)
        vec_each(definition, &module->definitions)
            vec_each(block, &(*definition)->blocks)
                vec_each(instruction, &(*block)->instructions)
                    collect_instruction(&numbering, *instruction);
    vec_each(named, metadata)
        vec_each(item, &named->items)
            collect_node(&numbering, *item);
    number_values(&numbering.globals, &numbering.value_count);
    number_values(&numbering.functions, &numbering.value_count);
    number_values(&numbering.constants, &numbering.value_count);
    return numbering;
}

static void collect_local_constant(const DxNumbering *numbering, DxValue *value, DxValueVec *constants) {
    if (!dx_is_constant(value) || value->slot.epoch == numbering->epoch ||
        !first_visit(numbering, &value->slot))
        return;
    for (uint32_t i = 0, count = listed_operand_count(value); i < count; i++)
        collect_local_constant(numbering, value->operands[i], constants);
    vec_push(numbering->module->arena, constants, value);
}

DxValueVec dx_number_function(const DxNumbering *numbering, const DxSymbol *function) {
    DxValueVec constants = {0};
    numbering->module->epoch++;
    vec_each(block, &function->blocks)
        vec_each(instruction, &(*block)->instructions)
            for (uint32_t i = 0; i < (*instruction)->operand_count; i++)
                collect_local_constant(numbering, (*instruction)->operands[i], &constants);
    uint32_t next_value = numbering->value_count, next_block = 0;
    vec_each(argument, &function->arguments)
        (*argument)->slot.id = next_value++;
    number_values(&constants, &next_value);
    vec_each(block, &function->blocks) {
        (*block)->index = next_block++;
        vec_each(instruction, &(*block)->instructions) {
            (*instruction)->slot.id = next_value;
            next_value += (*instruction)->type->kind != DX_VOID;
        }
    }
    return constants;
}

DxNodeVec dx_number_wrapped_nodes(const DxNumbering *numbering, const DxSymbol *function) {
    DxNodeVec locals = {0};
    each_dx_instruction(instruction, function)
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            DxValue *operand = instruction->operands[i];
            if (operand->kind != DX_WRAPPED_NODE)
                continue;
            if (is_local(operand->node) && first_visit(numbering, &operand->node->slot)) {
                operand->node->slot.id = numbering->nodes.count + locals.count;
                vec_push(numbering->module->arena, &locals, operand->node);
            }
            operand->slot.id = operand->node->slot.id;
        }
    return locals;
}
