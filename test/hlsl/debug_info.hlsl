// RUN: kiln compile %s -T cs_6_0 -t llvm -g -O0 --verify-each | FileCheck %s
RWStructuredBuffer<float> Out;

// CHECK-DAG: [[SQUARE:![0-9]+]] = distinct !DISubprogram(name: "square", {{.*}} line: [[#@LINE+3]]
// CHECK-DAG: !DILocalVariable(name: "x", arg: 1, scope: [[SQUARE]]
// CHECK-DAG: !DILocation(line: [[#@LINE+1]], column: 34, scope: [[SQUARE]], inlinedAt:
float square(float x) { return x * x; }

[numthreads(1, 1, 1)]
void main() {
    // CHECK-DAG: !DILocalVariable(name: "area", {{.*}} line: [[#@LINE+1]]
    float area = square(Out[0]);
    Out[1] = area;
}
