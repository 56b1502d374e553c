# The two builds of the program, which differ only in the table of parts.

function(kiln_program name folder)
  add_executable(${name} tools/main.c driver/parts.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_link_libraries(${name} PRIVATE kiln_settings ${KILN_PARTS} ${KILN_CLANG_STATIC} ${KILN_LLD_STATIC}
                        ${KILN_LLVM_STATIC} ${KILN_SPIRV_TOOLS} ${KILN_ZLIB} ${KILN_ZSTD} Threads::Threads m)
  # LLD takes archives in any order. A fixed address spares the loader megabytes of relocations.
  target_link_options(${name} PRIVATE -fuse-ld=lld -B${KILN_LLVM_BIN} $<$<STREQUAL:${name},kiln-full>:-no-pie> -Wl,--gc-sections)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endfunction()

kiln_program(kiln bin)
target_link_options(kiln PRIVATE -static)

kiln_program(kiln-full libexec/kiln)
target_compile_definitions(kiln-full PRIVATE KILN_FULL)
target_link_options(kiln-full PRIVATE -static-libstdc++ -static-libgcc -Wl,--as-needed)
target_link_libraries(kiln-full PRIVATE xml2 z3 yaml png jansson ${CMAKE_DL_LIBS})

# A part whose descriptor does not exist yet resolves to NULL.
foreach(pair frontends/hlsl/frontend.h:hlsl_frontend frontends/opencl/frontend.h:opencl_frontend frontends/dxil/frontend.h:dxil_frontend targets/dxil/target.h:dxil_target targets/spirv/target.h:spirv_target targets/spirv/opencl/target.h:spirv_cl_target targets/amdgpu/target.h:amdgpu_target targets/cpu/target.h:cpu_target ir/builtins/builtins.h:link_builtins_pass tools/inspect/inspect.h:inspect_command tools/run/run.h:run_command tools/dxc/dxc.h:dxc_command tools/build/build.h:build_command tools/run/cpu_device.c:cpu_device tools/run/opencl_device.c:opencl_device)
  string(REPLACE ":" ";" pair ${pair})
  list(GET pair 0 header)
  list(GET pair 1 symbol)
  file(GLOB found CONFIGURE_DEPENDS ${header})
  if(NOT found)
    target_link_options(kiln PRIVATE -Wl,--defsym=${symbol}=0)
    target_link_options(kiln-full PRIVATE -Wl,--defsym=${symbol}=0)
  endif()
endforeach()
