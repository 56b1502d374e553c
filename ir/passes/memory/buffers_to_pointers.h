// Turns shaders into kernels, for the targets that have pointers and no bindings.
#pragma once

#include "ir/back_end/lower_ops.h"
#include "ir/pass.h"
#include "ir/passes/legalize/record_prints.h"
#include "ir/passes/passes.h"

// Each resource that is used becomes arguments, in order of declaration:
//
//     constant buffer     a constant pointer
//     other buffer        a global pointer; its size (LAUNCH_BYTE_SIZE); a pointer to its counter, if any
//     texture or sampler  a global pointer to the target's descriptor
//     array of these      a global pointer to descriptors; their number (LAUNCH_BYTE_SIZE)
//
// Buffer operations become loads and stores under Direct3D's bounds rule. Texture operations remain,
// for the target to lower. A kernel's image parameters become pointers to descriptors too.
extern const Pass buffers_to_pointers_pass;

// What shaders need before expand_math and that pass, as steps of a pipeline.
// clang-format off
#define STEPS_FOR_SHADERS \
    {&fold_spec_constants_pass, .applies = began_as_shaders}, \
    {&inline_all_pass, .applies = began_as_shaders}, \
    {&optimize_pass, .applies = began_as_shaders}, \
    {&resolve_handles_pass, .applies = began_as_shaders}, \
    {&record_prints_pass, .applies = began_as_shaders}, \
    {&lower_buffer_paths_pass, .applies = began_as_shaders}, \
    {&mark_used_resources_pass, .applies = began_as_shaders}
// clang-format on

// The address of the descriptor behind a handle operation. An index past an array's end picks the last.
LLVMValueRef build_descriptor_address(Module *module, LLVMValueRef handle, uint32_t descriptor_size);

// Performs an Atomic on memory and gives the old value. `compare` may be NULL.
LLVMValueRef build_memory_atomic(Module *module, Atomic atomic, LLVMValueRef address, LLVMValueRef value,
                                 LLVMValueRef compare);

// An atomic instruction without a scope orders against the host and all devices, which costs more.
#define DEVICE_SCOPE "device"
LLVMValueRef with_device_scope(Module *module, LLVMValueRef atomic);
