// Expected text: C's printf, with OpenCL's vector conversions.
// RUN: kiln run %s --global 1 --arg x=2.5 --arg n=-3 | FileCheck %s --strict-whitespace
// RUN: kiln run %s -O0 --global 1 --arg x=2.5 --arg n=-3 | FileCheck %s --strict-whitespace
// RUN: %if opencl %{ kiln run %s --on opencl --global 1 --arg x=2.5 --arg n=-3 | FileCheck %s --strict-whitespace %}
// RUN: kiln compile %s -t amdgpu -S | FileCheck %s --check-prefix=AMDGPU

// CHECK:      [-3] [ 2.50] [fffffffd] [-12884901888] [text ] [A] 100%
// CHECK-NEXT: 2.5,5.0 -3,-6,-9 253

// AMDGPU: hidden_printf_buffer
// AMDGPU: amdhsa.printf:
// AMDGPU: 1:5:4:8:4:8:4:[%d] [%5.2f] [%x] [%ld] [text ] [%c]

kernel void show(float x, int n) {
    printf("[%d] [%5.2f] [%x] [%ld] [%-5s] [%c] 100%%\n", n, x, n, (long)n << 32, "text", 'D' + n);
    printf("%.1v2hlf %v3hld %hhu\n", (float2)(x, 2 * x), (int3)(1, 2, 3) * n, (uchar)n);
}
