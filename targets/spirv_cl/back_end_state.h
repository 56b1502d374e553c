// LLVM's SPIR-V back end keeps its analysis of a module in one static object, and never clears the
// labels that it numbered there by address. A later module at the same addresses would reuse them.
// LLVM has no call that clears them, and keeping every address apart would leak for each kernel.
#pragma once

// Takes the back end for this thread, in the state that it had when the program started.
void acquire_spirv_back_end(void);
void release_spirv_back_end(void);
