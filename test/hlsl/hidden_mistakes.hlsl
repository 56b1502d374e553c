// What dxc refuses because it hides a mistake, each beside a near miss that both take.
// RUN: not kiln compile %s -T lib_6_6 -t llvm -w 2>&1 | FileCheck %s --implicit-check-not error:

// RUN: echo 'float1x4 main() : SV_Target { return 1; }' > %t.hlsl
// RUN: not kiln compile %t.hlsl -T ps_6_0 -t dxil 2>&1 | grep 'would spread over several render targets'

// CHECK: :[[#@LINE+1]]:{{.*}} error: this register conflicts with 't0' before it
Texture2D twice : register(t0) : register(ps_5_0, t1);
Texture2D by_profile : register(vs, t2) : register(ps, t3);
// CHECK: :[[#@LINE+1]]:{{.*}} error: a number's register begins with c
float misplaced : register(t4);
// CHECK: :[[#@LINE+1]]:{{.*}} error: a register's offset cannot be negative
float before : register(c2[-1]);

typedef row_major float2x2 Rows;
static row_major Rows agreed;
// CHECK: :[[#@LINE+1]]:{{.*}} error: a matrix cannot be both row_major and column_major
static column_major Rows contradicted;

// CHECK: :[[#@LINE+1]]:{{.*}} error: 'half2' is the name of a built-in type
typedef float2 half2;
typedef vector<float, 3> float3;
// CHECK: :[[#@LINE+1]]:{{.*}} error: 'Texture3D' is the name of a built-in type
static float Texture3D;
// CHECK: :[[#@LINE+1]]:{{.*}} error: 'unorm' is a keyword, and cannot be a name
static float unorm;
// CHECK: :[[#@LINE+1]]:{{.*}} error: this struct has no name and declares no variable
struct { float lost; };
typedef struct Named { float x; } Alias;
static struct Named tagged;
// CHECK: :[[#@LINE+1]]:{{.*}} error: 'Alias' is a typedef, and takes no keyword before it
static struct Alias mistagged;
// CHECK: :[[#@LINE+1]]:{{.*}} error: this escape has no digits, or does not fit a character
string folder = "c:\xyz";

// CHECK: :[[#@LINE+1]]:{{.*}} error: this parameter needs a default argument
void gap(float a = 1, float b);
void filled(float a, float b = 1);
void filled(float a = 1, float b) {}

void gives_one(out float x) { x = 1; }
void gives_four(out float4 x) { x = 1; }
void takes(float4 x) {}
void takes(float2x2 x) {}
void takes_array(float x[2]) {}

void calls(float4 four, float2 two, float2x2 square, float1x4 row, int pair[2], bool truth) {
    // CHECK: :[[#@LINE+1]]:{{.*}} error: 'int' is the name of a built-in type
    { float int, uint; }
    // CHECK: :[[#@LINE+1]]:{{.*}} error: an output of type 'float' cannot be stored in 'float4'
    gives_one(four);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: an output of type 'float4' cannot be stored in 'float2'
    gives_four(two);
    gives_four(square);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: the call 'takes(float4)' is ambiguous
    takes(four);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: no matching function for the call 'takes_array(int[2])'
    takes_array(pair);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: no matching function for the call 'max(float2x2, float4)'
    max(square, four);
    max(two, four);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: no matching function for the call 'length(float1x4)'
    length(row);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: no matching function for the call 'refract(float4, float4, float2)'
    refract(four, four, two);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: no matching function for the call 'asuint(bool)'
    asuint(truth);
    // CHECK: :[[#@LINE+1]]:{{.*}} error: an 'if' cannot be both a branch and flattened
    [branch][flatten] if (truth) {}
    // CHECK: :[[#@LINE+1]]:{{.*}} error: a label needs a statement after it
    switch (pair[0]) { case 1: }
}
