find_file(KILN_OPENCL_HEADER opencl-c-base.h PATHS ${KILN_LLVM_LIB}/clang/22/include NO_DEFAULT_PATH REQUIRED)
target_compile_definitions(${PART} PRIVATE KILN_OPENCL_HEADER="${KILN_OPENCL_HEADER}")
