// What inline SPIR-V needs and does not name.
#pragma once

#include "targets/spirv/writer.h"

void imply_by_opcode(Binary *binary, uint32_t opcode);
void imply_by_mode(Binary *binary, uint32_t mode);
bool spells_wave_operation(Module *module);
