// SPIR-V that the source spells out: instructions, execution modes, capabilities and extensions.
#pragma once

#include "frontends/hlsl/emit/emitter.h"

void note_vulkan_requirements(Emitter *e, const Attribute *attributes);
void emit_execution_modes(Emitter *e, const Attribute *attributes);
// A call to a function that has [[vk::ext_instruction]].
Place emit_spirv_instruction(Emitter *e, const Expr *call, const Place *arguments);
LLVMValueRef build_clock_read(Emitter *e, LLVMValueRef scope);
