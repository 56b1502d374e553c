find_program(KILN_LIT lit HINTS ${KILN_LLVM_BIN} REQUIRED)
find_program(KILN_FILECHECK FileCheck HINTS ${KILN_LLVM_BIN} ${KILN_LLVM_BIN}/../libexec/llvm REQUIRED)
cmake_path(GET KILN_FILECHECK PARENT_PATH KILN_TEST_TOOLS)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${KILN_LIT} --succinct --verbose --no-progress-bar --show-unsupported ${CMAKE_CURRENT_BINARY_DIR})

add_executable(api_test api/api_test.c)
target_link_libraries(api_test PRIVATE kiln_settings Kiln::kiln cmocka m Threads::Threads)
add_test(NAME api COMMAND api_test)

add_executable(dxcompiler_test api/dxcompiler_test.c)
target_include_directories(dxcompiler_test SYSTEM PRIVATE ${KILN_DIRECTX_STUBS})
target_link_libraries(dxcompiler_test PRIVATE kiln_settings dxcompiler cmocka)
add_test(NAME dxcompiler COMMAND dxcompiler_test)

add_library(hosts STATIC api/hosts.c api/host_shim.cpp)
target_include_directories(hosts SYSTEM PRIVATE ${KILN_DIRECTX_STUBS})
target_link_libraries(hosts PUBLIC kiln_settings Kiln::kiln dxcompiler cmocka m Threads::Threads)

# It has a decimal comma, groups of digits, letters past ASCII, and two kinds of i.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/turkish-latin/LC_CTYPE)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/turkish-latin OUTPUT_QUIET ERROR_QUIET)
endif()
add_executable(guest_test api/guest_test.c)
target_compile_definitions(guest_test PRIVATE LOCALE_FOLDER="${locales}")
target_link_libraries(guest_test PRIVATE hosts)
add_test(NAME guest COMMAND guest_test)
# A shared LLVM shares the host's C++ runtime and environment, as docs/api.md says.
set_tests_properties(guest PROPERTIES DISABLED ${KILN_SHARED_LLVM})

add_executable(platform_test platform/platform_test.c)
target_link_libraries(platform_test PRIVATE kiln_everything)

foreach(table intrinsics options)
  add_executable(list_${table} tables/list_${table}.c)
  target_link_libraries(list_${table} PRIVATE kiln_everything)
endforeach()

if(NOT KILN_SANITIZE)
  add_executable(allocator_test api/allocator_test.c ../tools/startup/allocator.c)
  target_compile_options(allocator_test PRIVATE -fno-builtin)
  target_link_libraries(allocator_test PRIVATE kiln_settings cmocka)
  add_test(NAME allocator COMMAND allocator_test)

  add_executable(memory_test api/memory_test.c)
  target_link_libraries(memory_test PRIVATE hosts)
  add_test(NAME memory COMMAND memory_test)
  set_tests_properties(memory PROPERTIES DISABLED ${KILN_SHARED_LLVM})
endif()

# Without the fuzzer it is only compiled, so that it stays current.
if(KILN_SANITIZE MATCHES fuzzer)
  add_executable(kiln-fuzz fuzz/targets.c fuzz/ir_mutator.c ../driver/parts.c)
  target_link_options(kiln-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(kiln-fuzz OBJECT fuzz/targets.c fuzz/ir_mutator.c)
endif()
target_compile_definitions(kiln-fuzz PRIVATE KILN_FULL)
target_link_libraries(kiln-fuzz PRIVATE kiln_everything)
