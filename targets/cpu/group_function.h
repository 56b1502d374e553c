// The function that runs one group, as the steps of the CPU target pass it along.
#pragma once

#include "ir/cfg.h"
#include "ir/kernel_signature.h"
#include "ir/ops.h"

#include <kiln_cpu.h>

// As in KilnCpuKernel.
enum { PARAMETER_ARGUMENTS, PARAMETER_GROUP, PARAMETER_SCRATCH, PARAMETER_FAULT, PARAMETER_COUNT };

// Functions that stand for what only the work-item loops can supply, until those are formed.
#define LOCAL_ID_FUNCTION "cpu.local_id"         // i32 (i32 axis)
#define ABANDON_FUNCTION "cpu.abandon_work_item" // does not return
#define MEET_FUNCTION "cpu.meet"                 // void (i32 place)
#define LANE_FIELD_FUNCTION "cpu.lane_field"     // ptr (i32 offset), into the work-item's Lane
#define FAULT_RECORD "cpu.fault"                 // a global, until the function has the parameter

typedef struct GroupFunction {
    Module *module;
    EntryPoint *entry;
    KilnCpuInfo info;
    bool flushes_denormals;
    uint32_t wave_size;
    bool has_lanes;        // its work-items are coroutines, and not the rounds of loops
    bool has_square_quads; // four lanes in a row are two by two work-items
} GroupFunction;

typedef Vec(GroupFunction) GroupFunctions;

// entry_convention.c

LLVMValueRef build_group_size(Module *module, const EntryPoint *entry, unsigned axis);
// Names the function and adds its KilnCpuInfo.
void export_group_function(GroupFunction *group);
bool calls_function(LLVMValueRef value, const char *name);

// denormals.c
// Whether the module's floats are to be flushed to zero. Reports a request that cannot be met.
bool wants_flushed_denormals(Module *module, const EntryPoint *entry);
// Before optimization: flushes what goes into libm, which looks at bits and not at the processor's mode.
void flush_library_operands(Module *module, LLVMValueRef function);

// stops.c. A meeting counts as a barrier here.

LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
void start_block_at(Module *module, LLVMValueRef instruction);
void isolate_barriers(Module *module, LLVMValueRef function);
bool starts_with_barrier(Module *module, LLVMBasicBlockRef block);
// Leaves only the allocas in the entry block, and returns the block with the rest.
LLVMBasicBlockRef separate_allocas(Module *module, LLVMBasicBlockRef entry);
// A block that records KILN_CPU_DIVERGENT_BARRIER and returns.
LLVMBasicBlockRef add_diverged_block(Module *module, LLVMValueRef function);

// uniformity.c

typedef struct Uniformity {
    Map varying_values;  // that may differ between the work-items of a group
    Map optional_blocks; // that only some of them may run
} Uniformity;

// Each barrier must be the first instruction of its block.
Uniformity find_uniformity(Module *module, const Cfg *cfg);

// barrier_values.c

typedef enum Keeping { KEEP_ONCE, KEEP_PER_ITEM, KEEP_BY_RECOMPUTING } Keeping;

// A value that is defined before a barrier and used after it.
typedef struct KeptValue {
    LLVMValueRef value;
    Keeping keeping;
    Map live_at; // the blocks that start with a barrier
    Map live_in; // all blocks
} KeptValue;

typedef Vec(KeptValue *) KeptValueVec;

// Lists a value after those that it is recomputed from.
KeptValueVec find_kept_values(Module *module, const Cfg *cfg, const Uniformity *uniformity);
