// The tables of DXIL's operations.
#include "formats/dxil/opcodes.h"

#include "support/vec.h"

#define DXOP(enumerator, opcode, function, types, attributes, model, kinds, ...) \
    [opcode] = {function, types, DX_##attributes, model, IN_##kinds, __VA_ARGS__},
static const DxOpInfo infos[] = {
#include "formats/dxil/opcodes.def"
};
#undef DXOP

const DxOpInfo *dxop_info(uint64_t opcode) {
    return opcode < COUNT_OF(infos) && infos[opcode].function ? &infos[opcode] : NULL;
}

bool dxop_is_wave(DxOp op) {
    return infos[op].family == DX_WAVE;
}

bool dxop_takes_derivatives(DxOp op) {
    return infos[op].shader_kinds == IN_QUADS && !dxop_is_wave(op);
}
