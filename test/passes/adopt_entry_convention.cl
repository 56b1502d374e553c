// RUN: %pass %s %t -t cpu --saved-after link_builtins,buffers_to_pointers
// CHECK: define {{.*}}@scale(ptr {{[^,]*}}, ptr {{[^,]*}}, ptr {{[^,]*}}, ptr {{[^,]*}})

kernel void scale(global float *data) { data[get_global_id(0)] *= 3; }
