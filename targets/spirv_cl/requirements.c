#include "targets/spirv_cl/requirements.h"

#include "formats/spirv/instructions.h"
#include "ir/build.h"

#include <string.h>

static const struct {
    SpvCapability capability;
    const char *name;
} FEATURES[] = {
    {SpvCapabilityFloat16, "cl_khr_fp16"},
    {SpvCapabilityFloat64, "cl_khr_fp64"},
    {SpvCapabilityInt64Atomics, "cl_khr_int64_base_atomics"},
    {SpvCapabilityInt64Atomics, "cl_khr_int64_extended_atomics"},
    {SpvCapabilityImageBasic, "__opencl_c_images"},
    {SpvCapabilityImageReadWrite, "__opencl_c_read_write_images"},
    {SpvCapabilityGenericPointer, "__opencl_c_generic_address_space"},
    {SpvCapabilityGroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"},
    {SpvCapabilityGroupNonUniformBallot, "cl_khr_subgroup_ballot"},
    {SpvCapabilityGroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"},
    {SpvCapabilityGroupNonUniformShuffle, "cl_khr_subgroup_shuffle"},
    {SpvCapabilityGroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"},
    {SpvCapabilityGroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"},
};

// One capability serves both kinds of group, so the names of the built-ins tell them apart.
static bool calls_builtin(Module *module, const char *part) {
    each_function(function, module->llvm)
        if (LLVMIsDeclaration(function) && strstr(name_of(function), part))
            return true;
    return false;
}

static bool writes_3d_images(const Interface *interface) {
    vec_each(kernel, &interface->entries)
        vec_each(argument, &kernel->arguments)
            if (argument->kind == ARGUMENT_IMAGE && argument->shape == SHAPE_3D && argument->is_writable)
                return true;
    return false;
}

static bool has_global_variables(const Module *module) {
    each_global(global, module->llvm)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_GLOBAL && !LLVMIsGlobalConstant(global) &&
            !LLVMIsDeclaration(global))
            return true;
    return false;
}

void record_opencl_requirements(Module *module, Bytes binary) {
    const uint32_t *words = (const uint32_t *)binary.items;
    Arena *arena = module->arena;
    StringVec *names = &module->required_features;
    vec_push(arena, &module->baselines,
             {"spirv_version", arena_printf(arena, "1.%u", spirv_minor_version(words))});
    each_spirv_instruction(at, words, binary.count / sizeof *words)
        for (size_t i = 0; spirv_opcode(words + at) == SpvOpCapability && i < COUNT_OF(FEATURES); i++)
            if (FEATURES[i].capability == words[at + 1])
                vec_push(arena, names, FEATURES[i].name);
    if (calls_builtin(module, "work_group_"))
        vec_push(arena, names, "__opencl_c_work_group_collective_functions");
    if (calls_builtin(module, "sub_group"))
        vec_push(arena, names, "cl_khr_subgroups");
    if (writes_3d_images(&module->interface))
        vec_push(arena, names, "cl_khr_3d_image_writes");
    if (has_global_variables(module))
        vec_push(arena, names, "__opencl_c_program_scope_global_variables");
}
