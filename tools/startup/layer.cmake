# All that Kiln does only to start faster. It changes no output, and KILN_PORTABLE leaves it out.
# docs/install.md has what each piece gains.
set(here ${CMAKE_CURRENT_LIST_DIR})

# bin/kiln has only the parts for shaders, and hands anything else to kiln-full. That one's code lies in
# the library, so that an install holds LLVM once.
add_library(kiln_full_main OBJECT tools/main.c)
target_link_libraries(kiln_full_main PRIVATE kiln_settings)
target_compile_definitions(kiln_full_main PRIVATE KILN_FULL main=kiln_full_main)
target_compile_options(kiln_full_main PRIVATE "SHELL:-include \"${here}/full_main.h\"")
target_link_libraries(kiln_library PRIVATE "$<BUILD_INTERFACE:kiln_full_main;kiln_identity>")

add_executable(kiln-full ${here}/full_main.c)
target_link_libraries(kiln-full PRIVATE kiln_settings kiln_library)
target_link_options(kiln-full PRIVATE -fuse-ld=lld -B${KILN_LLVM_BIN})
set_target_properties(kiln-full PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/kiln
                      EXPORT_NAME full_compiler BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
# An RPATH, unlike a RUNPATH, goes before LD_LIBRARY_PATH, where a host may have another build's library.
target_link_options(kiln-full PRIVATE LINKER:--disable-new-dtags)
add_executable(Kiln::full_compiler ALIAS kiln-full)
install(TARGETS kiln-full EXPORT KilnTargets DESTINATION libexec/kiln)

# A link beside kiln-full gives the library one place in every tree, whatever the system calls its lib folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/kiln ${PROJECT_BINARY_DIR}/installed_link)
file(CREATE_LINK ../../lib/libkiln.so.0 ${PROJECT_BINARY_DIR}/libexec/kiln/libkiln.so.0 SYMBOLIC)
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_PREFIX}/libexec/kiln ${CMAKE_INSTALL_FULL_LIBDIR}/libkiln.so.0)
file(CREATE_LINK ${to_library} ${PROJECT_BINARY_DIR}/installed_link/libkiln.so.0 SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/installed_link/ DESTINATION libexec/kiln)

# A sanitizer has its own allocator, and needs the dynamic loader.
if(KILN_SANITIZE)
  return()
endif()

target_sources(kiln-full PRIVATE ${here}/huge_pages.c)

set_target_properties(kiln PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_link_options(kiln PRIVATE -static)

# The allocator has no locks, so the wrap makes it a link error to start a thread.
target_sources(kiln PRIVATE ${here}/allocator.c)
set_source_files_properties(${here}/allocator.c PROPERTIES COMPILE_OPTIONS -fno-builtin)
target_link_options(kiln PRIVATE LINKER:--wrap=pthread_create)

target_sources(kiln PRIVATE ${here}/small_string_maps.c)
target_link_options(kiln PRIVATE LINKER:--wrap=_ZN4llvm13StringMapImplC2Ejj)

target_link_options(kiln PRIVATE LINKER:-T,${here}/unused_constructors.ld)

# scripts/update-link-order says why.
target_link_options(kiln PRIVATE LINKER:--symbol-ordering-file=${here}/link_order.txt,--no-warn-symbol-ordering)
set_property(TARGET kiln APPEND PROPERTY LINK_DEPENDS ${here}/unused_constructors.ld ${here}/link_order.txt)

# Written this way, a file lies in the page cache in large pieces, as a copy does, and starts as fast.
target_link_options(kiln PRIVATE LINKER:--mmap-output-file)
target_link_options(kiln_library PRIVATE LINKER:--mmap-output-file)
