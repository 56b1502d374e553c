// OpName goes on globals, functions, parameters, variables, phis and blocks, and on no other result.
// RUN: kiln compile %s -t spirv-cl -Og -S | FileCheck %s --check-prefixes=CHECK,VARIABLE
// RUN: kiln compile %s -t spirv-cl -S | FileCheck %s
// RUN: kiln compile %s -t spirv-cl -S | not grep -E '^ *%%[a-zA-Z_][^ ]* = Op(Load|IAdd|IMul|SLessThan|InBoundsPtr)'
// RUN: kiln compile %s -t spirv-cl -S -Qstrip_debug | not grep OpName

// CHECK-DAG: OpName %weigh "weigh"
// CHECK-DAG: OpName %values "values"
// CHECK-DAG: OpName %WEIGHTS "WEIGHTS"
// CHECK-DAG: OpName %entry "entry"
// VARIABLE-DAG: OpName %total{{.*}} "total

constant int WEIGHTS[] = {3, 5, 7, 11};

kernel void weigh(global int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i] * WEIGHTS[i & 3];
    values[0] = total;
}
