cmake_minimum_required(VERSION 3.25)
project(EqualizeSample C)

find_package(OpenCL REQUIRED)
add_executable(equalize_opencl opencl.c)
target_link_libraries(equalize_opencl PRIVATE OpenCL::OpenCL)

find_package(Kiln REQUIRED)
find_package(Vulkan REQUIRED)
kiln_add_shaders(kernels SOURCES equalize.cl TARGETS spirv OPTIONS --push-constants HEADERS REFLECT)
add_executable(equalize_vulkan vulkan.c)
target_link_libraries(equalize_vulkan PRIVATE kernels Vulkan::Vulkan)
