// No kernel's code gets a location in another one, and the variables inside erf stay well formed in the loops.
// RUN: kiln compile %s -t cpu -g --verify-each -o %t.o
// RUN: kiln compile %s -t cpu -g -O0 --verify-each -o %t.o
kernel void first(global float *data) {
    data[get_global_id(0)] = tanh(data[get_global_id(0)]);
}

kernel void second(global float4 *data) {
    data[get_global_id(0)] = erf(data[get_global_id(0)]);
}
