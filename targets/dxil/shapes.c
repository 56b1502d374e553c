// Checks that the finished code keeps to the instructions and operand types that dxc writes.
#include "targets/dxil/program.h"

static bool is_bool(const DxType *type) {
    return type->kind == DX_INTEGER && type->size == 1;
}

// Bytes are only constant operands of operations, and vectors only cross the calls of libraries.
static bool is_number(const DxType *type) {
    return type->kind == DX_FLOAT || (type->kind == DX_INTEGER && type->size >= 16);
}

static bool is_scalar(const DxType *type) {
    return is_number(type) || is_bool(type);
}

static const char *problem_with_cast(const DxValue *cast) {
    const DxType *from = cast->operands[0]->type;
    if (from->kind == DX_POINTER && from->size == DX_RECORD_SPACE) // for an atomic operation on a float
        return NULL;
    if (!is_number(cast->type) || !is_scalar(from))
        return "a cast to bool, or of something that is no number";
    bool widens = cast->bits == DX_ZEXT || cast->bits == DX_SEXT || cast->bits == DX_UITOFP;
    return is_bool(from) && !widens ? "this cast of a bool" : NULL;
}

static const char *problem_with_address(const DxValue *address) {
    for (uint32_t i = 1; i < address->operand_count; i++)
        if (address->operands[i]->type->size != 32)
            return "an index that does not have 32 bits";
    const DxValue *first = address->operands[1];
    return first->kind == DX_SCALAR && !first->bits ? NULL : "an address outside its variable";
}

static const char *problem_with_shape(DxModule *dx, const DxValue *instruction, const DxBlock *entry) {
    const DxType *operand = instruction->operand_count ? instruction->operands[0]->type : NULL;
    switch (instruction->kind) {
    case DX_BINARY:
        return is_number(operand) || (is_bool(operand) && instruction->bits >= DX_AND)
                   ? NULL
                   : "arithmetic on something that is no number";
    case DX_COMPARE: return is_number(operand) ? NULL : "a comparison of something that is no number";
    case DX_SWITCH: return is_number(operand) ? NULL : "a switch on something that is no number";
    case DX_CAST: return problem_with_cast(instruction);
    case DX_SELECT:
    case DX_PHI:
        return is_scalar(instruction->type) || is_hit_type(dx, instruction->type)
                   ? NULL
                   : "a choice between handles, addresses or aggregates";
    case DX_GEP: return problem_with_address(instruction);
    case DX_LOAD: return is_bool(instruction->type) ? "a bool in memory" : NULL;
    case DX_STORE: return is_bool(instruction->operands[1]->type) ? "a bool in memory" : NULL;
    case DX_ALLOCA: return instruction->block == entry ? NULL : "a variable outside the first block";
    default: return NULL;
    }
}

void verify_shapes(Program *program) {
    vec_each(function, &program->dx.definitions) {
        each_dx_instruction(instruction, *function) {
            const char *problem = problem_with_shape(&program->dx, instruction, (*function)->blocks.items[0]);
            if (problem) {
                report_fault(program->module->diagnostics, "'%s' has %s, which dxc never writes",
                             (*function)->name, problem);
                return;
            }
        }
    }
}
