if(KILN_SHARED_LLVM)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/back_end_state.c ${CMAKE_CURRENT_LIST_DIR}/fresh_functions_shim.cpp
                              PROPERTIES COMPILE_DEFINITIONS KILN_SHARED_LLVM)
  return()
endif()

# back_end_state.c needs the size of an object that no installed header declares.
execute_process(COMMAND ${KILN_LLVM_BIN}/llvm-nm --print-size --defined-only --quiet ${KILN_LLVM_LIB}/libLLVMSPIRVCodeGen.a
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "([0-9a-f]+) B _ZN4llvm19SPIRVModuleAnalysis3MAIE")
    message(FATAL_ERROR "LLVM's SPIR-V back end is not that of LLVM ${KILN_LLVM_VERSION}")
endif()
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/back_end_state.c PROPERTIES COMPILE_DEFINITIONS KILN_SPIRV_STATE_SIZE=0x${CMAKE_MATCH_1})
