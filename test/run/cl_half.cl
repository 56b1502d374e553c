// Arithmetic on halves, which round after every step: 2048 + 1 is 2048.
// LAUNCH: --global 1 --local 1 --arg x=2048,1,0.5,9 --arg out=zeros:7 --print out
// EXPECT: 2048 3 0.25 1024 4.5 1 1.0009765625
// TOLERANCE: 1e-4
// SKIP: opencl: PoCL has no half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void halves(global const half *x, global float *out) {
    half sum = x[0] + x[1];
    half2 products = vload2(0, x) * x[2] * (half2)(1, x[3]);
    *out++ = sum;
    *out++ = sqrt(x[3]);
    *out++ = pown(x[2], 2);
    *out++ = products.x;
    *out++ = products.y;
    *out++ = isinf(x[0] * x[0]);
    *out++ = nextafter(x[1], x[3]);
}
