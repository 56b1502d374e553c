# back_end_state.c needs the size of an object that no installed header declares.
execute_process(COMMAND ${KILN_LLVM_BIN}/llvm-nm --print-size --defined-only --quiet ${KILN_LLVM_LIB}/libLLVMSPIRVCodeGen.a
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "([0-9a-f]+) B _ZN4llvm19SPIRVModuleAnalysis3MAIE")
    message(FATAL_ERROR "LLVM's SPIR-V back end is not that of LLVM 22")
endif()
target_compile_definitions(${PART} PRIVATE KILN_SPIRV_STATE_SIZE=0x${CMAKE_MATCH_1})
