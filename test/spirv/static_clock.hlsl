// A function's static variable gets its value when the function first runs, not when the shader starts.
// RUN: kiln compile %s -T cs_6_0 -t spirv -O0 -S | FileCheck %s
// CHECK: OpAtomicIAdd
// CHECK: OpReadClockKHR
RWStructuredBuffer<uint> result;

uint first_time() {
    static uint64_t time = vk::ReadClock(vk::SubgroupScope);
    return (uint)time;
}

[numthreads(1, 1, 1)] void main() {
    InterlockedAdd(result[0], 1);
    result[1] = first_time();
}
