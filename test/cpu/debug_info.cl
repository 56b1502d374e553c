// RUN: kiln compile %s -t cpu -g -Og -o %t.o && llvm-dwarfdump --verify --quiet %t.o
// RUN: llvm-dwarfdump --debug-info --debug-line %t.o | FileCheck %s
// RUN: kiln compile %s -t amdgpu -g -Og -o %t.hsaco && llvm-dwarfdump --verify --quiet %t.hsaco
// RUN: llvm-dwarfdump --debug-info --debug-line %t.hsaco | FileCheck %s
// RUN: kiln compile %s -t cpu -g -o %t.o && kiln compile %s -t amdgpu -g -o %t.hsaco
// RUN: kiln run %s -g --verify-each --global 2 --local 2 --arg data=3,4 --print data | FileCheck %s --check-prefix=VALUES
// VALUES: 25 25

// CHECK: DW_AT_name ("square")
// CHECK: DW_TAG_inlined_subroutine
// CHECK: DW_TAG_variable
// CHECK-NEXT: DW_AT_location
// CHECK: DW_AT_abstract_origin ({{.*}} "square")
// CHECK: debug_info.cl

kernel void squares(global int *data) {
    local int both[2];
    int square = data[get_local_id(0)] * data[get_local_id(0)];
    both[get_local_id(0)] = square;
    barrier(CLK_LOCAL_MEM_FENCE);
    // CHECK: {{^0x[0-9a-f]+ +}}[[@LINE+1]] {{[0-9]+}}
    data[get_local_id(0)] = square + both[1 - get_local_id(0)];
}
