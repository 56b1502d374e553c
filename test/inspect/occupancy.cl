// The occupancy equals what LLVM's code generator notes in the assembly.
// RUN: for gpu in gfx700 gfx900 gfx90a gfx1010 gfx1030 gfx1100 "gfx1201 -mwavefrontsize64 -mcumode"; do \
// RUN:   kiln compile %s -t amdgpu -mcpu=$gpu -S | sed -n 's/^; Occupancy: //p' > %t.noted && \
// RUN:   kiln compile %s -t amdgpu -mcpu=$gpu -o %t.hsaco && \
// RUN:   kiln inspect %t.hsaco | sed -n 's/^  occupancy  *\([0-9]\)/\1/p' | diff %t.noted - || exit 1; done

// RUN: kiln compile %s -t amdgpu -mcpu=gfx900 -o %t.hsaco && kiln inspect %t.hsaco | FileCheck %s
// CHECK-LABEL: name light
// CHECK: occupancy 10
// CHECK: occupancy limit none
// CHECK-LABEL: name shares_much
// CHECK: lds 20000
// CHECK: occupancy 3
// CHECK: occupancy limit lds
// CHECK-LABEL: name holds_much
// CHECK: vgpr spills 0
// CHECK: occupancy limit vgprs

#define KERNEL kernel __attribute__((reqd_work_group_size(256, 1, 1))) void

KERNEL light(global float *data) { data[get_global_id(0)] += 1; }

KERNEL shares_much(global int *data) {
    local int table[5000];
    table[data[get_local_id(0)]] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_local_id(0)] = table[data[0]];
}

KERNEL holds_much(volatile global float *data) {
    float held[110];
#pragma unroll
    for (int i = 0; i < 110; i++)
        held[i] = data[get_local_id(0)];
#pragma unroll
    for (int i = 0; i < 110; i++)
        data[get_local_id(0)] = held[i];
}
