# For sroa_shim.cpp.
if(KILN_SHARED_LLVM)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/sroa_shim.cpp PROPERTIES COMPILE_DEFINITIONS KILN_SHARED_LLVM)
else()
  target_link_options(${PART} INTERFACE
    LINKER:--wrap=_ZN4llvm15PromoteMemToRegENS_8ArrayRefIPNS_10AllocaInstEEERNS_13DominatorTreeEPNS_15AssumptionCacheE)
endif()
