# For promote_unless_deferred in passes_shim.cpp.
target_link_options(${PART} INTERFACE
  LINKER:--wrap=_ZN4llvm15PromoteMemToRegENS_8ArrayRefIPNS_10AllocaInstEEERNS_13DominatorTreeEPNS_15AssumptionCacheE)
