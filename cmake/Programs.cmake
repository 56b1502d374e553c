# The program and the library. With KILN_PORTABLE this is all; otherwise tools/startup/layer.cmake makes them start faster.

add_library(kiln_everything INTERFACE)
target_link_libraries(kiln_everything INTERFACE kiln_settings ${KILN_PARTS} ${KILN_LIBRARIES} Threads::Threads m ${CMAKE_DL_LIBS})
# LLD takes archives in any order, and asks for no library that only unreached code needs.
target_link_options(kiln_everything INTERFACE -fuse-ld=lld -B${KILN_LLVM_BIN} LINKER:--gc-sections,--as-needed,--build-id)
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT KILN_SANITIZE)
  target_link_options(kiln_everything INTERFACE LINKER:--strip-debug) # some archives bring their own
endif()

# One identity for every program of a build, from all that goes into any. kiln build keys its cache and journal by it.
file(GLOB own_inputs CONFIGURE_DEPENDS tools/main.c tools/startup/* driver/* cmake/*)
foreach(part ${KILN_PARTS})
  list(APPEND own_inputs $<TARGET_FILE:${part}>)
endforeach()
set(libraries ${KILN_LIBRARIES})
foreach(name c stdc++)
  find_library(KILN_RUNTIME_${name} lib${name}.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_CMAKE_FIND_ROOT_PATH)
  if(KILN_RUNTIME_${name})
    list(APPEND libraries ${KILN_RUNTIME_${name}})
  endif()
endforeach()
file(GENERATE OUTPUT identity_inputs.cmake CONTENT "set(files [[${own_inputs}]])\nset(libraries [[${libraries}]])\n")
add_custom_command(OUTPUT identity.c COMMAND ${CMAKE_COMMAND} -P ${PROJECT_SOURCE_DIR}/cmake/WriteIdentity.cmake
                   DEPENDS ${own_inputs} ${libraries} ${PROJECT_BINARY_DIR}/identity_inputs.cmake VERBATIM)
add_library(kiln_identity STATIC identity.c)

# The linker can replace only the calls of a static LLVM.
function(kiln_check_allocations target)
  if(NOT KILN_SANITIZE AND NOT KILN_SHARED_LLVM)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/driver/allocation_wraps.c)
    target_link_options(${target} PRIVATE LINKER:--wrap=malloc,--wrap=realloc,--wrap=strdup)
  endif()
endfunction()

# What a library needs to live in another's process. With a C++ runtime of its own, it shares neither the
# host's operator new, nor its handler for failed allocations, nor its global C++ locale.
function(kiln_guest library)
  target_link_options(${library} PRIVATE LINKER:-z,nodelete)
  if(KILN_SHARED_LLVM)
    return()
  endif()
  kiln_check_allocations(${library})
  target_sources(${library} PRIVATE ${PROJECT_SOURCE_DIR}/driver/library_wraps.c)
  target_link_options(${library} PRIVATE -static-libstdc++)
  foreach(name getenv _ZN4llvm2cl6Option11addArgumentEv pthread_mutex_lock pthread_mutex_unlock pthread_rwlock_rdlock
               pthread_rwlock_wrlock pthread_rwlock_unlock __cxa_guard_acquire __cxa_guard_release __cxa_thread_atexit)
    target_link_options(${library} PRIVATE LINKER:--wrap=${name})
  endforeach()
endfunction()

add_executable(kiln tools/main.c driver/parts.c)
set_target_properties(kiln PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin EXPORT_NAME compiler)
target_link_libraries(kiln PRIVATE kiln_everything kiln_identity)
kiln_check_allocations(kiln)
add_custom_command(TARGET kiln POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink kiln $<TARGET_FILE_DIR:kiln>/kiln-dxc
                   COMMAND ${CMAKE_COMMAND} -E create_symlink kiln $<TARGET_FILE_DIR:kiln>/kiln-worker)
add_executable(Kiln::compiler ALIAS kiln)
install(TARGETS kiln EXPORT KilnTargets DESTINATION bin)

# What kiln_add_shaders knows of each target travels with the program, into the installed package too.
file(READ driver/target_table.h table)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS driver/target_table.h)
string(REGEX MATCHALL [[X\("[^)]*]] rows "${table}")
foreach(row IN LISTS rows)
  string(REGEX MATCH [["([^"]+)", "\.([^"]+)"]] found "${row}")
  set(name ${CMAKE_MATCH_1})
  set_property(TARGET kiln PROPERTY KILN_EXTENSION_${name} ${CMAKE_MATCH_2})
  set_property(TARGET kiln APPEND PROPERTY EXPORT_PROPERTIES KILN_EXTENSION_${name})
  if(row MATCHES [[processor_prefix = "([^"]*)"]])
    set_property(TARGET kiln PROPERTY KILN_PROCESSOR_OPTION_${name} -mcpu=${CMAKE_MATCH_1})
    set_property(TARGET kiln APPEND PROPERTY EXPORT_PROPERTIES KILN_PROCESSOR_OPTION_${name})
  endif()
endforeach()

# Only Kiln's functions are exported, so a static LLVM inside cannot clash with a host's or a driver's own.
add_library(kiln_library SHARED driver/api.c driver/parts.c)
target_compile_definitions(kiln_library PRIVATE KILN_FULL)
target_include_directories(kiln_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(kiln_library PRIVATE $<BUILD_INTERFACE:kiln_everything>)
target_link_options(kiln_library PRIVATE LINKER:--exclude-libs,ALL ${KILN_NO_UNDEFINED})
kiln_guest(kiln_library)
set_target_properties(kiln_library PROPERTIES OUTPUT_NAME kiln EXPORT_NAME kiln VERSION ${PROJECT_VERSION} SOVERSION 0
                                              LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_library(Kiln::kiln ALIAS kiln_library)
install(TARGETS kiln_library EXPORT KilnTargets)

if(NOT KILN_SHARED_LLVM)
  # LLD's driver would bring in all of LLVM's targets, a third of the size.
  set(unused_targets ${LLVM_TARGETS_TO_BUILD})
  list(REMOVE_ITEM unused_targets AMDGPU SPIRV ${LLVM_NATIVE_ARCH})
  set(text "")
  foreach(target ${unused_targets})
    foreach(piece TargetInfo Target TargetMC AsmPrinter AsmParser)
      string(APPEND text "__attribute__((weak)) void LLVMInitialize${target}${piece}(void) {}\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT unused_targets.c CONTENT "${text}")
  add_library(kiln_unused_targets OBJECT ${PROJECT_BINARY_DIR}/unused_targets.c)
  target_link_libraries(kiln PRIVATE kiln_unused_targets)
  target_link_libraries(kiln_library PRIVATE $<BUILD_INTERFACE:kiln_unused_targets>)
endif()

if(KILN_PORTABLE)
  target_compile_definitions(kiln PRIVATE KILN_FULL)
  set_source_files_properties(tools/common/command.c PROPERTIES COMPILE_DEFINITIONS KILN_PORTABLE)
else()
  include(tools/startup/layer.cmake)
endif()

add_executable(kiln-manual tools/manual/manual.c)
target_link_libraries(kiln-manual PRIVATE kiln_everything)
set(manual ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:kiln-manual>)
add_custom_command(OUTPUT kiln.1 kiln.bash COMMAND ${manual} man > kiln.1 COMMAND ${manual} bash > kiln.bash
                   DEPENDS kiln-manual)
add_custom_target(kiln_manuals ALL DEPENDS kiln.1 kiln.bash)
