// Entry points and exported functions.
#pragma once

#include "frontends/hlsl/emit/emitter.h"

void emit_entry_points(Emitter *e);

// Fills the current entry point from the function's attributes (entry_attributes.c).
void read_entry_attributes(Emitter *e, const Function *function);
// STAGE_COUNT if the function does not say which stage it is for.
Stage declared_stage(Emitter *e, const Function *function);

// Fills entry->node, whose launch is set, from the attributes and the parameters (work_graphs.c).
void describe_node(Emitter *e, const Function *function, EntryPoint *entry);
// The ticket that a node's input or output starts as.
Place node_port_place(Emitter *e, const Variable *parameter);

// After an entry point has run and given `result` (clip_planes.c).
void emit_clip_distances(Emitter *e, const Frame *frame, Place result);

// Each emits the body of the current entry point (entry_bodies.c, exports.c).
LLVMValueRef emit_stage_function(Emitter *e, const Function *function, const char *name,
                                 bool is_patch_function);
LLVMValueRef emit_exported_function(Emitter *e, const Function *function, const char *name);

// Calls a function that a library declares and leaves to a linker (exports.c).
Place emit_imported_call(Emitter *e, const Function *function, const Place *arguments);

// The name that Microsoft's C++ scheme gives the function, as DXIL libraries export it (mangling.c).
const char *mangled_name(Emitter *e, const Function *function, const char *name);
