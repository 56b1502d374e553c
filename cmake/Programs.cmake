# The two builds of the program, which differ only in the table of parts.

function(kiln_program name folder)
  add_executable(${name} tools/main.c driver/parts.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_link_libraries(${name} PRIVATE kiln_settings ${KILN_PARTS} ${KILN_CLANG_STATIC} ${KILN_LLD_STATIC}
                        ${KILN_LLVM_STATIC} ${KILN_SPIRV_TOOLS} libz.a libzstd.a Threads::Threads m)
  # LLD takes archives in any order. A fixed address spares the loader megabytes of relocations.
  target_link_options(${name} PRIVATE -fuse-ld=lld -B${KILN_LLVM_BIN} -no-pie -Wl,--gc-sections)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endfunction()

kiln_program(kiln bin)
target_link_options(kiln PRIVATE -static)

kiln_program(kiln-full libexec/kiln)
target_compile_definitions(kiln-full PRIVATE KILN_FULL)
target_link_options(kiln-full PRIVATE -static-libstdc++ -static-libgcc -Wl,--as-needed)
target_link_libraries(kiln-full PRIVATE xml2 z3 yaml png jansson ${CMAKE_DL_LIBS})
