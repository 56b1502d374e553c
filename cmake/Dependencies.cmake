# Finds the libraries that Kiln builds on; docs/install.md lists them. CMAKE_PREFIX_PATH adds places to look.

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/llvm_version.txt KILN_LLVM_VERSION)
find_package(LLVM ${KILN_LLVM_VERSION}.1 CONFIG REQUIRED PATH_SUFFIXES lib/llvm-${KILN_LLVM_VERSION}
             lib64/llvm${KILN_LLVM_VERSION} lib/llvm${KILN_LLVM_VERSION} lib/llvm/${KILN_LLVM_VERSION})
foreach(package Clang LLD)
  string(TOLOWER ${package} folder)
  find_package(${package} ${LLVM_PACKAGE_VERSION} CONFIG REQUIRED HINTS ${LLVM_LIBRARY_DIR}/cmake/${folder}
               NO_CMAKE_FIND_ROOT_PATH)
endforeach()
find_package(Threads REQUIRED)

set(KILN_LLVM_BIN ${LLVM_TOOLS_BINARY_DIR} CACHE PATH "The folder of clang and ld.lld, for the machine that builds")
set(KILN_LLVM_LIB ${LLVM_LIBRARY_DIR})
set(KILN_INCLUDES ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS} ${LLD_INCLUDE_DIRS})

include(CMakeDependentOption)
cmake_dependent_option(KILN_SHARED_LLVM "Link with the shared libraries of LLVM and Clang" ON
                       "KILN_PORTABLE;TARGET LLVM;TARGET clang-cpp" OFF)

# Appends the files of those targets that are of a type. Their own lists of dependencies are of no use:
# a distribution's static Clang names its shared LLVM there.
function(kiln_append_files list type)
  foreach(target ${ARGN})
    if(TARGET ${target})
      get_target_property(its_type ${target} TYPE)
      get_target_property(file ${target} LOCATION)
      if(its_type MATCHES ${type} AND EXISTS "${file}")
        list(APPEND ${list} ${file})
      endif()
    endif()
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

set(KILN_LIBRARIES)
if(KILN_SHARED_LLVM)
  kiln_append_files(KILN_LIBRARIES SHARED clang-cpp LLVM)
else()
  kiln_append_files(KILN_LIBRARIES STATIC ${CLANG_EXPORTED_TARGETS} ${LLVM_AVAILABLE_LIBS} PollyISL)
  if(NOT KILN_LIBRARIES MATCHES "libLLVMCore" OR NOT KILN_LIBRARIES MATCHES "libclangLex")
    message(FATAL_ERROR "${LLVM_LIBRARY_DIR} lacks the static libraries of LLVM or Clang; -DKILN_PORTABLE=ON does without")
  endif()
endif()
kiln_append_files(KILN_LIBRARIES LIBRARY lldELF lldCommon)

# The default build takes archives, so that it runs where nothing else is installed.
function(kiln_find_library name)
  if(KILN_PORTABLE)
    find_library(KILN_ANY_${name} ${name} REQUIRED)
    set(KILN_LIBRARIES ${KILN_LIBRARIES} ${KILN_ANY_${name}} PARENT_SCOPE)
  else()
    find_library(KILN_STATIC_${name} lib${name}.a)
    if(NOT KILN_STATIC_${name})
      message(FATAL_ERROR "lib${name}.a is missing; -DKILN_PORTABLE=ON takes a shared library in its place")
    endif()
    set(KILN_LIBRARIES ${KILN_LIBRARIES} ${KILN_STATIC_${name}} PARENT_SCOPE)
  endif()
endfunction()
foreach(name SPIRV-Tools jansson yaml z zstd)
  kiln_find_library(${name})
endforeach()
if(KILN_PORTABLE)
  kiln_find_library(spirv-cross-c-shared)
else()
  foreach(name c core glsl msl hlsl cpp reflect) # its C API names every back end
    kiln_find_library(spirv-cross-${name})
  endforeach()
endif()

foreach(header spirv-tools/libspirv.h spirv/unified1/spirv.h spirv_cross/spirv_cross_c.h directx/d3d12shader.h jansson.h yaml.h png.h vulkan/vulkan.h CL/cl.h)
  string(MAKE_C_IDENTIFIER "KILN_FOLDER_OF_${header}" variable)
  find_path(${variable} ${header} REQUIRED)
  list(APPEND KILN_INCLUDES ${${variable}})
endforeach()
list(REMOVE_DUPLICATES KILN_INCLUDES)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_get_variable(libclc_folder libclc libexecdir)
endif()
find_file(KILN_LIBCLC nvptx64--.bc HINTS ${LLVM_INSTALL_PREFIX} PATHS ${CMAKE_PREFIX_PATH} ${libclc_folder} ${CMAKE_SYSTEM_PREFIX_PATH}
          PATH_SUFFIXES share/clc lib/clc lib64/clc REQUIRED)
find_file(KILN_OPENCL_HEADER opencl-c-base.h PATHS ${LLVM_LIBRARY_DIR} ${LLVM_INSTALL_PREFIX}/lib /usr/lib
          PATH_SUFFIXES clang/${KILN_LLVM_VERSION}/include NO_DEFAULT_PATH REQUIRED)
find_program(KILN_CLANG clang PATHS ${KILN_LLVM_BIN} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
