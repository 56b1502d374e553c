# The library, and the two builds of the program, which differ only in the table of parts.

add_library(kiln_everything INTERFACE)
target_link_libraries(kiln_everything INTERFACE kiln_settings ${KILN_PARTS} ${KILN_CLANG_STATIC} ${KILN_LLD_STATIC}
                      ${KILN_LLVM_STATIC} ${KILN_SPIRV_TOOLS} ${KILN_JANSSON} ${KILN_ZLIB} ${KILN_ZSTD} Threads::Threads m)
# LLD takes archives in any order.
target_link_options(kiln_everything INTERFACE -fuse-ld=lld -B${KILN_LLVM_BIN} LINKER:--gc-sections,--as-needed,--build-id)

# One identity for both programs, from all that goes into either. kiln build keys its cache and journal by it.
file(GLOB own_inputs CONFIGURE_DEPENDS tools/main.c tools/startup/* driver/parts.c driver/*.h cmake/*)
foreach(part ${KILN_PARTS})
  list(APPEND own_inputs $<TARGET_FILE:${part}>)
endforeach()
set(libraries ${KILN_CLANG_STATIC} ${KILN_LLD_STATIC} ${KILN_LLVM_STATIC} ${KILN_SPIRV_TOOLS} ${KILN_JANSSON}
              ${KILN_ZLIB} ${KILN_ZSTD})
file(GENERATE OUTPUT identity_inputs.cmake CONTENT "set(files [[${own_inputs}]])\nset(libraries [[${libraries}]])\n")
add_custom_command(OUTPUT identity.c COMMAND ${CMAKE_COMMAND} -P ${PROJECT_SOURCE_DIR}/cmake/WriteIdentity.cmake
                   DEPENDS ${own_inputs} ${libraries} ${PROJECT_BINARY_DIR}/identity_inputs.cmake VERBATIM)
add_library(kiln_identity STATIC identity.c)

function(kiln_program name folder)
  add_executable(${name} tools/main.c driver/parts.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
                                           POSITION_INDEPENDENT_CODE OFF)
  target_link_libraries(${name} PRIVATE kiln_everything kiln_identity)
  install(TARGETS ${name} EXPORT KilnTargets DESTINATION ${folder})
endfunction()

kiln_program(kiln bin)
if(NOT KILN_SANITIZE)
  target_link_options(kiln PRIVATE -static)

  # The allocator has no locks, so the wrap makes it a link error to start a thread.
  target_sources(kiln PRIVATE tools/startup/allocator.c)
  set_source_files_properties(tools/startup/allocator.c PROPERTIES COMPILE_OPTIONS -fno-builtin)
  target_link_options(kiln PRIVATE LINKER:--wrap=pthread_create)

  target_sources(kiln PRIVATE tools/startup/llvm_wraps.c)
  target_link_options(kiln PRIVATE LINKER:--wrap=_ZN4llvm2cl6Option11addArgumentEv LINKER:--wrap=__cxa_atexit
                      LINKER:--wrap=_ZN4llvm13StringMapImplC2Ejj)

  set(unused_constructors ${PROJECT_SOURCE_DIR}/tools/startup/unused_constructors.ld)
  target_link_options(kiln PRIVATE LINKER:-T,${unused_constructors})
  set_property(TARGET kiln APPEND PROPERTY LINK_DEPENDS ${unused_constructors})
endif()
# Written this way, the file lies in the page cache in large pieces, as a copy does, and starts as fast.
target_link_options(kiln PRIVATE LINKER:--mmap-output-file)
# scripts/update-link-order says why.
target_link_options(kiln PRIVATE LINKER:--symbol-ordering-file=${PROJECT_SOURCE_DIR}/cmake/link_order.txt,--no-warn-symbol-ordering)
set_property(TARGET kiln APPEND PROPERTY LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/link_order.txt)
add_custom_command(TARGET kiln POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink kiln $<TARGET_FILE_DIR:kiln>/kiln-dxc
                   COMMAND ${CMAKE_COMMAND} -E create_symlink kiln $<TARGET_FILE_DIR:kiln>/kiln-worker)

kiln_program(kiln-full libexec/kiln)
target_sources(kiln-full PRIVATE tools/startup/huge_pages.c)
target_compile_definitions(kiln-full PRIVATE KILN_FULL)
# A fixed address spares the loader megabytes of relocations.
target_link_options(kiln-full PRIVATE -no-pie)
target_link_libraries(kiln-full PRIVATE xml2 z3 yaml png ${CMAKE_DL_LIBS})

# Only kiln.h is exported, so the LLVM inside cannot clash with a host's or a driver's own.
add_library(kiln_library SHARED driver/api.c driver/parts.c)
target_compile_definitions(kiln_library PRIVATE KILN_FULL)
target_include_directories(kiln_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(kiln_library PRIVATE $<BUILD_INTERFACE:kiln_everything> xml2 z3)
target_link_options(kiln_library PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(kiln_library PROPERTIES OUTPUT_NAME kiln VERSION ${PROJECT_VERSION} SOVERSION 0
                                              LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS kiln_library EXPORT KilnTargets)

set_target_properties(kiln PROPERTIES EXPORT_NAME compiler)
set_target_properties(kiln-full PROPERTIES EXPORT_NAME full_compiler)
set_target_properties(kiln_library PROPERTIES EXPORT_NAME kiln)
add_executable(Kiln::compiler ALIAS kiln)
add_executable(Kiln::full_compiler ALIAS kiln-full)
add_library(Kiln::kiln ALIAS kiln_library)

add_executable(kiln-manual tools/manual/manual.c)
target_link_libraries(kiln-manual PRIVATE kiln_everything)
add_custom_command(OUTPUT kiln.1 kiln.bash COMMAND kiln-manual man > kiln.1 COMMAND kiln-manual bash > kiln.bash
                   DEPENDS kiln-manual)
add_custom_target(kiln_manuals ALL DEPENDS kiln.1 kiln.bash)
