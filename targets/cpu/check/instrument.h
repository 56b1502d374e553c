// What the passes share that make code call the checker.
#pragma once

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/ops.h"
#include "ir/pass.h"
#include "targets/cpu/check/plan.h"

extern const Pass count_lines_pass, check_paths_pass, check_code_pass;

// plan.c

CheckPlan *check_plan_of(Module *module);
uint32_t line_of(Module *module, Location location);
uint32_t add_object(Module *module, CheckedObject object);
uint32_t object_of_resource(Module *module, LLVMValueRef handle);
// Gives it the place of `instruction`, and returns its number.
LLVMValueRef add_site(Module *module, LLVMValueRef instruction, Site site);

// Takes pointers, and integers without a sign. NULL is 0.
LLVMValueRef call_hook_array(Module *module, Hook hook, const LLVMValueRef *operands, unsigned count);
#define call_hook(module, hook, ...) call_hook_array(module, hook, VALUE_LIST(__VA_ARGS__))

// Reports an index that is not below `length`. A constant one that is costs nothing.
void check_index(Module *module, LLVMValueRef instruction, Site site, LLVMValueRef index, uint64_t length);

// One entry point while check_code works on it.
typedef struct Instrumenter {
    Module *module;
    LLVMValueRef function;
    Map declarations;     // the debug information's variable, by its alloca
    Map objects;          // by the argument or variable
    Map bases;            // by a pointer that may lead into several objects
    Map origins;          // by value: an i32, or NULL for 0, for each of its scalars. NULL if all are
    Map may_be_unwritten; // values
    Map guesses;          // reads whose value an atomic operation compares
    Map rounds;           // a counter, by the node of its loop's header
    const Cfg *cfg;
    ValueVec open_phis;
    LLVMValueRef buffer; // for origins
} Instrumenter;

// objects.c

void find_declarations(Instrumenter *instrumenter);
void check_vector_index(Instrumenter *instrumenter, LLVMValueRef instruction); // while variables have names
// Turns the plain variables into values, and returns what stands for each before it is written.
ValueVec promote_watched_variables(Instrumenter *instrumenter);
void declare_objects(Instrumenter *instrumenter, const EntryPoint *entry);
ScalarLayout scalar_layout(Module *module, LLVMTypeRef type);

// accesses.c
bool check_memory_access(Instrumenter *instrumenter, LLVMValueRef instruction); // if it is one

// used_parts.c

void split_swizzled_loads(Module *module, LLVMValueRef function); // of memory that work-items share
void keep_used_bytes(LLVMValueRef load, ScalarBytes *bytes);      // changes only those of a lone integer

// rounds.c
// A hash of the round that each loop around `instruction` is in.
LLVMValueRef build_rounds(Instrumenter *instrumenter, LLVMValueRef instruction);

// resources.c
void check_resource_use(Module *module, LLVMValueRef call, bool is_guess);

// origins.c

unsigned scalar_count_of(LLVMTypeRef type);
bool may_read_unwritten(LLVMValueRef pointer);
void find_unwritten_values(Instrumenter *instrumenter, ValueVec variables);
// Reports it if `value` comes from unwritten memory. `text` says what `instruction` does with it.
void check_use(Instrumenter *instrumenter, LLVMValueRef instruction, LLVMValueRef value, const char *text);
// For each instruction that is no access to memory, after all that dominate it.
void follow_origins(Instrumenter *instrumenter, LLVMValueRef instruction);
void close_origin_phis(Instrumenter *instrumenter);
