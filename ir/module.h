// One compilation's LLVM module, with its interface and all that front ends, passes and targets share.
#pragma once

#include "ir/interface.h"
#include "support/prefetch.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

enum AddressSpace {
    SPACE_PRIVATE = 0,
    SPACE_GLOBAL = 1,
    SPACE_CONSTANT = 2,
    SPACE_LOCAL = 3,
    SPACE_GENERIC = 4,
    SPACE_HANDLE = 16, // opaque: a resource or a ray query
};

struct Module;

// What shared code and front ends may know about the target, without naming it.
typedef struct TargetTraits {
    // Sources see dxc's __spirv__ macros, and vk:: attributes take effect. Passes ask for the traits below.
    bool is_vulkan;
    bool has_descriptor_sets;   // resources have a set and a binding, and no registers
    bool has_spec_constants;    // so the launch can give the sizes of groups and of local arrays
    bool lacks_image_borders;   // a load outside an image gives anything
    bool rounds_doubles;        // to integers, as floor and its kin do
    bool has_pointers;          // it takes pointers as they are, and buffers become pointers
    bool has_opencl_builtins;   // calls to OpenCL's built-in functions stay calls
    bool lacks_exact_fma;       // for float; the built-in library then brings its own
    bool has_minimum_precision; // and computes its integers in 16 bits
    bool needs_one_entry;
    bool becomes_text;              // with slots of its own, so no two resources may share a binding
    bool types_its_atomics;         // a minimum or maximum is signed only if the memory is
    bool lacks_draw_bases;          // in most versions, and counts instances from 0 by itself
    bool has_only_standard_layouts; // std140 and std430
    bool
        keeps_nesting; // its consumers need the source's ifs and switches, with no jump threaded through them
    bool unrolls_by_hint;      // its drivers do, so a loop marked [unroll] may stay a loop
    bool has_vector_variables; // flatten_memory may leave an array of vectors
    bool has_byte_stores;      // raw_store_part, on a device with such storage
    bool has_device_addresses; // and so resources of the kind `pointee`
    bool has_debug_copies;     // a debugger reads a variable from memory that is written only for it
    // Whether it takes this call to an arithmetic operation, which expand_math then leaves. NULL takes none.
    bool (*has_math)(struct Module *module, LLVMValueRef call);
} TargetTraits;

typedef Vec(LLVMValueRef) ValueVec;
typedef Vec(LLVMBasicBlockRef) BlockVec;

// Bytes that stand for a whole input. With the options, equal `tokens` give an equal output, and no message
// where the other gave none. If `places` and the sources are equal too, so are the messages.
typedef struct InputKey {
    Bytes tokens; // of a source after preprocessing, or a binary's content
    Bytes places;
    bool needs_places; // even the output may depend on them
} InputKey;

// What a front end leaves for later compilations, one at a time. It changes no result, and a compilation's
// interface lasts only until the next. Zero-initialize to start.
typedef struct KeptWork {
    void *state;
    void (*close)(void *state); // for the owner, once there is a state
} KeptWork;

// Lets a caller stop a compilation whose result it has. It is asked once, and the messages so far stand.
typedef struct Shortcut {
    bool (*has_result)(void *user, const InputKey *key);
    void *user;
    bool is_taken;
} Shortcut;

// The least version of an API, or the processor, that the output is for. `key` is the reflection's.
typedef struct Baseline {
    const char *key, *value;
} Baseline;

// Where a text target binds a resource.
typedef struct TextSlot {
    uint32_t resource;
    const char *table; // as the reflection names it
    uint32_t index;
    uint32_t sampler; // the resource that a texture is paired with there, or UNSET
    bool is_counter;
    uint32_t variable;  // its id in the SPIR-V
    const char *symbol; // by which OpenGL knows it, or NULL
} TextSlot;

