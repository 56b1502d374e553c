// The one list of targets. Messages, help, completion and the CMake package all derive from it.
#pragma once

// X(name as -t spells it, extension, descriptor, the builds that have it, the other fields of its TargetRow).
// AND and OR stand between the rows, for lists in prose. cmake/Programs.cmake reads the rows too.
// clang-format off
#define EACH_TARGET(X, AND, OR) \
    X("dxil", ".dxil", dxil_target, IN_EVERY_BUILD, .is_for_graphics_api = true, .has_pdb = true) AND \
    X("spirv", ".spv", spirv_target, IN_EVERY_BUILD, .is_for_graphics_api = true, .shifts_registers = true, .shadermake_extension = ".spirv") AND \
    X("spirv-cl", ".spv", spirv_cl_target, IN_FULL_BUILD, ) AND \
    X("msl", ".metal", msl_target, IN_FULL_BUILD, .is_text = true) AND \
    X("glsl", ".glsl", glsl_target, IN_FULL_BUILD, .is_text = true) AND \
    X("amdgpu", ".hsaco", amdgpu_target, IN_FULL_BUILD, .processor_prefix = "gfx") AND \
    X("cpu", ".o", cpu_target, IN_FULL_BUILD, .processor_prefix = "") OR \
    X("llvm", ".ll", llvm_target, IN_FULL_BUILD, .is_text = true)
// clang-format on

#define TARGET_NAME(name, ...) name
// One string literal.
#define TARGET_NAMES(separator) EACH_TARGET(TARGET_NAME, separator, separator)
#define TARGET_NAMES_IN_PROSE EACH_TARGET(TARGET_NAME, ", ", " or ")
