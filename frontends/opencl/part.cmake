target_compile_definitions(${PART} PRIVATE KILN_OPENCL_HEADER="${KILN_OPENCL_HEADER}")
