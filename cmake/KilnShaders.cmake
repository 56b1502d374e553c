# kiln_add_shaders(NAME TARGETS target... SOURCES file... [OPTIONS option...] [OUTPUT_DIR folder] [HEADERS] [REFLECT])
# kiln_add_shaders(NAME TARGETS target... MANIFEST file [OPTIONS option...] [OUTPUT_DIR folder])
#
# docs/cmake.md says what each writes.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(kiln_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HEADERS;REFLECT" "MANIFEST;OUTPUT_DIR" "TARGETS;SOURCES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_TARGETS OR (arg_MANIFEST AND arg_SOURCES) OR NOT (arg_MANIFEST OR arg_SOURCES))
    message(FATAL_ERROR "kiln_add_shaders(${name}) takes TARGETS, and either SOURCES or MANIFEST")
  endif()
  if(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR ${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(outputs)
  # CMake would look for a depfile's relative paths in the build folder.
  string(REPLACE ";-I;" ";-I" arg_OPTIONS ";${arg_OPTIONS}")
  list(TRANSFORM arg_OPTIONS REPLACE "^-I([^/$].*)" "-I${CMAKE_CURRENT_SOURCE_DIR}/\\1")

  if(arg_MANIFEST)
    # It runs every time, since kiln build itself finds what has changed.
    list(JOIN arg_TARGETS , targets)
    add_custom_target(${name}_shaders ALL
      COMMAND Kiln::compiler build "${arg_MANIFEST}" -t ${targets} -o "${arg_OUTPUT_DIR}" ${arg_OPTIONS}
      DEPENDS Kiln::full_compiler WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  else()
    set(known_targets dxil spirv spirv-cl amdgpu cpu llvm)
    set(extensions dxil spv spv hsaco o ll)
    foreach(target IN LISTS arg_TARGETS)
      list(FIND known_targets ${target} index)
      if(index EQUAL -1)
        message(FATAL_ERROR "kiln_add_shaders(${name}): there is no target '${target}'")
      endif()
      list(GET extensions ${index} extension)
      # As in kiln build, a processor is for the target that it belongs to.
      set(target_options ${arg_OPTIONS})
      if(target STREQUAL "cpu" AND "amdgpu" IN_LIST arg_TARGETS)
        list(FILTER target_options EXCLUDE REGEX "^-mcpu=gfx")
      elseif(target STREQUAL "amdgpu" AND "cpu" IN_LIST arg_TARGETS)
        list(FILTER target_options EXCLUDE REGEX "^-mcpu=([^g]|g[^f])")
      endif()
      foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM LAST_ONLY stem)
        set(base "${arg_OUTPUT_DIR}/${target}/${stem}")
        set(files "${base}.${extension}")
        set(options ${target_options} -o "${files}" -MD -MF "${base}.d")
        if(arg_HEADERS)
          string(MAKE_C_IDENTIFIER "${stem}_${target}" variable)
          list(APPEND options -Fh "${base}.${extension}.h" -Vn ${variable})
          list(APPEND files "${base}.${extension}.h")
        endif()
        if(arg_REFLECT)
          list(APPEND options --reflect "${base}.json" --reflect-header "${base}.h")
          list(APPEND files "${base}.json" "${base}.h")
        endif()
        add_custom_command(OUTPUT ${files}
          COMMAND ${CMAKE_COMMAND} -E make_directory "${arg_OUTPUT_DIR}/${target}"
          COMMAND Kiln::compiler compile "${source}" -t ${target} ${options}
          DEPENDS "${source}" Kiln::compiler Kiln::full_compiler DEPFILE "${base}.d"
          WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Compiling ${stem} to ${target}" VERBATIM)
        list(APPEND outputs ${files})
      endforeach()
    endforeach()
    add_custom_target(${name}_shaders ALL DEPENDS ${outputs})
  endif()

  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_shaders)
  target_include_directories(${name} INTERFACE "${arg_OUTPUT_DIR}")
  set(${name}_OUTPUTS ${outputs} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
