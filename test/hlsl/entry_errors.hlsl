// What is wrong with an entry point is reported at its line.
// RUN: not kiln compile %s -t llvm -T ps_6_0 -E nowhere 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: there is no entry point 'nowhere'

// RUN: not kiln compile %s -t llvm -T ps_6_0 -E inputs 2>&1 | FileCheck %s --check-prefix=INPUTS
// INPUTS: :[[#@LINE+1]]:{{.*}} error: 'plain' needs a semantic
float4 inputs(float plain,
              // INPUTS: :[[#@LINE+1]]:{{.*}} error: 'coverage' must be a uint, as SV_InnerCoverage is
              float coverage : SV_InnerCoverage,
              // INPUTS: :[[#@LINE+1]]:{{.*}} error: 'typo' has a semantic that names no system value
              float4 typo : SV_Positon,
              // INPUTS: :[[#@LINE+1]]:{{.*}} error: 'id' has a semantic that this stage does not have
              uint id : SV_GroupIndex) : SV_Target { return 0; }

// RUN: not kiln compile %s -t llvm -T cs_6_0 -E sizeless 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: :[[#@LINE+1]]:{{.*}} error: a compute shader needs the attribute 'numthreads'
void sizeless() {}

// RUN: not kiln compile %s -t llvm -T cs_6_0 -E recursive 2>&1 | FileCheck %s --check-prefix=RECURSION
int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; }
// RECURSION: :[[#@LINE+1]]:{{.*}} error: recursive call to 'even'
int odd(int n) { return n ? even(n - 1) : 0; }
[numthreads(1, 1, 1)] void recursive(uint id : SV_GroupIndex) { even(id); }

// RUN: not kiln compile %s -t llvm -T cs_6_0 -E local_atomic 2>&1 | FileCheck %s --check-prefix=ATOMIC
// ATOMIC: :[[#@LINE+1]]:{{.*}} error: an atomic operation needs {{.*}} groupshared memory or a writable resource
[numthreads(1, 1, 1)] void local_atomic() { uint sum = 0; InterlockedAdd(sum, 1); }

// RUN: not kiln compile %s -t dxil -o %t -T cs_6_0 -E recursive -DLAYOUT 2>&1 | FileCheck %s --check-prefix=LAYOUT
#ifdef LAYOUT
// LAYOUT: :[[#@LINE+1]]:{{.*}} error: 'Wrong' needs a 't' register
Texture2D Wrong : register(u0);
// LAYOUT: :[[#@LINE+1]]:{{.*}} error: at its packoffset, 'second' overlaps 'first'
cbuffer Packed { float4 first : packoffset(c0); float second : packoffset(c0.y); };
#endif

// RUN: not kiln compile %s -t llvm -T lib_6_8 -DNODE 2>&1 | FileCheck %s --check-prefix=NODE
#ifdef NODE
// NODE: :[[#@LINE+1]]:{{.*}} error: a node shader needs the attribute 'numthreads'
[shader("node")] void node() {}
#endif
