find_program(KILN_LIT lit HINTS ${KILN_LLVM_BIN} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${KILN_LIT} --succinct --verbose --no-progress-bar --show-unsupported ${CMAKE_CURRENT_BINARY_DIR})

add_executable(api_test api/api_test.c)
target_link_libraries(api_test PRIVATE kiln_settings Kiln::kiln cmocka m Threads::Threads)
add_test(NAME api COMMAND api_test)

add_executable(dxcompiler_test api/dxcompiler_test.c)
target_include_directories(dxcompiler_test SYSTEM PRIVATE ${KILN_DIRECTX_STUBS})
target_link_libraries(dxcompiler_test PRIVATE kiln_settings dxcompiler cmocka)
add_test(NAME dxcompiler COMMAND dxcompiler_test)

foreach(table intrinsics options)
  add_executable(list_${table} tables/list_${table}.c)
  target_link_libraries(list_${table} PRIVATE kiln_everything)
endforeach()

if(NOT KILN_SANITIZE)
  add_executable(allocator_test api/allocator_test.c ../tools/startup/allocator.c)
  target_compile_options(allocator_test PRIVATE -fno-builtin)
  target_link_libraries(allocator_test PRIVATE kiln_settings cmocka)
  add_test(NAME allocator COMMAND allocator_test)
endif()

# Without the fuzzer it is only compiled, so that it stays current.
if(KILN_SANITIZE MATCHES fuzzer)
  add_executable(kiln-fuzz fuzz/targets.c ../driver/parts.c)
  target_link_options(kiln-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(kiln-fuzz OBJECT fuzz/targets.c)
endif()
target_link_libraries(kiln-fuzz PRIVATE kiln_everything yaml png)
