kernel void twice(global int *values, int extra) {
    values[get_global_id(0)] = 2 * values[get_global_id(0)] + extra;
}
