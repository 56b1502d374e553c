cmake_minimum_required(VERSION 3.25)
project(VulkanHostSample C)

find_package(Kiln REQUIRED)
find_package(Vulkan REQUIRED)
kiln_add_shaders(kernels SOURCES saxpy.cl TARGETS spirv HEADERS REFLECT)
add_executable(vulkan_host main.c)
target_link_libraries(vulkan_host PRIVATE kernels Vulkan::Vulkan)
