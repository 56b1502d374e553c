# Compiles shaders as part of a build, and embeds one in a program.
#
#     cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_KILN_IS_INSTALLED
#     cmake -S . -B build -DKILN_GIT_URL=WHERE_ITS_SOURCE_IS
cmake_minimum_required(VERSION 3.25)
project(ShaderSample C)

if(KILN_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Kiln GIT_REPOSITORY ${KILN_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Kiln)
else()
  find_package(Kiln REQUIRED)
endif()

kiln_add_shaders(effects SOURCES tint.hlsl TARGETS dxil spirv OPTIONS -T ps_6_0 -I include HEADERS REFLECT)

add_executable(game main.c)
target_link_libraries(game PRIVATE effects)
