// What the families of built-in functions share while calls to them are replaced.
#pragma once

#include "ir/builtins/library.h"
#include "ir/builtins/mangling.h"
#include "ir/ops.h"

enum { MAX_WIDTH = 16 };
enum { CLK_LOCAL_MEM_FENCE = 1, CLK_GLOBAL_MEM_FENCE = 2, CLK_IMAGE_MEM_FENCE = 4 };

typedef struct BuiltinLinker {
    Module *module;
    Library supplement, libclc;
} BuiltinLinker;

// One call to replace. The builder stands before it.
typedef struct BuiltinCall {
    BuiltinLinker *linker;
    Module *module;
    LLVMValueRef instruction;
    BuiltinName name;
    const char *suffix; // what a row's * matched
    LLVMTypeRef type;
    ValueVec arguments;
    const struct Builtin *row;
} BuiltinCall;

// `lower` returns the result (for a void function, any value), or NULL to leave the call to the
// libraries. A name that ends in * matches every name that starts so.
typedef struct Builtin {
    const char *name;
    LLVMValueRef (*lower)(BuiltinCall *call);
    uint32_t argument_count; // at least
    uint32_t number;
    const char *text;
} Builtin;

// Each table ends with an empty row.
extern const Builtin WORK_ITEM_BUILTINS[], FENCE_BUILTINS[], ATOMIC_BUILTINS[], MEMORY_BUILTINS[],
    MATH_BUILTINS[], IMAGE_BUILTINS[], PRINTF_BUILTINS[], MISTRANSLATED_BUILTINS[], INTEGER_DOT_BUILTINS[],
    SUB_GROUP_BUILTINS[], UNTRANSLATED_BUILTINS[];

// The rounding modes of conversions, in the order that the supplement's functions take.
typedef enum Rounding { ROUND_TO_EVEN, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;
Rounding rounding_named(const char *suffix, Rounding otherwise);

// Reports the error at the call and returns a stand-in for its result.
LLVMValueRef refuse_builtin(BuiltinCall *call, const char *reason);

// Finds the function in libclc, adapting half types and pointers to what it has. NULL if it has none.
LLVMValueRef call_libclc(BuiltinCall *call);

// A call that stays a call, for a target that has the built-ins.
LLVMValueRef build_builtin_call(Module *module, const BuiltinName *name, LLVMTypeRef result,
                                const LLVMValueRef *arguments);

// Calls a scalar function of a library for each component of the arguments, which are of one width.
LLVMValueRef call_for_each_component(Module *module, Library *library, const char *symbol, LLVMValueRef call);

// The bits of the half, as i16, for each component of a float or double. `suffix` ends in the mode's name.
LLVMValueRef build_half_bits(BuiltinCall *call, LLVMValueRef value, const char *suffix);

// Gives each image argument its resource, and replaces each sampler parameter with its bits.
void prepare_image_arguments(Module *module, EntryPoint *kernel);

// For --hardware-samplers. The second gives a handle, or NULL where the code must filter.
void add_sampler_resources(Module *module, const EntryPoint *kernel);
LLVMValueRef hardware_sampler_for(Module *module, const EntryPoint *kernel, LLVMValueRef bits);
LLVMValueRef sample_in_hardware(BuiltinCall *call, LLVMValueRef image, LLVMValueRef sampler,
                                LLVMValueRef size, unsigned axes);

LLVMValueRef lower_async_copy(BuiltinCall *call);
LLVMValueRef lower_wait(BuiltinCall *call);
LLVMValueRef lower_convert_to_half(BuiltinCall *call);
LLVMValueRef lower_convert_to_double(BuiltinCall *call);

// The named address space that a generic pointer came from, or SPACE_GENERIC if only the run can tell.
unsigned original_space(LLVMValueRef pointer);

LLVMValueRef build_barrier(Module *module, uint32_t flags);
// The BARRIER_* bits for the CLK_* flags that are the call's first argument.
uint32_t fenced_memory(BuiltinCall *call, uint32_t global_flag);
LLVMValueRef build_items_in_group(Module *module);
// BARRIER_ALL_DEVICES if the call's memory scope may reach past the device on this target; otherwise 0.
uint32_t scope_beyond_device(const BuiltinCall *call);

// Whether a call to sqrt must give the correctly rounded float.
bool wants_exact_root(Module *module, LLVMValueRef call);
// Computes the float quotients and roots that must be correctly rounded with integers.
void round_division_correctly(Module *module);
