// RUN: kiln compile %s -T cs_6_0 -t spirv -S | FileCheck %s --implicit-check-not=OpName
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -Og | FileCheck %s --check-prefix=DEBUG
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -Qstrip_debug | not grep -E 'OpName|OpMemberName|OpSource'
// RUN: kiln compile %s -T cs_6_0 -t spirv -S -g | FileCheck %s --check-prefix=LINES

// CHECK: OpSource HLSL 600
// CHECK-DAG: OpName %main "main"
// CHECK-DAG: OpName %Particle "Particle"
// CHECK-DAG: OpMemberName %Particle 1 "mass"
// CHECK-DAG: OpName %type_RWStructuredBuffer_Particle
// CHECK-DAG: OpName %Particles "Particles"
// CHECK-DAG: OpName %{{total.*}} "total"
// CHECK-DAG: OpName %{{i.*}} "i"

// DEBUG-DAG: %total = OpVariable %_ptr_Function_float Function
// DEBUG-DAG: %doubled = OpVariable

// LINES: OpSource HLSL 600 [[FILE:%[0-9]+]] "
struct Particle { float3 position; float mass; };
RWStructuredBuffer<Particle> Particles;

[numthreads(1, 1, 1)] void main(uint count : SV_GroupIndex) {
    float total = 0;
    for (uint i = 0; i < count; i++) {
        float doubled = Particles[i].mass * 2;
        total += doubled;
    }
    // LINES: OpLine [[FILE]] [[@LINE+1]]
    Particles[0].mass = total;
}
