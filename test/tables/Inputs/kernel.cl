#ifndef INDEX
#define INDEX 1
#endif
constant int version = __OPENCL_C_VERSION__;

kernel void scale(global float *data, local float *spare) {
    spare[get_local_id(0)] = data[INDEX];
    barrier(CLK_LOCAL_MEM_FENCE);
    float product = data[0] / spare[0] * spare[0];
    data[0] = (product + spare[0]) * 0.1;
}