typedef struct Module {
    Arena *arena;
    Sources *sources;
    Diagnostics *diagnostics;
    const Options *options;
    const TargetTraits *target;

    LLVMContextRef context;
    LLVMModuleRef llvm;
    LLVMBuilderRef builder;
    LLVMFastMathFlags fast_math; // what the helpers of ir/build.h and build_op put on new instructions
    Interface interface;
    Layouts layouts;
    Bytes preprocessed;
    Bytes output;
    void *target_state;           // what a target's chained passes hand to each other
    struct CheckPlan *check_plan; // what the CPU target's code tells the checker; or NULL
    bool began_as_shaders, has_left_dialect;
    LLVMTargetMachineRef machine;                        // from open_back_end on
    void (*close_machine)(LLVMTargetMachineRef machine); // so that a program without back ends links none
    // What the DXIL target makes beside its output, whether or not that is stripped of them: each is a
    // container, or empty. The debug output comes with -g, and the output names it `debug_name`.
    Bytes debug_output, reflection_output, root_signature_output;
    Bytes hash_output; // the content of a HASH part
    const char *debug_name;
    KeptWork *kept_work;         // or NULL
    Shortcut *shortcut;          // or NULL
    StringVec required_features; // of a device, as the target's API names them
    Vec(Baseline) baselines;
    Vec(TextSlot) slots;
    const char *entry_symbol;     // in text
    StringVec unlisted_constants; // specialization constants that were fixed, and are not in the interface
    StringVec print_formats;      // of the records that the code writes

    // Whether the front end should give instructions debug locations. They cost time, so without -g
    // the driver asks for them only in a second run, when the first needed one for a message.
    bool wants_locations;
    bool lacked_location;
    struct DebugVariables *debug_variables; // NULL unless they are tracked
    Map debug_types;
    bool is_beyond_reader; // an error in its DXIL says only that Kiln does not read all of it
    bool is_from_ir;       // its code was read, so no front end has checked what inlining brings together

    LLVMTypeRef void_type, i1, i8, i16, i32, i64, f16, f32, f64, handle_type;
    KeyMap ops_by_name, op_function_names;
    struct LlvmPasses *llvm_passes;
} Module;

// HLSL's flags, unless an operation is precise. Never nnan or ninf: they would fold isnan to false.
#define RELAXED_MATH \
    (LLVMFastMathAllowReassoc | LLVMFastMathNoSignedZeros | LLVMFastMathAllowReciprocal | \
     LLVMFastMathAllowContract | LLVMFastMathApproxFunc)

extern const char SHARED_TRIPLE[], SHARED_DATA_LAYOUT[];

// The first five fields must be set. Creates the context, an empty module and the builder.
void module_open(Module *module);
void module_close(Module *module);

// A front end that preprocesses asks this before it parses, and returns at once if it holds.
bool takes_shortcut(Module *module, const InputKey *key);

// Replaces module->llvm with `llvm`, which must live in module->context.
void module_adopt(Module *module, LLVMModuleRef llvm);

// Where an instruction came from; failing that, where the first entry point is.
Location location_of(Module *module, LLVMValueRef instruction);
void report_error_at(Module *module, LLVMValueRef instruction, const char *format, ...) PRINTF_LIKE(3, 4);

// The entry point that has `function` as its body or patch function, or NULL.
EntryPoint *entry_of(Module *module, LLVMValueRef function);

// What the options ask for, or else the entry point's DXIL.
DenormMode denormal_mode(const Module *module, const EntryPoint *entry);

#define VALUE_LIST(...) (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))

static inline LLVMValueRef first_phi(LLVMBasicBlockRef block) {
    return LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

static inline LLVMValueRef next_phi(LLVMValueRef phi) {
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

// Each of these loops lets its body erase the current item.
#define EACH_LLVM(Type, item, first, next) \
    for (Type item = first, item##_next = NULL; item && (fetch_ahead(item), item##_next = next(item), true); \
         item = item##_next)
#define each_function(item, llvm) \
    EACH_LLVM(LLVMValueRef, item, LLVMGetFirstFunction(llvm), LLVMGetNextFunction)
#define each_global(item, llvm) EACH_LLVM(LLVMValueRef, item, LLVMGetFirstGlobal(llvm), LLVMGetNextGlobal)
#define each_block(item, function) \
    EACH_LLVM(LLVMBasicBlockRef, item, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define each_instruction(item, block) \
    EACH_LLVM(LLVMValueRef, item, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define each_instruction_in(item, function) \
    each_block(item##_block, function) \
        each_instruction(item, item##_block)
#define each_phi(item, block) EACH_LLVM(LLVMValueRef, item, first_phi(block), next_phi)
#define each_use(item, value) EACH_LLVM(LLVMUseRef, item, LLVMGetFirstUse(value), LLVMGetNextUse)
