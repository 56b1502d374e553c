# Finds the libraries that Kiln builds on. All are Debian 12 packages; scripts/setup lists them.

find_program(KILN_LLVM_CONFIG NAMES llvm-config-22 REQUIRED)
function(kiln_llvm_config variable)
  execute_process(COMMAND ${KILN_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${variable} ${output} PARENT_SCOPE)
endfunction()
kiln_llvm_config(KILN_LLVM_INCLUDE --includedir)
kiln_llvm_config(KILN_LLVM_LIB --libdir)
kiln_llvm_config(KILN_LLVM_BIN --bindir)
kiln_llvm_config(KILN_LLVM_STATIC --link-static --libfiles all)

file(GLOB KILN_CLANG_STATIC ${KILN_LLVM_LIB}/libclang[A-Z]*.a)
set(KILN_LLD_STATIC ${KILN_LLVM_LIB}/liblldELF.a ${KILN_LLVM_LIB}/liblldCommon.a)
find_library(KILN_SPIRV_TOOLS libSPIRV-Tools.a REQUIRED)
find_library(KILN_JANSSON libjansson.a REQUIRED)
find_library(KILN_ZLIB libz.a REQUIRED)
find_library(KILN_ZSTD libzstd.a REQUIRED)
find_package(Threads REQUIRED)
