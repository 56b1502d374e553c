cmake_minimum_required(VERSION 3.20)
project(Processors C)
find_package(Kiln REQUIRED)
kiln_add_shaders(kernels SOURCES ${KERNEL} TARGETS amdgpu cpu spirv-cl OPTIONS -mcpu=gfx1030 -mcpu=native)
