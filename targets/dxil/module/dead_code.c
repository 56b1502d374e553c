// Removes the components of split vectors that nothing reads, and phis that merge one value.
#include "targets/dxil/module/builder.h"

static DxValue *resolve(DxValue *value) {
    while (value->same_as)
        value = value->same_as;
    return value;
}

static void bypass_needless_phi(DxValue *phi) {
    DxValue *only = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        DxValue *incoming = resolve(phi->operands[i]);
        if (incoming == phi || incoming == only)
            continue;
        if (only)
            return;
        only = incoming;
    }
    // A constant stays behind its phi: its users were not folded, and the validator refuses some.
    if (only && !dx_is_constant(only))
        phi->same_as = only;
}

static bool has_effect(const DxValue *instruction) {
    if (instruction->kind != DX_CALL)
        return instruction->kind > DX_CALL || instruction->is_volatile;
    DxAttributes attributes = instruction->callee->attributes;
    return attributes != DX_READ_NONE && attributes != DX_READ_ONLY && !dxop_is_wave(dx_op_of(instruction));
}

void dx_remove_dead_code(Arena *arena, DxSymbol *function) {
    DxValueVec waiting = {0};
    each_dx_instruction(instruction, function) {
        if (instruction->kind == DX_PHI)
            bypass_needless_phi(instruction);
        instruction->is_live = has_effect(instruction);
        if (instruction->is_live)
            vec_push(arena, &waiting, instruction);
    }
    while (waiting.count) {
        DxValue *user = vec_pop(&waiting);
        for (uint32_t i = 0; i < user->operand_count; i++) {
            DxValue *operand = user->operands[i] = resolve(user->operands[i]);
            if (dx_is_instruction(operand) && !operand->is_live) {
                operand->is_live = true;
                vec_push(arena, &waiting, operand);
            }
        }
    }
    vec_each(block, &function->blocks) {
        uint32_t kept = 0;
        vec_each(instruction, &(*block)->instructions)
            if ((*instruction)->is_live)
                (*block)->instructions.items[kept++] = *instruction;
        (*block)->instructions.count = kept;
    }
}
