// In the shared IR a hit, a node's output and its records are tickets of type i32. DXIL has a type for each,
// which the operation that makes one gives it. This hands a hit's type on to whatever carries it. Nothing
// may carry the others, since dxc writes no such code.
//
//     before:  %h = phi i32 [%missed, ...], [%traced, ...]     store %h, [2 x i32]* %hits
//     after:   %h = phi %HitObject [%missed, ...], [%traced, ...]     store %h, [2 x %HitObject]* %hits
#include "targets/dxil/program.h"

bool is_hit_type(DxModule *dx, const DxType *type) {
    return type->kind == DX_STRUCT && type == dx_operand_type(dx, 'J', NULL);
}

static bool is_ticket_type(DxModule *dx, const DxType *type) {
    return is_hit_type(dx, type) || (type->kind == DX_STRUCT && (type == dx_operand_type(dx, 'N', NULL) ||
                                                                 type == dx_operand_type(dx, 'E', NULL)));
}

static DxType *pointer_to(DxModule *dx, DxType *type) {
    return dx_derived_type(dx, DX_POINTER, type, 0);
}

// The variable whose element an address names, or NULL.
static DxValue *variable_behind(const DxValue *address) {
    bool is_element = address->kind == DX_GEP && address->operands[0]->kind == DX_ALLOCA &&
                      address->operands[0]->type->element->kind == DX_ARRAY && address->operand_count == 3;
    return is_element ? address->operands[0] : NULL;
}

// Gives whether a type changed. Each changes at most once, from i32.
static bool hand_type_on(DxModule *dx, DxValue *instruction) {
    DxValue **operands = instruction->operands;
    if (instruction->kind == DX_STORE) {
        DxValue *variable = is_hit_type(dx, operands[1]->type) ? variable_behind(operands[0]) : NULL;
        if (!variable || variable->type->element->element != dx->i32)
            return false;
        variable->type =
            pointer_to(dx, dx_derived_type(dx, DX_ARRAY, operands[1]->type, variable->type->element->size));
        return true;
    }
    DxType *before = instruction->type;
    if (variable_behind(instruction))
        instruction->type = pointer_to(dx, operands[0]->type->element->element);
    else if (instruction->kind == DX_LOAD)
        instruction->type = operands[0]->type->element;
    else if ((instruction->kind == DX_PHI || instruction->kind == DX_SELECT) && before == dx->i32)
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            instruction->type = is_hit_type(dx, operands[i]->type) ? operands[i]->type : instruction->type;
    return instruction->type != before;
}

// The type that an operand must have, or NULL if that is any but a ticket's.
static DxType *wanted_type(DxModule *dx, const DxValue *instruction, uint32_t index) {
    if (instruction->kind == DX_CALL)
        return instruction->callee->value.type->element->members[index];
    DxType *carried = instruction->kind == DX_STORE && index ? instruction->operands[0]->type->element
                      : instruction->kind == DX_PHI || (instruction->kind == DX_SELECT && index)
                          ? instruction->type
                          : NULL;
    return carried && is_hit_type(dx, carried) ? carried : NULL;
}

// A constant stands where a variable had no value yet.
static const char *settle_operands(DxModule *dx, DxValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DxValue **operand = &instruction->operands[i];
        DxType *wanted = wanted_type(dx, instruction, i);
        bool wants_ticket = wanted && is_ticket_type(dx, wanted);
        if ((*operand)->type == wanted || !(wants_ticket || is_ticket_type(dx, (*operand)->type)))
            continue;
        if (!dx_is_constant(*operand))
            return is_hit_type(dx, wants_ticket ? wanted : (*operand)->type)
                       ? "DXIL cannot keep hit objects in one array with other values"
                       : "DXIL cannot choose among a node's outputs or records at run time, other than by a "
                         "NodeOutputArray";
        if (instruction->kind == DX_CALL)
            return "this object is used before it is given a value";
        *operand = dx_undef(dx, wanted);
        instruction->is_live = instruction->kind != DX_STORE;
    }
    return NULL;
}

// Gives false after an error.
static bool settle_block(Program *program, DxBlock *block) {
    uint32_t kept = 0;
    const char *problem = NULL;
    vec_each(each, &block->instructions) {
        DxValue *instruction = *each;
        problem = problem ? problem : settle_operands(&program->dx, instruction);
        if (problem && instruction->kind != DX_PHI) { // which has no place in the source
            report_error_at(program->module, instruction->origin, "%s", problem);
            return false;
        }
        if (instruction->is_live)
            block->instructions.items[kept++] = instruction;
    }
    block->instructions.count = kept;
    return true;
}

void settle_tickets(Program *program, DxSymbol *function) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        each_dx_instruction(instruction, function)
            has_changed |= hand_type_on(&program->dx, instruction);
    }
    vec_each(block, &function->blocks)
        if (!settle_block(program, *block))
            return;
}
